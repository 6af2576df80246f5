"""Where an advert goes."""

from assistant.slots.sheet import Readers, Sheet, titled
from assistant.words.message import Kind
from services.posting.dto import ListPostings, Publish, Withdraw

_PLACES = {
    "internal": r"internal(?:ly)?(?:[ -]only)?|intranet|(?:staff|employees?)[ -]only"
    r"|(?:only )?(?:to|for) (?:staff|employees)(?: only)?",
    "careers_site": r"careers? ?(?:web ?)?(?:site|page|portal)|(?:web ?)?site|jobs page|public(?:ly)?|externally",
    "indeed": r"indeed(?:\.com)?",
    "linkedin": r"linked ?in",
}
_PAY = r"(?:the |its |a )?(?:salary|pay|comp(?:ensation)?)(?: (?:band|range))?"
_NO_BOARD = r"(?:the|our|my|a|all|every\w*|it|both|hold|apply|monday|today|now|version|date|job|boards?)\b"
_ANOTHER_BOARD = (
    rf"\b(?:on|onto|to|from|off|and) (?!{_NO_BOARD})([a-z][\w.-]{{2,}}(?: jobs| overflow)?)(?=\W*$| and | too| with)"
)


def _places(sheet: Sheet) -> list[str]:
    refused = r"\b(?:not|except|but not|leave (?:it )?on|keep (?:it )?on) (?:on |from |to )?(?:the |our )?"
    if sheet.message.take(rf"{refused}(?:{'|'.join(_PLACES.values())})\b"):
        sheet.is_exact = False
    places = [name for name, words in _PLACES.items() if sheet.message.take(rf"\b(?:{words})\b")]
    return [name for name in places if not (name == "careers_site" and "internal" in places)]


def read_places(sheet: Sheet) -> None:
    message = sheet.message
    places = _places(sheet)
    if message.take(r"\b(?:the|all)(?: the)? (?:job )?boards\b"):
        places += ["indeed", "linkedin"]
    sheet.put("destinations", places)
    unknown = [each for each in message.unread(Kind.CANDIDATE) if not each.options and not each.is_pointer]
    if unknown:  # A capitalised name that is nobody's.
        sheet.put("board", message.read(unknown[0].start, unknown[0].end))
    elif (found := message.find(_ANOTHER_BOARD)) and not sheet.lexicon.is_everyday(found[1]):
        sheet.put("board", titled(message.read(*found.span(1))))


def read_pay(sheet: Sheet) -> None:
    if sheet.message.take(rf"\b(?:without|no|hid(?:e|ing)|remove|(?:don'?t|do not) (?:show|include)) {_PAY}"):
        sheet.put("show_pay", False)
    elif sheet.message.take(rf"\b(?:with|show(?:ing)?|includ(?:e|ing)|add|display) {_PAY}|{_PAY} (?:shown|visible)"):
        sheet.put("show_pay", True)


def read_listing(sheet: Sheet) -> None:
    sheet.put("destination", next(iter(_places(sheet)), None))
    if sheet.message.take(r"\b(?:history|past|old|earlier|previous\w*|ever|withdrawn|(?:taken|came|come) down)\b"):
        sheet.put("history", True)


READERS: Readers = [(Publish, read_pay), (Publish, read_places), (Withdraw, read_places), (ListPostings, read_listing)]
