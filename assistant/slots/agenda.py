"""Which part of the agenda is wanted, and the company's waiting limits and task rules."""

from assistant.slots.sheet import Readers, Sheet
from assistant.words import quantities
from assistant.words.message import Kind
from services.worklist.dto import ConfigureAgenda, ShowAgenda

_MISSED = (
    r"\b(?:miss(?:ed)?|catch|up to speed|fill me in|happen\w*|what'?s new|anything new|changed|since"
    r"|(?:was|been) (?:away|off|out|gone))\b"
)
_UNHEARD = r"\b(?:heard (?:nothing|back|from)|hear from|got back to|ghost\w*|no word)\b"
_LIMITS = {
    "silence": r"silence|hear\w*|no word|contact",
    "applied": r"applied|new applicants?",
    "screening": r"screen\w*",
    "assessment": r"assessments?",
    "interview": r"interviews?",
    "offer": r"offers?",
}
_RULES = {
    "no_shows": r"no[- ]?shows?|missed interviews?",
    "bounced_mail": r"bounc\w+",
    "references": r"references?",
    "onboarding": r"onboarding|hand ?over",
}
_OFF = r"\b(?:off|disable|stop|remove|no(?![- ]?show))\b"


def read_agenda(sheet: Sheet) -> None:
    message = sheet.message
    if message.find(_MISSED):
        sheet.put("missed", True)
        if (day := next(iter(message.unread(Kind.DAY)), None)) and (span := sheet.days("since", day)):
            sheet.put("since", span[0].isoformat())
    sheet.put("only", "unheard" if message.take(_UNHEARD) else None)
    for name in ("since", "only"):
        sheet.arguments.setdefault(name, [])


def read_settings(sheet: Sheet) -> None:
    message = sheet.message
    is_off = bool(message.find(_OFF))
    rules = [name for name, words in _RULES.items() if message.take(rf"\b(?:{words})\b")]
    if rules and (is_off or message.find(r"\b(?:on|enable|start)\b")):
        sheet.arguments |= dict.fromkeys(rules, "off" if is_off else "on")
    limits = [name for name, words in _LIMITS.items() if not rules and message.take(rf"\b(?:{words})\b")]
    lengths = message.unread(Kind.DURATION)
    if len(lengths) == 1 or (is_off and not lengths):
        days = quantities.duration(message.read(lengths[0].start, lengths[0].end)).days if lengths else 0
        sheet.arguments |= {f"{name}_days": days for name in limits}
    # These are the whole company's, so a change for one job must not be made unseen.
    sheet.is_exact &= not message.unread(Kind.JOB) and len(limits) + len(rules) < 2
    for name in ConfigureAgenda.model_fields:
        sheet.arguments.setdefault(name, sheet.given.get(name, []))


READERS: Readers = [(ShowAgenda, read_agenda), (ConfigureAgenda, read_settings)]
