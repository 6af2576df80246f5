import re
from collections.abc import Sequence
from typing import TypeVar

from services.assessment.models import AssessmentRow, TemplateVersion

Named = TypeVar("Named", AssessmentRow, TemplateVersion)

_ANY_KIND = {"the", "assessment", "test", "exercise", "task", "challenge", "assignment"}


def called(name: str, among: Sequence[Named]) -> list[Named]:
    """By the whole name, or else by its telling words: "the SQL test" is "SQL exercise"."""
    exact = [each for each in among if "".join(_words(each.name)) == "".join(_words(name))]
    telling = set(_words(name)) - _ANY_KIND
    return exact or [each for each in among if telling <= set(_words(each.name))]


def _words(name: str) -> list[str]:
    return re.findall(r"(?:[^\W_]|[+#])+", re.sub(r"take\W?home", "take home", name.casefold()))
