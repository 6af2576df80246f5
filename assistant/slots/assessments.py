"""Which exercise, by when, and how it went."""

import math
import re

from assistant.slots.generic import read_version
from assistant.slots.sheet import Readers, Sheet
from assistant.words import quantities
from assistant.words.message import Kind, pattern
from services.assessment.dto import (
    AssignAssessment,
    CancelAssessment,
    Deadline,
    EditTemplate,
    ListAssessments,
    OneAssessment,
    RecordResult,
    ShowTemplates,
)

_KIND = (
    r"(?:assess?ments?|tests?|exercises?|tasks?|challenges?|assignments?|case stud(?:y|ies)|take[- ]?homes?|homework)"
)
_NOT_A_NAME = (
    r"(?:the|an?|our|my|this|that|its|for|on|in|of|to|at|with|from|as|and|new|usual|standard|same|is|what|which|do|we|me"
    r"|send|assign|give|set|record|log|mark|cancel|extend|pass\w*|fail\w*|aced|scored|got|show|read|open|list|all|edit"
    r"|change|update|retire|delete|remove|archive|create|add|save|make|please|out|off|up|reopen|withdraw|scrap|drop"
    r"|did|took|us|day|days|week|available|existing|\d+)"
)
_NAME = rf"\b((?:(?!{_NOT_A_NAME}\b)[\w+#.-]+ ){{0,3}}){_KIND}(?: {_KIND})?\b"
_OUTCOMES = {
    "failed": r"(?:did ?n[o']?t|not) pass(?:ed)?|fail(?:ed|s)?|flunked|bombed",
    "borderline": r"borderline|marginal",
    "passed": r"pass(?:ed|es)?(?! (?:mark|score|threshold|rate))|aced|nailed|cleared",
}
_SHOWN = {
    "expired": r"expired|overdue|late|missed|lapsed|past (?:the |their )?deadline",
    "outstanding": r"outstanding|pending|(?:not|\w+n't) (?:yet )?(?:handed|submitted|sent|returned|done|finished)",
    "handed_in": r"to (?:be )?(?:mark|grad|review)\w*"
    r"|(?:needs?|awaiting|waiting for) (?:an? )?(?:mark|grad|review|result)\w*"
    r"|handed in|submitted|submissions|c[oa]me (?:back|in)|unmarked|ungraded",
    "recorded": r"results?|scores?|passed|failed|graded|marked",
    "all": r"all|every",
}
_FIGURE = r"(\d{1,5}(?:\.\d\d?)?)"
_SHARE = rf"(?<![\w.]){_FIGURE} ?(?:(?:/|out of|of) ?{_FIGURE}|%|percent)"
_BEFORE_A_SCORE = r"\b(?:scored?|got|(?<!pass )mark|as|result|with|to)(?: of| is| was| an?)?|[,:]"
_ONLY_A_RESULT = rf"(?:(?:{'|'.join(_OUTCOMES.values())}|{_SHARE}|{_FIGURE})(?:\s*$|\s*[,;.-] | with (?=\d)))+"


def find_their_words(sheet: Sheet) -> None:
    """Whatever the exercise is called, a colon starts its brief or the notes on it."""
    if sheet.message.body_at is None and (colon := sheet.message.find(r":\s+(?=\S)")):
        sheet.message.body_at = colon.end()


def read_deadline(sheet: Sheet) -> None:
    message = sheet.message
    days = [each for each in message.unread(Kind.DAY) if each.end <= len(message.head)]
    lengths = [each for each in message.unread(Kind.DURATION) if each.end <= len(message.head)]
    if days and (span := sheet.days("due", days[-1])):
        sheet.put("due", span[1].isoformat())
        sheet.given = {name: value for name, value in sheet.given.items() if name != "days"}
    elif found := message.take(r"\b(\d\d?|\w+) (?:more|extra) (days?|weeks?)\b|\banother (day|week)\b"):
        words = f"{found[1]} {found[2]}" if found[1] else f"a {found[3]}"
        if re.fullmatch(quantities.DURATION, words, re.IGNORECASE):
            sheet.put("days", quantities.duration(words).days)
    # "A two hour exercise" says how long it takes, not when it is due.
    elif long := [each for each in lengths if quantities.duration(each.value or "").days]:
        message.read(long[0].start, long[0].end)
        sheet.put("days", math.ceil(quantities.duration(long[0].value or "").total_seconds() / 86_400))
    if sheet.has("days"):
        sheet.given = {name: value for name, value in sheet.given.items() if name != "due"}


