"""The words of a mail, whom it is for and when it leaves; and templates."""

import re
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from assistant.request import Doubt
from assistant.slots.sheet import Readers, Sheet
from assistant.words import quantities
from assistant.words.cues import hides_a_request
from assistant.words.mail import BUILT_IN, MAIL, NOT_TELLING, TELLING
from assistant.words.message import READ, Kind, pattern
from services.mail.dto import (
    MORNING,
    CancelMessages,
    EditTemplate,
    ListMessages,
    ListTemplates,
    PickMessages,
    RejectAndTell,
    ResendMessages,
    SendMessage,
)

_STATUSES = {
    "rejected": r"(?:(?:that |who )?(?:we|i)(?:'ve| have)? |who (?:were|was|got|have been) )?(?:just )?"
    r"(?:rejected|unsuccessful|turned down|declined)",
    "withdrawn": r"(?:who )?(?:withdrawn|withdrew|(?:dropped|pulled) out)",
    "transferred": r"(?:who (?:were|was) |(?:that |who )?we )?transferred",
    "hired": r"(?:(?:that |who )?we )?hired",
}
_BUILT_IN = {
    "position filled": r"(?:position|role|job)(?: is| has been)?[ -]filled|filled",
    "rejection": r"rejections?|regrets?|bad news",
    "acknowledgement": r"acknowledge?(?:ments?)?|ack|(?:application )?received",
    "update": r"(?:status |holding )?updates?|holding",
}
_SHOWN = {
    "problems": r"bounce[ds]?|fail\w*|undeliver\w+|problems?|stuck|held|errors?|refused"
    r"|(?:did ?n'?t|not) (?:go|arrive|send|get through)",
    "waiting": r"outbox|waiting|pending|queued?|scheduled|unsent|(?:about|due|yet) to (?:go|be sent|leave)|going out",
    "replies": r"repl(?:y|ies|ied)|respon\w+|answer\w*|(?:wr[io]te|written|got|get|heard?|word|come) back|incoming|new",
    "sent": r"sent|(?:went|gone) out",
}
_PARTS_OF_A_DAY = {"morning": time(9), "afternoon": time(14), "evening": time(18), "tonight": time(18)}
_NOT_A_NAME = (
    r"(?:the|an?|our|my|this|that|new|standard|usual|default|with|using|use|send|e-?mail|mail|message|letter|show|me"
    r"|edit|change|create|add|make|of|for|to|in|from|on|read|open|view|see|delete|remove|retire|what|which|is|s|does"
    r"|candidate|all|list|any|have|we|do|are|reword|rewrite|set|saved|available|there|i|can|need|want|another|please)"
)
_WORDS = rf"(?:(?!{_NOT_A_NAME}\b)[^\W_][\w-]*+ ?){{1,4}}"
_JOINED = r"(?:(?:^|\s*[,;.]|\s-|\s(?:and|but|then)\b)\s*(?:(?:and|but|then|also|please|actually|ok|no,) )*)"
_NO_MAIL = rf"(?:{_JOINED}|\s(?=with)|(?<=[\ue000-\ue0fe]) |(?<=reject) ){NOT_TELLING}"
_WITH_MAIL = rf"(?:{_JOINED}|(?<=[\ue000-\ue0fe]) (?=with |using )){TELLING}"
_A_GROUP = r"\b(?:every(?:one|body)|all|applicants|candidates|the (?:rest|others))\b"
_SUBJECT_FIRST = re.compile(
    r"""["“](.+?)["”][\s,.]*+(?:(?:and )?(?:saying|body|text|message)\b)?[\s:,]*(.+)"""
    r"|(.+?)\s*(?:\n|[,.;]? (?:and )?(?:body|text|message)\s*:|,? saying\b|:)\s*(.+)",
    re.I | re.S,
)
_ABOUT_THEM = re.compile(r"\b(?:she|he|they|her|him|his|them|their)\b", re.I)


def read_mail(sheet: Sheet) -> None:
    """It runs first, so that no other reader meets a name, a stage or a day in the mail's own words."""
    message = sheet.message
    topic = pattern(r"(?<=.)\b(?:about|regarding|ask\w*|thank\w*)\b").search(message.head)
    if message.body_at is not None:
        _read_words(sheet, message.body_at)
    elif not _read_template(sheet) and not topic and not message.find(r"^(?:ask|thank)"):
        is_news = message.find(r"^\W*(?:please )?(?:tell|let|inform|notify)\b") and message.find(_STATUSES["rejected"])
        sheet.put("template", _built_in(sheet) or (is_news and "rejection"))
    for status, words in _STATUSES.items():
        if not message.unread(Kind.CANDIDATE) and (found := message.find(rf"\b(?:{words})\b")):
            message.unmark_within(found.span())
            message.read(*found.span())
            sheet.put("status", status)
    message.take(r"(?<=[\w\ue000-\ue0ff] )(?:know|with (?:the |an? )?|using(?: the)?)(?= ?(?:\ue0ff|$))")
    # In "about starting on Monday" the day is what it is about, and not when it leaves.
    read_send_at(sheet, (0, topic.start()) if topic else None)
    if sheet.has("send_at"):
        _read_whose_clock(sheet)
    if sheet.given and (sheet.has("text") or sheet.has("template")):
        sheet.given = {name: value for name, value in sheet.given.items() if name not in ("text", "template")}


