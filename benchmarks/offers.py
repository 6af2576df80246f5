"""Offers: reading them, and one taken from its draft to its letter."""

from collections.abc import Iterator
from typing import Any

from benchmarks.demo import BIG_JOB, Demo
from benchmarks.timing import Row, measure

_TARGET = 0.05
_APPLICANTS = """SELECT candidate_code FROM app.v_application a WHERE job_code = %s AND status_key = 'active'
                 AND NOT EXISTS (SELECT FROM app.offer WHERE job_application_id = a.id) ORDER BY id DESC LIMIT 10"""
_STEPS = (
    ("maya", "offer.draft", {"base": "3m"}),
    ("maya", "offer.revise", {"base": "+100k"}),
    ("maya", "offer.submit", {}),
    ("grace", "offer.approve", {}),
    ("maya", "offer.issue", {}),
    ("maya", "offer.show", {}),
    ("maya", "offer.rescind", {"reason": "A benchmark"}),
)


def offers(demo: Demo) -> Iterator[Row]:
    """Each offer is rescinded in the end."""
    rows: dict[str, Row] = {}
    for (candidate,) in demo.sql(_APPLICANTS, BIG_JOB):
        for first_name, intent, arguments in _STEPS:
            person, target = demo.staff(first_name), None if intent == "offer.issue" else _TARGET
            seconds, reply = person.post(intent, candidate=candidate, job=BIG_JOB, **arguments)
            rows.setdefault(intent, Row(f"`{intent}`", target)).add(seconds, "data" in reply and bool(reply["data"]))
            if reply.get("confirmation"):
                seconds, reply = person.confirm(reply)
                confirmations = rows.setdefault(f"{intent} confirmed", Row(f"`{intent}`: confirm", target))
                confirmations.add(seconds, reply["outcome"] == "done")
    yield from rows.values()
    for first_name, intent, filters in (("maya", "offer.list", {"status": "all"}), ("grace", "approval.list", {})):

        def read(arguments: dict[str, Any], first_name: str = first_name, intent: str = intent) -> tuple[float, bool]:
            seconds, reply = demo.staff(first_name).post(intent, **arguments)
            return seconds, reply.get("outcome") == "answered"

        yield measure(f"`{intent}`", _TARGET, demo.rotate([filters]), read)
