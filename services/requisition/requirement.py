"""What a job asks for, and the weights that follow."""

import re
from collections.abc import Sequence
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from services.kernel.dto import Input, Line
from services.requisition.answers import read_wanted, wanted_label
from services.requisition.certificates import certificate_label, read_certificate
from services.requisition.degrees import LEVELS, degree_label, read_degree
from services.requisition.languages import CEFR, read_language, read_level
from services.requisition.phrases import read_phrase, refuse_protected
from services.requisition.places import checked_places
from services.requisition.question import checked_wording

MAX_REQUIREMENTS = 50


class RequirementKind(StrEnum):
    SKILL = "skill"
    EXPERIENCE = "experience"
    TITLE = "title"
    EDUCATION = "education"
    LANGUAGE = "language"
    CERTIFICATE = "certificate"
    LOCATION = "location"
    ANSWER = "answer"


_TIMED = (RequirementKind.SKILL, RequirementKind.EXPERIENCE, RequirementKind.TITLE)


class Requirement(Input):
    """May also be given as a phrase: "Python, 3 years, must have", "bachelor's degree" or "Kafka, weight 2"."""

    kind: RequirementKind = RequirementKind.SKILL
    term: Line | None = None
    """The skill, job title, language, certificate or place, or several of which any will do: "Python or Java". For
    education, one of secondary, diploma, bachelor, master and doctorate, perhaps with a subject: "bachelor in
    nursing". For an answer, the question."""
    threshold: Line | None = None
    """For a language, the lowest level, from A1 to C2. For an answer, the one wanted: "yes", "no", "Days or Nights",
    ">= 3" or "<= 60000"."""
    years: Annotated[Decimal, Field(gt=0, le=50, decimal_places=1)] | None = None
    must_have: bool = False
    """A missed must-have is flagged. It never rejects anyone."""
    weight: Annotated[Decimal, Field(gt=0, le=100, decimal_places=4)] | None = None
    """Relative to the others. By default 2 for a must-have, otherwise 1."""

    @model_validator(mode="before")
    @classmethod
    def _from_phrase(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        fields, *others = read_phrase(value)
        if others:
            raise ValueError(f"“{value}” is several requirements; give one at a time")
        return {"weight" if name == "percent" else name: given for name, given in fields.items()}

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.kind is RequirementKind.EXPERIENCE:
            if not self.years:
                raise ValueError("Say how many years of experience")
            self.term = self.threshold = None
        elif not self.term:
            raise ValueError(f"Name the {self.kind} that is required")
        else:
            self.term, self.threshold = _checked(self.kind, self.term, self.threshold)
        if self.years and self.kind not in _TIMED:
            self.years = None
        return self

    @property
    def importance(self) -> Decimal:
        return self.weight or Decimal(2 if self.must_have else 1)

    @property
    def has_default_weight(self) -> bool:
        return self.importance == (2 if self.must_have else 1)

    def as_phrase(self) -> str:
        """One that reads back as this requirement."""
        weight = "" if self.has_default_weight else f", weight {self.importance.normalize():f}"
        return f"{self}{', must have' if self.must_have else ''}{weight}"

    def __str__(self) -> str:
        years = f"{self.years.normalize():f}+ years" if self.years else ""
        match self.kind:
            case RequirementKind.EXPERIENCE:
                return f"{years} of experience"
            case RequirementKind.EDUCATION:
                return degree_label(self.term or "")
            case RequirementKind.LANGUAGE:
                return f"{self.term} at level {self.threshold}" if self.threshold else str(self.term)
            case RequirementKind.CERTIFICATE:
                return certificate_label(self.term or "")
            case RequirementKind.LOCATION:
                return f"Based in {self.term}"
            case RequirementKind.ANSWER:
                return f"Answers {wanted_label(self.threshold or '')} to “{self.term}”"
            case kind:
                name = f"Worked as {self.term}" if kind is RequirementKind.TITLE else str(self.term)
                return f"{name}, {years}" if years else name


def read_list(given: Any) -> Any:
    """A phrase may list several requirements, and percentages are shares of the whole list."""
    if not isinstance(given, list | tuple) or len(given) > MAX_REQUIREMENTS:
        return given
    entries = [entry for each in given for entry in _entries(each)]
    percents = [Decimal(entry.pop("percent")) if _has_percent(entry) else None for entry in entries]
    if all(percent is None for percent in percents):
        return entries
    return _weighted(list(map(Requirement.model_validate, entries)), percents)


def shares(importances: Sequence[Decimal]) -> list[Decimal]:
    """Weights to four places that sum to exactly 1: what rounding down leaves goes to the largest remainders."""
    exact = [Fraction(importance) * 10_000 / Fraction(sum(importances)) for importance in importances]
    by_remainder = sorted(range(len(exact)), key=lambda index: -(exact[index] % 1))
    rounded_up = set(by_remainder[: 10_000 - sum(map(int, exact))])
    return [Decimal(int(share) + (index in rounded_up)).scaleb(-4) for index, share in enumerate(exact)]


def _checked(kind: RequirementKind, term: str, threshold: str | None) -> tuple[str, str | None]:
    """The term and the threshold in the one spelling that the scorer reads."""
    if kind is RequirementKind.ANSWER:
        return checked_wording(term), read_wanted(threshold or "")
    refuse_protected(term)
    match kind:
        case RequirementKind.EDUCATION:
            if not (degree := read_degree(term)):
                raise ValueError(f"Education is one of {', '.join(LEVELS)}")
            return degree, None
        case RequirementKind.LANGUAGE:
            if not (language := read_language(term)):
                raise ValueError(f"“{term}” is not a language that I know by its English name. Add it as a skill")
            if threshold and not read_level(threshold):
                raise ValueError(f"A language's level is one of {', '.join(CEFR)}")
            return language[0], read_level(threshold) if threshold else language[1]
        case RequirementKind.CERTIFICATE:
            return read_certificate(term) or term, None
        case RequirementKind.LOCATION:
            return checked_places(term), None
    return term, None


def _entries(given: Any) -> list[Any]:
    """Read until nothing changes, so that a stored preview means at its confirmation what it showed."""
    entries = _read_once(given)
    return entries if entries == [given] else [entry for each in entries for entry in _entries(each)]


def _read_once(given: Any) -> list[Any]:
    """A skill's term is read as a phrase too, so that it means the same when its edit form comes back."""
    if isinstance(given, str):
        return read_phrase(given)
    if isinstance(given, dict) and given.get("kind", "skill") == "skill" and isinstance(given.get("term"), str):
        stated = {name: value for name, value in given.items() if name not in ("kind", "term") and value is not None}
        return [fields | stated for fields in read_phrase(given["term"])]
    return [given]


def _has_percent(entry: Any) -> bool:
    return isinstance(entry, dict) and re.fullmatch(r"\d+(\.\d+)?", str(entry.get("percent"))) is not None


def _weighted(requirements: list[Requirement], percents: list[Decimal | None]) -> list[Requirement]:
    """Those with no percentage share what is left. Importances average 1, so that one added later has its due."""
    total = sum(filter(None, percents), Decimal(0))
    others = sum(each.importance for each, percent in zip(requirements, percents, strict=True) if percent is None)
    if others and total >= 100:
        raise ValueError(f"The percentages add up to {total}%, which leaves nothing for the other requirements")
    if not others and abs(total - 100) > 1:
        raise ValueError(
            f"The percentages add up to {total}%, not 100%. List every requirement, or use a weight such as “weight 2”"
        )
    weighted = []
    for each, percent in zip(requirements, percents, strict=True):
        share = (100 - total) * each.importance / others if percent is None else percent
        weighted.append(Requirement(**dict(each) | {"weight": round(share * len(requirements) / 100, 4)}))
    return weighted
