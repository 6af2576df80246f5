"""Each report over the whole company and all time, which is its worst case, and then narrowed as people do."""

from collections.abc import Iterator
from typing import Any

from benchmarks.demo import BIG_JOB, Demo, Staff, talentflow
from benchmarks.timing import Row, measure

_REPORTS = ("kpis", "funnel", "time_to_hire", "sources", "recruiters", "offers")
_NARROWED = (
    {"job": BIG_JOB},
    {"period": "last quarter"},
    {"period": "the last 12 months", "department": "Engineering"},
    {"period": "last month", "owner": "jonas"},
)
_GROUPS = ({}, {"who": "hired"}, {"reached": "Screening"}, {"source": "Referral"}, {"recruiter": "jonas"})


def reporting(demo: Demo) -> Iterator[Row]:
    helen = demo.staff("helen")
    for name in _REPORTS:
        yield _asking(f"`report.{name}`, everything", helen, demo.rotate([(name, {})]))
    yield _asking("Any report, narrowed", helen, demo.rotate([(name, f) for f in _NARROWED for name in _REPORTS]))
    yield _asking("`report.people`", helen, demo.rotate([("people", group) for group in _GROUPS]))
    helen.http.get(talentflow("sign-in", helen.email))
    yield measure("The Reports page", 0.3, demo.rotate([f"/reports?show={name}" for name in _REPORTS]), helen.open)
    for kind in ("csv", "xlsx"):
        reply = helen.do("report.export", report="people", format=kind)
        paths = [block["path"] for block in reply["blocks"] if block["type"] == "file"]
        yield measure(f"Downloading {reply['data']['people']:,} people as {kind.upper()}", None, paths, helen.open)


def _asking(what: str, staff: Staff, cases: list[tuple[str, dict[str, Any]]]) -> Row:
    def ask(case: tuple[str, dict[str, Any]]) -> tuple[float, bool]:
        seconds, reply = staff.post(f"report.{case[0]}", **case[1])
        return seconds, reply.get("outcome") == "answered"

    return measure(what, 0.3, cases, ask)
