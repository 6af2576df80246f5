"""Finding requirements of every kind in a job's description, by rule."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from services.config.dto import Vocabulary, protected_trait_in
from services.requisition.dto import Requirement
from services.requisition.service import languages_in, read_level

Fields = dict[str, Any]

_LONGEST_TERM = 200
_LONGEST_SENTENCE = 1_000
_OPTIONAL = re.compile(r"nice[- ]to[- ]have|\bbonus\b|a plus|preferred|preferably|desirable|ideally|advantage", re.I)
_MANDATORY = re.compile(r"\bmust\b|\brequire|essential|you have|you bring|you['’]ll need|qualifications", re.I)
_PERKS = re.compile(r"benefits|we offer|perks|about (?:us|the company)", re.I)
_NOT_ASKED = re.compile(
    r"\bnot (?:required|needed|necessary|essential)|\bno (?:\w+ ){1,4}(?:required|needed|necessary)|n['’]t need"
    r"|\bno need|\bwe(?: will|['’]ll)? (?:pay for|fund|sponsor|provide|offer)\b",
    re.I,
)
_YEARS = re.compile(r"\b([1-9]|[1-3]\d)\s?(?:\+|[-–]\s?\d+)?\s?(?:years?|yrs?)\b(?! old| of age| ago)", re.I)
_OR = re.compile(r",? (?:and/)?or (?:in |with )?", re.I)
_DEGREE = re.compile(r"\b(?:bachelor|master['’]s|ph\.?d|degree(?! of))", re.I)
_SUBJECT = re.compile(
    r"(?:degree|bachelor|master|ph\.?d)\S*(?: degree| of \w+)? in (?:an? |the )?"
    r"((?:[a-z&/ -]+, )+(?:[a-z&/ -]+ )?or [a-z&/ -]+|[a-z&/ -]+)",
    re.I,
)
_AFTER_SUBJECT = re.compile(
    r" (?:is|are|would|will|with|from|plus|as|required|essential|preferred|desirable|a plus|-"
    r"|and (?:an?|at least|\w+ years|(?:\w+ )?experience))\b.*| (?:and|or|-)? ?$",
    re.I,
)
_CLAUSE_BREAK = re.compile(r",? (?:and|but|while|with) |, | ?\(| [-–] ")
_FURTHER_WISH = re.compile(r",? \(?(?=(?:ideally|preferably) \w)| \((?=[^()]+ (?:preferred|a plus)\))", re.I)
_SPEAKS = re.compile(r"fluen|speak|spoken|written|language|proficien|command of|conversational|\b[ABC][12]\b", re.I)
_IN_PASSING = re.compile(r"^\W*\w+(?: or \w+)?(?: is| would be)? (?:an? )?(?:plus|bonus|advantage|required|essential)")
_NOT_THE_LANGUAGE = re.compile(r"[ -](?:market|law|tax|office|team|custom|client|compan|speaking (?:market|countr))")
_NAME = r"[A-Z][\w+&-]*(?: [A-Z][\w+&-]*){0,3}"
_CERTIFICATE = re.compile(
    rf"\b(?!(?:An?|The|Valid|Current|Relevant|Professional|Any|Must"
    rf"|Be)\b)({_NAME}(?: or {_NAME})*)[ -](?i:certifi(?:cat\w+|ed))\b"
    r"|\b(?i:(?:valid|full|clean|current|hold an?|have an?)(?: valid| full| clean"
    r"| current)*) ((?:[\w'’]+ ){1,3}?licen[cs]e)\b"
    r"|\b(?i:(driv(?:ing|er['’]?s) licen[cs]e))"
)
_BASED = re.compile(
    r"(?i:^\W*|\b(?:must|should|to|you|you['’]re|ideally)(?: are| be)? )(?i:based|located|live|living) in (?:or near )?"
    rf"((?:the )?{_NAME}(?:(?:, {_NAME})* or (?:the )?{_NAME})?)"
)
_TITLE = re.compile(rf"\b(?:experience|years?|worked|working) as an? ({_NAME}(?: or (?:an? )?{_NAME})?)")
_QUESTIONS = {
    "Do you have the right to work in {}?": re.compile(
        rf"(?i:right|eligib\w+|authori[sz]\w+) to work in ((?:the )?{_NAME})"
    ),
    "Are you willing to {}?": re.compile(
        r"(?i:willing(?:ness)?|able|available) to ((?:travel|relocate|work (?:\w+ )?(?:night|weekend|shift"
        r"|evening)s?)\b"
        r"(?:(?! is | are )[^.;,()]){0,60})"
    ),
}


def requirements_in(description: str, vocabulary: Vocabulary) -> list[Requirement]:
    found: dict[str, Requirement] = {}
    for sentence, must_have in _sentences(description):
        for fields in _named_in(sentence, vocabulary):
            with suppress(ValueError):  # What may not be required is not suggested.
                requirement = Requirement.model_validate(fields | {"must_have": must_have})
                key = str(requirement)
                if key not in found or (must_have and not found[key].must_have):
                    found[key] = requirement
    return list(found.values())


def level_of(language: re.Match[str]) -> str | None:
    """From its own clause, or from the one that "and" joins it to. Raises ValueError for "native"."""
    before = re.split(r"[,;]", language.string[: language.start()])[-1].split(" and ")
    after = re.split(r"[,;]| and (?!spoken|written)", language.string[language.end() :])[0]
    return read_level(f"{before[-1]} {after}") or read_level(" ".join(before[-3:]))


def _sentences(description: str) -> Iterator[tuple[str, bool]]:
    """Each with whether it, or failing that the heading above it, makes it a must-have."""
    heading = ""
    for line in description.splitlines():
        is_short = 0 < len(line.split()) <= 5 and line.strip()[0].isalpha() and not line.rstrip().endswith(".")
        if is_short and (
            line.rstrip().endswith(":") or any(cue.search(line) for cue in (_OPTIONAL, _MANDATORY, _PERKS))
        ):
            heading = line
        for sentence in () if _PERKS.search(heading) else re.split(r"(?<=[.;!])\s+", line):
            for clause in _clauses(sentence[:_LONGEST_SENTENCE]):
                cues = clause if _OPTIONAL.search(clause) or _MANDATORY.search(clause) else heading
                if _OPTIONAL.search(clause) or not _NOT_ASKED.search(clause):
                    yield clause, bool(_MANDATORY.search(cues)) and not _OPTIONAL.search(cues)


def _clauses(sentence: str) -> list[str]:
    """Parts what is required from what is preferred, where one sentence has both."""
    wish, need = _OPTIONAL.search(sentence), _MANDATORY.search(sentence)
    if not wish or _NOT_ASKED.search(sentence):
        return [sentence]
    cut = _FURTHER_WISH.search(sentence, 3)
    if not cut and (first := need or _DEGREE.search(sentence)):
        start, end = min(wish.end(), first.end()), max(wish.start(), first.start())
        breaks = list(_CLAUSE_BREAK.finditer(sentence, start, end))
        # A cue that ends its clause has the break right after it: "Python required, Kafka and Go preferred".
        is_trailing = breaks and " " not in sentence[start : breaks[0].start()]
        cut = breaks[0 if is_trailing else -1] if breaks else None
        cut = cut if cut and (need or _DEGREE.search(sentence, cut.end())) else None
    return [sentence[: cut.start()], sentence[cut.end() :]] if cut else [sentence]


def _named_in(sentence: str, vocabulary: Vocabulary) -> Iterator[Fields]:
    """What one kind has taken is blanked out, so that "AWS certification" is not also the skill AWS."""
    years = found[1] if (found := _YEARS.search(sentence)) else None
    if _DEGREE.search(sentence):
        # "Bachelor's or Master's" asks for the lower, and a subject of study is not a skill.
        level = next((name for name in ("bachelor", "master's", "phd") if name in sentence.lower()), "degree")
        subject = _AFTER_SUBJECT.sub("", found[1]) if (found := _SUBJECT.search(sentence)) else ""
        subject = re.sub(",(?: or)? ", " or ", subject)
        yield {"kind": "education", "term": f"{level} in {subject}" if 0 < len(subject) < 100 else level}
        return
    yield from _languages(sentence)
    for wording, cue in _QUESTIONS.items():
        if (found := cue.search(sentence)) and not protected_trait_in(found[1]):
            yield {"kind": "answer", "term": wording.format(found[1].strip()), "threshold": "yes"}
    if found := _BASED.search(sentence):
        yield {"kind": "location", "term": found[1].replace(", ", " or ")}
    for found in _CERTIFICATE.finditer(sentence):
        yield {"kind": "certificate", "term": found[found.lastindex or 0]}
    if title := _TITLE.search(sentence):
        yield {"kind": "title", "term": re.sub(" or an? ", " or ", title[1]), "years": years}
    skills = _skills(_TITLE.sub("; ", _CERTIFICATE.sub("; ", sentence)), vocabulary)
    for term in skills:
        kind = "certificate" if vocabulary.resolve(term.partition(" or ")[0]).is_certificate else "skill"
        yield {"kind": kind, "term": term, "years": years if len(skills) == 1 and not title else None}
    if years and len(skills) != 1 and not title and "experience" in sentence.lower():
        yield {"kind": "experience", "years": years}


def _languages(sentence: str) -> Iterator[Fields]:
    named = languages_in(sentence) if _SPEAKS.search(sentence) or _IN_PASSING.search(sentence) else []
    groups: list[list[re.Match[str]]] = []
    for found in (each for each in named if not _NOT_THE_LANGUAGE.match(sentence, each.end())):
        if groups and _OR.fullmatch(sentence, groups[-1][-1].end(), found.start()):
            groups[-1].append(found)
        else:
            groups.append([found])
    for group in groups:
        with suppress(ValueError):
            yield {"kind": "language", "term": " or ".join(each[0] for each in group), "threshold": level_of(group[0])}


def _skills(sentence: str, vocabulary: Vocabulary) -> list[str]:
    """Read from the end, where the "or" of "Python, Java or Go" shows that all three are one term."""
    found = vocabulary.first_mentions(sentence)
    spans = [span for span, _ in found]
    terms: list[str] = []
    following = len(sentence)
    for (start, end), label in reversed(found):
        if any(other != (start, end) and other[0] <= start and end <= other[1] for other in spans):
            continue  # The React of React Native.
        gap, following = sentence[end:following], start
        is_alternative = terms and (_OR.fullmatch(gap) or (gap == ", " and " or " in terms[0]))
        if is_alternative and len(term := f"{label} or {terms[0]}") <= _LONGEST_TERM:
            terms[0] = term
        else:
            terms.insert(0, label)
    return terms
