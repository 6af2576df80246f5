"""How replies put interviews: days, times in everyone's zone, places and working hours."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta
from itertools import groupby
from zoneinfo import ZoneInfo

from intents.wording import Viewer
from services.interview.dto import WEEKDAYS, Absence, Hours, InterviewView, Person

_MODES = {"video": "Video call", "phone": "Phone call", "onsite": "On site"}


def day_of(day: date, viewer: Viewer) -> str:
    return f"{day:%a} {viewer.day(viewer.actor.start_of(day))}"


def days_of(first: date | None, last: date | None, viewer: Viewer) -> str:
    if first and last:
        return (
            f"on {day_of(first, viewer)}"
            if first == last
            else f"from {day_of(first, viewer)} to {day_of(last, viewer)}"
        )
    return f"from {day_of(first, viewer)}" if first else f"up to {day_of(last, viewer)}" if last else ""


def when(start: datetime, end: datetime | None, viewer: Viewer, zone: str | None = None) -> str:
    place = ZoneInfo(zone or viewer.actor.time_zone)
    start, until = start.astimezone(place), f" to {end.astimezone(place):%H:%M}" if end else ""
    return f"{day_of(start.date(), viewer)}, {start:%H:%M}{until} {_name(start, place)}"


def elsewhere(start: datetime, zones: Iterable[tuple[str, str]], viewer: Viewer, zone: str | None = None) -> str:
    """The time for each of these names whose clock differs from the reader's."""
    here, names = start.astimezone(ZoneInfo(zone or viewer.actor.time_zone)), defaultdict(list)
    for name, theirs in dict.fromkeys(zones):
        there = start.astimezone(place := ZoneInfo(theirs))
        if there.utcoffset() != here.utcoffset():
            names[f"{there:%a }" * (there.date() != here.date()) + f"{there:%H:%M} {_name(start, place)}"].append(name)
    return "; ".join(f"{clock} for {listed(people)}" for clock, people in names.items())


def zones_in(interviews: Sequence[InterviewView]) -> list[tuple[str, str]]:
    first, panel = interviews[0], (person for each in interviews for person in each.panel)
    return [(first.candidate.name, first.candidate_time_zone), *((each.name, each.time_zone) for each in panel)]


def where(interview: InterviewView) -> str:
    place = interview.location or (interview.join_url if interview.status == "scheduled" else None)
    return _MODES[interview.mode] + f": {place}" * bool(place)


def status_of(interview: InterviewView) -> str:
    if interview.status == "no_show":
        return "No-show" if interview.missed_by == "candidate" else "Missed by the panel"
    return "" if interview.status == "scheduled" else interview.status.capitalize()


def names_of(people: Iterable[Person]) -> str:
    return listed(dict.fromkeys(each.name + " (no longer has access)" * (not each.has_access) for each in people))


def listed(words: Iterable[str]) -> str:
    *most, last = list(words) or [""]
    return f"{', '.join(most)} and {last}" if most else last


def week_of(hours: Sequence[Hours]) -> str:
    by_day = {rule.weekday: f"{rule.from_time:%H:%M} to {rule.until_time:%H:%M}" for rule in hours}
    runs = ((clock, [day[:3].title() for day in days]) for clock, days in groupby(WEEKDAYS, by_day.get) if clock)
    parts = (f"{' to '.join(dict.fromkeys([days[0], days[-1]]))} {clock}" for clock, days in runs)
    return f"{', '.join(parts)} ({hours[0].time_zone})"


def absence_of(absence: Absence, zone: str, viewer: Viewer) -> str:
    start, end = (edge.astimezone(ZoneInfo(zone)) for edge in (absence.starts_at, absence.ends_at))
    if start.time() == end.time() == time():
        return days_of(start.date(), end.date() - timedelta(1), viewer)
    if start.date() == (end - timedelta(seconds=1)).date():
        return f"on {when(start, end, viewer, zone)}".replace(" to 00:00", " to 24:00")
    return f"from {when(start, None, viewer, zone)} to {when(end, None, viewer, zone)}"


def _name(instant: datetime, zone: ZoneInfo) -> str:
    """Many zones have no abbreviation, only an offset such as +08."""
    short = f"{instant.astimezone(zone):%Z}"
    return short if short.isalpha() else f"{zone.key.rpartition('/')[2].replace('_', ' ')} time"
