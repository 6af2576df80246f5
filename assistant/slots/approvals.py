"""A job's approval, status and history, as people ask about them."""

import re

from assistant.request import ChainChange
from assistant.slots.reasons import read_reason
from assistant.slots.sheet import Readers, Sheet
from assistant.words import quantities
from assistant.words.message import Kind, pattern
from services.kernel.permissions import Role
from services.requisition.dto import ChangeJobStatus, CloseJob, ConfigureChain, SendBack, ShowHistory

_OUTCOMES = {
    "cancelled": r"cancel\w*|call(?:ed)? off|kill|scrap|unfilled|(?<=not )filled|no longer needed|not hiring",
    "filled": r"filled|(?:made|we've made) (?:the|a|our) hire",
}
_ROLES = {
    "hiring_manager": r"hiring managers?|hms?",
    "department_head": r"(?:department|dept\.?) heads?|heads? of (?:the )?department",
    "hr_administrator": r"hr(?: admin(?:istrator)?s?)?(?! department| jobs| reqs)",
}
_STILL_ASKING = (
    r"(?:(?:\w+ )?(?:send|put|take|bounce|kick|return|pause|hold|freeze|reopen|resume) (?:it|{job})(?: \w+){0,2}"
    r"|please|pls|thanks|thank you)\s*(?:[,:;.!-]|$)"
)
_CHANGES_THE_CHAIN = r"\b(?:add|insert|include|remove|drop|take)\b|\bput\b(?!.*\bthen\b)"
_BEFORE_AN_APPROVER = r"\b(add|insert|include|put|remove|drop|take|before|ahead of|after)\b"
_JOBS = r"(?:jobs|reqs|roles|requisitions|vacancies)"
_NO_DEPARTMENT = (
    r"(?!(?:the|our|own|all|new|every|any|each|company|whole|default|job|of|for|approv\w+"
    r"|that|on|now|set|add|to|from|in)\b)"
)
_DEPARTMENT = rf"{_NO_DEPARTMENT}(?!{_JOBS}\b)([^\W\d]+)"


def read_chain(sheet: Sheet) -> None:
    message = sheet.message
    for mention in message.unread(Kind.JOB, Kind.STAGE):
        message.unmark(mention)
    if message.take(r"\boffers?\b"):
        sheet.put("subject", "offer")
    message.take(r"\bjob\b")
    steps = {found.start(): role for role, words in _ROLES.items() for found in _all_taken(sheet, rf"\b(?:{words})\b")}
    labels = {start: Role(role).label for start, role in steps.items()}
    for person in message.unread(Kind.USER, Kind.EMAIL, Kind.CANDIDATE):
        name = message.read(person.start, person.end)
        labels[person.start] = person.options.get(person.value or "", name).split(" (")[0]
        steps[person.start] = person.value if person.value and person.kind is not Kind.CANDIDATE else name
    order = sorted(steps)
    if len(order) == 2 and pattern(r"\bafter (?:the )?$").search(message.shape, order[0], order[1]):
        order.reverse()
    if message.find(_CHANGES_THE_CHAIN) and steps:
        sheet.chain_change = _chain_change(sheet, {start: labels[start] for start in sorted(steps)})
    else:
        sheet.put("steps", [steps[start] for start in order])
    if not steps and message.find(r"\b(?:reset|default|company(?:'s)? (?:approval )?chain|own (?:approval )?chain)\b"):
        sheet.put("use_default", True)
    for source in (
        rf"\b{_DEPARTMENT} (?:department|dept|team)\b",
        rf"\b(?:the|our|reset) {_DEPARTMENT}(?:'s)? (?:own )?(?:approval )?chain\b",
        rf"\b(?:for|in) (?:the |our )?{_DEPARTMENT}\b",
        rf"(?:^|\b(?:all|every|for|now on,?) ){_DEPARTMENT} (?:{_JOBS}|should)\b",
    ):
        sheet.put_phrase("department", source)


def _chain_change(sheet: Sheet, approvers: dict[int, str]) -> ChainChange:
    """The last verb or preposition before each approver says what is to become of them."""
    message, change = sheet.message, ChainChange()
    for start, label in approvers.items():
        *_, cue = "add", *map(str.lower, pattern(_BEFORE_AN_APPROVER).findall(message.shape, 0, start))
        if cue in ("before", "ahead of", "after"):
            change.beside, change.is_before = label, cue != "after"
        else:
            (change.remove if cue in ("remove", "drop", "take") else change.add).append(label)
    change.is_before |= bool(message.take(r"\b(?:first|start|beginning|front)\b"))
    return change


def read_outcome(sheet: Sheet) -> None:
    for outcome, words in _OUTCOMES.items():
        said = rf"(?:\b(?:as|it'?s|it is|is|was|has been) )?\b(?:{words})\b"
        if not sheet.has("outcome") and sheet.message.take(said):
            sheet.put("outcome", outcome)


def read_why(sheet: Sheet) -> None:
    """What follows the request after a comma, a colon or a dash is its reason."""
    message = sheet.message
    if message.body_at is not None:
        sheet.put("reason", message.read(message.body_at))
    elif message.find(r"\b(?:because|reason|due to)\b"):
        read_reason(sheet, "reason")
    elif named := message.find(r"{job}|\b(?:it|back|req|hold)\b"):
        breaks = pattern(r"(?:[,:;]| - )\s*(?=\S)").finditer(message.shape, named.end())
        starts = (found.end() for found in breaks if not pattern(_STILL_ASKING).match(message.shape, found.end()))
        if start := next(starts, None):
            sheet.put("reason", message.read(start).strip(" ."))
    # Whoever submitted it gets it back, so naming them adds nothing.
    message.take(r"\bto {user}")


def read_versions(sheet: Sheet) -> None:
    message, number = sheet.message, quantities.NUMBER
    named = rf"\b(?:v\.?|ver |versions? |revisions? )({number})\b"
    joined = rf"(?: ?(?:and|to|with|against|vs\.?|versus|-|,)? ?(?:v|version )?({number})\b)?"
    numbers = [each for found in _all_taken(sheet, named + joined) for each in found.groups() if each]
    if not numbers and message.take(r"\b(?:original(?:ly)?|first version)\b"):
        numbers = ["1"]
    sheet.arguments |= dict(zip(("version", "other_version"), map(quantities.number, numbers), strict=False))
    if message.take(r"\b(?:draft|pending|unapproved)\b"):
        sheet.put("against_draft", True)


def _all_taken(sheet: Sheet, source: str) -> list[re.Match[str]]:
    return list(iter(lambda: sheet.message.take(source), None))


READERS: Readers = [
    (ConfigureChain, read_chain),
    (CloseJob, read_outcome),
    (SendBack, read_why),
    (ChangeJobStatus, read_why),
    (ShowHistory, read_versions),
]
