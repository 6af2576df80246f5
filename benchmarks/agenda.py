"""The agenda, for each kind of person. Maya owns the job with 5,000 applicants."""

from collections.abc import Iterator
from typing import Any

from benchmarks.demo import BIG_JOB, Demo, Staff
from benchmarks.timing import Row, measure

_TARGET = 0.1


def agenda(demo: Demo) -> Iterator[Row]:
    cases: list[tuple[str, str, dict[str, Any]]] = [
        ("a recruiter", "maya", {}),
        ("a hiring manager", "omar", {}),
        ("a department head", "grace", {}),
        ("an interviewer", "ben", {}),
        ("what a recruiter missed", "maya", {"missed": True}),
        ("who of 5,000 has heard nothing", "maya", {"only": "unheard", "job": BIG_JOB}),
    ]
    for what, name, arguments in cases:
        yield _asking(f"`me.agenda`, {what}", demo.staff(name), demo.rotate([arguments]))


def _asking(what: str, staff: Staff, cases: list[dict[str, Any]]) -> Row:
    def ask(arguments: dict[str, Any]) -> tuple[float, bool]:
        seconds, reply = staff.post("me.agenda", **arguments)
        return seconds, reply.get("outcome") == "answered"

    return measure(what, _TARGET, cases, ask)
