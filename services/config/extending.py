"""Adding imported skills to our own. Nobody has judged their names, so doubtful ones match little or nothing."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from services.config.skills import EXACT, LISTED, MARKS, Skill, Vocabulary, fold
from services.config.taxonomies import Entry

SYNONYMS = "synonyms"
"""The concept of an entry that gives one of our own skills more names."""

_SHORTEST_NAME = 3
_SHORTEST_PHRASE = 8
_SHORTEST_OTHER_WORD = 10
_COINED = re.compile(r"[a-z][A-Z]|[A-Za-z]{2}[\d+#]")
_QUALIFIER = re.compile(r" \([^()]*\)$")


def extended(own: Vocabulary, entries: Iterable[Entry]) -> list[Skill]:
    """Ours with any synonyms, then one skill for each imported concept, labelled as it was first imported."""
    concepts: dict[str, list[Entry]] = {}
    for entry in entries:
        concepts.setdefault(entry.concept, []).append(entry)
    own = _with_synonyms(own, concepts.pop(SYNONYMS, []))
    names = [_aliases(concept) for concept in concepts.values() if not _is_ours(concept[0], own)]
    # A label belongs to the first skill that has it. Any other name that two skills share means neither.
    uses = Counter(key for aliases in names for key in aliases)
    taken, skills = set(own.names()), list(own.skills)
    for aliases in filter(None, names):
        (key, label), *others = aliases.items()
        if key not in taken:
            taken.add(key)
            kept = (alias for other, alias in others if uses[other] == 1 and not own.get(other))
            skills.append(Skill(label.lstrip(MARKS), (label, *kept)))
    return skills


def _with_synonyms(own: Vocabulary, entries: list[Entry]) -> Vocabulary:
    added: dict[str, tuple[str, str]] = {}
    for entry in entries:
        for name in entry.other_names:
            if not own.get(name) and (alias := _marked(name, _SHORTEST_NAME)):
                added.setdefault(fold(name), (entry.label, alias))
    if not added:
        return own
    return Vocabulary(
        replace(skill, aliases=(*skill.aliases, *(alias for label, alias in added.values() if label == skill.label)))
        for skill in own.skills
    )


def _is_ours(entry: Entry, own: Vocabulary) -> bool:
    """ESCO's "Python (computer programming)" is, and so is O*NET's "SAP software"."""
    return bool(own.get(entry.label) or own.get(_QUALIFIER.sub("", entry.label).removesuffix(" software")))


def _aliases(concept: list[Entry]) -> dict[str, str]:
    """By folded name, the label first. Empty if the label is no use."""
    labels = [_marked(entry.label, _SHORTEST_NAME) for entry in concept]
    others = (name for entry in concept for name in (_QUALIFIER.sub("", entry.label), *entry.other_names))
    aliases: dict[str, str] = {}
    for alias in filter(None, [*labels, *(_marked(name, _SHORTEST_OTHER_WORD) for name in others)]):
        for form in (alias, alias.replace("’", "'"), alias.replace("'", "’")):
            aliases.setdefault(fold(form.lstrip(MARKS)), form)
    return aliases if labels[0] else {}


def _marked(name: str, shortest_word: int) -> str | None:
    name = name.lstrip(MARKS + " ")
    if sum(map(str.isalpha, name)) < _SHORTEST_NAME:
        return None
    if " " in name and len(name) >= _SHORTEST_PHRASE:
        return name
    if _COINED.search(name):
        return EXACT + name
    return LISTED + name if len(name) >= shortest_word else None