def read_template(sheet: Sheet) -> None:
    sheet.put_phrase("template", r'\b(?:called|named) ("[^"]+"|[^,:;"]+?)(?=\s*(?:$|[,:;]|\b(?:with|that|for|to)\b))')
    if not sheet.has("template"):
        sheet.put("template", _name(sheet))


def read_editing(sheet: Sheet) -> None:
    message = sheet.message
    if pattern(r"\b(?:retire|archive|delete|remove|stop (?:using|offering))\b").search(message.head):
        sheet.put("retire", True)
    if (found := pattern(rf"\bout of {_FIGURE}").search(message.head)) and message.read(*found.span()):
        sheet.put("out_of", found[1])
    for length in message.unread(Kind.DURATION):
        if length.end <= len(message.head) and (days := quantities.duration(length.value or "").days):
            message.read(length.start, length.end)
            sheet.put("days", days)


def read_which(sheet: Sheet) -> None:
    sheet.put("assessment", _name(sheet))


def read_result(sheet: Sheet) -> None:
    """Of the notes only the first words count: "failed to handle nulls" is no result."""
    message = sheet.message
    # 8/10 was taken for a date.
    for day in [each for each in message.unread(Kind.DAY) if re.fullmatch(r"\d+/\d+", each.value or "")]:
        if not re.search(r"\bon $", message.shape[: day.start]):
            message.unmark(day)
    opening = pattern(_ONLY_A_RESULT).match(message.shape, len(message.head))
    end = opening.end() if opening else len(message.head)

    def take(source: str) -> re.Match[str] | None:
        found = pattern(source).search(message.shape, 0, end)
        return found if found and message.read(*found.span()) else None

    outcomes = [name for name, words in _OUTCOMES.items() if take(rf"\b(?:{words})\b")]
    sheet.put("result", outcomes[0] if len(outcomes) == 1 else None)
    if found := take(_SHARE):
        sheet.put("score", found[1])
        sheet.put("out_of", found[2] or "100")
    elif found := take(rf"(?:{_BEFORE_A_SCORE}) {_FIGURE}(?: points)?(?!\w|\.\d| [a-z]+s\b)"):
        sheet.put("score", found[1])
    if opening:
        message.body_at = end if message.text[end:].strip() else None


def read_quietly(sheet: Sheet) -> None:
    quiet = (
        r"\b(?:(?:no|without(?: an?y?)?) e?-?mail\w*|quietly|silently|(?:do ?n'?t|without) (?:tell|e?-?mail|notify)\w*)"
    )
    sheet.put("no_mail", True if sheet.message.take(quiet) else None)


def read_shown(sheet: Sheet) -> None:
    """Of one person everything is shown, as "has she handed it in?" is also answered by a no."""
    shown = next((name for name, words in _SHOWN.items() if sheet.message.take(rf"\b(?:{words})\b")), None)
    sheet.put("show", "all" if sheet.message.unread(Kind.CANDIDATE) else shown)


def _name(sheet: Sheet) -> str | None:
    """None for words that any of them goes by, such as "the test"."""
    message = sheet.message
    found = pattern(_NAME).search(message.head)
    if not found:
        return None
    name = message.read(*found.span())
    return name[0].upper() + name[1:] if found[1] or re.match(r"take|case", name, re.IGNORECASE) else None


READERS: Readers = [
    *((model, find_their_words) for model in (AssignAssessment, EditTemplate, RecordResult)),
    (RecordResult, read_result),
    (Deadline, read_deadline),
    (AssignAssessment, read_template),
    (EditTemplate, read_editing),
    (EditTemplate, read_template),
    (ShowTemplates, read_version),
    (ShowTemplates, read_template),
    (CancelAssessment, read_quietly),
    (OneAssessment, read_which),
    (ListAssessments, read_shown),
]
