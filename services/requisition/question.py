"""What a job asks its applicants."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from services.config.dto import alternatives, protected_trait_in
from services.kernel.dto import Input, Line
from services.requisition.answers import is_bound

MAX_QUESTIONS = 30
QuestionKind = Literal["yes_no", "number", "choice", "text"]

_KIND_TAGS: dict[str, QuestionKind] = {"yes/no": "yes_no", "yes or no": "yes_no", "number": "number", "text": "text"}
_TAGS: dict[str, dict[str, Any]] = {tag: {"kind": kind} for tag, kind in _KIND_TAGS.items()} | {
    "optional": {"required": False},
    "required": {"required": True},
    "about pay": {"is_about_pay": True},
}
_LAST_TAG = re.compile(r" ?\(((?:[^()]|\([^()]*\))+)\)$")
_YES_OR_NO = re.compile(r"(?:do|did|are|is|have|has|can|could|will|would|were)\b", re.I)
_A_NUMBER = re.compile(r"\bhow (?:many|much)\b", re.I)
_PAY = re.compile(
    r"\b(?:salary|salaries|compensation|remuneration|wages?|earn(?:ings)?|ctc|ote|(?:day|daily|hourly) rate"
    r"|(?:your|expected|desired|what|base) (?:pay|rate|package)|pay (?:expectations?|range)"
    r"|(?:be|are you|were you|get|currently) paid"
    r"|(?:what|how much) (?:do|did|would|are) you (?:\w+ ){0,2}"
    r"(?:mak(?:e|ing)(?! (?:of|an?|the|sure)\b)|charg(?:e|ing))"
    r"|earning|(?:your|current|expected|desired|annual) (?:income|bonus|comp|pay)|take[- ]home pay"
    r"|\w*gehalts?(?:vorstellung|wunsch|erwartung)?(?:en)?|\w*vergütung\w*|(?:stunden)?lohn|(?:stunden|tages)satz"
    r"|verdienen|salaires?|salari(?:o|a)\w*|rémunération|prétentions|sueldo|remuneración)\b|[£$€] ?\d",
    re.I,
)


class AskedQuestion(Input):
    """May also be given as a phrase: "Which shift suits you? (Days / Nights) (optional)"."""

    wording: Line
    kind: QuestionKind | None = None
    """By default, what the wording and the options suggest."""
    options: Annotated[list[Line], Field(max_length=30)] = []
    """What a choice is between."""
    required: bool = True
    is_about_pay: bool = False
    """Its answers are only for those who may see pay. Always so if the wording speaks of pay."""

    @model_validator(mode="before")
    @classmethod
    def _from_phrase(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        if len(value) > 7_000:
            raise ValueError("A question is at most 200 characters; give one a line")
        wording, fields = " ".join(value.split()), dict[str, Any]()
        while found := _LAST_TAG.search(wording):
            if tag := _TAGS.get(found[1].lower()):
                fields |= tag
            elif not fields.keys() & {"kind", "options"} and len(options := re.split(r" / | ?\| ?", found[1])) > 1:
                fields["options"] = options
            else:
                break
            wording = wording[: found.start()]
        return fields | {"wording": wording}

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        self.wording = checked_wording(self.wording)
        refuse_protected_question(". ".join(self.options))
        self.options = list({option.casefold(): option for option in self.options}.values())
        self.is_about_pay |= speaks_of_pay(self.wording)
        self.kind = self.kind or self._likely_kind()
        if (self.kind == "choice") != (len(self.options) > 1) or len(self.options) == 1:
            raise ValueError("A choice needs two options or more, and no other kind of question has any")
        return self

    @classmethod
    def answered_by(cls, wording: str, wanted: str) -> Self:
        """The question that a wanted answer implies."""
        if is_bound(wanted) or wanted in ("yes", "no"):
            return cls(wording=wording, kind="number" if is_bound(wanted) else "yes_no")
        return cls(wording=wording, options=[*alternatives(wanted), "Other"])

    def fitting(self, wanted: str) -> str | None:
        """The wanted answer as this question spells it, if an applicant could give it."""
        if self.kind == "choice":
            options = {option.casefold(): option for option in self.options}
            chosen = [options.get(choice.casefold(), "") for choice in alternatives(wanted)]
            return " or ".join(chosen) if all(chosen) else None
        fits = is_bound(wanted) if self.kind == "number" else self.kind == "yes_no" and wanted in ("yes", "no")
        return wanted if fits else None

    def as_phrase(self) -> str:
        """One that reads back as this question."""
        tags = [" | ".join(self.options) or str(self.kind).replace("_", "/")]
        tags += [] if self.required else ["optional"]
        tags += ["about pay"] if self.is_about_pay else []
        return self.wording + "".join(f" ({tag})" for tag in tags)

    def _likely_kind(self) -> QuestionKind:
        if self.options:
            return "choice"
        if _YES_OR_NO.match(self.wording):
            return "yes_no"
        return "number" if self.is_about_pay or _A_NUMBER.search(self.wording) else "text"


def checked_wording(wording: str) -> str:
    """Curly quotes are kept for around a question, so that a phrase shows where it ends."""
    refuse_protected_question(wording)
    return re.sub("[“”]", '"', wording[0].upper() + wording[1:] if wording[0].isascii() else wording)


def wording_key(wording: str) -> str:
    return " ".join(re.findall(r"[\w+#]+", wording.casefold()))


def speaks_of_pay(wording: str) -> bool:
    return bool(_PAY.search(wording))


def refuse_protected_question(words: str) -> None:
    if trait := protected_trait_in(words, is_question=True):
        raise ValueError(
            f"“{trait}” is about a protected trait, such as age, sex or origin, so it cannot be asked. "
            "Ask what the work needs, as in “Do you have the right to work in the UK?”"
        )
