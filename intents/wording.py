"""How replies put things."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import ROUND_HALF_UP, Decimal
from zoneinfo import ZoneInfo

from intents.blocks import Fact, Facts, Row, Table, Text
from services.kernel.access import Actor


@dataclass(frozen=True)
class Viewer:
    actor: Actor
    is_preview: bool = False

    def time(self, instant: datetime) -> str:
        return f"{self.day(instant)}, {instant.astimezone(ZoneInfo(self.actor.time_zone)):%H:%M %Z}"

    def day(self, instant: datetime) -> str:
        pattern = "%b %-d, %Y" if self.actor.date_order == "mdy" else "%-d %b %Y"
        return instant.astimezone(ZoneInfo(self.actor.time_zone)).strftime(pattern)


def lead(text: str) -> Text:
    return Text(text=text, tone="lead")


def heading(text: str) -> Text:
    return Text(text=text, tone="heading")


def note(text: str) -> Text:
    return Text(text=text, tone="note")


def warning(text: str) -> Text:
    return Text(text=text, tone="warning")


def facts(values: dict[str, object]) -> Facts | None:
    """Leaves out what is empty, which is also how a hidden field arrives."""
    shown = [Fact(label=label, value=str(value)) for label, value in values.items() if value not in (None, "")]
    return Facts(facts=shown) if shown else None


def table(columns: list[str], rows: Iterable[Row], numbered_from: int | None = None) -> Table | None:
    """Leaves out columns that are empty in every row."""
    rows = list(rows)
    used = [index for index in range(len(columns)) if any(row.cells[index] for row in rows)]
    for row in rows:
        row.cells = [row.cells[index] for index in used]
    return Table(columns=[columns[index] for index in used], rows=rows, numbered_from=numbered_from) if rows else None


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def shown_of(shown: int, total: int, offset: int) -> str:
    return "" if shown == total or not shown else f" Showing {offset + 1:,} to {offset + shown:,}."


def points(score: float | None) -> str:
    """Halves round up, as they do in filters."""
    return "" if score is None else str(Decimal(str(score)).quantize(Decimal(1), ROUND_HALF_UP))


def duration(months: int | None) -> str:
    years, rest = divmod(months or 0, 12)
    return " ".join(counted(number, unit) for number, unit in ((years, "year"), (rest, "month")) if number)


def days_since(instant: datetime) -> str:
    days = (datetime.now(UTC) - instant).days
    return counted(days, "day") if days > 0 else "today"


def some_of(names: Sequence[str], most: int = 10) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)


def same_person_as(duplicates: Sequence[str]) -> Text | None:
    return warning(f"May be the same person as {' or '.join(duplicates)}.") if duplicates else None
