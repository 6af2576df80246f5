"""Filling in a mail's variables. There is no code to run: a template is text with five names in it."""

import re
import unicodedata
from collections.abc import Mapping

from services.kernel.dto import CODE
from services.kernel.errors import Invalid

VARIABLES = ("first_name", "full_name", "job_title", "company", "sender_name")
_MOST_VARIABLES = 50
_VARIABLE = re.compile(rf"\{{\{{ *+([\w .-]{{1,60}}?) *\}}\}}|\{{({'|'.join(VARIABLES)})\}}")
_LEFT_TO_FILL = re.compile(r"[\[{] ?(?:(?:first|full|candidate|your)[ _]name|(?-i:Name)|job[ _]title) ?[\]}]", re.I)
_LOGIC = re.compile(r"\{[{%#]|[}%#]\}")
_CODE = re.compile(CODE.pattern.replace(r"-\d+", r"[-‐-―]\d{4,}"), re.I)
_SCORE = re.compile(
    r"\bscor(?:e[ds]?|ing)\b\D{0,30}\d|\d ?(?:%|/ ?100|points?)? (?:match|score)\b"
    r"|\b(?:got|rated?|rating|result)\b\D{0,30}\d+ ?(?:/|out of) ?100\b",
    re.I,
)
_SUBJECT_LINE = re.compile(r"\Asubject:.*", re.I)
_THEIR_OWN_WORK = re.compile(r"\b(?:tests?|assessments?|exercises?|tasks?|exams?|take-home|ielts|toefl)\b", re.I)
_TITLE = re.compile(r"(?:dr|mrs?|ms|mx|miss|prof|sir|eng|engr|md|\w)\.?|\w+[.,]", re.I)


def check(field: str, text: str, *, is_template: bool) -> None:
    """A person's own words may hold braces, as code does. In a template they can only be a mistake."""
    if _is_blank(_SUBJECT_LINE.sub("", text) if field == "text" else text):
        raise Invalid(field, f"That would leave its {field} blank. What should it say?")
    names = variables_in(text)
    if unknown := [name for name in names if name not in VARIABLES]:
        raise Invalid(field, f"There is no variable called “{unknown[0]}”. There are: {', '.join(VARIABLES)}.")
    if blank := _LEFT_TO_FILL.search(_VARIABLE.sub("", text)):
        raise Invalid(field, f"{blank[0]} would be sent as it is. A variable is written like {{{{ first_name }}}}.")
    if len(names) > _MOST_VARIABLES:
        raise Invalid(field, f"A mail can use variables at most {_MOST_VARIABLES} times.")
    if is_template and _LOGIC.search(_VARIABLE.sub("", text)):
        raise Invalid(field, "A template holds only text and variables such as {{ first_name }}: no loops or formulas.")
    if code := code_in(text):
        raise Invalid(field, f"{code} is an internal reference, which a candidate must not see. What should it say?")
    sentences = re.split(r"[.!?]\s|\n", text)
    if any(_SCORE.search(each) and not _THEIR_OWN_WORK.search(each) for each in sentences):
        raise Invalid(field, "That gives a score, which a candidate must not see. What should it say?")


def variables_in(text: str) -> list[str]:
    return [_name(found) for found in _VARIABLE.finditer(text)]


def code_in(text: str) -> str | None:
    found = _CODE.search(text)
    return found[0] if found else None


def fill_in(text: str, values: Mapping[str, str]) -> str:
    """In one pass, so that a name that looks like a variable stays a name."""
    return _VARIABLE.sub(lambda found: values[_name(found)], text)


def first_name(full_name: str) -> str:
    """After a title or an initial there is no telling, so the whole name serves."""
    first = full_name.split()[0]
    return full_name if _TITLE.fullmatch(first) else first


def _is_blank(text: str) -> bool:
    """Pasted text can be all invisible characters."""
    return not any(unicodedata.category(each)[0] in "LNS" for each in text)


def _name(found: re.Match[str]) -> str:
    return (found[1] or found[2]).lower().replace(" ", "_")
