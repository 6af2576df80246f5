"""Owners, workload and changes to a pipeline."""

from collections.abc import Iterator
from typing import Any

from benchmarks.demo import BIG_JOB, Demo
from benchmarks.timing import Row, measure

_READ_TARGET = 0.05
_RUNS = 2


def owners(demo: Demo) -> Iterator[Row]:
    for what, first_name, intent, arguments in (
        (", everyone", "helen", "assignment.workload", {}),
        (", everyone, all time", "helen", "assignment.workload", {"since": "2000-01-01"}),
        (", one's own", "jonas", "assignment.workload", {}),
        ("", "maya", "assignment.history", {"job": BIG_JOB}),
        (", mine", "jonas", "application.list", {"mine": True}),
        ("", "grace", "notification.list", {}),
    ):

        def read(arguments: dict[str, Any], first_name: str = first_name, intent: str = intent) -> tuple[float, bool]:
            seconds, reply = demo.staff(first_name).post(intent, **arguments)
            return seconds, reply.get("outcome") == "answered"

        yield measure(f"`{intent}`{what}", _READ_TARGET, demo.rotate([arguments]), read)


def restaging(demo: Demo) -> Iterator[Row]:
    """Each change is undone."""
    helen = demo.staff("helen")
    for what, intent, arguments in (
        ("Rename a stage on every job", "pipeline.configure", {"stage": "Screening", "rename_to": "Call"}),
        (
            f"Remove a stage of {BIG_JOB}",
            "pipeline.configure",
            {"job": BIG_JOB, "remove": "Screening", "move_to": "Offer"},
        ),
        ("Hand over all jobs", "assignment.set", {"from_user": "jonas@example.com", "user": "maya@example.com"}),
    ):
        previews, confirmations = Row(f"{what}: preview"), Row(f"{what}: confirm")
        for _ in range(_RUNS):
            seconds, preview = helen.post(intent, **arguments)
            previews.add(seconds)
            seconds, reply = helen.confirm(preview)
            confirmations.add(seconds, reply["outcome"] == "done")
            if moved := reply["data"].get("moved"):
                confirmations.remark = f"{len(moved):,} applications moved"
            helen.do("action.undo")
        yield from (previews, confirmations)
