"""Finding, merging and unmerging duplicates."""

from collections.abc import Iterator

from benchmarks.demo import Demo
from benchmarks.timing import Row, measure, timed
from services.duplicate_review.service import check_for_duplicates
from services.kernel.access import SYSTEM
from services.kernel.context import Caller

_ANYONE = "SELECT id FROM app.candidate WHERE status_key = 'active' ORDER BY random() LIMIT %s"


def reviewing(demo: Demo) -> Iterator[Row]:
    """Each merge is of two applicants to one job, and is undone again."""
    helen, worker, people = demo.staff("helen"), Caller(demo.runtime, SYSTEM), demo.people()

    def check(id: int) -> tuple[float, bool]:
        return timed(lambda: check_for_duplicates.run(worker, id))[0], True

    def listed(arguments: dict[str, str]) -> tuple[float, bool]:
        seconds, reply = helen.post("duplicate.list", **arguments)
        return seconds, reply["outcome"] == "answered"

    yield measure("Check one person for duplicates", None, (id for (id,) in demo.sql(_ANYONE, demo.samples)), check)
    yield measure("List duplicates", 0.05, demo.rotate([{}, {"candidate": people[0].code}]), listed)
    rows = {name: Row(f"{name.capitalize()}: confirm") for name in ("merge", "unmerge")}
    for kept, other in zip(people[::2], people[1::2], strict=False):
        for name, arguments in (("merge", {"duplicate": other.code}), ("unmerge", {})):
            _, preview = helen.post(f"duplicate.{name}", candidate=kept.code, reason="Benchmark", **arguments)
            seconds, reply = helen.confirm(preview)
            rows[name].add(seconds, reply["outcome"] == "done")
    yield from rows.values()
