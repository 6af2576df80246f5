"""The "if" in a reminder. Two kinds can be checked, and only when they are all that it says."""

import re

from services.worklist.dto import Condition

_IF = re.compile(r"\b(?:if|unless)\b", re.IGNORECASE)
_HAPPENINGS: dict[Condition, str] = {
    "booked": r"book(?:ed|s|ing)?|scheduled?|(?:pick|cho+se)\w*(?= an? (?:slot|time))",
    "replied": r"repl(?:y|ie[sd])|respon(?:se|d|ds|ded)|answer(?:ed|s)?|(?:got|gotten|get|come|written|heard|hear) back"
    r"|heard|hear|word",
}
_DENIAL = r"(?:\w+n['’]t|(?:has|have|did|does|do|is)nt|not|no|never)"
_TRAILING = (
    r"(?: (?:an?|the|her|his|their|my|our|to|in|yet|by|then|me|us|it|still|anything|interview|slot|time|call"
    r"|e?-?mail|message))*"
)


def has_condition(title: str) -> bool:
    return bool(_IF.search(title))


def condition_in(title: str, candidate: str) -> Condition | None:
    """Only one about that candidate: "if Omar has not replied" is not theirs to meet."""
    names = "|".join(re.escape(word) for word in candidate.split())
    they = rf"(?:she|he|they|her|him|them|CAN-\d+|(?:the )?candidate|(?:{names})(?: (?:{names}))*)"
    subject = rf"(?:(?:{they}|i|we|there|it)(?:['’](?:s|ve|re))? )?(?:(?:has|have|is|are|does|did|do|still) )*"
    for condition, happening in _HAPPENINGS.items():
        clause = (
            rf"(?:if {subject}{_DENIAL} (?:yet |been )?|unless {subject})(?:{happening})(?: from {they})?{_TRAILING}"
        )
        is_own_deed = condition == "replied" and re.search(r"\b(?:if|unless) (?:i|we)\b(?!.*\bhear)", title, re.I)
        if re.search(rf"\b{clause}\s*(?:$|[,.;!])", title, re.IGNORECASE) and not is_own_deed:
            return condition if len(_IF.findall(title)) == 1 else None
    return None
