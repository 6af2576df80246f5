"""Reads a whole phrase about the future, such as "tuesday 2pm Karachi time" or "next week, mornings"."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from assistant.words import quantities
from assistant.words.quantities import MONTH, NUMBER, WEEKDAY

PARTS_OF_DAY: dict[str, tuple[time | None, time | None]] = {
    "morning": (None, time(12)),
    "lunchtime": (time(12), time(14)),
    "afternoon": (time(12), None),
    "evening": (time(17), None),
}
_USUAL_TIMES = {"morning": time(9), "lunchtime": time(12), "afternoon": time(14), "evening": time(18)}
_TAKEN = "\0"
_PLAIN = str.maketrans({"’": "'", "–": "-", "—": "-", "\u00a0": " "})

_NTH = r"\d\d?(?:st|nd|rd|th)"
_SOME = rf"(?:{NUMBER}|an?\b|(?:a )?couple(?: of)?\b|(?:a )?few\b)"
_LENGTH = (
    r"\b(?:(?:an?|one|1) hour and a half|half(?: an |[ -])hour|(?:a )?quarter of an hour|\d ?h(?:rs?|ours?)? ?[1-5][05]"
    r"(?: ?m(?:in(?:ute)?s?)?)?(?! ?[ap]m|:)|\d{1,4}(?:\.\d\d?)?[ -]?(?:m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?)"
    rf"|{_SOME}[ -](?:min(?:ute)?s?|h(?:ou)?rs?))\b"
)
_DAYS_LONG = rf"\b(?:{_SOME}[ -](?:days?|weeks?|fortnight|months?))\b"
_ANY_LENGTH = rf"(?:{_LENGTH}|{_DAYS_LONG})"
_SHIFT = (
    rf"\b(?:back|forwards?|up|out|later|earlier|ahead|on|by)(?: by)? ({_ANY_LENGTH})|({_ANY_LENGTH}) "
    r"(?:later|earlier|sooner|back|forwards?)\b"
)
_EARLIER = r"\b(?:earlier|sooner|forwards?|up|bring|pull)\b"

_HOUR = r"(?:\d\d?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
_HALF = r"[ap](?:m\b|\.m\b\.?)"
_SAID = rf"(?:half(?: past)?|quarter (?:past|to)) {_HOUR}\b"
_SURE = (
    rf"(?:(?:12 ?)?noon\b|midday\b|midnight\b|{_SAID}(?: ?{_HALF})?|{_HOUR}(?:[:.]?\d\d)? ?{_HALF}"
    rf"|\d\d?[:.]\d\d(?![\d.]\d)\b|{_HOUR} ?o'?clock\b)"
)
_BARE = rf"(?:[0-2]\d[0-5]\d|{_HOUR})(?:ish)?\b(?![/:%]| ?(?:people|of|interviews?|slots?|rounds?|options?|x)\b)"
_CLOCK = rf"(?:{_SURE}|{_BARE})"
_NOT_MID_NUMBER = r"(?<![\w:./-])"
_RANGE = (
    rf"\bbetween ({_CLOCK}) and ({_CLOCK})"
    rf"|(?:\bfrom )?{_NOT_MID_NUMBER}({_CLOCK}) ?(?:-|to|until|till?) ?({_CLOCK})"
)
_POINT = (
    rf"(?:\b(?P<side>after|from|not before|before|until|till?|no later than) |(?:\b(?:at|around|about|by)|@) ?"
    r"|\bmake it (?=(?:1[0-2]?|[2-9])(?: instead| then| please)?\W*$))"
    rf"(?P<led>{_CLOCK})|{_NOT_MID_NUMBER}(?P<sure>{_SURE})"
)
_ZONE_NAME = r"\b((?:[a-z]+ )?[a-z]+) time\b(?! ?zone)|\b([a-z]+/[a-z_]+(?:/[a-z_]+)?)\b"
_UNCLEAR_ZONE = r"\b(?:(?:utc|gmt) ?[+-] ?\d[\d:]*|ist|cst|cdt|ct|mst|mdt|ast|(?:central|mountain) time)\b"
_NO_PLACE = r"(?:my|our|your|her|his|their|local|same|that|this|the|an?|any|some|what|which|that's|if|is|in|on|of|new)"

_WEEK = r"(?:(?:this|next) week|the week after next)"
_DAY_NAME = rf"(?:{WEEKDAY}|(?:sat|sun)(?= \d| at\b))"
_DATE = (
    rf"(?:\d{{4}}-\d\d-\d\d|\d\d?/\d\d?(?:/(?:20)?\d\d)?|\d\d?\.\d\d?\.20\d\d"
    rf"|(?:(?:the )?\d\d?(?:st|nd|rd|th)? (?:of )?{MONTH}|{MONTH} (?:the )?\d\d?(?:st|nd|rd|th)?\b(?![:.]\d| ?{_HALF}))"
    r"(?:,? 20\d\d\b)?)"
)
_DAY_OF_MONTH = rf"(?:the )?{_NTH}(?! (?:one|round|interview|stage|option|slot))"


@dataclass
class When:
    first_day: date | None = None
    last_day: date | None = None
    skips_days: bool = False
    """As in "Monday and Wednesday", which does not mean the day between."""
    at: time | None = None
    """A time, or the start of a range."""
    until: time | None = None
    is_open_ended: bool = False
    """As in "after 2", where `at` is only the earliest that would do."""
    part_of_day: str | None = None
    zone: str | None = None
    length: timedelta | None = None
    shift: timedelta | None = None
    question: str | None = None
    """Set if it cannot be right as it stands."""
    spans: list[tuple[int, int]] = field(default_factory=list)

    @property
    def day(self) -> date | None:
        return self.first_day if self.first_day == self.last_day else None

    def moment(self, now: datetime, default: time = time(9)) -> datetime:
        """A time without a day is the next such time."""
        zone = ZoneInfo(self.zone) if self.zone else now.tzinfo
        at = self.at or self.until or _USUAL_TIMES.get(self.part_of_day or "", default)
        found = datetime.combine(self.first_day or now.astimezone(zone).date(), at, zone)
        return found + timedelta(days=1) if found <= now and not self.first_day else found


def read_when(text: str, now: datetime, date_order: str = "dmy", *, is_past: bool = False) -> When | None:
    """`now` is in the speaker's zone. With `is_past`, "tuesday" is the latest one and not the next."""
    reader = _Reader(text, now, date_order, is_past)
    try:
        reader.read()
    except _UnreadableError as problem:
        reader.when.question = str(problem)
    except OverflowError:
        reader.when.question = "That is too far away. Which day?"
    return reader.when if reader.when.spans else None


