"""Plain requests: "Python developers in Berlin with 5+ years", and then "drop the years"."""

import re
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from services.config.dto import bundled_vocabulary
from services.kernel.errors import Invalid
from services.search.cues import Known, Sentence, read_filters
from services.search.dto import Wanted
from services.search.keywords import skills_and_words
from services.search.syntax import AnyOf, parse
from services.search.wordlists import FILTER_NOUNS, OPENER

_SOFTENER = r"^\W*(?:(?:ok(?:ay)?|now|and|but|actually|please|pls|no,|just|(?:can|could) you|let'?s)\W+)*"
_DROP = re.compile(
    rf"{_SOFTENER}(?:drop|remove|forget(?: about)?|clear|ignore|lose|skip|scrap|never ?mind|take (?:off|out|away)"
    r"|without|(?:with |in |at )?any|no|regardless of|get rid of) (.+?)"
    r"(?:\W+(?:please|pls|again|then|is fine))*[\s.!?]*$",
    re.I,
)
_ANYWHERE = re.compile(rf"{_SOFTENER}(?:search |look |from )?(?:any|every)where(?: is fine)?\W*$", re.I)
_THEN = re.compile(r"\s*(?:[,;]|\b(?:and|but)\b)+\s*(?:and |but )?(?=(?:add|only|just|make|drop|remove)\b)", re.I)
_INSTEAD = r"\binstead\b|\b(?:what|how) about\b|\b(?:same for|make it|switch to|try)\b"
_NARROWS = re.compile(
    rf"{_SOFTENER}(?:only|narrow|filter|limit|restrict|(?:which|any|who) of (?:them|those|these)"
    r"|(?:of|among) (?:them|those|these)"
    r"|(?:just )?(?:those|the ones) (?:who|with|that)|they (?:must|should|need)|must|exclud\w+|except|not|without)\b"
    r"|\bonly\W*$",
    re.I,
)
_CONTINUES = re.compile(
    r"^\W*(?:ok(?:ay)?\W+)?(?:and|also|but|now|just|plus|add|with|in|near|based|at least|under|over|more than|less than"
    rf"|actually|same)\b|{_INSTEAD}|\b(?:too|as well)\W*$",
    re.I,
)


def read_query(wanted: Wanted, known: Known) -> Wanted:
    """Keywords are left as they were typed. Only what is worded as a request is read as one."""
    sentence = Sentence(wanted.query or "")
    is_plain = re.search(OPENER, sentence.text, re.I) or read_filters(sentence, known)
    return _added(wanted.query or "", wanted.without("query", None), known) if is_plain else wanted


def read_request(text: str, wanted: Wanted, known: Known) -> Wanted:
    text = _tidy(text)
    for part in _THEN.split(text) if wanted.given() else [text]:
        fewer = _dropped(part, wanted, known)
        wanted = _added(part, wanted, known) if fewer is None else fewer
    return wanted


def is_follow_up(text: str, wanted: Wanted, stages: list[str]) -> bool:
    """Whether these words change that search, rather than start another or ask for something else."""
    known = Known(bundled_vocabulary(), lambda: stages, lambda _: True)
    text = _THEN.split(_tidy(text))[0]
    if _dropped(text, wanted, known) is not None or _NARROWS.search(text):
        return True
    if not _CONTINUES.search(text):
        return False
    try:
        read = _added(text, Wanted(), replace(known, is_place=lambda name: name.lower() in _after_in(text)))
    except Invalid:
        return False
    is_a_place = read.query and read.query.istitle() and re.search(_INSTEAD, text, re.I)
    return bool(read.given()) and (not read.query or bool(is_a_place))


def _tidy(text: str) -> str:
    """A long run of punctuation says nothing, and would make the patterns slow."""
    return re.sub(r"[\s,;.!?]{5,}", ", ", " ".join(text.split()))


def _after_in(text: str) -> list[str]:
    return [name.lower() for name in re.findall(r"\bin (?!the\b)(\w+)", text, re.I)]


def _added(text: str, before: Wanted, known: Known) -> Wanted:
    sentence, values = Sentence(text), before.given()
    filters = read_filters(sentence, known)
    skills, words = skills_and_words(sentence, known.vocabulary)
    if (filters or skills or values) and "location" not in filters and not sentence.gives_a_name:
        filters |= _bare_place(words, known)
    filters |= {"skills": skills} if skills else {}
    is_instead = re.search(_INSTEAD, text, re.I)
    if {"min_years", "max_years"} & filters.keys():
        values = {name: value for name, value in values.items() if not name.endswith("_years")}
    for name, value in filters.items():
        kept = values.get(name, []) if isinstance(value, list) and not is_instead else None
        values[name] = list(dict.fromkeys([*kept, *value])) if kept else value
    if words:
        values["query"] = _both(None if is_instead else before.query, sentence.restored(words))
    try:
        return Wanted.model_validate(values)
    except ValidationError as errors:
        error = errors.errors()[0]
    raise Invalid("query", f"I can't search for that. {str(error['loc'][0]).capitalize()}: {error['msg']}.")


def _both(old: str | None, new: str) -> str:
    return " ".join(f"({part})" if isinstance(parse(part), AnyOf) else part for part in (old, new)) if old else new


def _bare_place(words: list[str], known: Known) -> dict[str, Any]:
    """Takes it off the end of the words, as in "SQL analysts, New York"."""
    for length in (2, 1):
        name = " ".join(words[-length:])
        is_free = len(words) >= length and not {"NOT", "OR"} & set(words[-length - 1 :])
        if is_free and re.fullmatch(r"[^\W\d_]{3,}(?: [^\W\d_]{3,})?", name) and known.is_place(name):
            del words[-length:]
            return {"location": name.title() if name.islower() else name}
    return {}


def _dropped(text: str, wanted: Wanted, known: Known) -> Wanted | None:
    """None unless everything that it names is a kind of filter, or a value in this search."""
    if _ANYWHERE.match(text):
        return wanted.without("location", None)
    if not wanted.given() or not (found := _DROP.match(text)):
        return None
    for part in re.split(r",\s*(?:and )?| and | or ", found[1].lower()):
        named = re.sub(r"^(?:the|that|those|all(?: the)?) | (?:filters?|requirements?|limits?|bit|part)$", "", part)
        kinds = [name for nouns, names in FILTER_NOUNS.items() if re.fullmatch(nouns, named) for name in names]
        skill = known.vocabulary.get(named)
        fewer = _without_value(wanted, {named, skill.label.lower() if skill else named})
        if not kinds and fewer == wanted:
            return None
        wanted = Wanted(**{name: value for name, value in fewer.given().items() if name not in kinds})
    return wanted


def _without_value(wanted: Wanted, names: set[str]) -> Wanted:
    for name, given in wanted.given().items():
        for value in given if isinstance(given, list) else [given]:
            if str(value).lower() in names:
                wanted = wanted.without(name, value)
    words = (wanted.query or "").split()
    if names & {word.lower() for word in words} and not re.search(r'["()]|\b(?:or|not)\b', wanted.query or "", re.I):
        return wanted.model_copy(
            update={"query": " ".join(word for word in words if word.lower() not in names) or None}
        )
    return wanted
