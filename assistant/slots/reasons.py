"""The reason given with a request, in the person's own words."""

from assistant.slots.sheet import Sheet
from assistant.words.marking import POLITE
from assistant.words.message import READ, pattern
from intents.registry import Confirm

_MARKER = (
    r"\b(?:because(?: of)?|(?:with |for |the )?(?:the )?reason"
    r"(?: is| being| should be| to)?|due to|owing to|b?cos|b?coz|"
    r"cause|bc|on the grounds (?:of|that)|with (?:a|the) comment(?: that| saying)?)\b\s*[:=-]?\s*"
)
_TARGET = rf"(?:{{candidate}}|{{item}}|{{job}}|{READ}++)"
# What may follow the person's name and still be part of the request.
_TAIL = (
    rf"(?:[\s,&]*(?:{_TARGET}|(?:for|from|on|in|at|of|to|as|and"
    r"|with|the|a|is|has|have|are|both|all|please|pls|thanks|now|"
    r"today|too|still|down|out|off|back|go|again|application|process|pipeline|running|consideration|rejected|unsuccessful|"
    r"withdrawn|withdrew|withdrawing|pulled|dropped|active|stage"
    r"|inbox|queue|approval)\b(?! (?:another|junior|senior|\w+ of)\b)"
    r"(?=[\s,&]*(?:$|[.:;(!-]|,|\w{2,13}\b|[\ue000-\ue0ff]))|{stage}|no\b(?=\s*(?:$|[,.;:-]))))*"
)
_DECISION = (
    r"(?:reject|declin|pass|turn|drop|withdraw|mark|cut|bin|discard|reinstat|restor|bring|put|clos|get rid|take|rule|"
    r"say no|no to|it'?s a no|not (?:moving|going|proceeding))"
)
_LAST_CLAUSE = (
    rf"(?:\s*[,;.]|\s+-|\s+so\b)\s*(?:so |and )?{POLITE}"
    rf"(?:{_DECISION}\w*(?: (?:on|of|it|as|down|out|back|in|application|"
    rf"please|pls|rejected|withdrawn|{_TARGET}))*|(?:no|without|(?:do ?n'?t )?send)"
    rf"(?: \w+)? e?-?mail.*|e-?mail (?:in|on|{{candidate}}).*)\W*$"
)
_EDGES = " \n,;:.-–—()\"“”'"


def read_reason(sheet: Sheet, name: str) -> None:
    """A write that runs at once needs "because" or the like, so that stray words cannot pass for its reason."""
    message = sheet.message
    last_clause = message.find(_LAST_CLAUSE)
    end = last_clause.start() if last_clause else len(message.shape)
    if marker := message.find(_MARKER):
        if marker.end() >= end:
            end = len(message.shape)
        if target := pattern(rf"\s*[,;.]\s*{POLITE}{_DECISION}\w* {_TARGET}").search(message.shape, marker.end(), end):
            end = target.start()
        message.read(*marker.span())
        sheet.put(name, message.read(marker.end(), end).strip(_EDGES))
    elif name == "reason" and isinstance(sheet.intent, Confirm) and not sheet.given:
        sheet.put(name, _unmarked(sheet, end))


def _unmarked(sheet: Sheet, end: int) -> str | None:
    message = sheet.message
    target = message.find(_TARGET)
    tail = target and pattern(_TAIL).match(message.shape, target.end(), max(end, target.end()))
    if not target or not tail:
        return None
    # The request's own words end at its last name, or at punctuation. Those of its tail after that are the reason's.
    start = tail.end()
    if pattern(r"\s*\w").match(message.shape, start, end):
        bounds = pattern(rf"{_TARGET}|{{stage}}|,|\b(?:down|out|off)\b").finditer(message.shape, target.start(), start)
        *_, start = (
            bound.end() for bound in bounds if bound.start() == target.start() or _is_bound(sheet, bound.start())
        )
    if pattern(r"[^\W\d]").search(message.shape, start, end):
        reason = message.read(start, end).strip(_EDGES)
        return pattern(r"^(?:as|for|since|is|has) ").sub("", reason)
    if before := pattern(rf"^(.*\w.*?)\s*(?:[,;.]| - |\bso\b)\s*{POLITE}{_DECISION}").match(
        message.shape, 0, target.start()
    ):
        return message.read(*before.span(1)).strip(_EDGES)
    return None


def _is_bound(sheet: Sheet, position: int) -> bool:
    """In "reject Dana, Lee is stronger" the second name belongs to the reason."""
    return not pattern(r",\s*$").search(sheet.message.shape, 0, position)