class _UnreadableError(Exception):
    pass


Days = tuple[date, date]


class _Reader:
    """Each step takes its words out of the text, so that a later one cannot read the 12 of "12 Jan" as a time."""

    def __init__(self, text: str, now: datetime, order: str, is_past: bool) -> None:
        self.text = "".join(char.lower() if char.isascii() else char for char in text.translate(_PLAIN))
        self.now, self.today, self.order, self.is_past = now, now.date(), order, is_past
        self.when = When()

    def read(self) -> None:
        self._read_part_of_day()
        self._read_relative()
        day_ends = self._read_days()
        if found := self._take(_LENGTH):
            self.when.length = _length(found[0])
        self._read_clock(day_ends)
        self._read_zone()

    def _all(self, source: str) -> Iterator[re.Match[str]]:
        return re.finditer(source, self.text, re.ASCII)

    def _take(self, source: str) -> re.Match[str] | None:
        if found := next(self._all(source), None):
            self._strike(*found.span())
        return found

    def _strike(self, start: int, end: int) -> None:
        self.text = self.text[:start] + _TAKEN * (end - start) + self.text[end:]
        self.when.spans.append((start, end))

    def _read_part_of_day(self) -> None:
        names = {
            "morning": r"(?<!good )mornings?|first thing|before lunch",
            "afternoon": r"(?<!good )afternoons?|after lunch",
            "lunchtime": r"lunch ?time|(?:at|over) lunch",
            "evening": r"(?<!good )evenings?|tonight|after work",
        }
        for name, words in names.items():
            if found := self._take(rf"\b(this |in the )?(?:{words})\b"):
                self.when.part_of_day = name
                if found[1] == "this " or found[0] == "tonight":
                    self.when.first_day = self.when.last_day = self.today
                return

    def _read_relative(self) -> None:
        if found := self._take(rf"\bin ({_LENGTH})(?:'?s? time)?|({_LENGTH}) from now"):
            then = (self.now.astimezone(UTC) + _length(found[1] or found[2])).astimezone(self.now.tzinfo)
            self.when.first_day = self.when.last_day = then.date()
            self.when.at = time(then.hour, then.minute)
        elif found := self._take(_SHIFT):
            words = self.text + found[0]
            is_earlier = re.search(_EARLIER, words) and not re.search(r"\b(?:later|back)\b", found[0])
            self.when.shift = _length(found[1] or found[2]) * (-1 if is_earlier else 1)

    def _read_days(self) -> list[int]:
        """Returns where each day's words end."""
        found_days: list[tuple[int, int, Days]] = []
        for source, meaning in self._ways_to_name_days():
            for found in self._all(rf"\b(?:{source})(?:'?s)?\b"):
                self._strike(*found.span())
                found_days.append((*found.span(), meaning(found)))
        if not found_days:
            return []
        found_days.sort()
        (start, end, (first, last)), *others = found_days
        if len(others) > 1 or (others and not re.fullmatch(_JOINT, self.text[end : others[0][0]])):
            raise _UnreadableError("That names more than one day. Which one?")
        if others:
            # In "friday to monday", said on a Saturday, Monday is the one after that Friday.
            last = others[0][2][1] + timedelta(weeks=0 < (first - others[0][2][1]).days < 7)
            is_a_list = re.search("and|or|/", self.text[end : others[0][0]]) and "between" not in self.text[:start]
            self.when.skips_days = bool(is_a_list) and (last - first).days > 1
        elif re.search(r"\b(?:until|till?|through) $", self.text[:start]):
            first = self.today
        if last < first:
            raise _UnreadableError("Those days are the wrong way round. Which days?")
        self.when.first_day, self.when.last_day = first, last
        return [end for _, end, _ in found_days]

    def _ways_to_name_days(self) -> list[tuple[str, Callable[[re.Match[str]], Days]]]:
        today, friday = self.today, self._coming("fri")
        return [
            (quantities.COUNTED_DAY, lambda found: self._days(found[0])),
            (rf"(?:the )?(?:week (?:of|starting|commencing|beginning)|w/c) (?:{_DAY_NAME} )?({_DATE}|{_DAY_OF_MONTH})",
             lambda found: _week_of(self._date(found[1]))),
            (rf"(\d\d?)(?:st|nd|rd|th)? ?(?:-|to) ?(?:the )?(\d\d?(?:st|nd|rd|th)? (?:of )?({MONTH}))",
             lambda found: (self._date(f"{found[1]} {found[3]}"), self._date(found[2]))),
            (rf"({MONTH}) (\d\d?) ?- ?(\d\d?)(?![:.]\d| ?{_HALF})",
             lambda found: (self._date(f"{found[2]} {found[1]}"), self._date(f"{found[3]} {found[1]}"))),
            (rf"(?:({_DAY_NAME}),? )?({_DATE}|{_DAY_OF_MONTH})", lambda found: self._checked(found[1], found[2])),
            (rf"({_DAY_NAME}),? (?:\0+ )?(?:of )?({_WEEK})", lambda found: self._in_week(found[1], found[2])),
            (rf"({_WEEK}),? (?:on )?({_DAY_NAME})", lambda found: self._in_week(found[2], found[1])),
            (rf"(early|late|later|(?:the )?(?:start|end) of) ({_WEEK})",
             lambda found: self._half_week(*found.groups())),
            (r"(?:the )?end of (?:the )?week|eow", lambda _: (friday, friday)),
            (r"(?:the )?end of (?:the |this )?month", lambda _: (self._days("this month")[1],) * 2),
            (r"(?:the )?end of (?:the )?day|eod|cob", lambda _: (today, today)),
            (r"(?:the )?rest of (?:the|this) week", lambda _: (today, _week_of(today)[1])),
            (r"(?:this|the) weekend", lambda _: (max(today, _week_of(today)[1] - timedelta(1)), _week_of(today)[1])),
            (r"(?:the )?day after (?:tomorrow|tmrw?)", lambda _: (today + timedelta(2),) * 2),
            (rf"in ({_DAYS_LONG})(?:'? time)?|({_DAYS_LONG}) from (?:now|today)",
             lambda found: (today + _length(found[1] or found[2]),) * 2),
            (rf"(?:the )?(?:next|coming|within) ({_DAYS_LONG}|fortnight)",
             lambda found: (today, today + _length(found[1]))),
            (r"(?:the )?week after next", lambda _: _week_of(today + timedelta(weeks=2))),
            (rf"(?:this coming|this|coming) ({_DAY_NAME})", lambda found: (self._coming(found[1]),) * 2),
            (rf"(?:next |last )?{_DAY_NAME}|today|tomorrow|tmrw?|yesterday|(?:this|next|last) (?:week|month)"
             rf"|(?<=\bin ){MONTH}", lambda found: self._days(found[0])),
        ]  # fmt: skip

    def _days(self, words: str) -> Days:
        plain = re.sub(r"(?<=day|row)'?s$|'s$", "", words)
        plain = re.sub(r"\bsat\b", "saturday", re.sub(r"\bsun\b", "sunday", plain))
        plain = re.sub(r"(?<=week)s$|(?<=month)s$", "", plain)
        found = re.fullmatch(quantities.DAY, plain) or re.fullmatch(MONTH, plain)
        if not found or not (days := quantities.days(plain, self.today, self.order, is_past=self.is_past)):
            raise _UnreadableError(f"“{words}” is not a date that I can read. Which day?")
        return days

    def _date(self, words: str) -> date:
        words = words.replace("the ", "")
        if not re.fullmatch(_NTH, words):
            return self._days(words)[0]
        near = (self.today + timedelta(-count if self.is_past else count) for count in range(62))
        if day := next((day for day in near if day.day == int(words[:-2])), None):
            return day
        raise _UnreadableError(f"No month has a {words}. Which day?")

    def _checked(self, weekday: str | None, words: str) -> Days:
        day = self._date(words)
        if weekday and day.weekday() != self._coming(weekday).weekday():
            raise _UnreadableError(f"{day:%-d %b %Y} is a {day:%A}. Which day do you mean?")
        return day, day

    def _coming(self, weekday: str) -> date:
        return self.today + timedelta((self._days(weekday)[0] - self.today).days % 7)

    def _week(self, words: str) -> Days:
        return _week_of(self.today + timedelta(weeks=2 if "after" in words else "next" in words))

    def _in_week(self, weekday: str, week: str) -> Days:
        return (self._week(week)[0] + timedelta(self._coming(weekday).weekday()),) * 2

    def _half_week(self, half: str, week: str) -> Days:
        monday = self._week(week)[0]
        first = monday if "early" in half or "start" in half else monday + timedelta(3)
        return first, first + timedelta(1)

    def _read_clock(self, day_ends: list[int]) -> None:
        when = self.when
        if found := self._take(_RANGE):
            when.at, when.until = _range(*filter(None, found.groups()), part=when.part_of_day)
            when.is_open_ended = found[0].startswith("between")
        elif found := self._take(_POINT):
            at = _clock(found["led"] or found["sure"], when.part_of_day)
            is_end = found["side"] in ("before", "until", "till", "til", "no later than")
            when.at, when.until, when.is_open_ended = (None, at, True) if is_end else (at, None, bool(found["side"]))
        elif day_ends and (found := re.compile(rf"[,\0]*? ({_BARE})", re.ASCII).match(self.text, day_ends[-1])):
            self._strike(*found.span(1))
            when.at = _clock(found[1], when.part_of_day)
        if other := self._take(_POINT):
            is_end = bool(when.at) and not when.until and other["side"] in ("before", "until", "till", "til")
            if not is_end:
                raise _UnreadableError("That names more than one time. Which one?")
            when.until = _clock(other["led"], when.part_of_day)

    def _read_zone(self) -> None:
        if found := self._take(_UNCLEAR_ZONE):
            raise _UnreadableError(f"“{found[0].upper()}” can mean several zones. Give a city, as in “2pm Delhi time”.")
        has_time = self.when.at or self.when.until
        after_time = self._all(r"(?<=\0)[ ,(]+([a-z]+(?: (?!time)[a-z]+)?)\b(?! time)") if has_time else ()
        for found in [*self._all(_ZONE_NAME), *after_time]:
            group = found.lastindex or 1
            words, (start, end), is_named = found[group], found.span(group), found[0].endswith(" time")
            word = words.split()[-1 if is_named else 0]
            if zone := quantities.zone(words) or quantities.zone(word):
                size = len(words if quantities.zone(words) else word)
                self._strike(*((end - size, found.end()) if is_named else (start, start + size)))
                self.when.zone = zone
                return
            if is_named and has_time and self.text[:start].endswith("\0 ") and not re.fullmatch(_NO_PLACE, word):
                raise _UnreadableError(f"I don't know the time zone “{words}”. Give a large city near it.")


