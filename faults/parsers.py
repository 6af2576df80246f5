"""Feeds the message, date and CV parsers one pattern over and over, and fails where time grows faster than the text.

python -m faults.parsers
"""

import sys
import time
import timeit
from collections.abc import Callable
from datetime import UTC, datetime

from assistant.words import cues
from assistant.words.marking import marked
from assistant.words.message import HEAD
from assistant.words.times import read_when
from services.document_parsing.reader import read_cv
from services.kernel.periods import read_period

PATTERNS = (
    *("a", "A ", " ", "1", "1 ", "1-", "1.", "1/", "1,", "a.", "a-", "a@", "(", '"', ", ", ":", "\t|", "é\u0301"),
    *("+44 ", "http://", "Jan 2020 - ", "2020\n", "\n", "and ", "next friday at ", "in 2 days ", "£1k ", "Python, "),
    *("Acme Ltd\nEngineer\n2019 - 2020\n", "EXPERIENCE\n", "BSc, University of "),
)
FILLERS = ("and, ", "then ", "please ", "ok, ", "yes ", "no ", "not ", "hi ", "so ", "the ", "me ", "move ", ". ", "? ")
_RTF, _HTML = ("{", "\\cell ", "\\u233?", "{\\b a}"), ("<div>", "<td>a", "<!--", "<style>a{", "&#")
_NOW = datetime(2027, 1, 1, tzinfo=UTC)
_SLOW_SECONDS = 0.25
_TOO_STEEP = 9
"""For four times the text. Linear growth gives 4, and quadratic 16."""


def _read_message(text: str) -> None:
    for message in map(marked, (text, f"move CAN-5001 {text}")):
        for cue in (cues.mood_of, cues.clauses, cues.phrases, cues.closing_command, cues.hides_a_request):
            cue(message)
        message.find(f"{cues.YES}$|{cues.NO}|{cues.MORE}")


_PARSERS: dict[str, tuple[Callable[[str], object], int, tuple[str, ...]]] = {
    "message": (_read_message, HEAD, PATTERNS + FILLERS),
    "CV": (lambda text: read_cv(f"Dana Reyes\nEXPERIENCE\n{text}!".encode()), 40_000, PATTERNS),
    "RTF": (lambda text: read_cv(f"{{\\rtf1 Dana {text}}}".encode()), 100_000, _RTF),
    "HTML": (lambda text: read_cv(f"<html>Dana {text}".encode()), 100_000, _HTML),
    "time": (lambda text: read_when(text, _NOW), 20_000, PATTERNS),
    "period": (lambda text: read_period(text, _NOW.date()), 2_000, PATTERNS),
}


def main() -> int:
    faults = 0
    for name, (parse, length, patterns) in _PARSERS.items():
        parse("Loads what it needs, on 3 May")
        parse("a")
        for pattern in patterns:
            if (long := _seconds(parse, pattern, length)) > _SLOW_SECONDS:
                growth = long / max(_seconds(parse, pattern, length // 4), 1e-6)
                faults += (is_fault := growth > _TOO_STEEP)
                verdict = "FAULT" if is_fault else "linear"
                print(f"{verdict:<7} {name}, {length:,} characters of {pattern!r}: {long:.2f} s, growth {growth:.1f}")
    print(f"Patterns that take too long: {faults}")
    return int(bool(faults))


def _seconds(parse: Callable[[str], object], pattern: str, length: int) -> float:
    """The best of three, with no garbage collection, so that a pause is not taken for growth."""
    text = pattern * (length // len(pattern))
    return min(timeit.repeat(lambda: parse(text), timer=time.process_time, repeat=3, number=1))


if __name__ == "__main__":
    sys.exit(main())
