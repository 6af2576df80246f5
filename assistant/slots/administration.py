"""Which settings are asked about, and what is to change in a list or in the branding."""

import re

from assistant.slots.sheet import Readers, Sheet, titled
from assistant.words.marking import POLITE, WISH
from services.administration.dto import EditBranding, EditVocabulary, ShowSettings

_LISTS = {
    "rejection_reason": r"(?:reject(?:ion)? )?reasons?(?: (?:for|to) reject\w*)?",
    "department": r"departments?|depts?",
    "brand": r"brands?|business units?",
    "source": r"sources?",
    "skill": r"skills?",
}
_SECTIONS = {
    "approval_chains": r"approv\w+|signs? off|chains?",
    "ai": r"ai|llm|models?|capabilit\w+|tokens",
    "branding": r"branding|logo|colou?rs?|company name",
    "vocabularies": "|".join([*_LISTS.values(), r"vocabular\w+|lists|drop-?downs?"]),
    "users": r"users?|roles?|access|accounts?|permissions?|admins?|administrators?|staff|seats|(?:log|sign) ?in",
}
_QUOTED = re.compile(r"(?<!\w)[\"“'‘](.+?)[\"”'’](?!\w)")
_COOLING_OFF = re.compile(
    r",? ?(?:with |and )?(?:an? )?(?:(?:cool\w*[- ](?:off|down)(?: period)? (?:of |to )?)|(?<= )to )?"
    r"(\d{1,4})[- ](day|week|month)s?(?: cool\w*[- ](?:off|down)(?: period)?)?",
    re.I,
)
_DAYS_IN = {"day": 1, "week": 7, "month": 30}
_ALSO_CALLED = re.compile(r"[ ,(]+(?:also (?:called|known as|written)|aka|alias(?:es)?|synonyms?):? ([^)]+)\)?", re.I)
_OTHER_NAME = r"(?:an? |the )?(?:synonym|alias|(?:an)?other (?:name|word|spelling)|short|same(?: thing| skill)?)"
_SYNONYMS = (
    rf"{_OTHER_NAME} (?:for|of) (?P<skill>[^:]+): (?P<other>.+)",
    rf"(?:(?:treat|make|add|set) )?(?P<other>[^,:]+?) (?:as |is )?{_OTHER_NAME} (?:for|of|as) (?P<skill>[^,]+)",
    r"(?:\bthat |: |^)(?P<other>(?:(?! that )[^,:])+) (?:means|=|should count as) (?P<skill>[^,]+?)(?= in |,|$)",
    r"^(?:treat|count|recogni[sz]e|alias|map) (?P<other>.+) (?:as|to) (?!an? )(?P<skill>[^,]+)",
)
_LONGEST = 300
_RETIRING = r"retire|remove|delete|drop|archive|hide|disable|deactivate|get rid of|stop (?:using|offering)|take"
_RENAMING = r"rename|change|call|relabel"
_POLITE = rf"{POLITE}(?:{WISH})?"
_VERB = re.compile(
    rf"{_POLITE}(?:(?P<retire>{_RETIRING})|(?P<rename>{_RENAMING})|add|create|make|set(?: up)?|restore|bring back|give"
    r"|teach (?:it|the system)|register|include"
    r"|we (?:need|have)|put)?(?:\b|^) ?(?:the cool\w*[- ]\w+(?: period)? (?:for|of|on) )?",
    re.I,
)


def _read_section(sheet: Sheet) -> None:
    found = (name for name, words in _SECTIONS.items() if re.search(rf"\b(?:{words})\b", sheet.message.text, re.I))
    sheet.put("section", next(found, None))
    sheet.message.read(0, len(sheet.message.text))


def _read_entry(sheet: Sheet) -> None:
    """From the words as typed, because an entry's name can look like a job, a person or a command."""
    text = sheet.message.text.strip(" .!?")
    sheet.message.read(0, len(sheet.message.text))
    if _read_synonym(sheet, re.sub(f"(?i)^{_POLITE}", "", text[:_LONGEST])):
        return
    if "cool" in text.lower() and (found := _COOLING_OFF.search(text)):
        sheet.put("cooling_off_days", int(found[1]) * _DAYS_IN[found[2].lower()])
        sheet.put("vocabulary", "rejection_reason")
        text = text.replace(found[0], "")
    if found := _ALSO_CALLED.search(text):
        sheet.put("also_called", [name.strip(" \"'“”") for name in re.split(r", ?| or | and ", found[1])])
        text = text.replace(found[0], "")
    verb = _VERB.match(text)
    assert verb
    quoted, rest = _QUOTED.findall(text), _without_the_list(sheet, _QUOTED.sub("…", text[verb.end() :]))
    names = quoted or [each.strip(" :,") for each in (re.split(r" (?:to|as) ", rest) if verb["rename"] else [rest])]
    if sheet.arguments.get("vocabulary") in ("department", "brand"):
        names = list(map(titled, names))
    for field, name in zip(("name", "rename_to") if verb["rename"] else ("name",), names, strict=False):
        sheet.put(field, name[:1].upper() + name[1:])
    sheet.put("retire", bool(verb["retire"]) or None)
    # Anything but one plainly named entry is shown first.
    is_plain = len(names) == 1 + bool(verb["rename"]) and not re.search(r"[,;]| (?:and|but|if|not) ", rest)
    sheet.is_exact &= is_plain and bool(verb[0])


def _read_synonym(sheet: Sheet, text: str) -> bool:
    """Which of the two is the skill rests on the order of the words, so it is shown first."""
    found = next(filter(None, (re.search(source, text, re.I) for source in _SYNONYMS)), None)
    if found:
        skill, other = (found[name].strip(" \"'“”") for name in ("skill", "other"))
        sheet.arguments |= {"vocabulary": "skill", "name": skill, "also_called": [other]}
        sheet.is_exact = False
    return bool(found)


def _without_the_list(sheet: Sheet, words: str) -> str:
    for name, nouns in _LISTS.items():
        naming = re.compile(
            rf"(?:\b(?:as|to|from|in|into|off|out of) )?(?:\b(?:an?|the|our|new|another|list of) )*\b(?:{nouns})\b"
            r"(?: (?:list|vocabulary|drop-?down|options?(?: for)?))?(?: called| named|:)?",
            re.I,
        )
        if naming.search(words):
            sheet.put("vocabulary", name)
            words = naming.sub("", words, 1)
            break
    return " ".join(re.sub(r"(?i)^\s*the |\bplease\b", "", words).split())


def _read_branding(sheet: Sheet) -> None:
    text = sheet.message.text
    if colour := re.search(r"#(?:[0-9a-f]{3}){1,2}\b|\b(?=[a-f]*\d)[0-9a-f]{6}\b", text, re.I):
        sheet.put("colour", colour[0])
    elif named := re.search(r"(?:(?:name|company|ourselves|us) (?:to|is now|as)|now called) (.+)", text, re.I):
        sheet.put("name", named[1].strip(" \"'“”"))
    elif re.search(rf"\b(?:{_RETIRING}|reset|default|usual)\b", text, re.I):
        sheet.put("remove_logo" if "logo" in text.lower() else "usual_colour", True)
    sheet.message.read(0, len(text))


READERS: Readers = [(ShowSettings, _read_section), (EditVocabulary, _read_entry), (EditBranding, _read_branding)]
