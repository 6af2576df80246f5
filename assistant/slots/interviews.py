"""Who meets whom, when, for how long and where."""

import re
from datetime import date, datetime, time, timedelta
from typing import Any

from assistant.request import Doubt
from assistant.slots.availability import read_availability
from assistant.slots.moments import as_moment, mark_read, plain_words, take_when, when_in
from assistant.slots.reasons import read_reason
from assistant.slots.sheet import ANYONE, Readers, Sheet
from assistant.words.message import Kind, Mention, Message, pattern
from assistant.words.times import PARTS_OF_DAY, When
from services.interview.dto import (
    CANDIDATES_ZONE,
    CancelInterviews,
    EditInterview,
    FindSlots,
    ListInterviews,
    RecordNoShow,
    Reschedule,
    Schedule,
    SetAvailability,
    moment,
)
from services.kernel.access import Actor

_MEETING = r"(?:interviews?|call|chat|screen|meeting|loop|round|session|slot|on-?site)"
_ME = (
    r"(?:(?<=with )|(?<=and )|(?<=, )|(?<=add )|(?<=then ))"
    r"(?:me|myself|i(?!'| (?:have|had|will|am|was|can|\w+ed|told)\b))\b"
    r"|\b(?:me|myself|i)(?= and\b|, {user})|(?<=\bam )i\b"
)
_COLLEAGUE = rf"(?:{{user}}|{{email}}|{_ME})"
_MODES = {
    "onsite": r"on[- ]?site|in[- ]person|face[- ]to[- ]face|f2f",
    "video": r"video(?: call)?|teams(?: call| meeting)?|zoom|remote(?:ly)?|virtual(?:ly)?|online",
    "phone": r"(?:tele)?phone(?: call)?",
}
_TITLE = (
    r"\b(?:phone screen|(?:technical|tech|final|first|second|third|culture(?: fit)?|values|system design|coding"
    r"|portfolio|hiring manager|intro|screening|behaviou?ral|case|panel)"
    r"[ -](?:round|interview|call|chat|review|screen))\b"
)
_PLACE = (
    r"(https?://\S+[^\s.,;])"
    r"|\b(?:location|venue|address|place|room)(?::| (?:is|to(?! room)|should be)) ?([^;\n]+?)(?= for _|\.?\s*$)"
    r"|\b(?:in|at|to) (?:the |our )?((?:(?:meeting|conference) )?room [\w.-]*\w|(?:(?!the |in |at |to )[a-z_]+ ){0,2}"
    r"(?:boardroom|room|office|hq|headquarters|warehouse|studio)(?:, (?:room|floor) [\w.-]*\w)?)\b"
)
_IN_TURN = (
    r"\b(?:loop|back[- ]to[- ]back|one after (?:the other|another)|in turn|each|separately"
    r"|1:1s|one[- ]on[- ]ones)\b"
)
_THEN = r"\b(?:then|followed by)\b"
_LEAVES = (
    rf"\b(?:instead of|in place of|rather than|without|not|remove|drop|replace|replacing|replaces|swap out"
    rf"|take over from|(?:covers?|covering|(?:stands?|steps?|fills?|sub) in) for"
    rf"|(?:take|pull)(?= {ANYONE} (?:off|out))) {ANYONE}"
    rf"|\b(?:swap|switch|exchange|change|from) {ANYONE}(?! in\b)|\bin(?:to)? for {ANYONE}"
    rf"|{ANYONE} (?:can'?t|cannot|is out|is off|is sick|is ill|is away|dropped|won'?t|out\b|off\b)"
)
_FILLER = (
    r"\b(?:ok|okay|no|yes|but|actually|sorry|wait|and|also|too|as well|plus|add|with|without|not|instead(?: of)?|then"
    r"|make|do|try|say|book|take|go|let'?s|can we|how about|what about|it|that|the|an?|one|on|at|for|in|to|by|of|from"
    r"|please|pls|rather|better|just|only|me|anyway|long|time|her|his|their|my|push|move|meant|i|works|is|fine)\b"
)
_BACKWARD = r"\b(?:was|were|did|had|happened|missed|no[- ]?show\w*)\b"


