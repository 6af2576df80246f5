"""The ratings and recommendations, and the ways in which people write them."""

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

Verdict = Literal["strong_no", "no", "mixed", "yes", "strong_yes"]
Mark = Literal[1, 2, 3, 4, 5, "not_assessed"]

BAR = 3
MARKS: dict[Mark, str] = {
    1: "Well below the bar",
    2: "Below the bar",
    3: "Meets the bar",
    4: "Above the bar",
    5: "Well above the bar",
    "not_assessed": "Not assessed",
}
VERDICT_WORDS: dict[Verdict, str] = {
    "strong_no": r"(?:strong|hard|definite|firm)(?:ly)? (?:no(?:[ -]hire)?|pass)|definitely not?(?: hire)?",
    "strong_yes": r"(?:strong|definite|enthusiastic|big)(?:ly)? (?:yes|hire)",
    "no": r"(?:(?:lean(?:ing)?|weak|soft) )?(?:no[ -]hire|no)|(?:do not|don'?t|would not|wouldn'?t) hire|thumbs down",
    "yes": r"(?:(?:lean(?:ing)?|weak|soft) )?(?:yes|(?:would )?hire)|thumbs up",
    "mixed": r"mixed|undecided|on the fence|unsure|neutral|borderline|maybe",
}
NOT_ASSESSED = r"not[ _-](?:assessed|covered|tested)|n/a"


def _verdict(value: Any) -> Any:
    words = str(value).replace("_", " ").strip()
    return next((name for name, source in VERDICT_WORDS.items() if re.fullmatch(source, words, re.I)), value)


def _mark(value: Any) -> Any:
    if found := re.fullmatch(rf"([1-5])(?:\.0| ?/ ?5| out of 5)?|{NOT_ASSESSED}", str(value).strip(), re.I):
        return int(found[1]) if found[1] else "not_assessed"
    raise ValueError("give 1 to 5, or not_assessed")


Recommendation = Annotated[Verdict, BeforeValidator(_verdict)]
Rating = Annotated[Mark, BeforeValidator(_mark)]
