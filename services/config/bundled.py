"""The vocabulary that comes with TalentFlow: the files in skill_lists/, whose format is in docs/skills.md."""

import re
from functools import cache
from importlib.resources import files

from services.config.skills import MARKS, Skill, Vocabulary, fold

_AMERICAN = {
    "isation": "ization", "ised": "ized", "modelling": "modeling", "counselling": "counseling", "licence": "license",
    "programme": "program", "labour": "labor", "colour": "color", "behaviour": "behavior", "centre": "center",
    "centred": "centered", "fulfilment": "fulfillment", "paed": "ped", "haem": "hem", "anaesth": "anesth",
    "gynaec": "gynec", "moulding": "molding", "catalogue": "catalog", "tyre": "tire",
}  # fmt: skip
_BRITISH = re.compile("|".join(sorted(_AMERICAN, key=len, reverse=True)), re.IGNORECASE)


@cache
def bundled_vocabulary() -> Vocabulary:
    lists = sorted(files(__package__).joinpath("skill_lists").iterdir(), key=lambda file: file.name)
    lines = (line for file in lists for line in file.read_text(encoding="utf-8").splitlines())
    return Vocabulary(read_skill(line) for line in lines if line and not line.startswith("#"))


def read_skill(line: str) -> Skill:
    rest, _, unless_near = line.removeprefix("* ").partition(" ! ")
    names, _, implied = rest.partition(" > ")
    aliases = {fold(spelling): spelling for name in reversed(_items(names)) for spelling in reversed(spellings(name))}
    label = _items(names)[0].lstrip(MARKS)
    return Skill(label, tuple(reversed(aliases.values())), _items(implied), line.startswith("* "), _items(unless_near))


def spellings(name: str) -> list[str]:
    """The name, then its forms with American spelling, an ampersand or the other apostrophe."""
    forms = [name, _BRITISH.sub(lambda found: _AMERICAN[found[0].lower()], name)]
    for one, other in ((" and ", " & "), ("'", "’"), ("’", "'")):
        forms += [form.replace(one, other) for form in forms if one in form]
    return list(dict.fromkeys(forms))


def _items(text: str) -> tuple[str, ...]:
    return tuple(text.split(" | ")) if text else ()