def read_arrangement(sheet: Sheet) -> None:
    """The panel or loop, and the place. Call it before the days and times are read."""
    _read_whose_time(sheet)
    _read_place(sheet)
    message = sheet.message
    named = _colleagues(message)
    if len(named) > 1 and (message.find(_IN_TURN) or message.find(rf"{_COLLEAGUE}.*{_THEN}.*{_COLLEAGUE}")):
        _read_loop(sheet, named)
    elif named:
        leaving = _addresses(sheet, "panel", _leaving(message)) if sheet.given else []
        is_addition = leaving or message.find(r"\b(?:add|also|too|as well|plus|include)\b|^\W*and\b")
        kept = [each for each in sheet.given.get("panel", ()) if each not in leaving] if is_addition else []
        sheet.arguments["panel"] = [*kept, *_addresses(sheet, "panel", _colleagues(message))]
        sheet.arguments |= {"loop": []} if sheet.given.get("loop") else {}
    _ask_about_strangers(sheet, "panel")


def read_days(sheet: Sheet) -> None:
    """The days and hours to look at, and the length."""
    _put_window(sheet, take_when(sheet, "first_day"))


def only_amends_a_booking(message: Message, actor: Actor) -> bool:
    """Whether it gives nothing but a time, a length, a place or colleagues, as "make it 3pm with Lee" does."""
    rest = message.part()
    if found := re.search(_PLACE, plain_words(rest), re.I):
        rest.read(*found.span())
    if when := when_in(plain_words(rest), actor):
        mark_read(rest, when)
    says_something = (
        found or when or rest.unread(Kind.USER) or rest.find(rf"\b(?:anyway|{'|'.join(_MODES.values())})\b")
    )
    names_a_record = any(not each.is_pointer for each in rest.unread(Kind.CANDIDATE, Kind.JOB, Kind.ITEM))
    left = pattern(rf"{_FILLER}|\b(?:{'|'.join(_MODES.values())})\b").sub("", rest.shape)
    return bool(says_something) and not names_a_record and not any(map(str.isalnum, left))


def _read_search(sheet: Sheet) -> None:
    read_arrangement(sheet)
    read_days(sheet)
    if not sheet.given and not sheet.has("panel") and not sheet.has("loop"):
        _assume_candidate(sheet)


def _read_booking(sheet: Sheet) -> None:
    searched = sheet.focus.slots_for or {}
    named = {each.value for each in sheet.message.unread(Kind.CANDIDATE) if not each.is_pointer}
    read_arrangement(sheet)
    _put_start(sheet, take_when(sheet, "start"))
    _read_anyway(sheet)
    # Straight after a search for times, it is for the same people.
    is_for_them = "candidate" not in searched or named <= {searched["candidate"]}
    if is_for_them and not (sheet.given or sheet.has("panel") or sheet.has("loop")):
        kept = {name: searched[name] for name in ("panel", "loop", "minutes", "mode", "title") if name in searched}
        sheet.arguments = kept | sheet.arguments