_JOINT = r"[ \0]*(?:-|to|until|till?|through|thru|and|or|/)[ \0]*"


def _week_of(day: date) -> Days:
    monday = day - timedelta(day.weekday())
    return monday, monday + timedelta(6)


def _length(words: str) -> timedelta:
    if found := re.fullmatch(r"(\d) ?h[a-z]* ?(\d\d)\D*", words):
        return timedelta(hours=int(found[1]), minutes=int(found[2]))
    for phrase, minutes in (("and a half", 90), ("half", 30), ("quarter", 15)):
        if phrase in words:
            return timedelta(minutes=minutes)
    words = re.sub(r"(?:a )?couple(?: of)?", "2", re.sub(r"(?:a )?few", "3", words))
    return quantities.duration("a fortnight" if words == "fortnight" else words)


def _clock(words: str, part: str | None = None, half: str = "") -> time:
    """Without am or pm it is a time of the working day, unless it is written as on a 24-hour clock."""
    if "noon" in words or "mid" in words:
        return time(0 if "night" in words else 12)
    found = re.search(rf"\b({_HOUR})(?:[:.]?(\d\d))?(?!\d)(?: ?([ap]))?", words.replace("o'clock", ""))
    assert found, "Pass only what _CLOCK matched."
    hour, minute = quantities.number(found[1]), int(found[2] or 0)
    if hour > (12 if found[3] and found[1] != "0" else 23) or minute > 59:
        raise _UnreadableError(f"“{words}” is not a time of day. What time?")
    if found[3] or (0 < hour <= 12 and found[1][0] != "0"):
        usual = "a" if 8 <= hour < 12 else "p"
        by_part = {"morning": "a", "afternoon": "p", "evening": "p"}.get(part or "") if hour < 12 else None
        hour = hour % 12 + 12 * ((found[3] or half or by_part or usual) == "p")
    past = 30 if "half" in words else -15 if "quarter to" in words else 15 if "quarter" in words else minute
    return time(*divmod((hour * 60 + past) % (24 * 60), 60))


def _range(first: str, last: str, *, part: str | None) -> tuple[time, time]:
    """Its ends settle each other: "2-3pm" starts in the afternoon, and "7 to 3" in the morning."""
    start, end = _clock(first, part), _clock(last, part)
    is_sure = re.search(_HALF, last)
    starts = [_clock(first, half="p" if end >= time(12) else "a"), _clock(first, half="a")] if is_sure else [start]
    options = [*((each, end) for each in starts), (start, _clock(last, half="p")), (_clock(first, half="a"), end)]
    return next(((one, other) for one, other in options if one < other), (start, end))
