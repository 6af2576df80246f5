"""Referrals, agencies and forms, and the words for where someone came from."""

import re

from assistant.slots.people import read_new_name
from assistant.slots.sheet import VALUE, Readers, Sheet, titled
from assistant.words import quantities
from assistant.words.message import READ, Kind, Message, pattern
from assistant.words.spelling import fold
from services.intake.dto import AddCandidate
from services.kernel.permissions import Permission
from services.sourcing.dto import (
    AgencyJobs,
    AssignAgency,
    CloseForm,
    InviteAgency,
    ListSources,
    OneAgency,
    OpenForm,
    Refer,
)

_SOURCES = {
    "referral": r"(?:employee |staff )?referrals?|(?:(?:was|were|got|been|are|is) )?referred",
    "agency": r"agenc(?:y|ies)",
    "campus": r"campus",
    "walk_in": r"walk[ -]?ins?|walked in",
    "careers_site": r"careers? (?:site|page)|website",
    "indeed": r"indeed",
    "linkedin": r"linked ?in",
}
SOURCE = (
    r"(?:(?:who|that) )?(?:(?:came|come|applied|arrived)(?: in)? )?(?:(?:from|via|through|by|as(?= a )) )?"
    rf"(?:the |an? |our |any )?(?:{'|'.join(_SOURCES.values())})\b"
)
"""Such as "the referrals" or "who came through an agency"."""

_PHRASE = rf"[^,;:!?\n{READ}\ue000-\ue0fe]"
_NOTE = (
    r"(?:[,;.]| -| because| and)\s+((?:we|i|he|she|they|his|her|their|my|an?|ex|former|old|great|really|very"
    r"|worked|used|note:)\b(?!(?: \w+){0,2}\W*(?:{email}|{phone}|cv\b|e-?mail|number|phone)).*)"
)
_REFERRER = (
    r"(?:\b(?:by|from|on behalf of) ({who})"
    r"|^\W*(?:record that |log that )?({who}) (?:has |just )?(?:referred|recommend(?:ed|s)))"
)
_NO_NAME = (
    r"a|an|the|our|my|its?|their|this|that|them|new|another|add|agency|agencies|recruitment|recruiting|staffing|firm|called"
    r"|named|link|links|portal|access|to|for|from|with|at|on|off|of|up|as|and|is|are|has|have|contact|email|e-mail|job|jobs"
    r"|form|forms|sign-?up|qr|code|poster|kiosk|please|pls|away|set|make|create|open|close|stop|no|any|all|we|i|me|who"
)


def sources_in(words: str) -> list[str]:
    return [key for key, source in _SOURCES.items() if pattern(rf"\b(?:{source})\b").search(words)]


def take_source(message: Message, where: str) -> str | None:
    """`where` is a pattern with a group called source."""
    if not (found := message.find(where)):
        return None
    message.read(*found.span("source"))
    return sources_in(found["source"])[0]


def read_walk_in(sheet: Sheet) -> None:
    """A source of the company's own is named with the word "source"."""
    message = sheet.message
    if found := message.find(r"\bsource(?: is|:|=)? *"):
        end = re.compile(r"[,;]| for |$").search(message.text, found.end())
        sheet.put("source", message.read(found.end(), end.start() if end else None).strip("\"'“”."))
        message.read(*found.span())
    else:
        sheet.put("source", take_source(message, rf"\b(?P<source>{SOURCE})"))


def read_referral(sheet: Sheet) -> None:
    message = sheet.message
    if found := message.find(_NOTE):
        said = message.within(found.span(1), Kind.EMAIL) + message.within(found.span(1), Kind.PHONE)
        if not said and message.shape[: found.start()].count(" "):
            sheet.put("note", message.read(found.start(1)).removeprefix("note:").strip())
            message.read(*found.span())
    _read_referrer(sheet)
    _read_advertised_job(sheet)
    known = [each for each in message.unread(Kind.CANDIDATE) if each.options and not each.is_guess]
    if known and not message.unread(Kind.EMAIL, Kind.PHONE) and not sheet.given:
        sheet.put_record("candidate", known[0])
        sheet.is_exact = False  # Their friend may only share the name.
    else:
        message.take(r"\b(?:cv|r[eé]sum[eé])(?: is)?(?: attached)?\b")
        read_new_name(sheet)
    for pointer in message.unread(Kind.CANDIDATE):
        message.read(pointer.start, pointer.end)


def read_agency(sheet: Sheet) -> None:
    _read_name(sheet, "agency")
    sheet.put_phrase("agency", rf"\b(?:called|named) {VALUE}")


def read_jobs(sheet: Sheet) -> None:
    if len(jobs := sheet.message.unread(Kind.JOB)) > 1:
        sheet.arguments["jobs"] = []
        for job in jobs:
            sheet.put_record("jobs", job)


def read_lifetime(sheet: Sheet) -> None:
    if lasts := sheet.message.take_mention(Kind.DURATION):
        sheet.put("days", quantities.duration(lasts.value or "").days)


def read_removal(sheet: Sheet) -> None:
    if sheet.message.take(r"\b(?:take|remove|pull|drop|unassign|stop|withdraw|no longer|off)\b"):
        sheet.put("remove", True)


