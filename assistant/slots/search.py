"""The words of a search. The search itself reads its filters out of them, as it does from the search box."""

import re
from typing import Any

from assistant.slots.sheet import Readers, Sheet
from assistant.words.cues import starts_as_request
from assistant.words.message import HEAD, READ, Kind, Message, pattern
from assistant.words.spelling import fold
from services.kernel.dto import MAX_ROWS
from services.kernel.periods import PERIOD
from services.search.dto import ConfigureRanking, SearchCandidates, Wanted
from services.search.service import is_follow_up

_APPLYING = (
    r"\b(?:on|applied (?:to|for)|(?:applicants|candidates|pipeline) for|among|within) (?:the )?{job}"
    r"|{job} (?:applicants|candidates|pipeline)"
)
_COUNT = r"\b(?:top|best|first) ?\d{1,3}\b(?! ?(?:\+|years?|yrs?))|\b\d{1,3} (?=(?:best|people|candidates|results)\b)"
_ONLY_A_COUNT = r"(?:just|only) (?:the )?(?:top|best|first) \d{1,3}\W*"
_ASKING_VERBS = ("search", "find", "look", "anyone", "show", "people", "candidates")
_WEIGHTS = {
    "name": "names?",
    "title": "(?:job )?titles?|employers?",
    "skills": "skills?",
    "cv": "(?:cv|r[eé]sum[eé])s?(?: text)?|(?:body|full)[ -]text",
    "meaning": "meaning|semantic(?:s| search| match\\w*)?|embeddings?",
    "recency": "recency|recent(?:ness)?|freshness|new(?:er|ness)",
    "score": "(?:ats |match )?scores?",
}


def read_search(sheet: Sheet) -> None:
    message = sheet.message
    if contact := message.take_mention(Kind.EMAIL, Kind.PHONE):
        sheet.put("query", contact.value)
    else:
        _read_job(sheet)
        _read_count(sheet)
        pointers = [each for each in message.unread() if each.is_pointer and each.kind is Kind.CANDIDATE]
        for each in pointers if sheet.given else ():
            message.read(each.start, each.end)
        sheet.put("request", _unread_words(message))
    message.read(0)


def changes_the_search(message: Message, arguments: dict[str, Any]) -> bool:
    """Such as "only in Berlin". What names a person, or goes on to a request of its own, does not."""
    if re.fullmatch(_ONLY_A_COUNT, message.text, re.I):
        return True
    for each in message.unread(Kind.CANDIDATE, Kind.ITEM):
        is_the_list = each.is_group or re.fullmatch(r"them|th[eo]se|they", message.typed(each), re.I)
        is_a_value = each.is_guess or re.search(r"\b(?:in|near|at|knows?) $", message.text[: each.start])
        if each.options and not is_the_list and not is_a_value:
            return False
    opening = message.find(r"^\W*(?:(?:ok|okay|and|now|just|only|also|but|actually|then|not)\b\W*)+")
    rest = message.part(opening.end()) if opening else None
    if (
        rest
        and starts_as_request(rest)
        and not rest.find(r"^(?:drop|remove|clear|add|make it|(?:what|how) about|who|show)\b")
    ):
        return False
    wanted = Wanted(**{name: value for name, value in arguments.items() if name in Wanted.model_fields})
    return message.body_at is None and is_follow_up(message.text[:500], wanted, list(message.stages))


def read_weights(sheet: Sheet) -> None:
    for name, words in _WEIGHTS.items():
        if found := sheet.message.take(
            rf"\b(?:{words})\b(?:[ :=]+(?:weight\w*|match\w*|in|for|search\w*|rank\w*|should|be|counts?"
            r"|a|of|is|at|up|down|from \d+|to)\b)*[ :=]+(\d{1,3})\b"
        ):
            sheet.put(name, int(found[1]))
        elif sheet.message.take(
            rf"\b(?:(?:turn|switch) off|disable|ignore|stop using|leave out) (?:the )?(?:{words})\b"
        ):
            sheet.put(name, 0)


def _read_job(sheet: Sheet) -> None:
    """A job's title is otherwise a kind of person: "data analysts in Leeds"."""
    message = sheet.message
    for stage in message.unread(Kind.STAGE):
        message.unmark(stage)  # As in "applied to".
    for job in message.unread(Kind.JOB):
        is_scope = re.search(r"\d|\b(?:job|role|req)\b", message.typed(job), re.I)
        said = next(
            (each for each in pattern(_APPLYING).finditer(message.shape) if each.start() <= job.start < each.end()),
            None,
        )
        if (is_scope or said) and (job.options or not job.is_pointer):
            sheet.put_record("job", job)
            if said:
                # The search needs the verb of "applied to that job last month".
                is_dated = re.match(rf"(?i)(?: in| during)? (?:{PERIOD})\b", message.text[said.end() :])
                start = said.start() + len("applied") if is_dated and said[0].startswith("applied") else said.start()
                message.read(start, said.end())


def _read_count(sheet: Sheet) -> None:
    message = sheet.message
    if found := re.search(_COUNT, message.text[:HEAD], re.I):
        message.read(*found.span())
        sheet.put("limit", min(max(int(re.sub(r"\D", "", found[0])), 1), MAX_ROWS))
    elif re.search(
        r"\b(?:every(?:one|body)|all (?:the )?(?:people|candidates)|(?:full|whole) list)\b", message.text, re.I
    ):
        sheet.put("limit", MAX_ROWS)


def _unread_words(message: Message) -> str:
    """As typed, since a rare word is no typo here. Only a mistyped "search" or "find" is dropped."""
    kept = "".join(" " if mark == READ else typed for typed, mark in zip(message.text, message.shape, strict=False))
    first, _, rest = (kept + message.text[len(message.shape) :]).strip().partition(" ")
    return rest if message.corrections.get(fold(first)) in _ASKING_VERBS else f"{first} {rest}".strip()


READERS: Readers = [(SearchCandidates, read_search), (ConfigureRanking, read_weights)]
