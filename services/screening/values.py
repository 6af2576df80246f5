"""An answer as it was typed, in the one spelling that requirements are compared with."""

import re
from decimal import Decimal

from services.kernel.errors import Invalid
from services.requisition.dto import Question

_YES_OR_NO = dict.fromkeys(("yes", "y", "true", "yep", "yeah"), "yes") | dict.fromkeys(
    ("no", "n", "false", "nope"), "no"
)
_NUMBER = re.compile(r"[^\d.,-]*(\d{1,3}(?:[, ]\d{3})+|\d{1,12})(\.\d{1,2})? ?(k\b)?([^\d]*)", re.I)
_UNITS = re.compile(r"\b(?:day|week|month|year|hour)(?=s?\b)", re.I)


def spelled(question: Question, typed: str) -> str:
    if question.kind == "text":
        return typed
    if question.kind == "number":
        return _number(question, typed)
    choices = _YES_OR_NO if question.kind == "yes_no" else {option.casefold(): option for option in question.options}
    if chosen := choices.get(typed.casefold()) or choices.get(typed.casefold().strip(".! ")):
        return chosen
    raise Invalid("answer", question.wording, {choice: choice for choice in choices.values()})


def _number(question: Question, typed: str) -> str:
    """Three months is not the answer 3 to a question about weeks."""
    found = _NUMBER.fullmatch(typed)
    units, asked = (set(_UNITS.findall(words.lower())) for words in (typed, question.wording))
    if not found or (units and asked and not units <= asked) or re.match(r"m\b|mil|lakh|crore|thou", found[4], re.I):
        raise Invalid("answer", f"“{question.wording}” takes one plain number, in the unit that it asks for.")
    number = Decimal(re.sub("[, ]", "", found[1]) + (found[2] or "")) * (1000 if found[3] else 1)
    return f"{number.normalize():f}"