def read_send_at(sheet: Sheet, span: tuple[int, int] | None = None) -> None:
    message = sheet.message
    span = span or (0, len(message.head))
    day, clock, zone, wait = (
        next(iter(message.within(span, kind)), None) for kind in (Kind.DAY, Kind.TIME, Kind.ZONE, Kind.DURATION)
    )
    now = datetime.now(ZoneInfo((zone and zone.value) or sheet.actor.time_zone))
    if wait and pattern(r"\b(?:in|after|by) $").search(message.shape, 0, wait.start) and not day:
        at = (now.astimezone(UTC) + quantities.duration(message.read(wait.start, wait.end))).astimezone(now.tzinfo)
        sheet.put("send_at", at.isoformat(timespec="minutes"))
        return
    if not (day or clock) or (
        day and pattern(r"\b(?:applied|since|from) (?:on )?$").search(message.shape, 0, day.start)
    ):
        return
    typed = message.typed(span).lower()
    hours = quantities.times(message.read(clock.start, clock.end)) if clock else None
    if clock and (not hours or len(hours) > 1):
        sheet.doubts.append(
            Doubt(field="send_at", question="That is not a time that I can read. When should it leave?")
        )
        return
    usual = next((hour for part, hour in _PARTS_OF_A_DAY.items() if part in typed), time.fromisoformat(MORNING))
    if days := sheet.days("send_at", day) if day else (now.date(), now.date()):
        at = datetime.combine(days[0], hours[0] if hours else usual, now.tzinfo)
        at += timedelta(days=not day and at < now)
        if at > now or clock or days[0] != now.date():
            sheet.put("send_at", at.isoformat(timespec="minutes"))
    message.take(r"\b(?:first thing|morning|afternoon|evening)\b")
    if zone:
        message.read(zone.start, zone.end)


def _read_whose_clock(sheet: Sheet) -> None:
    message = sheet.message
    theirs = pattern(rf"(?<={READ} )(?:in )?(?:{{candidate}}(?: local)?|local) time\b").search(message.head)
    if theirs and (at := sheet.arguments.get("send_at")):
        message.read(*theirs.span())
        sheet.arguments |= {"send_at": f"{datetime.fromisoformat(at):%Y-%m-%dT%H:%M}", "by_their_clock": True}


def read_telling(sheet: Sheet) -> None:
    """It runs before the reason is read, which would otherwise take in "and email her on Monday"."""
    message, before = sheet.message, sheet.given
    if found := message.find(_NO_MAIL):
        sheet.put("mail", "none")
    elif found := message.find(_WITH_MAIL):
        read_send_at(sheet, found.span())
        is_later = sheet.has("send_at") or re.search(r"\b(?:later|delay)\b", found[0], re.I)
        sheet.put("mail", "later" if is_later else "now")
        _read_template(sheet, found.span())
    else:
        if message.find(rf"^\W*(?:please |now )?(?:tell|inform) {_A_GROUP}"):
            sheet.put("mail", "now")
            sheet.put("template", "position filled" if message.find(r"\bfilled\b") else None)
        return
    sheet.given = {name: value for name, value in before.items() if name != "send_at"}
    # Whom it is for is left to be read, unless that only repeats who is rejected.
    first = next(iter(message.unread(Kind.CANDIDATE)), None)
    is_the_target = first and not before and found.start() <= first.start < found.end() and not message.find(_A_GROUP)
    if first and is_the_target:
        message.read(found.start(), first.start)
        message.read(first.end, found.end())
    else:
        message.blank(*found.span())


def read_listing(sheet: Sheet) -> None:
    message = sheet.message
    is_one_thread = message.unread(Kind.CANDIDATE)
    for show, words in _SHOWN.items():
        if message.take(rf"\b(?:{words})\b") and not sheet.has("show") and not is_one_thread:
            sheet.put("show", show)


def read_whose(sheet: Sheet) -> None:
    """A pointer that leads to nobody must not widen the request to everyone's mail."""
    if named := sheet.message.unread(Kind.CANDIDATE):
        if not (named[0].is_pointer and re.match(r"(?i)th[eo]|all|both", sheet.message.typed(named[0]))):
            sheet.put_record("candidate", named[0])
        elif len(named[0].options) != 1:
            sheet.message.read(named[0].start, named[0].end)


def read_everything(sheet: Sheet) -> None:
    if sheet.message.take(
        r"\b(?:all(?! (?:of )?(?:th[eo]se|them))|every(?:thing)?|whole|(?:clear|empty) the outbox)\b"
    ):
        sheet.put("everything", not sheet.message.find(r"\b(?:i just|my)\b") or None)


def read_template_name(sheet: Sheet) -> None:
    if found := sheet.message.take(r"\b(?:version |v)(\d{1,4})\b"):
        sheet.put("version", int(found[1]))
    if not _read_template(sheet):
        sheet.put("template", _built_in(sheet))


