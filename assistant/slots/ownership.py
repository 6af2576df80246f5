"""Who gives, who takes, and what."""

from assistant.request import Doubt
from assistant.slots.sheet import ANYONE, Readers, Sheet
from assistant.words.message import Kind, Mention, pattern
from services.assignment.dto import Duty, SetAssignment, ShowAssignments, ShowWorkload

_ALL_THEY_HAVE = (
    r"(?:{user}|{email}|{candidate}|\bmy|\ball(?: of)?(?: the)?) (?:open |current )?"
    r"(?:jobs|roles|reqs|requisitions|vacancies|positions|openings|work(?:load)?|desk|portfolio|candidates|applicants)\b"
    r"|\beverything\b"
)
_GIVER = (
    rf"(?:\b(?:from|instead of|in place of|replac\w+|not|off)|\btak\w+ over for) ({ANYONE})"
    rf"|({ANYONE}) (?:is leaving|has left|left|quit|resigned|leaves)\b|\bswap ({ANYONE})"
)
_REMOVAL = (
    rf"\b(?:un-?assign\w*|remove|drop|clear|no longer|(?:take|pull) {ANYONE} off|(?:is|comes) off"
    r"|(?:nobody|no one|no owner))\b"
)
_DUTIES = {
    Duty.SUPPORTING_RECRUITER: r"support\w*(?: recruiter)?|(?:second|back-?up|co)[ -]?(?:recruiter|owner)|help\w*",
    Duty.SOURCER: r"sourc(?:er|ing|e)",
    Duty.COORDINATOR: r"co-?ordinat\w+",
    Duty.PRIMARY_RECRUITER: r"(?:primary|lead|main) recruiter|owner(?:ship)?",
}


def read_assignment(sheet: Sheet) -> None:
    message = sheet.message
    everything = None if message.unread(Kind.JOB) else message.find(_ALL_THEY_HAVE)
    if everything:
        for pointer in (each for each in message.unread(Kind.CANDIDATE) if each.is_pointer):
            message.read(pointer.start, pointer.end)  # As in "her jobs", it is the colleague.
    sheet.put("role", next((duty.value for duty, words in _DUTIES.items() if message.take(rf"\b(?:{words})\b")), None))
    is_removal = message.find(_REMOVAL) and not message.find(rf"\b(?:to|with) {ANYONE}")
    if giver := message.find(_GIVER):
        _put_colleague(sheet, "from_user", giver.span(giver.lastindex or 0))
    elif everything:
        owner = pattern(rf"{ANYONE}|my\b").match(message.shape, everything.start()) or message.find(
            rf"(?<!\bto )(?<!\bgive ){ANYONE}(?! (?:take|inherit|get))"
        )
        if owner:
            _put_colleague(sheet, "from_user", owner.span())
    if taker := message.find(r"{user}|{email}") or message.find(r"\b(?:me|myself|i(?='ll| will| am|'m))\b"):
        _put_colleague(sheet, "user", taker.span())
    elif (stranger := message.find(r"\bto {candidate}")) and not is_removal:
        name = message.read(stranger.start() + len("to "), stranger.end())
        sheet.doubts.append(
            Doubt(field="user", question=f"I can't find a colleague called “{name}”. Who should it be?")
        )
    sheet.put("remove", True if is_removal else None)
    sheet.is_exact &= not is_removal
    if not everything:
        _assume_job(sheet)


def read_workload(sheet: Sheet) -> None:
    if not sheet.message.unread(Kind.USER) and sheet.message.take(
        r"\b(?:my(?! team| recruiters| dep)|(?:am|do|did|have) i)\b"
    ):
        sheet.put("user", sheet.actor.email)


def _assume_job(sheet: Sheet) -> None:
    if not sheet.given and not sheet.message.unread(Kind.JOB, Kind.CANDIDATE) and sheet.focus.job:
        sheet.put("job", sheet.focus.job)
        sheet.is_exact = False


def _put_colleague(sheet: Sheet, name: str, span: tuple[int, int]) -> None:
    named: list[Mention] = [*sheet.message.within(span, Kind.USER), *sheet.message.within(span, Kind.EMAIL)]
    if named:
        sheet.put_record(name, named[0])
    else:
        sheet.message.read(*span)
        sheet.put(name, sheet.actor.email)


READERS: Readers = [
    (SetAssignment, read_assignment),
    (ShowAssignments, _assume_job),
    (ShowWorkload, read_workload),
]
