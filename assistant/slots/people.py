"""Details of candidates and colleagues."""

import re

from assistant.slots.generic import read_cleared
from assistant.slots.sheet import VALUE, Readers, Sheet, titled
from assistant.words.marking import JOB_NOUN
from assistant.words.message import Kind, pattern
from assistant.words.spelling import fold
from services.candidate.dto import Details, UpdateCandidate
from services.identity.dto import GrantRole, RevokeRole
from services.intake.dto import AddCandidate, ResolveIntake, RetryIntake

_BECOMES = r"(?: (?:of|for|on) {candidate})?(?:\s*[:=]| (?:is now|is actually|is|to|as|should be|should read))\s*"
_DETAILS = {
    "location": (
        rf"\b(?:(?:location|city){_BECOMES}|(?:based|lives|living"
        rf"|located|is now) in |(?:moved|relocated) to ){VALUE}"
    ),
    "title": rf"\b(?:(?:job )?title{_BECOMES}|(?:is now|works as|as) an? (?!new |candidate|applicant|prospect)){VALUE}",
    "employer": rf"\b(?:(?:employer|company){_BECOMES}|(?:works|working|is now) (?:at|for) |joined ){VALUE}",
}
_OLD_CONTACT = (
    r"\b(?:not|from|instead of|was|(?:remove|delete|drop)(?: [a-z]+){0,3}) (?:{email}|{phone})"
    r"|(?:{email}|{phone}) (?:is (?:wrong|old|dead)|bounce[sd])\b"
)
_RENAMED = rf"\b(?:name(?: is \w+,? (?:it )?should be |{_BECOMES})|rename {{candidate}} (?:to|as) )"
_OUTDATED = (
    r"\b(?:outdated|(?:after|since) (?:the |an )?(?:parser )?up(?:grade|date)"
    r"|(?:with |by )?(?:the |an? )?(?:old(?:er)?|new|latest|upgraded|updated) (?:parser|reader|version))\b"
)
_MAKE_CURRENT = (
    r"\b(?:use|make|set) (?:{item}|it|this|that)(?: one)? (?:as )?"
    r"(?:{candidate}|the) (?:current |main |latest )?(?:cv|r[eé]sum[eé])\b"
)


def read_details(sheet: Sheet) -> None:
    message = sheet.message
    while message.take(_OLD_CONTACT):
        pass
    for name, source in _DETAILS.items():
        if found := pattern(source.replace(VALUE, "")).search(message.shape):
            _free_names_after(sheet, found.end())
            sheet.put_phrase(name, source)
            sheet.put(name, titled(sheet.arguments.get(name, "")))


def read_new_name(sheet: Sheet) -> None:
    """The first run of words that are not everyday ones, preferably a full name, whoever else may have it."""
    message = sheet.message
    for mention in message.unread(Kind.CANDIDATE, Kind.USER):
        if not mention.is_pointer and not re.search(r"\d", message.typed(mention)):
            message.unmark(mention)
            message.respell(mention.start, mention.end, re.sub(r"\w", "x", message.typed(mention)))
    runs: list[list[re.Match[str]]] = []
    for word in message.words():
        is_name = fold(word[0]) not in sheet.lexicon or (word.start() and message.text[word.start()].isupper())
        if is_name and not word[0].isdigit() and word[0] not in ("I", "CV"):
            if runs and message.shape[runs[-1][-1].end() : word.start()] == " ":
                runs[-1].append(word)
            else:
                runs.append([word])
    if run := max(runs, key=lambda each: len(each) > 1, default=None):
        sheet.put("name", titled(message.read(run[0].start(), run[-1].end())))
        sheet.is_exact &= 1 < len(run) < 5


def read_rename(sheet: Sheet) -> None:
    if found := sheet.message.find(_RENAMED):
        _free_names_after(sheet, found.end())
        sheet.put_phrase("name", _RENAMED + VALUE)
        sheet.put("name", titled(sheet.arguments.get("name", "")))
        sheet.is_exact &= " " in sheet.arguments.get("name", "")


def read_owner(sheet: Sheet) -> None:
    """An inbox item is either a known candidate's, or that of someone new."""
    if sheet.message.take(r"\b(?:with |for )?(?:no|without(?: an?| any)?) (?:job|role)\b"):
        sheet.put("without_job", True)
    if sheet.message.find(_MAKE_CURRENT):
        sheet.put("make_current", True)
        sheet.message.take(r"\b(?:current|main|latest)\b")
        return
    known = [each for each in sheet.message.unread(Kind.CANDIDATE) if each.options and not each.is_guess]
    if not known or sheet.message.find(r"\b(?:new|called|named?)\b"):
        read_new_name(sheet)


def read_outdated(sheet: Sheet) -> None:
    if not sheet.message.unread(Kind.ITEM) and sheet.message.take(_OUTDATED):
        sheet.put("outdated", True)


def read_scope(sheet: Sheet) -> None:
    """A department head "for engineering" heads a department, although a job may go by that name too."""
    if sheet.message.find(r"\b(?:department|dept) head|head of department"):
        for job in sheet.message.unread(Kind.JOB):
            if not pattern(rf"\d|\b{JOB_NOUN}\b").search(sheet.message.typed(job)):
                sheet.message.unmark(job)
        sheet.put_phrase("department", r"\b(?:for|of|in|over) (?!department|the\b)(\w+)(?=\W*$)")
    for name, nouns in (("department", "department|dept|team"), ("brand", "brand")):
        for job in sheet.message.unread(Kind.JOB):
            if pattern(rf" (?:{nouns})\b").match(sheet.message.shape, job.end):
                sheet.message.unmark(job)
        sheet.put_phrase(name, rf"\b(?:for|of|in|over|on) (?:the )?((?!the )\w+(?: \w+)?) (?:{nouns})\b")
        sheet.put(name, titled(sheet.arguments.get(name, "")))


def read_new_colleague(sheet: Sheet) -> None:
    if sheet.message.unread(Kind.EMAIL) and sheet.message.unread(Kind.CANDIDATE):
        read_new_name(sheet)


def _free_names_after(sheet: Sheet, position: int) -> None:
    """What starts here is a value, even if it looks like someone's name or a job."""
    for mention in sheet.message.unread(Kind.CANDIDATE, Kind.USER, Kind.JOB):
        if mention.start >= position and not re.search(r"[,;]|\bfor\b", sheet.message.shape[position : mention.start]):
            sheet.message.unmark(mention)


READERS: Readers = [
    (UpdateCandidate, read_cleared),
    (Details, read_details),
    (UpdateCandidate, read_rename),
    (AddCandidate, read_new_name),
    (ResolveIntake, read_owner),
    (RetryIntake, read_outdated),
    (GrantRole, read_scope),
    (GrantRole, read_new_colleague),
    (RevokeRole, read_scope),
]
