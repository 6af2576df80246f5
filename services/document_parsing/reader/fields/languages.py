"""The languages that the person speaks, and how well."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from statistics import median_low

from services.candidate.dto import Level, Span, SpokenLanguage
from services.document_parsing.reader.document import Line
from services.document_parsing.reader.fields.findings import Claim, Findings
from services.document_parsing.reader.fields.sections import Section
from services.document_parsing.reader.lexicon import FLUENCY, LANGUAGES, words

_WORD = re.compile(r"[^\W_]+")
_LONGEST_TERM = 4
_LONGEST_LINE = 600
_LABEL = re.compile(
    r"\b(?:languages?(?: skills| spoken| known)?|\w*sprachen|sprachkenntnisse|langues?|idiomas?)\b[^:\t]{0,12}[:\t]"
    r"|\b(?:i speak|speaks|spoken|spreche|parle|hablo)\b",
    re.IGNORECASE,
)
_LEADS_ON = re.compile(
    r"(?:[\s:'’–—-]|\(s\)|\b(?:in|en|d|de|del|of|level|knowledge|command|speaker|proficiency|both|written|spoken|and)\b)*",
    re.IGNORECASE,
)
_LEADS_BACK = re.compile(r"[\s(:–—-]*(?:(?:level|niveau|nivel)\W+)?", re.IGNORECASE)
_JOINS = re.compile(r" ?(?:&|/|and|und|et|y|e) ?")
_LISTS_ON = re.compile(r"(?:[ ,&/]|\b(?:and|und|et|y|e|in|en)\b)*")
_ORIGIN = re.compile(r"(?:nationalit|citizen|staatsang|nacionalidad)\w*\W*(?:\w+(?:, |/| and ))?$", re.IGNORECASE)
_ENDS_CLAUSE = re.compile(r"[;.|•·]")
_DESCRIBES_A_NOUN = re.compile(r"[ -](?!(?:and|und|et|y|e|or|with|in|speaker|language|skills)\b)[^\W\d]", re.IGNORECASE)
_BEFORE_CELL, _AFTER_CELL = re.compile(r"(?:^|[,;:|•·\t-]) ?$"), re.compile(r" ?(?:$|[,;|•·\t(])")
_OF_ALL = re.compile(r"[\s(:,–—-]*(?:all|both|each|alle|beide|jeweils|tou(?:te)?s|tod[oa]s|amb[oa]s)\b[\w ]{0,8}", re.I)
_NONE_BEFORE = re.compile(r"\b(?:no|not|kein\w*|pas d|sin)(?: (?:knowledge of|speak|any))*[ '’]$", re.I)
_NONE_AFTER = re.compile(
    r"[ \t(:–—-]+(?:none|no(?: knowledge)?|nil|not yet|n/a|keine(?: kenntnisse)?|nein|aucune?|non|ninguno|nada)"
    r" ?(?:$|[\n\t,;.|•·)])",
    re.I,
)
_LEARNING = r"(?:learn(?:ing)?|studying|lerne|apprends|aprendiendo)"
_LEARNING_BEFORE = re.compile(rf"\b{_LEARNING}(?: gerade| derzeit)?:? (?:l['’]|le |\w+ and )?$", re.I)
_LEARNING_AFTER = re.compile(
    rf"[ \t(:–—-]+(?:(?:currently |still |just started )?{_LEARNING}|in progress|en cours)(?! \w)", re.I
)
_FULL, _EMPTY = "●•★■◆⬤", "○◦☆□◇◯"
_RATING = re.compile(rf"[ \t(:–—-]*(?:((?:[{_FULL}{_EMPTY}] ?){{3,10}})|(10|\d) ?/ ?(5|10)\b)")
_LEVELS: tuple[Level, ...] = ("A1", "A2", "B1", "B2", "C1", "C2")


@dataclass
class _Mention:
    name: str
    span: Span
    start: int
    end: int
    """Of the name itself, where the span grows to take in the level."""
    is_listed: bool
    """Under a heading or a label for languages, or as an item among skills."""
    is_noun: bool
    """Unlike the word in "English teacher"."""
    level: Level | None = None
    is_level_beside: bool = False

    def rate(self, grade: "_Grade", *, is_beside: bool) -> None:
        self.level, self.is_level_beside = grade.level, is_beside
        self.span = min(self.span[0], grade.span[0]), max(self.span[1], grade.span[1])


@dataclass
class _Grade:
    level: Level
    span: Span
    is_code: bool


def read_languages(sections: list[Section], text: str, findings: Findings) -> list[SpokenLanguage]:
    """Outside a list of languages, one counts only beside its level: "fluent in German", not "the German market"."""
    own = (section for section in sections if section.kind != "references")
    best: dict[str, _Mention] = {}
    for mention in (mention for section in own for mention in _mentions(section, text)):
        known = best.get(mention.name)
        is_claimed = mention.is_listed or (mention.is_level_beside and mention.is_noun)
        start, end = mention.span
        if text.count("(", start, end) > text.count(")", start, end) and text[end : end + 1] == ")":
            mention.span = start, end + 1
        if is_claimed and not _is_disowned(mention, text) and (not known or _worth(mention) > _worth(known)):
            best[mention.name] = mention
    return [
        SpokenLanguage(name=each.name, level=each.level, span=each.span)
        for each in best.values()
        if findings.keep("language", Claim(each.name, 0.97 if each.is_listed else 0.85, each.span))
    ]


def _is_disowned(mention: _Mention, text: str) -> bool:
    """One that is being learnt counts only at a level that the CV states."""
    before = max(mention.start - 40, 0), mention.start
    is_learnt = _LEARNING_BEFORE.search(text, *before) or _LEARNING_AFTER.match(text, mention.end)
    is_denied = _NONE_BEFORE.search(text, *before) or _NONE_AFTER.match(text, mention.end)
    return bool(is_denied or (is_learnt and not mention.level))


def _worth(mention: _Mention) -> tuple[bool, bool]:
    return mention.level is not None, mention.is_listed


def _mentions(section: Section, text: str) -> list[_Mention]:
    found: list[_Mention] = []
    unrated: list[_Mention] = []
    waiting: _Grade | None = None
    is_list = section.kind == "languages"
    for line in section.lines:
        may_hold_any = is_list or unrated or any((word,) in LANGUAGES for word in words(line.text))
        terms = list(_terms(line, section.kind, is_list=is_list)) if may_hold_any else []
        mentions = [term for term in terms if isinstance(term, _Mention)]
        grades = [term for term in terms if isinstance(term, _Grade)]
        if mentions and grades:
            _rate_within_line(terms, text)
        elif waiting:
            for mention in mentions:
                mention.rate(waiting, is_beside=False)
        for mention in mentions:
            if mention.is_listed and not mention.level:
                _rate_by_marks(mention, text)
        waiting = _rate_line_above(unrated, grades) if grades and not mentions and len(line.text) < 80 else None
        unrated = [mention for mention in mentions if not mention.level]
        is_opened = bool(_LABEL.fullmatch(f"{line.text.rstrip(':')}:"))
        is_list = section.kind == "languages" or is_opened or (is_list and bool(terms))
        found += mentions
    return found


def _terms(line: Line, kind: str, *, is_list: bool) -> Iterator[_Mention | _Grade]:
    text = line.text[:_LONGEST_LINE]
    label = _LABEL.search(text)
    found = [(word, match.span()) for match in _WORD.finditer(text) for word in words(match[0])]
    reached = 0
    for index, (_, (start, _)) in enumerate(found):
        for length in range(_LONGEST_TERM, 0, -1):
            term = tuple(word for word, _ in found[index : index + length])
            if start < reached or not (term in LANGUAGES or term in FLUENCY):
                continue
            reached = found[index + len(term) - 1][1][1]
            span = line.start + start, line.start + reached
            if term in FLUENCY:
                yield _Grade(FLUENCY[term], span, is_code=term[0].upper() == FLUENCY[term])
            elif not _ORIGIN.search(text, max(start - 40, 0), start):
                is_item = kind == "skills" and _BEFORE_CELL.search(text, 0, start) and _AFTER_CELL.match(text, reached)
                is_listed = is_list or bool(is_item) or bool(label and label.end() <= start)
                yield _Mention(LANGUAGES[term], span, *span, is_listed, not _DESCRIBES_A_NOUN.match(text, reached))


def _rate_within_line(terms: list[_Mention | _Grade], text: str) -> None:
    """A level stands after its language, as in "German (fluent)", or before several: "fluent in German and Polish"."""
    runs = [list(run) for _, run in groupby(terms, key=type)]
    for index, run in enumerate(runs):
        grades = [term for term in run if isinstance(term, _Grade)]
        if not grades:
            continue
        before = [term for term in (runs[index - 1] if index else ()) if isinstance(term, _Mention)]
        after = [term for following in runs[index + 1 : index + 2] for term in following if isinstance(term, _Mention)]
        gap = text[before[-1].end : grades[0].span[0]] if before else "."
        is_close = bool(_LEADS_BACK.fullmatch(gap))
        leads_on = bool(after and _LEADS_ON.fullmatch(text, grades[-1].span[1], after[0].span[0]))
        looks_back = bool(before) and (
            (is_close and (not before[-1].level or "(" in gap)) or not (leads_on or _ENDS_CLAUSE.search(gap))
        )
        # In "German (native), fluent in Polish" and "German native, basic Polish" the last level starts anew.
        is_split = looks_back and len(grades) > 1 and "\t" not in text[grades[-1].span[1] :][:1] and leads_on
        is_split = is_split and bool(re.search("[,;.]", text[grades[-2].span[1] : grades[-1].span[0]]))
        if looks_back:
            _rate_backwards(before, _together(grades[:-1] if is_split else grades), text, is_beside=is_close)
        if leads_on and (is_split or not looks_back):
            _rate_onwards(after, _together(grades[-1:] if is_split else grades), text)


def _rate_backwards(mentions: list[_Mention], grade: _Grade, text: str, *, is_beside: bool) -> None:
    joins = _LISTS_ON if _OF_ALL.fullmatch(text, mentions[-1].end, grade.span[0]) else _JOINS
    for mention, earlier in zip(mentions[::-1], [*mentions[-2::-1], None], strict=True):
        is_joined = earlier and not earlier.level and joins.fullmatch(text, earlier.end, mention.span[0])
        mention.is_noun = mention.is_noun or (is_beside and not _DESCRIBES_A_NOUN.match(text, grade.span[1]))
        mention.rate(grade, is_beside=is_beside)
        if not is_joined:
            return


def _rate_onwards(mentions: list[_Mention], grade: _Grade, text: str) -> None:
    reached = mentions[0].span[0]
    for mention in mentions:
        if not _LISTS_ON.fullmatch(text, reached, mention.span[0]):
            return
        reached = mention.end
        mention.rate(grade, is_beside=True)


def _rate_by_marks(mention: _Mention, text: str) -> None:
    """Such as ●●○○○ or 2/5. Where no mark nearby is hollow, only their colour tells, which the text has lost."""
    if not (found := _RATING.match(text, mention.end)):
        return
    marks = (found[1] or "").replace(" ", "")
    if marks and set(_EMPTY).isdisjoint(text[max(mention.start - 200, 0) : mention.end + 200]):
        return
    share = sum(mark in _FULL for mark in marks) / len(marks) if marks else min(int(found[2]) / int(found[3]), 1)
    level = _LEVELS[max(round(share * len(_LEVELS)) - 1, 0)]
    mention.rate(_Grade(level, found.span(), is_code=False), is_beside=True)


def _rate_line_above(mentions: list[_Mention], grades: list[_Grade]) -> _Grade | None:
    """Levels on a line of their own. With no language above that lacks one, they head the next line."""
    if not mentions:
        return _together(grades)
    for mention, grade in zip(mentions, grades if len(mentions) > 1 else [_together(grades)], strict=False):
        if len(mentions) in (1, len(grades)):
            mention.rate(grade, is_beside=False)
    return None


def _together(grades: list[_Grade]) -> _Grade:
    """A code outweighs a word. Of several codes, as in a Europass table, the middle one counts."""
    codes = [grade.level for grade in grades if grade.is_code]
    return _Grade(median_low(codes) if codes else grades[0].level, (grades[0].span[0], grades[-1].span[1]), bool(codes))
