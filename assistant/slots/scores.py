"""Reviews of scores, scoring settings, and applicants' answers."""

import re
from decimal import Decimal

from assistant.request import Doubt
from assistant.slots.generic import choice_in
from assistant.slots.sheet import Readers, Sheet
from assistant.words.message import READ, Kind, pattern
from services.kernel.permissions import Role
from services.requisition.dto import RequirementKind
from services.scoring.dto import ConfigureScoring, PreviewScores, ReviewScore
from services.screening.dto import RecordAnswer

_OUTCOMES = {
    "disregard": r"disregard|ignore|set(?: \S+){0,3} aside|don'?t use|discount|throw out",
    "too_low": r"too (?:low|harsh)|(?:be|deserves?(?: an?)?) (?:much |a bit )?(?:higher|better|more)"
    r"|under-?(?:scored|rated)|bump\w*|raise|increase|missed|doesn'?t (?:count|credit)",
    "too_high": r"too (?:high|generous)|be (?:much |a bit )?lower|over-?(?:scored|rated)|inflated|lower|reduce",
    "agree": r"(?<!not )(?<!n't )(?:agree|right|correct|fair|accurate|fine|spot on|ok(?:ay)?)|as reviewed|sign off",
}
_TO = r"[^\d,;]{0,30}?(\d{1,3})(?:\s*(?:%|percent|points?|\+|and (?:above|up)|or (?:more|higher|above)))?"
_NUMBERS = {
    "strong_from": rf"\b(?:strong|top band)\b{_TO}|\b(\d{{1,3}})[^\d,;]{{0,30}}\bstrong\b",
    "partial_from": rf"\b(?:partial|weak)\b{_TO}|\b(\d{{1,3}})[^\d,;]{{0,30}}\b(?:partial|weak)\b",
    "listed_credit": rf"\b(?:listed|keyword)\b{_TO}",
    "recent_years": r"\b(?:recen\w+|stale|old)\b[^\d,;]{0,30}?(\d{1,2}) ?(?:years?|yrs?)",
    "stale_credit": rf"\b(?:stale|old|outdated)\b{_TO}",
    "full_from": r"\bfull (?:credit|marks|points)\b" + _TO,
}
_TIMES = {"twice": "2", "double": "2", "half": "0.5", "halve": "0.5", "triple": "3", "three times": "3"}
_SUPPOSE = rf"(?:\b(?:if|suppose|supposing|imagine|say)|{READ} and) (?:we +(?:made|make) )?"
_THINGS = rf"(?P<what>(?:(?! (?:if|we|i|who|how|what|would) )[^{READ}\ue000-\ue0fe,;?])+?)"
_END = (
    r"(?= +(?:from|on|for|to|in|off) {job}|\s*[,;?]|\W*$| (?:who|how|what|would)\b"
    r"| and (?:we )?(?:add|drop|remove|made)\w*)"
)
_PRIORITY = (
    r"(?:an? |only |just )*(?:(?P<must>must[- ]haves?|mandatory|essential|required)|optional|nice[- ]to[- ]haves?)\b"
)
_OTHER = _THINGS.replace("what>", "other>")
_WITHOUT = (
    r"\b(?:dropp(?:ed|ing)|remov(?:ed|ing)|without|took (?:out|off)|didn't (?:need|require|ask for)) "
    rf"{_THINGS}{_END}|\bwith {_OTHER} (?:removed|dropped)"
)
_WITH = rf"\bwith {_OTHER} added|\b(?:added|adding|asked for|required|needed) {_THINGS}{_END}"
_HIDING = r"\b(?:hide|hidden|stop|block|prevent|not|no longer|shouldn'?t|can'?t|don'?t|remove|off|take)\b"


def read_review(sheet: Sheet) -> None:
    message = sheet.message
    if found := message.find(rf"(?:\b(?:because|since|as(?= (?:s?he|they|the|it)\b))|[,:;]| -) +([^{READ}]{{4,}})$"):
        verdicts = "|".join(_OUTCOMES.values())
        if not pattern(rf"\W*(?:it'?s |looks |i )?(?:{verdicts})\W*").fullmatch(found[1]):
            # In "too low, he ran the team" only the note says who is meant.
            if (people := message.unread(Kind.CANDIDATE)) and people[0].start >= found.start(1):
                sheet.put_record("candidate", people[0])
                sheet.is_exact &= people[0].is_pointer
            sheet.put("note", message.read(found.start(1)).rstrip("."))
            message.read(found.start(), found.start(1))
    sheet.put("outcome", next((name for name, words in _OUTCOMES.items() if message.take(rf"\b(?:{words})\b")), None))


