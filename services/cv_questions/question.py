"""What a question is about, once the words that only frame it are set aside."""

import re
from dataclasses import dataclass

from services.cv_questions.cv import WORD, Cv

_FRAMING = """
    about according actually any anything anywhere applicant ask background can candidate check could currently cv
    decent done ever evidence experience experienced exposure familiar familiarity find good got hands
    hold holds kind know knowledge knows list listed lists many mention mentioned mentions much please pls previous
    previously prior proficient really resume résumé said say says show shows sign skill skilled skills solid
    something sort strong tell u use used uses using whether work worked working works would
"""
_FRAMING_WORDS = frozenset(_FRAMING.split())
_WEAK_VERBS = ("dealt", "handled", "won")


@dataclass(frozen=True)
class Question:
    text: str
    words: list[str]
    """Those that carry its subject, as typed."""

    def has(self, source: str) -> re.Match[str] | None:
        return re.search(rf"\b(?:{source})\b", self.text, re.I)

    def beyond(self, source: str) -> list[str]:
        """The words of its subject that are not among these."""
        return [word for word in self.words if not re.fullmatch(source, word, re.I)]


def read_question(text: str, cv: Cv, name: str) -> Question:
    text = text.replace("’", "'")
    ignored = _FRAMING_WORDS | set(WORD.findall(name.lower()))
    words = WORD.findall(re.sub(r"'(?:s|ve|d|ll|re)\b|\b(?:does|has|is|did)n'?t\b", "", text))
    subject = [word for word in words if word == "IT" or (word.lower() in cv.stems and word.lower() not in ignored)]
    return Question(text, [word for word in subject if word.lower() not in _WEAK_VERBS] or subject)
