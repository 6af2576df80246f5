"""Which two records are meant, which of them is kept, and what is taken from the other."""

import re

from assistant.request import Doubt
from assistant.slots.reasons import read_reason
from assistant.slots.sheet import Readers, Sheet
from assistant.words.message import READ, Kind, Mention, pattern
from assistant.words.spelling import fold
from intents.registry import Confirm
from services.duplicate_review.dto import ListDuplicates, MergeCandidates, TwoRecords, UnmergeCandidates

_DETAILS = {
    "name_from": r"(?:full |sur)?name|spelling",
    "location_from": r"location|city|town",
    "title_from": r"(?:job )?title",
    "employer_from": r"employer|company",
    "cv_from": r"cv|r[eé]sum[eé]",
    "application_from": r"application",
}
_DETAIL = rf"(?:{'|'.join(_DETAILS.values())})"
_SEVERAL = rf"{_DETAIL}(?:(?:,| and|, and) (?:the )?{_DETAIL})*"
_TAKING = r"\b(?:(?:keep|us|tak)(?:e|ing)?|with|prefer)"
_TAKEN = (
    rf"(?:{_TAKING}|\band|,) (?:{{candidate}} {_SEVERAL}\b|(?:the )?{_SEVERAL} (?:from|of|on) {{candidate}})"
    r"(?: instead)?"
)
_RECORD = r"(?: (?:record|profile|one|entry))?"
_KEPT = (
    rf"\b(?:(?:keep(?:ing)?|retain(?:ing)?) {{candidate}}{_RECORD}(?! and {{candidate}})|"
    rf"(?:with |make )?{{candidate}} (?:as |is )?the (?:main|master|primary|surviving){_RECORD})"
    r"(?: as (?:the )?(?:main|master|primary)(?: \w+)?)?(?: instead)?|{candidate} (?:survives|stays)\b"
)
_INTO = r"\b(?:in ?to|onto|under) (?:the )?{candidate}"
_SECOND_NAME = (
    r"(?:\b(?:and|with|into|of|as|from)|&) (?P<name>(?P<first>[^\W\d]+)(?: [^\W\d]+)?)(?=\s*(?:$|[,.;]|are\b))"
)
_SWAPPED = r"\b(?:the )?other way(?: a?round)?\b|\bswap(?: them)?\b"
_EXPLICIT_REASON = r"\b(?:because|reason|due to|b?cos|b?coz)\b"
# A phrase that says why, without "because".
_GROUNDS = (
    r"(?P<why>\b(?:(?:they(?:'re| are)|it'?s|these are) )?(?:the |two )?"
    r"(?:same|identical|different|separate|wrong) (?!way\b)[\w-]+(?: (?:and|&) [\w-]+| (?:number|address|history))*"
    r"|\b(?:applied (?:twice|again|with)|re-?applied|confirmed|changed|married|maiden|twins|brothers|sisters|mistake)\b"
    rf"[^,;.{READ}\ue000-\ue0fe]*)"
)
_AFTERTHOUGHT = (
    r"(?:[,;:]|\s-)\s+(?!.*\b(?:merge|combine|split|undo|please|thanks)\b)(?P<why>\w+ [^\ue000-\ue0ff]*\w)\W*$"
)


def read_choices(sheet: Sheet) -> None:
    message = sheet.message
    while found := message.find(_TAKEN):
        source = next(iter(message.within(found.span(), Kind.CANDIDATE)), None)
        for name, words in _DETAILS.items():
            if source and pattern(rf"\b(?:{words})\b").search(found[0]):
                sheet.put_record(name, source)
        message.read(*found.span())


def read_pair(sheet: Sheet) -> None:
    """Unless the words say which is kept, it is the older record."""
    message, is_merge = sheet.message, sheet.intent.input_model is MergeCandidates
    kept = _kept(sheet) if is_merge else None
    _read_reason(sheet)
    mentions = message.unread(Kind.CANDIDATE)
    codes, unclear = _people(mentions)
    if unclear or len(codes) > 2:
        _ask(sheet, codes, unclear)
    elif sheet.given and len(codes) < 2:
        _amend_pair(sheet, codes, kept)
    elif len(codes) == 1 and (stranger := _stranger(sheet)):
        sheet.put("candidate", codes[0])
        question = f"I can't find anyone called “{stranger}”. Which is the other record?"
        sheet.doubts.append(Doubt(field="duplicate", question=question))
    else:
        codes = codes or _pair_in_mind(sheet)
        _put_pair(sheet, sorted(codes, key=lambda code: (code != kept, len(code), code)) if is_merge else codes)
    sheet.is_exact &= not any(each.is_guess for each in mentions)
    for mention in mentions:
        message.read(mention.start, mention.end)
    message.take(r"\b(?:two|both)\b")


