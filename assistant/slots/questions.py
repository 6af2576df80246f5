"""The requirements and questions whose own words would mislead the other readers, so they are read first."""

import re

from assistant.slots.sheet import Sheet
from assistant.words.message import READ, Kind, pattern
from services.requisition.dto import ASKED, QUOTED

_ASKS = (
    r"\b(?:ask(?:s|ing)?|(?:add )?(?:an? |the |this )?(?:optional )?(?:screening |application |knockout )?question)\b"
)
_QUESTION = rf"{_ASKS}[^\"'“‘]{{0,60}}?({QUOTED}|(?<=: )[^\n]+\?)((?: \([^()]+\))*)"
_REMOVAL = (
    rf"\b(?:remove|drop|delete|take out) (?:the )?(?:question (?:about |on )?(?:the )?([^{READ}]+?)"
    rf"|([^{READ},;]+?) question)(?=\W*$| (?:from|on|for|off) (?:{{job}}|{READ})|,| and )"
)
_BASED = r"(?:based|located|living|lives?) in(?: (?!(?:and|as|is|for|on|to|with|must|nice)\b)[^\W\d][\w-]*)+"
_ENDS = r"(?=\W*$|[,;]| (?:to|on|for) )"
_WHERE = (
    rf"\b(?:(?:(?P<must>must|ha(?:s|ve) to|needs? to|requires?)|should|ideally|preferably|add)(?: be)? (?P<a>{_BASED})"
    rf"|(?P<b>{_BASED})(?=,? (?:as an? |is an? )?(?:must|nice to)[- ]have{_ENDS}))"
    rf"(?:,? (?:as an? |is an? )?(?:(?P<marked>must)|nice to)[- ]have{_ENDS})?"
)


def read_questions(sheet: Sheet, requirements: str, questions: str) -> None:
    """Into the arguments of these names."""
    message = sheet.message
    for found in pattern(_QUESTION).finditer(message.text, 0, len(message.shape)):
        wording = found[1][1:-1] if re.fullmatch(QUOTED, found[1]) else found[1]
        opening = f"ask “{re.sub('[“”]', chr(34), wording)}”"
        # "Must be Days on JOB-1001" ends before the job.
        job = pattern(r"(?: (?:on|for|to|in))? {job}").search(message.shape, found.end())
        answer = ASKED.match(opening + message.text[found.end() : job.start() if job else None])
        end = found.end() + (answer.end() - len(opening) if answer else 0)
        if answer:
            sheet.arguments.setdefault(requirements, []).append(answer[0])
        if questions in sheet.intent.input_model.model_fields and (found[2] or not answer):
            is_optional = "optional" in message.text[found.start() : found.start(1)].lower()
            sheet.arguments.setdefault(questions, []).append(wording + found[2] + " (optional)" * is_optional)
        _read_around_jobs(sheet, found.start(), found.start(1))
        message.read(found.start(1), end)


def read_removed_questions(sheet: Sheet) -> None:
    message = sheet.message
    while found := message.take(_REMOVAL):
        words = message.typed(found.span(found.lastindex or 0)).strip("\"'“”‘’")
        sheet.arguments.setdefault("remove_questions", []).append(words)


def read_whereabouts(sheet: Sheet, requirements: str) -> None:
    """ "Must be based in Leeds" is asked of applicants, while a bare "based in Leeds" is where the job is."""
    message = sheet.message
    while found := message.take(_WHERE):
        words = message.typed(found.span("a" if found["a"] else "b"))
        priority = ", must have" if found["must"] or found["marked"] else ""
        sheet.arguments.setdefault(requirements, []).append(words + priority)
        message.take(rf"\b(?:candidates|applicants|they)\b(?=(?: (?:for|to|on))? ?{READ})")


def _read_around_jobs(sheet: Sheet, start: int, end: int) -> None:
    for job in sheet.message.within((start, end), Kind.JOB):
        sheet.message.read(start, job.start)
        start = job.end
    sheet.message.read(start, end)
