"""A task's words and its due time, and which task is meant."""

import re
from datetime import time

from assistant.request import Doubt
from assistant.slots.moments import old_times, when_in
from assistant.slots.sheet import Readers, Sheet
from assistant.words import quantities
from assistant.words.marking import POLITE, WISH
from assistant.words.message import READ, Kind, pattern
from assistant.words.tasks import RELATIVE, REPEATS
from assistant.words.times import When, read_when
from services.worklist.dto import CreateTask, ListTasks, PickTask, SnoozeTask

_NOUN = r"(?:tasks?|to[- ]?dos?(?: list)?|reminders?|action items?|list)"
_ASKING = (
    rf"^\W*{POLITE}(?:{WISH}|i (?:need|want) )?(?:(?:add|create|make|set(?: up)?|new|put|stick|give|assign) )?"
    rf"(?:(?:me |{{user}} )?(?:an? |the |one )?(?:new |follow[- ]up )?{_NOUN}\b"
    r"(?: (?:for|to) (?:me\b|{user}))?(?: for\b)?)?"
    rf"|\b(?:to|on|onto) my {_NOUN}|\b(?:then )?remind (?:me\b|{{user}})|\b(?:please|pls)\b"
)
_JOINS_A_TIME = r"(?:\b(?:on|at|by|for|in|due|before|this|the)\s+)*"
_OF_PICKING = (
    rf"{_NOUN}|mark|tick|cross|check(?= off)|off|completed?|done|finish(?:ed)?|close|clear|cancel|delete|remove|dismiss"
    r"|dealt|take|set|snooze|push|postpone|move|defer|delay|put|remind|again|later|reschedule|change|bump|extend|make|due"
    r"|date|deadline|instead|back|until|till|spoke|rang|talked|one|please|pls|now|thanks|can|could|you|i|i've|i'm|have|just|did|me|my|the|an?"
    r"|that|that's|this|it|is|has|been|was|as|to|for|of|on|about|with|from|by|in|at|and|so|all"
    r"|kindly|ok|okay|sorted|strike|park|shift|kick|bring|show|come|are|be|closed|no|not|time|thing|few|days"
    r"|re-?as+ign|assign|hand|over|pass|give|delegate|transfer|owner|who|should|do|let|taking|goes|i'll|myself"
)


def read_task(sheet: Sheet) -> None:
    message = sheet.message
    if colleague := pattern(r"(?:remind|give|assign|for|to) ({user}|{email})").search(message.head):
        span = colleague.span(1)
        sheet.put_record("user", [*message.within(span, Kind.USER), *message.within(span, Kind.EMAIL)][0])
    # A time in the request itself wins over one in the task's words.
    when = _when(sheet, "due", message.text[: message.body_at])
    is_its_subject = not when and _is_about_a_time(sheet)
    when = when or (None if is_its_subject else _when(sheet, "due", message.text))
    head = message.head if message.body_at is not None else ""
    if pattern(rf"\b{REPEATS}").search(head):
        sheet.doubts.append(Doubt(field="due", question="A task does not repeat. When should this one be due?"))
    elif pattern(rf"\b{RELATIVE}").search(head) and not (when and when.day):
        sheet.doubts.append(Doubt(field="due", question="When is that? Give a day, and a time if you like."))
    elif is_its_subject and not sheet.has("due"):
        sheet.doubts.append(Doubt(field="due", question="When should it come up?"))
    elif when:
        sheet.put("due", _due(sheet, when))
    _read_subjects(sheet)
    if not sheet.given.get("title") or message.body_at is not None:
        sheet.put("title", _title(sheet, when))
        message.read(0)
    sheet.keep("user", "candidate", "job")


def read_which(sheet: Sheet) -> None:
    message = sheet.message
    if sheet.intent.name == "task.reassign" and message.find(r"\bmyself\b|\bto me\b|\bi'll take\b"):
        sheet.put("user", sheet.actor.email)
    if code := message.take(r"\btask[- #]*(\d{1,9})\b"):
        sheet.put("task", f"TASK-{code[1]}")
    elif sheet.intent.input_model is not ListTasks:
        words = [word for word in message.words() if not re.fullmatch(_OF_PICKING, word[0], re.IGNORECASE)]
        sheet.put("task", " ".join(message.typed(word.span()) for word in words)[:200])
    if sheet.intent.input_model is not ListTasks:
        for word in list(message.words()):
            message.read(*word.span())