def read_merged(sheet: Sheet) -> None:
    """Of two codes, the record that was merged away is the one named first: "unmerge CAN-5011 from CAN-5002"."""
    _read_reason(sheet)
    mentions = sheet.message.unread(Kind.CANDIDATE)
    named = [each for each in mentions if not each.is_pointer] or [each for each in mentions if each.value]
    if named:
        sheet.put_record("candidate", named[0])
    elif not sheet.given:
        sheet.put("candidate", next((seen.code for seen in sheet.focus.people), None))
    for mention in mentions:
        sheet.message.read(mention.start, mention.end)


def read_whose(sheet: Sheet) -> None:
    message = sheet.message
    if message.take(r"\b(?:dismissed|cleared|ruled out|(?:marked|kept) (?:as )?(?:different|distinct|separate|not))\b"):
        sheet.put("show", "dismissed")
    mentions = message.unread(Kind.CANDIDATE)
    codes, unclear = _people(mentions)
    if codes and not unclear:
        _put_pair(sheet, codes)
        for mention in mentions:
            message.read(mention.start, mention.end)


def _kept(sheet: Sheet) -> str | None:
    message = sheet.message
    if not (found := message.find(_KEPT) or message.find(_INTO)):
        return None
    named = message.within(found.span(), Kind.CANDIDATE)
    for word in re.finditer(r"\w+", found[0]):
        message.read(found.start() + word.start(), found.start() + word.end())
    return named[0].value if named else None


def _read_reason(sheet: Sheet) -> None:
    """Before the names are read, because a name in it is not one of the two."""
    message = sheet.message
    if message.find(_EXPLICIT_REASON):
        read_reason(sheet, "reason")
    elif isinstance(sheet.intent, Confirm):
        found = message.find(_GROUNDS) or (not sheet.given and message.find(_AFTERTHOUGHT))
        # Even if empty, or the rest of the request, such as "into one record", would pass for its reason.
        sheet.arguments["reason"] = message.read(*found.span("why")) if found else sheet.given.get("reason")


def _people(mentions: list[Mention]) -> tuple[list[str], list[Mention]]:
    """A name that exactly two people have means both, if nobody else is named: "the two Reyes profiles"."""
    named = [each for each in mentions if each.options or not each.is_pointer]
    codes = [code for each in named if each.value or each.is_group for code in each.options]
    shared = [each for each in named if not each.value and not each.is_group]
    unclear = []
    for mention in shared:
        rest = [code for code in mention.options if code not in codes]
        if len(mention.options) == 2 and len({*codes, *rest}) == 2:
            codes += rest
        else:
            unclear.append(mention)
    return list(dict.fromkeys(codes)), unclear


def _ask(sheet: Sheet, codes: list[str], unclear: list[Mention]) -> None:
    if len(codes) > 2:
        labels = {code: label for each in sheet.message.unread(Kind.CANDIDATE) for code, label in each.options.items()}
        options = {code: labels[code] for code in codes[1:]}
        sheet.put("candidate", codes[0])
        question = f"I take two records at a time. Which one goes with {labels[codes[0]]} first?"
        sheet.doubts.append(Doubt(field="duplicate", question=question, options=options))
        return
    sheet.put("candidate", next(iter(codes), None))
    for name, mention in zip(("duplicate",) if codes else ("candidate", "duplicate"), unclear, strict=False):
        sheet.put_record(name, mention)


def _stranger(sheet: Sheet) -> str | None:
    """A second name that is nobody's must not quietly become whoever the first is flagged with."""
    found = sheet.message.find(_SECOND_NAME)
    is_name = found and not sheet.lexicon.belongs_with(fold(found["first"]), sheet.intent.name)
    return sheet.message.read(*found.span("name")) if found and is_name else None


def _amend_pair(sheet: Sheet, codes: list[str], kept: str | None) -> None:
    pair = [sheet.given[name] for name in ("candidate", "duplicate") if name in sheet.given]
    if sheet.message.take(_SWAPPED):
        _put_pair(sheet, pair[::-1])
    elif kept and (kept in pair or len(pair) == 1):
        _put_pair(sheet, [kept, *(code for code in pair if code != kept)])
    elif codes:
        _put_pair(sheet, list(dict.fromkeys([*pair[:1], *codes])))


def _pair_in_mind(sheet: Sheet) -> list[str]:
    people = [seen.code for seen in sheet.focus.people]
    sheet.is_exact = False
    return people if len(people) <= 2 else []


def _put_pair(sheet: Sheet, codes: list[str]) -> None:
    for name, code in zip(("candidate", "duplicate"), codes, strict=False):
        sheet.put(name, code)


READERS: Readers = [
    (MergeCandidates, read_choices),
    (MergeCandidates, read_pair),
    (TwoRecords, read_pair),
    (UnmergeCandidates, read_merged),
    (ListDuplicates, read_whose),
]
