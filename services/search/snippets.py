"""The line of a CV that shows why it was found. Highlights are positions, so no channel is handed markup."""

import re
import unicodedata
from collections import defaultdict
from functools import cache

from anyascii import anyascii

from services.candidate.dto import Span
from services.config.dto import Vocabulary, fold, mentions
from services.search.terms import Terms, quoted

_LENGTH = 180
_LEAD_IN = 40
_ENDING = r"(?:[eiy]|\w?(?:e[drs]|ers|ings?)|e?s|[aei]?(?:t?ions?|ments?|l|lly|ly|t?ive|t[yi]|nce|nt|te|ted|ting)s?)?"
_SPELT_OUT = {"cplusplus": r"c\+\+", "csharp": "c#", "fsharp": "f#", "dotnet": r"\.net"}
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_BULLET = re.compile(r"[\s•·▪◦*–-]*")


class Highlighter:
    def __init__(self, terms: Terms, vocabulary: Vocabulary) -> None:
        self._terms, self._vocabulary = terms, vocabulary
        words = "|".join(f"({_pattern(stem, terms)})" for stem in terms.stems)
        self._words = re.compile(words or "(?!)")

    def best_line(self, cv: str, skills: list[str], name: str) -> tuple[str | None, list[Span]]:
        """The one with the most of the words. Prose is preferred to a list, and their name says nothing new."""
        lines: dict[int, list[tuple[Span, object]]] = defaultdict(list)
        for span, term in self._marks(cv, skills):
            lines[cv.rfind("\n", 0, span[0]) + 1].append((span, term))
        bounds = {start: (start, end if (end := cv.find("\n", start)) >= 0 else len(cv)) for start in lines}
        telling = [start for start in lines if cv[slice(*bounds[start])].strip().casefold() != name.casefold()]
        if not telling:
            return None, []

        def worth(start: int) -> tuple[float, int]:
            line = cv[slice(*bounds[start])]
            is_a_list = line.count(",") >= 3 and line.count(",") * 3 > len(line.split())
            return len({term for _, term in lines[start]}) - 1.5 * is_a_list, min(len(line), _LENGTH // 3)

        best = max(telling, key=worth)
        return _cut(cv, bounds[best], [span for span, _ in lines[best]])

    def passage(self, cv: str, span: Span) -> tuple[str | None, list[Span]]:
        text = " ".join(cv[slice(*span)].split())
        return _cut(text, (0, len(text)), [mark for mark, _ in self._marks(text, []) if mark[1] - mark[0] > 3], 320)

    def _marks(self, cv: str, skills: list[str]) -> list[tuple[Span, object]]:
        plain = re.sub(r"[^\x00-\x7f]", lambda found: _plain(found[0]), cv).lower()
        marks: list[tuple[Span, object]] = [(found.span(), found.lastindex) for found in self._words.finditer(plain)]
        starts, folded = {span[0] for span, _ in marks}, fold(cv)
        for skill in self._terms.skills:
            if skill.label in skills:
                spans = mentions(skill, cv, folded, self._vocabulary)
                marks += [(span, "another name") for span in spans if span[0] not in starts]
        return marks


def _pattern(stem: str, terms: Terms) -> str:
    if stem in _SPELT_OUT:
        return _SPELT_OUT[stem]
    if re.match(f"[{_UNSPACED}]", stem):
        return re.escape(stem)
    root = "".join(map(_plain, stem))
    ending = r"\w*" if f"{quoted(stem)}:*" in terms.exact else _ENDING if len(root) > 2 else ""
    body = re.escape(root[:-1]) + "[iy]" if root.endswith("i") and len(root) > 3 else re.escape(root)
    return rf"(?<![^\W{_UNSPACED}]){body}{ending}(?![^\W{_UNSPACED}]|[+#])"


@cache
def _plain(character: str) -> str:
    """One character for one, so that positions hold."""
    is_latin = unicodedata.name(character, "").startswith("LATIN")
    return ((anyascii(character) if is_latin else character).lower() or character)[0]


def _cut(text: str, line: Span, marks: list[Span], length: int = _LENGTH) -> tuple[str, list[Span]]:
    bullet = _BULLET.match(text, *line)
    begins, ends = bullet.end() if bullet else line[0], len(text[: line[1]].rstrip())
    start = max(begins, min(min(marks, default=line)[0] - _LEAD_IN, ends - length))
    if start > begins:
        start = text.find(" ", start, start + _LEAD_IN // 2) + 1 or start
    end = min(ends, start + length)
    before, after = "…" * (start > begins), "…" * (end < ends)
    spans: list[Span] = []
    for left, right in sorted(marks):
        if start <= left < end:
            left, right = (edge - start + len(before) for edge in (left, min(right, end)))
            if spans and left <= spans[-1][1] + 1:
                left, right = spans[-1][0], max(right, spans.pop()[1])
            spans.append((left, right))
    return before + text[start:end].replace("\t", " ") + after, spans
