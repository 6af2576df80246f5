"""The rows of the requisition form, to and from the phrases that the intents take."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

from intents.forms import validate
from intents.job_terms import share
from services.kernel.errors import Invalid
from services.requisition.dto import AskedQuestion, Requirement, Terms, shares

_MOST_ROWS = 60


@dataclass
class RequirementRow:
    words: str = ""
    must_have: bool = False
    importance: str = ""
    weight: str = ""
    error: str = ""

    @classmethod
    def of(cls, requirement: Requirement) -> Self:
        importance = "" if requirement.has_default_weight else f"{requirement.importance.normalize():f}"
        return cls(str(requirement), requirement.must_have, importance)


@dataclass
class QuestionRow:
    wording: str = ""
    kind: str = ""
    options: str = ""
    required: bool = True
    is_about_pay: bool = False
    error: str = ""

    @classmethod
    def of(cls, asked: AskedQuestion) -> Self:
        return cls(asked.wording, asked.kind or "", " | ".join(asked.options), asked.required, asked.is_about_pay)


@dataclass
class Rows:
    """A row that can be read is shown as it was understood, and any other as it was typed, with its error."""

    requirements: list[RequirementRow]
    questions: list[QuestionRow]
    phrases: dict[str, str]

    @property
    def has_errors(self) -> bool:
        return any(row.error for row in self.requirements) or any(row.error for row in self.questions)


def rows_from_phrases(requirements: str, questions: str) -> Rows:
    return _understood(
        [RequirementRow(line) for line in requirements.splitlines() if line.strip()],
        [(QuestionRow(line), line) for line in questions.splitlines() if line.strip()],
    )


def rows_from_fields(fields: Mapping[str, Any]) -> Rows:
    """A row whose words were emptied is gone."""
    requirements = [
        RequirementRow(row["words"], row.get("priority") == "must", row.get("importance", ""))
        for row in _numbered(fields, "requirement", "words")
    ]
    questions = [
        QuestionRow(row["wording"], row.get("kind", ""), row.get("options", ""), "required" in row, "pay" in row)
        for row in _numbered(fields, "question", "wording")
    ]
    return _understood(requirements, [(row, _question_fields(row)) for row in questions])


def _numbered(fields: Mapping[str, Any], kind: str, needed: str) -> Iterator[dict[str, str]]:
    for number in range(1, _MOST_ROWS + 1):
        prefix = f"{kind}-{number}-"
        row = {name.removeprefix(prefix): value.strip() for name, value in fields.items() if name.startswith(prefix)}
        if row.get(needed):
            yield row


def _question_fields(row: QuestionRow) -> dict[str, Any]:
    separator = r"\|" if "|" in row.options else r" / |[,;]"
    options = [option for option in re.split(separator, row.options) if option.strip()]
    given = {"wording": row.wording, "required": row.required, "is_about_pay": row.is_about_pay}
    return given | {"kind": row.kind or None, "options": options}


def _understood(requirements: list[RequirementRow], questions: list[tuple[QuestionRow, Any]]) -> Rows:
    wanted = [pair for row in requirements[:_MOST_ROWS] for pair in _read_requirement(row)]
    asked = [_read_question(row, given) for row, given in questions[:_MOST_ROWS]]
    weighed = [(row, each.importance) for row, each in wanted if each]
    for (row, _), weight in zip(weighed, shares([importance for _, importance in weighed]), strict=True):
        row.weight = share(weight)
    phrases = {
        "requirements": "\n".join(each.as_phrase() for _, each in wanted if each),
        "questions": "\n".join(each.as_phrase() for _, each in asked if each),
    }
    return Rows([row for row, _ in wanted], [row for row, _ in asked], phrases)


def _read_requirement(row: RequirementRow) -> list[tuple[RequirementRow, Requirement | None]]:
    """Its words may list several."""
    stated = ({"must_have": True} if row.must_have else {}) | ({"weight": row.importance} if row.importance else {})
    try:
        listed = _terms(requirements=[row.words]).requirements or []
        listed = _terms(requirements=[each.model_dump() | stated for each in listed]).requirements or []
    except Invalid as problem:
        row.error = _cause(problem)
        return [(row, None)]
    return [(RequirementRow.of(each), each) for each in listed]


def _read_question(row: QuestionRow, given: Any) -> tuple[QuestionRow, AskedQuestion | None]:
    try:
        [question] = _terms(questions=[given]).questions or []
    except Invalid as problem:
        row.error = _cause(problem)
        return row, None
    return QuestionRow.of(question), question


def _terms(**given: Any) -> Terms:
    return validate(Terms, given)


def _cause(problem: Invalid) -> str:
    """Without the place in a list, which the row itself shows."""
    return str(problem).partition(": ")[2]
