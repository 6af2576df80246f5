import re
from decimal import Decimal
from typing import Literal, NamedTuple

from services.candidate.dto import Span

Finding = Literal["met", "stale", "listed", "short", "unanswered", "missing"]


class Judgement(NamedTuple):
    """How far one requirement is met."""

    finding: Finding
    credit: Decimal = Decimal(0)
    evidence: Span | None = None
    months: int | None = None
    answer_id: int | None = None


MISSING = Judgement("missing")
FULL = Decimal(1)


def words(text: str | None) -> list[str]:
    return re.findall(r"\w+", (text or "").casefold())
