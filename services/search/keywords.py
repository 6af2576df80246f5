"""What is left of a request once its filters are out: skills, words to find, and filler."""

import re
from dataclasses import dataclass, field

from services.config.dto import Vocabulary
from services.search.cues import Sentence
from services.search.terms import skill_at
from services.search.wordlists import ASKING, GLUE, PEOPLE

_OF_SKILLS = re.compile(
    r"\b(?:know\w*|skill\w*|exp\w*|with|us(?:e[sd]?|ing)|lists?|people|folks|devs?|developers?|engineers?|programmers?"
    r"|years?|yrs?|only|also|too|add|instead|about|and|or)\b",
    re.I,
)
_IS_BOOLEAN = re.compile(r"\b(?:AND|OR|NOT)\b|\||(?:^| )-[^\W\d]")


@dataclass(frozen=True)
class _Term:
    typed: str
    skill: str | None = None


@dataclass
class _Choice:
    """Terms with "or" between them."""

    is_ruled_out: bool
    terms: list[_Term] = field(default_factory=list)


def skills_and_words(sentence: Sentence, vocabulary: Vocabulary) -> tuple[list[str], list[str]]:
    """Skills are taken out, unless that would change what an OR joins or a NOT rules out."""
    terms = _terms(sentence, vocabulary)
    if _IS_BOOLEAN.search(sentence.typed):
        return [], [term.typed for term in terms]
    choices = _choices(terms)
    is_mixed = any(len({bool(term.skill) for term in choice.terms}) > 1 for choice in choices)
    skills, words = [], []
    for choice in choices:
        labels = [term.skill for term in choice.terms if term.skill]
        if labels and not (choice.is_ruled_out or is_mixed or sentence.gives_a_name):
            skills.append(" or ".join(labels))
        else:
            either = " OR ".join(term.typed for term in choice.terms)
            is_bracketed = " " in either and (choice.is_ruled_out or (len(choice.terms) > 1 and len(choices) > 1))
            words += ["NOT"] * choice.is_ruled_out + [f"({either})" if is_bracketed else either]
    return skills, words


def _terms(sentence: Sentence, vocabulary: Vocabulary) -> list[_Term]:
    """Ruby is a skill in "people who know Ruby", but not in "find Ruby Chen"."""
    words, terms = sentence.words(), list[_Term]()
    is_about_skills = _OF_SKILLS.search(sentence.typed)
    while words:
        skill, length = skill_at(words, vocabulary) or (None, 1)
        typed, words = " ".join(words[:length]), words[length:]
        if skill and (is_about_skills or not skill.is_ordinary_word or typed.lower() != skill.label.lower()):
            terms.append(_Term(typed, skill.label))
        elif typed in ("IT", "US") or not _is_filler(typed.lower(), is_first=not terms):
            terms.append(_Term(re.sub(r"^ex-", "", typed, flags=re.I)))
    return terms


def _is_filler(word: str, *, is_first: bool) -> bool:
    """At the start "search" only asks for something, but not in "paid search"."""
    return word in GLUE or word in ("speak", "speaks") or word in PEOPLE or (word in ASKING and is_first)


def _choices(terms: list[_Term]) -> list[_Choice]:
    choices: list[_Choice] = []
    operator = ""
    for term in terms:
        if term.typed.lower() in ("or", "not"):
            operator = term.typed.lower()
            continue
        if operator != "or" or not choices:
            choices.append(_Choice(is_ruled_out=operator == "not"))
        choices[-1].terms.append(term)
        operator = ""
    return choices
