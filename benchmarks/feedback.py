"""Scorecards and assessments. It only reads and previews."""

from collections.abc import Iterator
from typing import Any

from benchmarks.demo import Demo, talentflow
from benchmarks.timing import Row, measure

_TARGET = 0.05
_PRIYA = {"candidate": "CAN-5001"}
_SCORECARD = {"recommendation": "yes", "ratings": {"Python": 4, "PostgreSQL": 3}}


def feedback(demo: Demo) -> Iterator[Row]:
    for what, first_name, intent, arguments in (
        (", company-wide", "maya", "scorecard.missing", {}),
        (", an interviewer's own", "ben", "scorecard.missing", {}),
        ("", "maya", "scorecard.show", _PRIYA),
        ("", "ben", "interview.brief", _PRIYA),
        (", preview", "ben", "scorecard.submit", _SCORECARD),
        ("", "maya", "assessment.list", {}),
        (", preview", "maya", "assessment.assign", _PRIYA),
    ):

        def ask(arguments: dict[str, Any], first_name: str = first_name, intent: str = intent) -> tuple[float, bool]:
            seconds, reply = demo.staff(first_name).post(intent, **arguments)
            return seconds, reply.get("outcome") in ("answered", "needs_confirmation")

        yield measure(f"`{intent}`{what}", _TARGET, demo.rotate([arguments]), ask)
    ben = demo.staff("ben")
    ben.http.get(talentflow("sign-in", ben.email))
    yield measure("Page: a scorecard", None, demo.rotate(["/scorecard?candidate=CAN-5001"]), ben.open)