def _read_move(sheet: Sheet) -> None:
    _read_whose_time(sheet)
    _read_anyway(sheet)
    text = plain_words(sheet.message)
    if not sheet.given and (cut := _where_the_new_time_starts(text, sheet.actor)):
        _put_booked_for(sheet, take_when(sheet, "booked_for", text[:cut]))
        text = " " * cut + re.sub(r"^ (?:to|for)(?= \d\d?\b(?!\S| \w))", " at", text[cut:])
    when = take_when(sheet, "start", text)
    if not when.day and when.first_day and sheet.message.take(r"\bsame (?:day and )?time\b"):
        when = When(shift=timedelta(weeks=1))
    if when.shift:
        sheet.arguments |= {"shift_minutes": when.shift // timedelta(minutes=1), "start": None}
    _put_start(sheet, when)
    _assume_candidate(sheet)


def _read_edit(sheet: Sheet) -> None:
    message = sheet.message
    _read_place(sheet)
    _put_booked_for(sheet, take_when(sheet, "booked_for"))
    _read_anyway(sheet)
    sheet.arguments["remove"] = _addresses(sheet, "remove", _leaving(message))
    is_whole = message.find(r"\b(?:panel|interviewers?) (?:\S+ ){0,3}?(?:to|is|are|should be) (?:just |only )?{user}")
    name = "panel" if is_whole and not sheet.arguments["remove"] else "add"
    sheet.arguments[name] = _addresses(
        sheet, name, _colleagues(message, rf"{_COLLEAGUE}|\b(?:put|for|in) me\b|\bi'?ll\b")
    )
    sheet.arguments = {
        key: value for key, value in sheet.arguments.items() if value or (sheet.has(key) and not sheet.given)
    }
    _ask_about_strangers(sheet, "add")
    _assume_candidate(sheet)


def _read_cancellation(sheet: Sheet) -> None:
    message = sheet.message
    if message.find(r"\b(?:because|reason|due to|b?cos)\b"):
        read_reason(sheet, "reason")
    elif found := message.find(rf"\b(?:cancel|scrap|call off|drop|unbook)\b.*?\b{_MEETING}\b[^,;]*?(?:[,;]| -) (\S.*)"):
        sheet.put("reason", message.read(*found.span(1)))
    sheet.arguments.setdefault("reason", sheet.given.get("reason"))  # Or any stray word would be taken for one.
    sheet.put("every", True if message.take(r"\b(?:(?<!after )(?<!\bat )all|every|both|remaining)\b") else None)
    _put_booked_for(sheet, take_when(sheet, "booked_for"))
    if any(not each.is_pointer for each in message.unread(Kind.CANDIDATE)):
        sheet.arguments["user"] = None  # Naming one of a loop's interviewers must not leave the rest of it standing.
    elif message.take(r"\bmy\b"):
        sheet.put("user", sheet.actor.email)
    if not sheet.arguments.get("user") and not (message.unread(Kind.USER) and sheet.has("every")):
        _assume_candidate(sheet)


def _read_no_show(sheet: Sheet) -> None:
    message = sheet.message
    by_panel = message.find(
        r"(?:{user}|\b(?:panel|interviewers?|we|our side)\b)(?: \w+)? "
        r"(?:didn'?t|did not|never|missed|failed|forgot|(?:was |were )?(?:a )?no[- ]?show)"
    )
    sheet.put("missed_by", "panel" if by_panel else "candidate")
    sheet.is_exact &= not by_panel
    _put_booked_for(sheet, take_when(sheet, "booked_for", is_past=True))
    while message.take(r"\b(?:not|no|never|\w+n't)\b"):
        pass
    _assume_candidate(sheet)


def _read_list(sheet: Sheet) -> None:
    message = sheet.message
    is_past = bool(message.find(_BACKWARD))
    when = take_when(sheet, "first_day", is_past=is_past)
    sheet.put("first_day", as_moment(when.first_day, None))
    sheet.put("last_day", as_moment(when.last_day, None))
    if not message.unread(Kind.USER) and message.take(r"\b(?:my|(?:do|am|have|did) i|i have|i'm|i am)\b"):
        sheet.put("mine", True)
    shows = {
        "no_show": r"no[- ]?shows?|missed",
        "cancelled": r"cancell?ed|cancell?ations",
        "past": r"past|previous|earlier|held|completed|so far",
        "upcoming": r"upcoming|coming up|next|future|still to come",
    }
    is_about_one = message.unread(Kind.CANDIDATE)
    shown = next((name for name, words in shows.items() if message.take(rf"\b(?:{words})\b")), None)
    sheet.put("show", None if is_about_one and shown != "upcoming" else shown)
    if message.take(r"\ball\b"):
        sheet.put("limit", 200)


def _read_whose_time(sheet: Sheet) -> None:
    message = sheet.message
    if found := message.find(r"({user}|{candidate}|\bthe candidate's|\btheir) (?:local )?time\b(?! ?slot| off)"):
        colleague = message.within(found.span(), Kind.USER)
        sheet.put("time_zone", colleague[0].value if colleague else CANDIDATES_ZONE)
        is_named_again = len(message.unread(*(Kind.USER,) if colleague else (Kind.CANDIDATE,))) > 1
        message.read(found.start() if is_named_again or colleague else found.end(1), found.end())


def _read_place(sheet: Sheet) -> None:
    message = sheet.message
    if found := re.search(_PLACE, plain_words(message), re.I):
        sheet.put("location", message.typed(found.span(found.lastindex or 0)))
        message.read(*found.span())
    title = message.find(_TITLE) if sheet.intent.input_model is not EditInterview else None
    # In "from video to on site", the later one is wanted.
    modes = [
        (found.start(), mode)
        for mode, words in _MODES.items()
        if (found := message.find(rf"(?<!instead of )(?<!not )(?<!rather than )\b(?:{words})\b"))
    ]
    sheet.put("mode", max(modes)[1] if modes else None)
    if title:
        sheet.put("title", message.read(*title.span()).capitalize())
    while message.take(rf"\b(?:{'|'.join(_MODES.values())})\b"):
        pass


def _read_anyway(sheet: Sheet) -> None:
    sheet.put("anyway", True if sheet.message.take(r"\b(?:anyway|regardless)\b") else None)


def _colleagues(message: Message, source: str = _COLLEAGUE) -> list[tuple[int, int]]:
    return [found.span() for found in pattern(source).finditer(message.shape)]


def _leaving(message: Message) -> list[tuple[int, int]]:
    cues = [found.span() for found in pattern(_LEAVES).finditer(message.shape)]
    return [span for span in _colleagues(message, ANYONE) if any(start <= span[0] < end for start, end in cues)]


def _addresses(sheet: Sheet, field: str, spans: list[tuple[int, int]]) -> list[str]:
    """A name that is not clearly one colleague's is asked about."""
    addresses = []
    for span in spans:
        named: list[Mention] = [*sheet.message.within(span, Kind.USER), *sheet.message.within(span, Kind.EMAIL)]
        words = sheet.message.read(*span)
        if not named or named[0].value:
            addresses.append(named[0].value or "" if named else sheet.actor.email)
        else:
            options = named[0].options or named[0].nearest
            sheet.doubts.append(Doubt(field=field, question=f"Which colleague is “{words}”?", options=options))
    return list(dict.fromkeys(addresses))


def _ask_about_strangers(sheet: Sheet, field: str) -> None:
    """Left unasked, "book Dana with Zork" would quietly get the usual panel."""
    message = sheet.message
    knows_who = any(each.options for each in message.unread(Kind.CANDIDATE))
    for found in pattern(r"\b(?:with|and|add) ({candidate}|[^\W\d]{2,})").finditer(message.shape if knows_who else ""):
        mentions, word = message.within(found.span(), Kind.CANDIDATE), found[1].lower()
        is_stranger = (
            not mentions[0].options if mentions else word not in sheet.lexicon and not sheet.lexicon.is_english(word)
        )
        if is_stranger and not any(each.is_pointer for each in mentions) and word not in message.corrections:
            sheet.arguments.setdefault(field, [])
            question = f"I can't find a colleague called “{message.read(*found.span(1))}”. Who should it be?"
            sheet.doubts.append(Doubt(field=field, question=question))


def _read_loop(sheet: Sheet, named: list[tuple[int, int]]) -> None:
    """With "then", those named between two of them sit together. Otherwise each has an interview of their own."""
    message = sheet.message
    thens = [found.end() for found in pattern(_THEN).finditer(message.shape, named[0][1])]
    lengths = message.unread(Kind.DURATION)
    groups: dict[int, list[tuple[int, int]]] = {}
    for index, span in enumerate(named):
        groups.setdefault(sum(then <= span[0] for then in thens) if thens else index, []).append(span)
    rounds: list[dict[str, Any]] = [{"panel": _addresses(sheet, "loop", spans)} for spans in groups.values()]
    for each, length in zip(rounds, lengths, strict=True) if len(lengths) == len(rounds) else ():
        when = when_in(message.read(length.start, length.end), sheet.actor)
        each["minutes"] = when and when.length and when.length // timedelta(minutes=1)
    for doubt in (doubt for doubt in sheet.doubts if doubt.field == "loop"):
        doubt.question, doubt.options = f"{doubt.question} Give the loop again with full names.", {}
    sheet.arguments |= {"loop": rounds} | ({"panel": []} if sheet.given else {})


def _put_window(sheet: Sheet, when: When) -> None:
    sheet.put("first_day", as_moment(when.first_day, None))
    sheet.put("last_day", as_moment(when.last_day, None))
    sheet.put("minutes", when.length and when.length // timedelta(minutes=1))
    sheet.put("time_zone", when.zone)
    earliest, latest = PARTS_OF_DAY.get(when.part_of_day or "", (None, None))
    if when.at or when.until or when.part_of_day:
        limits = {"not_before": when.at or earliest, "not_after": when.until or latest}
        sheet.arguments |= {name: as_moment(None, limit) for name, limit in limits.items()}


def _put_start(sheet: Sheet, when: When) -> None:
    """Half of a time, given as a correction or an answer, keeps the other half."""
    if when.first_day != when.last_day or when.is_open_ended or (when.part_of_day and not when.at):
        _put_window(sheet, when)
        sheet.arguments |= {"start": None, "shift_minutes": None} if "shift_minutes" in sheet.given else {"start": None}
        return
    day, at = _halves(sheet.given.get("start"))
    if when.shift and day and at:
        moved = datetime.combine(day, at) + when.shift
        sheet.arguments.pop("shift_minutes", None)
        sheet.put("start", as_moment(moved.date(), moved.time()))
    elif when.day or when.at:
        sheet.put("start", as_moment(when.day or day, when.at or at))
    length = when.length
    if when.at and when.until:
        length = (datetime.combine(date.min, when.until) - datetime.combine(date.min, when.at)) % timedelta(days=1)
    sheet.put("minutes", length and length // timedelta(minutes=1))
    sheet.put("time_zone", when.zone)


def _halves(start: object) -> tuple[date | None, time | None]:
    try:
        given = moment(str(start))
    except ValueError:
        return None, None
    if isinstance(given, datetime):
        return given.date(), given.time()
    return (given, None) if isinstance(given, date) else (None, given)


def _put_booked_for(sheet: Sheet, when: When) -> None:
    if when.first_day != when.last_day:
        question = "Which day is it on? I go by one day at a time."
        sheet.doubts.append(Doubt(field="booked_for", question=question))
    sheet.put("booked_for", as_moment(when.day, when.at))


def _where_the_new_time_starts(text: str, actor: Actor) -> int | None:
    """In "move Tuesday's call from 2 to 4:30", the words before that say which interview it is."""
    for found in re.finditer(r" (?:to|until|till|for|back|forward|by|up)\b", text, re.I):
        after = re.sub(r"^ (?:to|for)", " at", text[found.start() :])
        if (when := when_in(after, actor)) and min(when.spans)[0] < len(found[0]) + 8:
            return found.start()
    named = re.search(rf"(?:day|row)'?s {_MEETING}|\d ?(?:[ap]m)? {_MEETING}", text.replace("’", "'"), re.I)
    return named.end() if named else None


def _assume_candidate(sheet: Sheet) -> None:
    """ "Push it back" is about whoever was last spoken of. That is only a guess."""
    is_named = sheet.message.unread(Kind.CANDIDATE, Kind.JOB) or sheet.has("booked_for") or sheet.given
    if not is_named and len(sheet.focus.people) == 1:
        sheet.put("candidate", sheet.focus.people[0].code)
        sheet.is_exact = False


READERS: Readers = [
    (FindSlots, _read_search),
    (Schedule, _read_booking),
    (Reschedule, _read_move),
    (EditInterview, _read_edit),
    (CancelInterviews, _read_cancellation),
    (RecordNoShow, _read_no_show),
    (ListInterviews, _read_list),
    (SetAvailability, read_availability),
]