def read_snooze(sheet: Sheet) -> None:
    message = sheet.message
    if (length := message.find(r"{duration}")) and not message.find(r"\bin {duration}"):
        sheet.put("hours", quantities.duration(message.read(*length.span())).total_seconds() / 3600)
        return
    text = message.text
    for start, end in old_times(text, sheet.actor):
        text = text[:start] + " " * (end - start) + text[end:]
        message.read(start, end)
    # "Until Friday" is one day here, and not the days up to it.
    text = re.sub(r"(?i)\b(?:until|till?|(?<=  )to)\b", lambda word: "at".rjust(len(word[0])), text)
    if when := _when(sheet, "until", text):
        sheet.put("until", _due(sheet, when))


def read_listing(sheet: Sheet) -> None:
    message = sheet.message
    for show, words in {
        "given": r"i (?:gave|give|assigned|delegated)|have i (?:given|assigned|delegated)",
        "overdue": r"overdue|late|past due|slipped",
        "done": r"done|completed?|finish(?:ed)?|closed",
    }.items():
        if message.take(rf"\b(?:{words})\b") and not sheet.has("show"):
            sheet.put("show", show)
    if (when := _when(sheet, "due_by", message.text)) and when.last_day and sheet.arguments.get("show") != "done":
        sheet.put("due_by", when.last_day.isoformat())


def _when(sheet: Sheet, name: str, text: str) -> When | None:
    when = read_when(text, sheet.now, sheet.actor.date_order)
    for span in when.spans if when else ():
        sheet.message.read(*span)
    if when and when.question and not sheet.has(name):
        sheet.doubts.append(Doubt(field=name, question=when.question))
    return None if when is None or when.question else when


def _is_about_a_time(sheet: Sheet) -> bool:
    """In "remind me to say that the interview is at 3", 3 is not when to be reminded."""
    text, when = sheet.message.text, when_in(sheet.message.text, sheet.actor)
    leads_to_it = r"\b(?:is|are|was|start(?:s|ing)?|joins?|begins?|free|available|moved to)(?: on| at| from)? ?$"
    return bool(when and sheet.message.body_at and re.search(leads_to_it, text[: min(when.spans)[0]], re.I))


def _due(sheet: Sheet, when: When) -> str:
    """A day alone is left as one, for the service to give an hour."""
    moment = when.moment(sheet.now, default=time.min).astimezone(sheet.now.tzinfo)
    return f"{moment:%Y-%m-%dT%H:%M}"


def _read_subjects(sheet: Sheet) -> None:
    """The task's words may name people who are nobody's record, so only a sure name links it to one."""
    message = sheet.message
    for name, kind in (("candidate", Kind.CANDIDATE), ("job", Kind.JOB)):
        named = [
            each for each in message.unread(kind) if each.options and not each.is_group and not each.is_also_a_word
        ]
        named = [each for each in named if each.value or not each.is_pointer]
        if named:
            sheet.put_record(name, named[0])
            sheet.is_exact &= len({each.value for each in named}) == 1 or not sheet.has("user")


def _title(sheet: Sheet, when: When | None) -> str:
    message = sheet.message
    start = message.body_at or 0
    text = message.text
    for first, last in when.spans if when else ():
        text = text[:first] + READ * (last - first) + text[last:]
    if message.body_at is None:
        for found in pattern(_ASKING).finditer(re.sub(READ, " ", _with_colleagues(sheet))):
            text = text[: found.start()] + " " * len(found[0]) + text[found.end() :]
    words = " ".join(re.sub(rf"(?i){_JOINS_A_TIME}{READ}+", " ", text[start:]).split())
    words = re.sub(
        rf"(?i)\s+(?=[,.:])| (?:to|on|onto) my {_NOUN}(?: list)?|,? (?:please|pls|thanks)\W*$", "", words
    ).strip(' ,.:;-?!"“”')
    words = re.sub(r"(?i)^(?=(?:if|unless|about|on|re)\b)", "Follow up ", words)
    return words[:1].upper() + words[1:]


def _with_colleagues(sheet: Sheet) -> str:
    """The message with only its colleagues marked."""
    message = type(sheet.message)(sheet.message.text)
    for mention in sheet.message.mentions:
        if mention.kind is Kind.USER:
            message.mark(mention)
    return message.shape


READERS: Readers = [
    (CreateTask, read_task),
    (SnoozeTask, read_snooze),
    (PickTask, read_which),
    (ListTasks, read_listing),
]
