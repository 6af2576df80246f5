"""A verdict, the ratings that were given as numbers, and everything that was said, word for word."""

import re

from assistant.slots.generic import read_version
from assistant.slots.sheet import Readers, Sheet
from assistant.words.message import Kind, Message, pattern
from services.feedback.dto import (
    AmendScorecard,
    Answers,
    ConfigureTemplate,
    OwnCandidate,
    ShowScorecards,
    ShowTemplate,
    WhoOwes,
)
from services.feedback.service import NOT_ASSESSED, VERDICT_WORDS

_PHRASE = re.compile(r"(?:(?!\s[-–—]\s|\s(?:and|but|because)\s|\.(?:\s|$))[^,;!\n])+", re.IGNORECASE)
_JOINT = re.compile(r"^\W*(?:(?:and|but|so|because)\b\W*)*", re.IGNORECASE)
_BEFORE_A_VERDICT = (
    r"(?:(?:overall|so|it'?s|it is|that'?s|she'?s|he'?s|i'?m|i am|i'?d|i would|i|say|vote|recommend(?:ation)?|my"
    r"|verdict|is|now|an?|change (?:it|that) to|make (?:it|that))\b[ :]*)*"
)
_AFTER_A_VERDICT = r"(?: (?:from me|for me|overall|her|him|them|instead))*\W*"
_MARK = rf"([1-5](?: ?/ ?5| out of 5)?|{NOT_ASSESSED})"
_RATED = (
    re.compile(rf"(?:(?:rate|make|change|give) )?(?:(?:her|his|their) )?(?P<name>\S+(?: \S+){{0,3}}?)"
               rf"(?: ?[:=] ?| (?:is|was|to|as|should be)(?: an?)? | an? | )(?P<mark>{_MARK})", re.IGNORECASE),
    re.compile(rf"(?:an? )?(?P<mark>{_MARK}) (?:for|on|in) (?P<name>\S+(?: \S+){{0,3}})", re.IGNORECASE),
)  # fmt: skip
_ASKING = (
    r"(?:please|pls|ok|i|i'd|my|the|a|an|for|on|of|to|about|with|now|want|like|need|let|me|can|you|here|is|it|this|in"
    r"|out|up|submit|give|leave|fill|write|add|record|log|enter|open|start|do|save|keep|draft|later|as|amend|correct"
    r"|edit|change|update|fix|amendment|interview|feedback|score|card|scorecard|evaluation|verdict|form|rate|complete|finish"
    r"|ready|am|so|just|could|would|her|his|rating|ratings)"
)
_CARD = r"(?:interview )?(?:score ?cards?|rubric|criteria|feedback form|interview kit)(?: template)?"
_TARGET = rf"(?:the |our )?(?:{{job}} )?{_CARD}"


def assume_candidate(sheet: Sheet) -> None:
    """In "what did Lee give her", "her" is not Lee."""
    message, people = sheet.message, sheet.focus.people
    named = [each for each in message.unread(Kind.CANDIDATE) if each.end <= len(message.head)]
    if not named and not sheet.given and len(people) == 1:
        sheet.put("candidate", people[0].code)
        sheet.put("job", None if message.unread(Kind.JOB) else people[0].job)
        sheet.is_exact = False


def read_answers(sheet: Sheet) -> None:
    message = sheet.message
    start = 0 if sheet.given and message.body_at is None else _start_of_their_words(message)
    if not sheet.has("job") and (of_job := message.find(r"{candidate} (?:for|on) (?:the )?{job}")):
        for job in message.within(of_job.span(), Kind.JOB) if of_job.end() <= len(message.head) else ():
            sheet.put_record("job", job)
    for mention in message.unread(Kind.CANDIDATE):
        # In "no from me on Dana" the name is among their words. Any other name there is only talk.
        is_subject = mention.start < start or (mention.value and not mention.is_pointer and message.body_at is None)
        if is_subject and not sheet.has("candidate") and (mention.options or not mention.is_pointer):
            sheet.put_record("candidate", mention)
    if not sheet.has("candidate") and not sheet.given and len(sheet.focus.people) == 1:
        sheet.put("candidate", sheet.focus.people[0].code)
        sheet.is_exact = False
    verdicts, ratings, says_more = _understood(message, start)
    words = message.read(start).strip('"“” ')
    if len(verdicts) == 1:
        sheet.put("recommendation", verdicts.pop())
    sheet.put("ratings", ratings and sheet.given.get("ratings", {}) | ratings)
    if says_more or (words and not sheet.given.get("notes") and sheet.intent.input_model is AmendScorecard):
        sheet.put("notes", "\n".join(filter(None, [sheet.given.get("notes"), words])))


def ratings_in(phrase: str) -> dict[str, str]:
    """Only a phrase that is nothing but a name and a mark: "3 years of Python" rates nothing."""
    found = next(filter(None, (form.fullmatch(phrase) for form in _RATED)), None)
    return {found["name"].rstrip(":"): found["mark"]} if found and not re.fullmatch(_MARK, phrase) else {}


def verdict_in(phrase: str) -> str | None:
    """Only a phrase that is nothing but a verdict: "no tests at all" is not a no."""
    for verdict, words in VERDICT_WORDS.items():
        who = r"(?: (?:on|for|to))?(?: {candidate})?"
        source = rf"(?:{{candidate}}:? )?{_BEFORE_A_VERDICT}(?:{words}){_AFTER_A_VERDICT}{who}{_AFTER_A_VERDICT}"
        if pattern(source).fullmatch(phrase):
            return verdict
    return None


