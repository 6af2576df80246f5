"""The model's own words, let through a sentence at a time: plain, backed by results, and claiming no change."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any

from assistant.agent.briefing import HANDLE, Briefing
from intents.wording import points
from services.kernel.dto import CODE, CandidateName

_LONGEST = 1500
_LONGEST_QUOTE = 200
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_DECORATION = re.compile(r"^\s*(?:[-+•>#]+|\d+\))\s+|[*`~]|(?<!\w)_+|_+(?!\w)|[\x00-\x1f\ud800-\udfff\u202a-\u202e]")
_MARKUP = re.compile(r"[<>|\[\]{}\\]|://")
_CHECKABLE = re.compile(r"[A-Z]+-\d+|[\w@+-]*[^\W\d_][\w-]*(?:[.@][^\W\d_][\w-]+)+|\d+(?:,\d{3})*(?:\.\d+)?|\w+")
_NUMBER_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_NUMBERS = {word: str(number) for number, word in enumerate(_NUMBER_WORDS, 2)}
_NONE = re.compile(r"\b(?:zero|none|nobody|no[- ]one|(?:is|are|has|have|found) no)\b", re.I)
_DEEDS = re.compile(
    r"\b(?:added|advanced|approved|archived|assigned|booked|cancell?ed|changed|closed|completed|confirmed|created"
    r"|declined|deleted|disabled|discarded|done|drafted|edited|e-?mailed|enabled|erased|filed|granted|hired|invited"
    r"|issued|marked|merged|moved|noted|offered|promoted|published|recorded|reinstated|rejected|removed|resolved"
    r"|revoked|saved|scheduled|sent|shortlisted|submitted|switched|turned|undone|updated|uploaded|withdrawn|withdrew)\b",
    re.I,
)
_JUST_NOW = re.compile(r"\b(?:I|we|now|just|been|successfully)\b", re.I)
_ANNOUNCEMENT = re.compile(
    r"(?:\b(?:is|are)|['’](?:s|re)) now\b|\ball set\b|\btaken care\b|\bI(?:['’]ve| have)? put\b", re.I
)


class Prose:
    def __init__(self, briefing: Briefing, on_text: Callable[[str], None] | None) -> None:
        self._briefing, self._on_text = briefing, on_text
        self._backed: set[str] = set()
        self._states: set[str] = set()
        self._unfinished = ""
        self._is_muted = False
        self.text = ""

    def back_with(self, shown: Any) -> None:
        """Lets it repeat the figures, addresses and states in something that the person can see."""
        for value in _values(shown):
            self._backed.update(_checkable(value))
            self._states.add(value.lower())

    def mute(self) -> None:
        """Beside a preview, only our own words say what is and is not happening."""
        self._is_muted, self.text = True, ""

    def feed(self, words: str) -> None:
        *finished, self._unfinished = _SENTENCE_END.split(self._unfinished + words)
        for sentence in finished:
            self._say(" ".join(_DECORATION.sub("", sentence).split()))

    def flush(self) -> None:
        self.feed("\n")

    def allows(self, sentence: str) -> bool:
        bare = HANDLE.sub(lambda found: "" if found[0] in self._briefing.texts else "[", sentence)
        known = self._backed | {code.lower() for code in self._briefing.records}
        deeds = {deed.lower() for deed in _DEEDS.findall(bare)}
        claims_change = deeds and (_JUST_NOW.search(bare) or not deeds <= self._states)
        return (
            any(map(str.isalpha, sentence))
            and set(_checkable(_NONE.sub("0", bare))) <= known
            and not (claims_change or _MARKUP.search(bare) or _ANNOUNCEMENT.search(bare))
        )

    def _say(self, sentence: str) -> None:
        if self._is_muted or len(self.text) + len(sentence) > _LONGEST or not self.allows(sentence):
            return
        words = (" " if self.text else "") + HANDLE.sub(self._quote, CODE.sub(self._name, sentence))
        self.text += words
        if self._on_text:
            self._on_text(words)

    def _name(self, code: re.Match[str]) -> str:
        record, follows_a_name = self._briefing.records.get(code[0]), code.string[: code.start()].endswith("(")
        return str(record) if isinstance(record, CandidateName) and not follows_a_name else code[0]

    def _quote(self, handle: re.Match[str]) -> str:
        withheld = self._briefing.texts.get(handle[0])
        text = " ".join(withheld.text.split()) if withheld else handle[0]
        return f"“{text[:_LONGEST_QUOTE]}{'…' if len(text) > _LONGEST_QUOTE else ''}”"


def _checkable(text: str) -> Iterator[str]:
    """The codes, numbers and addresses in it, each in one spelling."""
    for token in _CHECKABLE.findall(text):
        if re.fullmatch(r"[\d,.]+", token):
            yield f"{Decimal(token.replace(',', '')).normalize():f}"
        elif token.lower() in _NUMBERS:
            yield _NUMBERS[token.lower()]
        elif not token.isalpha() and not token.isidentifier():
            yield token.lower()
        else:
            yield from re.findall(r"\d+", token)


def _values(shown: Any) -> Iterator[str]:
    if isinstance(shown, dict):
        shown = list(shown.values())
    elif isinstance(shown, list):
        yield str(len(shown))
    if isinstance(shown, list):
        for item in shown:
            yield from _values(item)
    elif isinstance(shown, float):
        yield from (str(shown), f"{shown:.1f}", points(shown))
    else:
        yield HANDLE.sub("", str(shown))