def read_form(sheet: Sheet) -> None:
    message = sheet.message
    sheet.put_phrase("pool", r"\b(?:in|into|to) the ((?:(?!the )[\w-]+ ){1,4})pool\b")
    if message.take(r"\b(?:(?:employee|staff) )?(?:referrals?|refer)\b"):
        sheet.put("kind", "referral")
        message.take(r"\bfor (?:all |our |the |whole )*(?:staff|employees|everyone|company)\b")
    elif message.take(r"\bwalk[ -]?ins?\b") or message.find(r"\b(?:reception|front desk|store|shop|branch|depot)\b"):
        sheet.put("kind", "walk_in")
    _read_place(sheet)


def read_closing(sheet: Sheet) -> None:
    if sheet.message.take(r"\b(?:(?:employee|staff) )?referrals?\b"):
        sheet.put("name", "referrals")
    _read_place(sheet)


def read_listing(sheet: Sheet) -> None:
    if sheet.message.take(r"\breferrals?\b"):
        sheet.put("show", "referrals")
    elif sheet.message.find(r"\b(?:sign(?:ed|-)? ?ups?|came|registered) (?:at|from|to)\b|\b(?:link|code|poster) for\b"):
        _read_place(sheet)
    else:
        _read_name(sheet, "name")


def _read_referrer(sheet: Sheet) -> None:
    message = sheet.message
    if not (found := message.find(_REFERRER.replace("{who}", "{user}|{candidate}|{email}"))):
        return
    start, end = found.span(1 if found[1] else 2)
    mention = next(each for each in message.mentions if each.start == start)
    words = message.read(start, end)
    if mention.kind is Kind.USER:
        sheet.put_record("referrer", mention)
    else:
        sheet.put("referrer", words if "@" in words else titled(words))
        sheet.is_exact = False


def _read_advertised_job(sheet: Sheet) -> None:
    """Someone whose role hides jobs has only words for one, which the service looks for among the adverts."""
    message = sheet.message
    for job in message.unread(Kind.JOB):
        sees_all = sheet.actor.can(Permission.READ_JOBS, everywhere=True)
        words = message.read(job.start, job.end)
        sheet.put("job", job.value if job.value and (sees_all or job.is_pointer) else words)
        return
    if found := message.find(r"\b(?:for|as) (?!{email}|{phone}|me\b|you\b|us\b)(?=\S)"):
        end = pattern(rf"[,;:(]|\.(?: |$)|{READ}|{{email}}|{{phone}}| - |$").search(message.shape, found.end())
        sheet.put("job", message.read(found.end(), end.start() if end else None))


def _read_place(sheet: Sheet) -> None:
    """An event's name is made of everyday words, and may hold those of a job, a place or a day."""
    message = sheet.message
    if not sheet.has("name") and (quote := next(iter(message.quotes), None)):
        sheet.put("name", message.read(*quote).strip('"“”'))
    for mention in message.unread(Kind.CANDIDATE, Kind.USER, Kind.ZONE, Kind.STAGE):
        message.unmark(mention)
    for job in message.unread(Kind.JOB):
        follows_name = pattern(r"(?:\b(?:for|at)\b.*\b(?:for|only|just)|\bonly|,) $").search(
            message.shape, 0, job.start
        )
        if not (follows_name or pattern(r"\d|\b(?:job|role|position)$").search(message.typed(job))):
            message.unmark(job)
    filler = rf"(?:(?:(?:{_NO_NAME})\b|{{day}}(?:'s)?)\s*)"
    ends = r"(?=\s*(?:$|[,;:!?.]|\ue0ff|{job}|{day})|'s (?:over|done|finished|ended)"
    ends += r"| (?:for|with|on|is|has|was|so|please|pls|form|link|qr|kiosk|sign-?up)\b)"
    for opening in (r"\b(?:called|named)", r"\b(?:for|at)", r"\b(?:the|our)"):
        sheet.put_phrase("name", rf"{opening} {filler}*+({_PHRASE}+?){ends}")
    if name := sheet.arguments.get("name"):
        sheet.put("name", name[0].upper() + name[1:])


def _read_name(sheet: Sheet, field: str) -> None:
    """The first run of words that are capitalised or not everyday ones, whoever else may be called so."""
    message = sheet.message
    for mention in message.unread(Kind.CANDIDATE, Kind.USER, Kind.ZONE):
        if not mention.is_pointer:
            message.unmark(mention)
    run: list[re.Match[str]] = []
    for word in message.words():
        typed = message.typed(word.span())
        is_usual = sheet.lexicon.is_common(fold(typed)) or sheet.lexicon.belongs_with(fold(typed), sheet.intent.name)
        is_name = not is_usual or (word.start() and typed[0].isupper())
        joins = not run or message.shape[run[-1].end() : word.start()].strip() in ("", "&")
        if is_name and joins and not re.fullmatch(_NO_NAME, typed.lower()):
            run.append(word)
        elif run:
            break
    if run:
        sheet.put(field, titled(re.sub(r"['’]s$", "", message.read(run[0].start(), run[-1].end()))))


READERS: Readers = [
    (Refer, read_referral),
    (AddCandidate, read_walk_in),
    (InviteAgency, read_lifetime),
    (AssignAgency, read_removal),
    (OneAgency, read_agency),
    (AgencyJobs, read_jobs),
    (OpenForm, read_form),
    (CloseForm, read_closing),
    (ListSources, read_listing),
]
