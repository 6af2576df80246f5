"""One row of a sheet, read into a person and their application."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from services.candidate.service import last_digits, usable_emails
from services.kernel.errors import Invalid
from services.moving_in.dates import orders_shown, read_date
from services.moving_in.dto import DateOrder, Holds
from services.moving_in.tables import Table

DATES: tuple[Holds, ...] = ("applied_on", "moved_on", "rejected_on", "hired_on", "ended_on", "updated_on")
_TICKED_OR_DATED: dict[Holds, Holds] = {"rejected": "rejected_on", "hired": "hired_on"}
LOST_DIGITS = "Excel has rounded the phone number, so it is left out. Format that column as text and export again."

_NOTHING = {"", "-", "--", "–", "—", "n/a", "#n/a", "null", "none", "nan", "unknown", "tbc", "tbd", "0000-00-00"}
_EMAIL = re.compile(r"[^\s,;:<>()\[\]\"|/]+@[^\s,;:<>()\[\]\"|/]+")
_PHONE = re.compile(r"\(?\+?\d[\d\s().\-–/]{4,28}\d(?: ?(?:x|ext\.?) ?\d{1,6})?")
_BETWEEN_PHONES = re.compile(r"[,;|\n]| / | or |(?<=\d{7})/(?=\+?\d{7})|(?<=\d)\s+(?=\+)")
_AS_A_NUMBER = re.compile(r"(\d)[.,](\d+)E\+?(\d\d)|(\d+)[.,]00?|\d{1,3}(?:,\d{3})+", re.I)
_AFTER_A_NAME = re.compile(r"(?:jr|sr|ii|iii|iv|phd|md|mba|msc|bsc|cpa|cfa|pmp|esq)\b", re.I)
_MOST_OF_A_KIND = 10


@dataclass(slots=True)
class Record:
    number: int
    cells: list[str]
    name: str = ""
    emails: Sequence[str] = ()
    phones: Sequence[str] = ()
    dates: dict[Holds, datetime] = field(default_factory=dict)
    problem: str | None = None
    """Why it cannot be imported."""
    remarks: tuple[str, ...] = ()
    unread: tuple[Holds, ...] = ()
    """Cells that could not be used, which go into the note as they are."""


class Reader:
    def __init__(self, table: Table, holds: list[Holds], zone: str) -> None:
        self.table, self.holds, self.now = table, holds, datetime.now(UTC)
        self._zone = ZoneInfo(zone)
        self._places = {each: [index for index, held in enumerate(holds) if held == each] for each in holds}
        self._dates: dict[Holds, Callable[[str], datetime | None]] = {}

    def has(self, *any_of: Holds) -> bool:
        return any(each in self._places for each in any_of)

    def values(self, cells: list[str], holds: Holds) -> list[str]:
        return [cells[index] for index in self._places.get(holds, ()) if cells[index].lower() not in _NOTHING]

    def line(self, cells: list[str], holds: Holds) -> str:
        return " ".join(", ".join(self.values(cells, holds)).split())[:200] if holds in self._places else ""

    def heading(self, holds: Holds) -> str:
        return self.table.headings[self._places[holds][0]]

    def settle_dates(self, given: DateOrder | None) -> DateOrder | None:
        """A column's own dates settle its order, then the answer that was given, then the other columns."""
        shown = {
            holds: orders_shown(cells[self._places[holds][0]] for _, cells in self.table.rows)
            for holds in (*DATES, *_TICKED_OR_DATED)
            if self.has(holds)
        }
        proven = {order for proofs, _ in shown.values() for order in proofs}
        used = None
        for holds, (proofs, doubtful) in shown.items():
            order = next(iter(proofs)) if len(proofs) == 1 else given or (min(proven) if len(proven) == 1 else None)
            if not order and (doubtful or proofs):
                raise _which_order(self.heading(holds), doubtful, proofs)
            used = used or (order if doubtful or proofs else None)
            self._dates[holds] = self._date_reader(order or "day_first")
        return used

    def read(self, number: int, cells: list[str]) -> Record:
        record = Record(number, cells, self._name(cells))
        self._read_emails(record)
        self._read_phones(record)
        if not any(map(str.isalpha, record.name)) or "@" in record.name:
            record.problem = "It has no name."
        elif not record.emails and not record.phones:
            record.problem = " ".join(["It has no usable e-mail address or phone number.", *record.remarks])
        else:
            self._read_dates(record)
        return record

    def _date_reader(self, order: DateOrder) -> Callable[[str], datetime | None]:
        return lru_cache(maxsize=8192)(lambda value: read_date(value, order, self._zone))

    def _name(self, cells: list[str]) -> str:
        def part(holds: Holds) -> str:  # Not `line`, because people are called Nan and Null.
            return "".join(cells[index] for index in self._places.get(holds, ()))

        first, last, whole = part("first_name"), part("last_name"), part("name")
        if (first and last) or not whole:
            is_whole = (" " in last and last.startswith(f"{first} ")) or (" " in first and first.endswith(f" {last}"))
            whole = max(first, last, key=len) if is_whole else f"{first} {part('middle_name')} {last}"
        elif whole.count(",") == 1 and not _AFTER_A_NAME.match(whole.split(",")[1].strip().replace(".", "")):
            whole = " ".join(reversed(whole.split(",")))
        return " ".join(whole.split())[:200]

    def _read_emails(self, record: Record) -> None:
        written = self.values(record.cells, "email")
        found = (address.strip("'.").lower() for cell in written for address in _EMAIL.findall(cell[:2000]))
        record.emails = usable_emails(list(dict.fromkeys(found)))[:_MOST_OF_A_KIND]
        if not record.emails and not all(map(_PHONE.fullmatch, written)):
            record.remarks += ("The e-mail address is not in the right form.",)
            record.unread += ("email",)

    def _read_phones(self, record: Record) -> None:
        numbers: dict[str, str] = {}
        beside = () if self.has("phone") else self.values(record.cells, "email")
        rests = (_EMAIL.sub("", cell[:2000]) for cell in beside)  # One column may hold both.
        for cell in (*self.values(record.cells, "phone"), *filter(_PHONE.search, rests)):
            whole = _whole_number(cell)
            found = [each for part in _BETWEEN_PHONES.split(whole[:500]) for each in _PHONE.findall(part)]
            if not (found := [each for each in found if 7 <= sum(map(str.isdigit, each)) <= 20 and each.isascii()]):
                record.remarks += ("The phone number is not in the right form." if whole else LOST_DIGITS,)
                record.unread += ("phone" if self.has("phone") else "email",)
            numbers = {last_digits(each): each for each in found} | numbers
        record.phones = sorted(numbers.values())[:_MOST_OF_A_KIND]

    def _read_dates(self, record: Record) -> None:
        for holds, read in self._dates.items():
            if not (value := self.line(record.cells, holds)):
                continue
            moment = read(value)
            if moment and moment < self.now + timedelta(days=1):
                record.dates.setdefault(_TICKED_OR_DATED.get(holds, holds), min(moment, self.now))
            elif holds in _TICKED_OR_DATED:
                continue
            elif holds in ("updated_on", "moved_on") or (moment and holds == "hired_on"):  # That may be a start date.
                record.unread += (holds,)
            else:
                fault = "is in the future" if moment else "is not a date that I can read; write it like 2024-03-31"
                record.problem = f"“{value[:40]}” under “{self.heading(holds)}” {fault}."


def _whole_number(cell: str) -> str:
    """A phone number that Excel took for an amount. Empty if it has lost digits."""
    if not (found := _AS_A_NUMBER.fullmatch(cell)):
        return cell.replace("–", "-").replace("‑", "-")
    if found[1]:
        return found[1] + found[2] if len(found[2]) == int(found[3]) else ""
    return found[4] or cell.replace(",", "")


def _which_order(heading: str, doubtful: str | None, proofs: dict[DateOrder, str]) -> Invalid:
    if proofs:
        why = f"has dates both day first ({proofs['day_first']}) and month first ({proofs['month_first']})"
    else:
        why = f"has dates such as {doubtful}, which could be day first or month first"
    options = {"day_first": "Day first (31/12)", "month_first": "Month first (12/31)"}
    return Invalid("dates", f"The column “{heading}” {why}. Which is it?", options)
