from assistant.slots.sheet import Readers, Sheet
from services.moving_in.dto import ImportSpreadsheet, ListImports, ReverseImport

_FILE = r"\b[\w-]+\.(?:csv|xlsx?|tsv)\b"


def _read_date_order(sheet: Sheet) -> None:
    if sheet.message.take(r"\bday[ -]first\b|\bdd?[/.-]?mm?(?:[/.-]?y+)?\b|\b(?:uk|british|european) (?:dates|format)"):
        sheet.put("dates", "day_first")
    elif sheet.message.take(r"\bmonth[ -]first\b|\bmm[/.-]?dd(?:[/.-]?y+)?\b|\b(?:us|american) (?:dates|format)"):
        sheet.put("dates", "month_first")
    sheet.message.take(_FILE)


def _read_batch(sheet: Sheet) -> None:
    if found := sheet.message.take(r"\b(?:imp[ -]?|(?:import|batch) (?:number |no\.? |#)?)(\d{1,9})\b"):
        sheet.put("batch", f"IMP-{found[1]}")
    elif sheet.message.take(r"\b(?:the|that|this|my|our|last|latest|recent)(?: \w+){0,2} (?:import|migration|sheet)\b"):
        sheet.put("batch", "latest")


READERS: Readers = [(ImportSpreadsheet, _read_date_order), (ListImports, _read_batch), (ReverseImport, _read_batch)]
