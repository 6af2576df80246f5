"""Queues, verdicts, shortlists and transfers."""

from assistant.request import Doubt
from assistant.slots.applications import read_criteria
from assistant.slots.reasons import read_reason
from assistant.slots.sheet import Readers, Sheet
from assistant.words.message import Kind, pattern
from services.application.dto import ListApplications, Selection
from services.triage.dto import GiveVerdict, ShareApplications, TransferApplication, Triage

_VERDICTS = {
    "maybe": r"maybe|m|perhaps|not sure|unsure|undecided|on the fence|🤔|🤷",
    "yes": r"yes|y|yep|yeah|yup|thumbs?[ -]up|👍",
    "no": r"no|n|nope|nah|thumbs?[ -]down|👎",
}
VERDICT_WORD = rf"(?:{'|'.join(_VERDICTS.values())})(?![\w'])"
_NOES = (
    r"\b(?:all (?:of )?)?(?:(?:the|my) )+(?:triage )?(?:noes|nos|no'?s|no pile)\b(?: (?:from|in) (?:my )?triage)?"
    r"|\b(?:every(?:one|body)|(?:all )?(?:those|the ones|the people))(?: (?:who|that))?"
    r" i (?:said no to|marked(?: as)? no)\b"
)
_ASKED = (
    r"\b(?:sent|shared with|asked|forwarded(?: to)?) me\b|\bi(?:'ve| was| have)?(?: been)? asked\b|\bi owe\b"
    r"|\bmy (?:opinion|view|verdict|yes or no)\b|{user} shortlist"
)
_YES_OR_NO = r"\b(?:for )?(?:an? )?(?:quick )?(?:yes ?(?:or|/) ?no|y/n|thumbs up(?: or|/| /)? (?:thumbs )?down)\b"
_TOWARDS = r"(?:\b(?:to|onto|into|for)|[>→])(?: the| our| an?)? ?{job}"
_AWAY = r"\b(?:from|off|out of|instead of|rather than|not|than)(?: for)?(?: the| our)? {job}"


def verdict_of(word: str) -> str:
    return next(verdict for verdict, words in _VERDICTS.items() if pattern(words).fullmatch(word))


def comment_in(rest: str) -> str:
    return pattern(r"^because\s+").sub("", rest.strip(" ,;:.!-–—\n"))


def read_queue(sheet: Sheet) -> None:
    message = sheet.message
    message.take(_YES_OR_NO)
    if message.take(_NOES):
        sheet.put("noes", True)
    elif message.take(_ASKED):
        sheet.put("asked", True)
        message.take_mention(Kind.USER)
    # "The new applicants" are those in the first stage, and the best of them still come first.
    message.take(r"\bnew\b")
    message.take(r"\bmy\b")
    message.take(r"\b(?:got|have|spare|for the next) {duration}")
    read_criteria(sheet)
    sheet.arguments.pop("limit", None)
    is_at_large = sheet.has("asked") or message.unread(Kind.JOB) or sheet.given
    if not is_at_large and not sheet.focus.is_job_in_passing:
        sheet.put("job", sheet.focus.job)


def read_noes(sheet: Sheet) -> None:
    """As in "reject the noes"."""
    if sheet.message.take(_NOES):
        sheet.arguments |= (
            {"matching": {"noes": True}} if issubclass(sheet.intent.input_model, Selection) else {"noes": True}
        )


def read_verdict(sheet: Sheet) -> None:
    message = sheet.message
    message.take(r"\bmy (?:opinion|view|verdict|vote|answer)\b")
    if found := message.take(rf"(?<![\w']){VERDICT_WORD}"):
        sheet.put("verdict", verdict_of(found[0]))
        last = max(
            [found.end(), *(each.end for each in message.unread(Kind.CANDIDATE, Kind.JOB)[:2] if not each.is_pointer)]
        )
        if rest := pattern(r"\s*(?:[,;:.]| -)\s*\w").search(message.shape, last):
            sheet.put("comment", comment_in(message.read(rest.start())))


def read_shortlist(sheet: Sheet) -> None:
    message = sheet.message
    message.take(_YES_OR_NO)
    noted = message.find(r"\b(?:with (?:a|the) (?:note|message|comment)|note|saying)\b:? *(?=\S)|: +")
    if (
        noted
        and message.text[noted.end() :].strip()
        and not message.within((noted.end(), noted.end() + 1), Kind.CANDIDATE)
    ):
        message.read(*noted.span())
        sheet.put("note", message.read(noted.end()).strip('"“” '))
    message.take(r"\b(?:the |its |their )?(?:hiring manager|hm)\b")
    colleagues = message.unread(Kind.USER, Kind.EMAIL)
    if colleagues:
        # In "ask Omar what he thinks", the pronoun is Omar.
        for pronoun in pattern(
            r"\b(?:s?he|his|her|their|they)(?= (?:think|reckon|make|opinion|view|take|thought|feedback))"
        ).finditer(message.text):
            message.read(*pronoun.span())
    elif (stranger := message.find(r"\b(?:with|to|past) {candidate}")) and not message.within(
        stranger.span(), Kind.CANDIDATE
    )[0].options:
        name = message.read(*stranger.span()).partition(" ")[2]
        sheet.doubts.append(
            Doubt(field="user", question=f"I can't find a colleague called “{name}”. Whom should I ask?")
        )
    if len({each.value for each in colleagues}) > 1:
        options = {email: name for each in colleagues for email, name in each.options.items()}
        sheet.doubts.append(Doubt(field="user", question="I ask one colleague at a time. Who first?", options=options))


def read_transfer(sheet: Sheet) -> None:
    message = sheet.message
    if message.find(r"\b(?:because|reason|due to)\b"):
        read_reason(sheet, "reason")
    elif "reason" not in sheet.given:
        sheet.arguments["reason"] = None  # Or the words around the job would be taken for one.
    message.take(r"\b(?:from|(?:is|currently|now) in) {stage}")
    for stage in message.unread(Kind.STAGE):
        if pattern(r"applied (?:to|for)\b").match(message.text, stage.start):
            message.unmark(stage)
    if start := message.find(r"\b(?:start\w*(?: \S+)? |straight )?(?:in|at|into|to) (?:the )?{stage}"):
        sheet.put("stage", message.within(start.span(), Kind.STAGE)[0].value)
        message.read(*start.span())
    for name, source in (("job", _AWAY), ("to_job", _TOWARDS)):
        if (found := message.find(source)) and (jobs := message.within(found.span(), Kind.JOB)):
            sheet.put_record(name, jobs[0])
            message.read(*found.span())
    if not sheet.has("to_job") and (jobs := message.unread(Kind.JOB)):
        sheet.put_record("to_job", jobs[-1])


READERS: Readers = [
    (Triage, read_queue),
    (GiveVerdict, read_verdict),
    (Selection, read_noes),
    (ListApplications, read_noes),
    (ShareApplications, read_shortlist),
    (TransferApplication, read_transfer),
]
