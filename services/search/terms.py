"""From words and filters to text search queries."""

import re
from dataclasses import dataclass
from functools import cached_property

from anyascii import anyascii
from sqlalchemy import text

from services.candidate.dto import EducationLevel
from services.config.dto import Skill, Vocabulary, alternatives, bundled_vocabulary, languages_meeting
from services.kernel.context import Context
from services.kernel.errors import Invalid
from services.requisition.service import read_language
from services.search.dto import Wanted
from services.search.syntax import All, AnyOf, Leaf, Node, Not, Phrase, Trait, Word, leaves, parse
from services.search.wordlists import SAME_PLACE

ANYONE = "'=anyone'"
_NOBODY = "'=nobody'"
_LONGEST_SKILL = 5
_MOST_NAMES = 10
_SHORTEST_PREFIX = 3
_IN_WORDS = ("title", "place", "employer")
_STEMS = text("""
    SELECT value, CAST(phraseto_tsquery('app.cv', app.searchable(value)) AS text)
    FROM unnest(CAST(:values AS text[])) value
""")
_LEXEME = re.compile(r"'((?:[^']|'')+)'")
_CODERS = ("developer", "engineer", "programmer")
_COUNTRIES_OF_THE_UK = ("england", "scotland", "wales", "northern ireland")
_NOT_THE_NEW_ONE = ("york", "mexico", "jersey", "england", "wales")


@dataclass(frozen=True)
class Terms:
    exact: str
    """What a person's document must match."""
    loose: str
    """Matches at least the same people, and ignores the order of words, so that the index alone can answer."""
    stems: list[str]
    """Of the words that count towards relevance."""
    skills: list[Skill]
    """Those that someone can match by."""

    @cached_property
    def relevant(self) -> str:
        return " | ".join(map(quoted, self.stems)) or _NOBODY


def terms_of(ctx: Context, wanted: Wanted, vocabulary: Vocabulary) -> Terms:
    parts = _filters(wanted, vocabulary)
    if wanted.query:
        typed = parse(wanted.query)
        parts.append(_widened(typed, vocabulary, is_wanted=True) if typed else AnyOf(()))
    tree = All(tuple(parts))
    sought = [leaf for leaf, is_wanted in leaves(tree) if is_wanted]
    labels = dict.fromkeys(leaf.value for leaf in sought if isinstance(leaf, Trait) and leaf.kind == "skill")
    named = [vocabulary.resolve(name).label for each in wanted.skills for name in alternatives(each)]
    named += [skill.label for leaf in sought if isinstance(leaf, Word) and (skill := vocabulary.get(leaf.text))]
    counting = [*(leaf.text for leaf in sought if not isinstance(leaf, Trait)), *named, wanted.title or ""]
    stems = stems_of(ctx, [*counting, *(_text(leaf) for leaf, _ in leaves(tree) if _needs_stems(leaf))])
    return Terms(
        exact=_written(tree, stems, None),
        loose=_written(tree, stems, True),
        stems=list(dict.fromkeys(stem for words in counting for stem in stems[words])),
        skills=list(map(vocabulary.resolve, labels)),
    )


def stems_of(ctx: Context, values: list[str]) -> dict[str, list[str]]:
    """The words of each as the index spells them, in order."""
    rows = ctx.session.execute(_STEMS, {"values": list(set(values))})
    return {value: [stem.replace("''", "'") for stem in _LEXEME.findall(query)] for value, query in rows}


def quoted(lexeme: str) -> str:
    return "'" + lexeme.replace("\\", "\\\\").replace("'", "''") + "'"


def skill_at(words: list[str], vocabulary: Vocabulary) -> tuple[Skill, int] | None:
    """The skill with the longest name that these words begin with, and how many of them it takes."""
    lengths = range(min(len(words), _LONGEST_SKILL), 0, -1)
    return next(((skill, n) for n in lengths if (skill := vocabulary.get(" ".join(words[:n])))), None)


def _filters(wanted: Wanted, vocabulary: Vocabulary) -> list[Node]:
    def skill(name: str) -> Node:
        known = vocabulary.get(name)
        return _having(known, vocabulary) if known else Phrase(name)

    def language(name: str) -> Node:
        known = read_language(name) if name.isalpha() and name.lower() != "native" else None
        spoken = known[0] if known else name.title()
        return AnyOf(tuple(Trait("language", each) for each in languages_meeting(spoken)))

    levels = list(EducationLevel)
    enough = levels[levels.index(wanted.education) :] if wanted.education else []
    choices = [
        *(map(skill, alternatives(each)) for each in wanted.skills),
        *(map(language, alternatives(each)) for each in wanted.languages),
        map(_place, alternatives(wanted.location or "")),
        (Trait("title", each) for each in alternatives(wanted.title or "")),
        (Trait("employer", each) for each in alternatives(wanted.employer or "")),
        (Trait("education", level) for level in enough),
    ]
    return [AnyOf(options) for each in choices if (options := tuple(each))]


