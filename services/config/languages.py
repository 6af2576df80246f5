"""Spoken languages: one list for jobs, CVs and search, so that whatever can be asked for can be found."""

import tomllib
from importlib.resources import files

_LISTED = tomllib.loads(files(__package__).joinpath("languages.toml").read_text(encoding="utf-8"))
# Someone who writes only "Chinese" nearly always means Mandarin.
_ALSO_MET_BY = {"Chinese": ("Mandarin", "Cantonese"), "Mandarin": ("Chinese",)}

LANGUAGE_NAMES: dict[str, str] = {
    other.replace("_", " ").lower(): name for name, others in _LISTED.items() for other in (name, *others.split())
}
"""From any name in lower case to the English one."""


def languages_meeting(name: str) -> tuple[str, ...]:
    """Those that a CV may list to meet a wish for this one."""
    return name, *_ALSO_MET_BY.get(name, ())