def read_author(sheet: Sheet) -> None:
    if not sheet.message.unread(Kind.USER) and sheet.message.take(
        r"\b(?:my (?:own )?(?:interview )?(?:score ?cards?|feedback|ratings?)|(?:did|do|have) i|i (?:still )?owe)\b"
    ):
        sheet.put("user", sheet.actor.email)


def read_debtors(sheet: Sheet) -> None:
    message = sheet.message
    if len({each.value for each in message.unread(Kind.USER)}) > 1:
        # It takes one colleague or all of them, so the preview says who that is.
        for each in message.unread(Kind.USER):
            message.read(each.start, each.end)
        sheet.is_exact = False
    if message.find(r"\bthe (?:panel|rest|others)\b") and not message.unread(Kind.JOB):
        assume_candidate(sheet)


def read_criteria(sheet: Sheet) -> None:
    message = sheet.message
    if message.body_at is not None:
        is_added = pattern(r"\badd\b").search(message.head)
        sheet.put("add" if is_added else "criteria", _listed(message.read(message.body_at)))
    elif message.take(
        r"\b(?:reset|restore|revert|rebuild)\b|\b(?:default|follow(?: the| its)? (?:job's )?requirements)\b"
    ):
        sheet.put("reset", True)
    elif len(jobs := message.unread(Kind.JOB)) == 2:
        is_source_first = message.find(r"\b(?:copy|use|reuse|take)\b.*{job}.* (?:to|for|onto|on) (?:the )?{job}")
        for name, mention in zip(("copy_of", "job"), jobs if is_source_first else jobs[::-1], strict=True):
            sheet.put_record(name, mention)
    elif found := message.find(r"\bmake (.+?) (optional|required|mandatory)\b"):
        names = _listed(message.read(*found.span(1)))
        sheet.put("add", [name + " (optional)" * (found[2].lower() == "optional") for name in names])
    elif found := message.find(rf"\b(?:remove|drop|delete|take) (.+?) (?:from|off|out of) {_TARGET}"):
        sheet.put("remove", _listed(message.read(*found.span(1))))
    elif found := message.find(
        rf"\b(?:add|put|include) (.+?)(?: as an? (optional )?criterion)? (?:to|on|in) {_TARGET}"
    ) or message.find(r"\b(?:also )?(?:rate|assess) (.+?)()(?= too| as well| for | on |$)"):
        sheet.put("add", [name + " (optional)" * bool(found[2]) for name in _listed(message.read(*found.span(1)))])


def _start_of_their_words(message: Message) -> int:
    """After a colon, or after an opening that only asks for a scorecard. Otherwise all of it is theirs."""
    # In "scorecard for Dana, hire, SQL: 4" the colon is a rating's.
    if pattern(r"{candidate}.*[,;.] [^,;.]*:\s*$").search(message.head):
        message.body_at = None
    if message.body_at is not None:
        return message.body_at
    pause = message.find(r"(?:[,;.]| -) ")
    end = pause.end() if pause else len(message.text)
    opening = (word[0] for word in message.words() if word.start() < end)
    return end if all(re.fullmatch(_ASKING, word, re.IGNORECASE) for word in opening) else 0


def _understood(message: Message, start: int) -> tuple[set[str], dict[str, str], bool]:
    """The verdicts, the ratings, and whether anything else was said."""
    verdicts, says_more = set(), False
    ratings: dict[str, str] = {}
    text = message.text.replace("’", "'")
    for found in _PHRASE.finditer(text, start):
        joint = _JOINT.match(found[0])
        begin = found.start() + (joint.end() if joint else 0)
        phrase = text[begin : found.end()].strip(' "“”')
        # The name in it has been read, so it is put back as a mention.
        shape = message.part(begin, found.end()).shape.replace("\ue0ff", "\ue000").strip(' "')
        if verdict := verdict_in(phrase) or verdict_in(shape):
            verdicts.add(verdict)
        elif rated := ratings_in(phrase):
            ratings |= rated
        says_more |= bool(phrase) and not verdict
    return verdicts, ratings, says_more and not (message.body_at is None and _is_all_marks(text[start:]))


def _is_all_marks(text: str) -> bool:
    phrases = (_JOINT.sub("", each).strip() for each in _PHRASE.findall(text))
    return all(not each or verdict_in(each) or ratings_in(each) for each in phrases)


def _listed(words: str) -> list[str]:
    parts = re.split(r"[\n;]" if re.search(r"[\n;]", words) else r",(?! optional)| and (?=[^,]*$)", words)
    names = (re.sub(r"^and ", "", part.strip(' ."“”-')) for part in parts)
    return [name[0].upper() + name[1:] for name in names if name]


def _read_subject(sheet: Sheet) -> None:
    if not issubclass(sheet.intent.input_model, Answers):
        assume_candidate(sheet)


READERS: Readers = [
    (Answers, read_answers),
    (OwnCandidate, _read_subject),
    (ShowScorecards, read_author),
    (WhoOwes, read_author),
    (WhoOwes, read_debtors),
    (ShowTemplate, read_version),
    (ConfigureTemplate, read_criteria),
]
