"""Finding a time in busy diaries, booking it, and listing what is booked."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

from benchmarks.demo import BIG_JOB, Demo
from benchmarks.timing import Row, measure

_PANEL = [f"{name}@example.com" for name in ("ana", "ben", "grace", "helen")]
_HOURS = (9, 10, 14, 15)


def interviews(demo: Demo) -> Iterator[Row]:
    """It fills two weeks of four diaries with up to 160 interviews, and cancels them afterwards."""
    maya, codes = demo.staff("maya"), [person.code for person in demo.people()]
    today = datetime.now(UTC).date()
    monday = today + timedelta(days=35 - today.weekday())
    days = [monday + timedelta(count) for count in range(12) if count % 7 < 5]
    seats = [(day, hour, user) for day in days for hour in _HOURS for user in _PANEL][: len(codes) * len(_PANEL)]
    booked = Row("`interview.schedule`, previewed and confirmed")
    ids = []
    for index, (day, hour, user) in enumerate(seats):
        asked = {"candidate": codes[index % len(codes)], "job": BIG_JOB, "panel": [user], "minutes": 45}
        first, preview = maya.post("interview.schedule", **asked, start=f"{day}T{hour:02}:00")
        second, reply = maya.confirm(preview) if preview.get("confirmation") else (0, {})
        booked.add(first + second, reply.get("outcome") == "done")
        ids += [each["id"] for each in (reply.get("data") or {}).get("interviews", ())]
    yield booked

    def find(code: str) -> tuple[float, bool]:
        loop = [{"panel": [user], "minutes": 30} for user in _PANEL]
        seconds, reply = maya.post(
            "interview.find_slots", candidate=code, job=BIG_JOB, loop=loop, first_day=str(monday)
        )
        return seconds, bool((reply.get("data") or {}).get("slots"))

    def read(case: tuple[str, dict[str, Any]]) -> tuple[float, bool]:
        seconds, reply = demo.staff(case[0]).post("interview.list", **case[1])
        return seconds, reply.get("outcome") == "answered"

    yield measure("`interview.find_slots`, a loop of four over two weeks", 0.2, codes, find)
    lists = [("maya", {}), ("maya", {"show": "past"}), ("ben", {}), ("omar", {"first_day": str(monday)})]
    yield measure("`interview.list`", 0.05, demo.rotate(lists), read)
    for id in ids:
        maya.do("interview.cancel", interview=id)
