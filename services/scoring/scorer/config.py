from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple

from services.requisition.dto import RequirementKind

Band = Literal["strong", "partial", "weak"]
Transform = Literal["linear", "diminishing", "step"]


class KindRule(NamedTuple):
    """How one kind of requirement counts."""

    emphasis: Decimal = Decimal(1)
    """How many times its weight in the job it counts."""
    scale_min: Decimal = Decimal(0)
    scale_max: Decimal = Decimal(1)
    transform: Transform = "linear"
    is_mandatory_gate: bool = False
    """A missed must-have of this kind keeps the match from being called strong."""

    def credit(self, months: int, years: Decimal | None) -> Decimal:
        """For having so many months of the years asked for."""
        share = months / (years * 12) if years else Decimal(1)
        scaled = min(max((share - self.scale_min) / (self.scale_max - self.scale_min), Decimal(0)), Decimal(1))
        return {"linear": scaled, "diminishing": scaled.sqrt(), "step": scaled // 1}[self.transform]


@dataclass(frozen=True)
class Config:
    rules: Mapping[RequirementKind, KindRule]
    strong_from: Decimal = Decimal(75)
    partial_from: Decimal = Decimal(45)
    listed_credit: Decimal = Decimal("0.6")
    """For a skill that the CV names outside any dated job."""
    recent_years: int = 5
    stale_credit: Decimal = Decimal("0.8")
    """For a skill last used longer ago than that."""

    @property
    def unfinished_credit(self) -> Decimal:
        """For a degree or a certificate that is still being studied for."""
        return self.listed_credit / 2

    def band(self, total: Decimal, *, is_gated: bool) -> Band:
        shown = total + Decimal("0.5")  # bands follow the whole number that people see
        return (
            "strong"
            if shown >= self.strong_from and not is_gated
            else "partial"
            if shown >= self.partial_from
            else "weak"
        )