def _place(words: str) -> Node:
    """Each part of "Munich, Germany", under any of its names."""
    parts: list[Node] = []
    for name in filter(None, (part.strip().lower() for part in words.split(","))):
        same = next((names for names in SAME_PLACE if name in names and name not in _COUNTRIES_OF_THE_UK), [name])
        places = (Trait("place", each) for each in same)
        old = Not(Trait("place", "new"))
        parts.append(AnyOf(tuple(All((each, old)) if each.value in _NOT_THE_NEW_ONE else each for each in places)))
    return All(tuple(parts))


def _having(skill: Skill, vocabulary: Vocabulary) -> AnyOf:
    # A profile lists only what our own names find, so a name that the company added is looked for in the words.
    added = [name for name in skill.names if not bundled_vocabulary().get(name)][:_MOST_NAMES]
    return AnyOf((*(Trait("skill", each.label) for each in (skill, *vocabulary.implying(skill))), *map(Phrase, added)))


def _widened(node: Node, vocabulary: Vocabulary, *, is_wanted: bool) -> Node:
    """A skill is also found under its other names. One that implies it finds people, but never rules them out."""
    match node:
        case Not(part):
            return Not(_widened(part, vocabulary, is_wanted=not is_wanted))
        case AnyOf(parts):
            return AnyOf(tuple(_widened(part, vocabulary, is_wanted=is_wanted) for part in parts))
        case Word(word) if word.lower().removesuffix("s") in (*_CODERS, "dev") and is_wanted:
            is_engineer = word.lower().startswith("engineer")
            return node if is_engineer else AnyOf((node, *map(Word, _CODERS)))
        case Word(word) if skill := vocabulary.get(word):
            return AnyOf((node, _having(skill, vocabulary) if is_wanted else Trait("skill", skill.label)))
        case All(parts):
            return All(tuple(_with_longer_names(list(parts), vocabulary, is_wanted=is_wanted)))
    return node


def _with_longer_names(parts: list[Node], vocabulary: Vocabulary, *, is_wanted: bool) -> list[Node]:
    widened: list[Node] = []
    while parts:
        found = skill_at([part.text if isinstance(part, Word) else '"' for part in parts], vocabulary)
        if found and found[1] > 1:
            skill, length = found
            having = _having(skill, vocabulary) if is_wanted else Trait("skill", skill.label)
            widened.append(AnyOf((All(tuple(parts[:length])), having)))
        else:
            length = 1
            widened.append(_widened(parts[0], vocabulary, is_wanted=is_wanted))
        parts = parts[length:]
    return widened


def _needs_stems(leaf: Leaf) -> bool:
    return not isinstance(leaf, Trait) or leaf.kind in _IN_WORDS


def _text(leaf: Leaf) -> str:
    return leaf.value if isinstance(leaf, Trait) else leaf.text


def _written(node: Node, stems: dict[str, list[str]], errs_towards: bool | None) -> str:
    """`errs_towards` is what to assume of words that may or may not be in order. None assumes nothing."""
    match node:
        case Not(part):
            # Without a word that must be there, the index would be read from end to end.
            return f"({ANYONE} & !{_written(part, stems, None if errs_towards is None else not errs_towards)})"
        case All(parts):
            return "(" + (" & ".join(_written(part, stems, errs_towards) for part in parts) or ANYONE) + ")"
        case AnyOf(parts):
            return "(" + (" | ".join(_written(part, stems, errs_towards) for part in parts) or _NOBODY) + ")"
        case Trait(kind, value):
            values = stems[value] if kind in _IN_WORDS else [value]
            return "(" + (" & ".join(quoted(f"={kind} {each}") for each in values) or _NOBODY) + ")"
    words = list(map(quoted, stems[node.text]))
    if words and isinstance(node, Word) and node.text.endswith("*"):
        if len(stems[node.text][-1]) < _SHORTEST_PREFIX:
            raise Invalid("query", f"Put at least {_SHORTEST_PREFIX} letters before a *.")
        # The stem of "analy" is "anali", with which "analyst" does not begin.
        typed = re.split(r"\W+", anyascii(node.text).lower().strip("*"))[-1]
        words[-1] = f"({words[-1]}:* | {quoted(max(typed, stems[node.text][-1], key=len))}:*)"
    if not words or (len(words) > 1 and errs_towards is False):
        return _NOBODY
    return "(" + (" <-> " if errs_towards is None else " & ").join(words) + ")"