def read_supposition(sheet: Sheet) -> None:
    """As in "what if we dropped Kafka". What is put as a command is left to the readers of an edit."""
    message, added, removed = sheet.message, [], []
    message.shape = pattern(r"\b(?:also|too|as well|on top(?: of that)?|instead(?! of))\b").sub(
        lambda found: " " * len(found[0]), message.shape
    )

    def things(found: re.Match[str], name: str = "what") -> str:
        message.read(*found.span())
        for job in message.within(found.span(), Kind.JOB):
            sheet.put_record("job", job)
        return pattern(r"^(?:the|an?) | (?:requirements?|skills?)$").sub("", message.typed(found.span(name)))

    while found := message.find(
        rf"{_SUPPOSE}{_THINGS} (?:was|were|is|became|mattered|counted) ({'|'.join(_TIMES)}) as \w+"
    ):
        sheet.reweighed[things(found)] = float(_TIMES[found[2].lower()])
    while found := message.find(
        rf"(?:{_SUPPOSE}|\b(?:made|with) ){_THINGS}(?: (?:was|were|is|became|as))? {_PRIORITY}"
    ):
        added.append(things(found) + (", must have" if found["must"] else ", nice to have"))
    while found := message.find(rf"{_SUPPOSE}{_THINGS} (?:was|were|is) ?n[o']t (?:needed|required|there|asked for)"):
        removed.append(things(found))
    if found := message.find(rf"\bwith {_THINGS} instead of {_OTHER}{_END}"):
        added, removed = [*added, things(found)], [*removed, things(found, "other")]
    for source, changes in ((_WITHOUT, removed), (_WITH, added)):
        while found := message.find(source):
            changes.append(things(found, "what" if found["what"] else "other"))
    sheet.put("add_requirements", added)
    sheet.put("remove_requirements", removed)


def read_settings(sheet: Sheet) -> None:
    message = sheet.message
    sheet.put_phrase(
        "name",
        r"\b(?:use|with|to|under) the ([^\W\d][\w -]{1,40}?) (?:scoring )?(?:config(?:uration)?|profile|settings)\b",
    )
    sheet.put_phrase("name", r"\b(?:called|named) [\"']?([^\W\d][\w -]{1,40}?)[\"']?(?=$|[,;.]| with| for| where)")
    message.take(r"\bfrom \d{1,3}%?(?= to \d)")
    if not message.find(r"\b(?:because|reason|due to)\b"):
        sheet.arguments["reason"] = sheet.given.get("reason")  # Or whatever is left over would be taken for one.
    for name, source in _NUMBERS.items():
        if found := message.find(source):
            sheet.put(name, int(found[found.lastindex or 0]))
            for job in message.within(found.span(), Kind.JOB):
                sheet.put_record("job", job)
            message.read(*found.span())
    if message.find(r"\bmust[- ]?haves?\b"):
        caps = message.take(r"\b(?:never|not|n't|can'?t|cap\w*|stop|block|rule out)\b")
        sheet.put("missed_must_have", "never_strong" if caps else "flag" if message.take(r"\bflag\w*") else None)
    if factor := message.take(rf"\b(?:({'|'.join(_TIMES)})|(\d(?:\.\d+)?) ?(?:x|times))\b"):
        sheet.put("emphasis", str(Decimal(_TIMES[factor[1].lower()] if factor[1] else factor[2])))
        message.take(r"\bas \w+(?: as \w+)?")
    elif not sheet.arguments.keys() - {"job", "name"} and message.find(r"\bweigh\w*\b.*\d"):
        question = "Each kind of requirement counts so many times its weight in the job. How many, such as 0.5 or 2?"
        sheet.doubts.append(Doubt(field="emphasis", question=question))
    if message.take(r"\bdegrees?\b"):
        sheet.put("kind", RequirementKind.EDUCATION.value)
    elif sheet.has("emphasis") and (kind := message.take(rf"\b({'|'.join(RequirementKind)})s?\b")):
        sheet.put("kind", kind[1].lower())
    message.shape = pattern(r"(?<=manager|cruiter|rviewer|nt head)s\b").sub(" ", message.shape)
    if role := choice_in(message, "role", Role):
        sheet.put("hide_scores_from" if message.take(_HIDING) else "show_scores_to", str(role))


def read_answer(sheet: Sheet) -> None:
    question, answer = (
        rf"(?:the |her |his |their )?(?P<question>[^{READ}\ue000-\ue0fe:=]+?)(?: question)?",
        rf"(?P<answer>[^{READ}\ue000-\ue0fe]+?)",
    )
    end = r"(?: (?:for|on) {job})?\W*$"
    sources = (
        rf"\b(?:answered|said|says|replied|put|record|log) {answer} "
        rf"(?:to|for|on|as (?:\S+ )?answer to) {question}(?: for {{candidate}})?{end}",
        rf"\banswer (?:to|for|on) {question}(?: (?:is|was|as|to)| ?[:=]) ?{answer}{end}",
        rf"\banswer(?:ed)?:? {question} ?[:=] ?{answer}{end}",
    )
    if found := next(filter(None, map(sheet.message.find, sources)), None):
        for name in ("question", "answer"):
            sheet.put(name, sheet.message.read(*found.span(name)).strip("\"'“”"))


READERS: Readers = [
    (ReviewScore, read_review),
    (PreviewScores, read_supposition),
    (ConfigureScoring, read_settings),
    (RecordAnswer, read_answer),
]
