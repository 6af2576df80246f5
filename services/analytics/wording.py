"""Figures and periods as a headline puts them. A notification and a mail carry the same words as the reply."""

from datetime import date
from decimal import ROUND_HALF_UP, Decimal

from services.analytics.dto import FEWEST, Covered
from services.kernel.periods import whole

COUNTED_ONCE = (
    "An application counts once: a merged duplicate and one that was added and undone are left out, and a "
    "transferred one counts on the job it went to, from the day it first arrived."
)


def sentence(covers: Covered, finding: str) -> str:
    return f"{covers.words[0].upper()}{covers.words[1:]}: {finding}."


def too_few(covers: Covered, what: str) -> str:
    return sentence(covers, f"fewer than {FEWEST} {what}, which could single someone out. Try a longer period")


def many(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def days(number: float) -> str:
    return f"{number:,g} day{'s' * (number != 1)}"


def percent(part: int, of: int) -> float | None:
    return tenths(100 * part / of) if of else None


def tenths(number: float | None) -> float | None:
    """Halves round up, as they do in a spreadsheet."""
    return None if number is None else float(Decimal(f"{number:.9f}").quantize(Decimal("0.1"), ROUND_HALF_UP))


def days_in_words(since: date | None, until: date | None, date_order: str) -> str:
    day = "%b %-d, %Y" if date_order == "mdy" else "%-d %b %Y"
    if since and until:
        names = {
            whole("year", since): f"{since.year}",
            whole("quarter", since): f"Q{(since.month + 2) // 3} {since.year}",
            whole("month", since): f"{since:%B %Y}",
            whole("day", since): since.strftime(day),
        }
        return names.get((since, until)) or f"{since.strftime(day)} to {until.strftime(day)}"
    return f"since {since.strftime(day)}" if since else f"until {until.strftime(day)}" if until else "all time"
