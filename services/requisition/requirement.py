"""What a job asks for, as people write it, and the weights that follow."""

import re
from collections.abc import Sequence
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from services.config.dto import bundled_vocabulary
from services.kernel.dto import Input, Line


class RequirementKind(StrEnum):
    SKILL = "skill"
    EXPERIENCE = "experience"
    TITLE = "title"
    EDUCATION = "education"


_OPTIONAL = re.compile(r"\b(?:nice[- ]to[- ]have|optional|preferred|desirable|a plus|bonus|not required)\b", re.I)
_MANDATORY = re.compile(r"\b(?:must[- ]haves?|must know|must|required|mandatory|essential)\b", re.I)
_WEIGHT = re.compile(r"\bweight(?:ed)?[ :=]*(\d+(?:\.\d+)?)%?|(?<!\S)[x×](\d+(?:\.\d+)?)\b|\b(\d+)\s?%", re.I)
_YEARS = re.compile(
    r"(?:at least |minimum (?:of )?)?(\d+(?:\.\d)?)(?:\s?[-–]\s?\d+)?\s?\+?\s?(?:years?|yrs?)\b['’]?", re.I
)
_TITLE = re.compile(r"(?:title\s?:|worked as|experience as)\s*(?:an? )?(.+)", re.I)
_PADDING = re.compile(
    r"^(?:(?:of|in|with|an?|is|experience|knowledge)\b\s*)+|(?:\s*\b(?:experience|is|as|an?))+$", re.I
)
_DEGREES = {
    "doctorate": r"ph\.?d|doctora(?:te|l)",
    "master": r"master['’]?s|^master$|master degree|msc|mba",
    "bachelor": r"bachelor(?:['’]?s)?|bsc|(?<!\d.)degree",
    "diploma": r"(?<!school )diploma",
    "secondary": r"secondary|high school",
}
_PROTECTED = re.compile(
    r"^(?:be )?(?:young|old|male|female|m[ae]n|wom[ae]n|single|married|white|black|asian|christian|muslim|jewish"
    r"|hindu|straight|gay|age|sex|race|gender|religion)$|\b(?:ethnicity|nationality|marital status|not pregnant"
    r"|able-bodied|no disabilit\w+|no children|years? old|native \w* ?speaker"
    r"|(?:aged?|under|over|younger than|older than) \d\d(?! ?[\w+]))\b",
    re.I,
)


class Requirement(Input):
    """May also be given as a phrase: "Python, 3 years, must have", "bachelor's degree" or "Kafka, weight 2"."""

    kind: RequirementKind = RequirementKind.SKILL
    term: Line | None = None
    """The skill or job title, or one of secondary, diploma, bachelor, master and doctorate."""
    years: Annotated[Decimal, Field(gt=0, le=50, decimal_places=1)] | None = None
    must_have: bool = False
    """A missed must-have is flagged. It never rejects anyone."""
    weight: Annotated[Decimal, Field(gt=0, le=100, decimal_places=4)] | None = None
    """Relative to the others. By default 2 for a must-have, otherwise 1."""

    @model_validator(mode="before")
    @classmethod
    def _from_phrase(cls, value: Any) -> Any:
        return _read(value) if isinstance(value, str) else value

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        _refuse_protected(self.term or "")
        if self.kind is RequirementKind.EXPERIENCE:
            if not self.years:
                raise ValueError("Say how many years of experience")
            self.term = None
        elif not self.term:
            raise ValueError(f"Name the {self.kind} that is required")
        elif self.kind is RequirementKind.EDUCATION:
            self.term, self.years = _degree(self.term), None
            if not self.term:
                raise ValueError(f"Education is one of {', '.join(reversed(_DEGREES))}")
        return self

    @property
    def importance(self) -> Decimal:
        return self.weight or Decimal(2 if self.must_have else 1)

    def as_phrase(self) -> str:
        """One that reads back as this requirement."""
        is_default = self.importance == (2 if self.must_have else 1)
        weight = "" if is_default else f", weight {self.importance.normalize():f}"
        return f"{self}{', must have' if self.must_have else ''}{weight}"

    def __str__(self) -> str:
        years = f"{self.years.normalize():f}+ years" if self.years else ""
        match self.kind:
            case RequirementKind.EXPERIENCE:
                return f"{years} of experience"
            case RequirementKind.EDUCATION:
                names = {
                    "bachelor": "Bachelor's degree",
                    "master": "Master's degree",
                    "secondary": "Secondary school",
                }
                return names.get(self.term or "", str(self.term).capitalize())
            case kind:
                name = f"Worked as {self.term}" if kind is RequirementKind.TITLE else str(self.term)
                return f"{name}, {years}" if years else name


def shares(importances: Sequence[Decimal]) -> list[Decimal]:
    """Weights to four places that sum to exactly 1: what rounding down leaves goes to the largest remainders."""
    exact = [Fraction(importance) * 10_000 / Fraction(sum(importances)) for importance in importances]
    by_remainder = sorted(range(len(exact)), key=lambda index: -(exact[index] % 1))
    rounded_up = set(by_remainder[: 10_000 - sum(map(int, exact))])
    return [Decimal(int(share) + (index in rounded_up)).scaleb(-4) for index, share in enumerate(exact)]


def _read(phrase: str) -> dict[str, Any]:
    if len(phrase) > 300:
        raise ValueError("A requirement is at most 300 characters; give one a line")
    _refuse_protected(phrase)
    fields: dict[str, Any] = {"must_have": bool(_MANDATORY.search(phrase)) and not _OPTIONAL.search(phrase)}
    for name, pattern in (("weight", _WEIGHT), ("years", _YEARS)):
        if found := pattern.search(phrase):
            fields[name] = next(filter(None, found.groups()))
            phrase = phrase.replace(found[0], " ")
    rest = re.sub(r"\([\s,]*\)", " ", _MANDATORY.sub(" ", _OPTIONAL.sub(" ", phrase)))
    rest = " ".join(rest.split()).strip(" ,;:-–•*").rstrip(".")
    if title := _TITLE.search(rest):
        return fields | {"kind": RequirementKind.TITLE, "term": title[1]}
    if bundled_vocabulary().get(rest):
        return fields | {"term": rest}
    term = _PADDING.sub("", rest).strip(" ,")
    if "years" in fields and term.lower() in ("", "work", "relevant", "professional", "total"):
        return fields | {"kind": RequirementKind.EXPERIENCE}
    return fields | {
        "kind": RequirementKind.EDUCATION if _degree(term) else RequirementKind.SKILL,
        "term": term or None,
    }


def _degree(words: str) -> str | None:
    named = (level for level, names in _DEGREES.items() if re.search(rf"\b(?:{names})\b", words, re.I))
    return next(named, None)


def _refuse_protected(words: str) -> None:
    if found := _PROTECTED.search(words.strip()):
        raise ValueError(
            f"“{found[0]}” is about a protected trait, such as age, sex or origin, so it cannot be required"
        )