def read_template_edit(sheet: Sheet) -> None:
    message = sheet.message
    is_subject = pattern(r"\bsubject\b").search(message.head)
    if message.body_at is not None:
        words = _unquoted(message.read(message.body_at))
        if is_subject:
            sheet.put("subject", words)
        else:
            _put_with_subject(sheet, words)
    elif is_subject and (found := message.find(r"\bsubject\b.*?\b(?:to|should be|is now)\b:? +(?=\S)")):
        sheet.put("subject", _unquoted(message.read(found.end())))
    for address in message.unread(Kind.EMAIL):
        cues = pattern(r"\b(repl\w+)|\b(?:from|sender)\b").findall(message.shape, 0, address.start)
        if cues:
            sheet.put("reply_to" if cues[-1] else "sender", message.read(address.start, address.end))
    if removed := message.take(r"\b(?:remove|clear|drop|delete) the (sender|from address|reply[- ]to)\b"):
        sheet.put("clear", ["reply_to" if removed[1].lower().startswith("reply") else "sender"])
    elif message.take(r"\b(?:delete|remove|retire|archive|get rid of|stop using)\b(?!.*\b(?:from|in|line|word)\b)"):
        sheet.put("retire", True)
    message.take(r"^\W*(?:please )?update\b(?! (?:template|e-?mail))")
    if not _read_template(sheet):
        sheet.put("template", _built_in(sheet))


def _read_words(sheet: Sheet, start: int) -> None:
    """After a colon or in quotes, they go exactly as typed. Reported speech becomes a short letter."""
    message = sheet.message
    hides_more = hides_a_request(message)
    head, words = message.text[:start], message.read(start)
    if found := pattern(r"\b(?:with (?:the )?)?subject(?: line)?:?\s*$").search(head):
        message.read(*found.span())
        _put_with_subject(sheet, f"Subject: {words}")
    elif re.search(r"[:\n]\s*$", head) or words[:1] in '"“':
        _put_with_subject(sheet, _unquoted(words))
    elif hides_more or _ABOUT_THEM.search(words) or re.search(r"(?i)^\W*(?:please )?(?:ask|check)|\babout\s*$", head):
        question = "What should it say? Give the words as they should read them."
        sheet.doubts.append(Doubt(field="text", question=question))
    else:
        sentence = words[0].upper() + words[1:] + "." * words[-1].isalnum()
        sheet.put("text", f"Hello {{{{ first_name }}}},\n\n{sentence}\n\nKind regards,\n{{{{ sender_name }}}}")
    message.take(rf"\b(?:saying|that says|to say|and say|know|that)(?: that)?[:,\s]*(?={READ})")


def _put_with_subject(sheet: Sheet, words: str) -> None:
    labelled = re.match(r"(?i)subject\s*:\s*", words)
    if labelled and (parts := _SUBJECT_FIRST.fullmatch(words, labelled.end())):
        sheet.put("subject", parts[1] or parts[3])
        words = _unquoted(parts[2] or parts[4])
    sheet.put("text", words)


def _read_template(sheet: Sheet, span: tuple[int, int] | None = None) -> bool:
    """By the words as typed, since a template's name may also be a job's or a stage's."""
    message = sheet.message
    start, end = span or (0, len(message.head))
    people = message.within((start, end), Kind.CANDIDATE)
    typed = list(message.text[:end].lower())
    for each in (each for each in people if each.options or each.is_pointer):
        typed[each.start : each.end] = "|" * (each.end - each.start)
    for source in (
        r"\btemplate (?:called|named) [\"“]?([\w -]+?)[\"”]?(?=\s*(?:$|[:,.\n]| (?:to|for|with|saying|that|on)\b))",
        rf"(?<![\w'-])({_WORDS})(?<= )(?:{MAIL} )?template\b",
        rf"\btemplate ({_WORDS})",
        rf"\b({BUILT_IN}) {MAIL}",
    ):
        if found := re.compile(source).search("".join(typed), start):
            name = found[1].strip()
            message.unmark_within(found.span())
            message.read(*found.span())
            usual = (known for known, words in _BUILT_IN.items() if re.fullmatch(words, name))
            sheet.put("template", next(usual, name))
            return True
    return False


def _built_in(sheet: Sheet) -> str | None:
    return next((name for name, words in _BUILT_IN.items() if sheet.message.take(rf"\b(?:{words})\b")), None)


def _unquoted(words: str) -> str:
    is_quoted = len(words) > 2 and words[0] in '"“' and words[-1] in '"”' and not re.search('["“”]', words[1:-1])
    return words[1:-1] if is_quoted else words


READERS: Readers = [
    (SendMessage, read_mail),
    (RejectAndTell, read_telling),
    (ListMessages, read_listing),
    (CancelMessages, read_everything),
    (ResendMessages, read_send_at),
    (PickMessages, read_whose),
    (ListTemplates, read_template_name),
    (EditTemplate, read_template_edit),
]
