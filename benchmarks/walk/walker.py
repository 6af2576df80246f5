"""Times the reads and the pages, and then the writes, each of which is rewound."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from benchmarks.demo import Demo, Reply
from benchmarks.installations import WEB, company_in_use, running
from benchmarks.timing import Row, timed
from benchmarks.usage import CpuClock
from benchmarks.walk.calls import Call, calls_of
from benchmarks.walk.pages import Site
from benchmarks.walk.setting_up import set_up_pages
from intents.registry import INTENTS, Read
from tests.company import Company
from tests.intents.calls import set_the_scene

_NO_RATE_LIMIT = {"TALENTFLOW_RATE_BURST": "1000000"}
_SECONDS_A_CALL = 2.5
"""After this long a call is not repeated, so that the slow ones do not take all the time."""


@dataclass
class Timing(Row):
    is_read: bool = False
    cpu: float = 0
    """Of the web process and the database, over all the runs."""


@dataclass
class Walk:
    demo: Demo
    company: Company
    clock: CpuClock
    only: str
    site: Site
    timings: dict[str, Timing] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)

    def time_reads(self) -> None:
        for call in self._calls(are_reads=True):
            _, reply = self.demo.staff(call.who).post(call.intent, **call.arguments)
            if self._has_worked(call, reply):
                self.site.look_for_links(json.dumps(reply))
                self._repeat(str(call), partial(self._read, call))

    def time_pages(self) -> None:
        while page := self.site.next_page():
            open_it = partial(self.demo.staff(page.who).http.get, page.address)
            if (response := open_it()).is_error:
                self.failures.append(f"{page} answered {response.status_code}.")
                continue
            self.site.look_for_links(response.text)
            self._repeat(str(page), lambda open_it=open_it: (timed(open_it)[0], True))
        if not self.only:
            self.failures += [f"No address was found for the page {route}." for route in sorted(self.site.unreached)]

    def time_writes(self) -> None:
        calls = list(self._calls(are_reads=False))
        for call in calls:
            self.demo.staff(call.who)  # Or their token would be rewound too.
        self.company.sql(Path(__file__).with_name("rewinding.sql").read_text())
        for call in calls:
            spent = 0.0
            for run in range(1 + max(2, self.demo.samples // 3)):
                seconds, steps = timed(partial(self._write, call))
                spent += seconds
                # The first run only warms up, unless it is too slow to repeat.
                for what, step_seconds, cpu in steps if run or spent > _SECONDS_A_CALL else ():
                    timing = self.timings.setdefault(what, Timing(what))
                    timing.add(step_seconds)
                    timing.cpu += cpu
                if not steps or spent > _SECONDS_A_CALL:
                    break

    def _calls(self, *, are_reads: bool) -> Iterator[Call]:
        for name, intent in sorted(INTENTS.items()):
            if isinstance(intent, Read) == are_reads:
                if not (calls := calls_of(name)):
                    self.failures.append(f"{name} has no call in tests/intents/calls.")
                yield from (call for call in calls if self.only in str(call))

    def _read(self, call: Call) -> tuple[float, bool]:
        seconds, reply = self.demo.staff(call.who).post(call.intent, **call.arguments)
        return seconds, self._has_worked(call, reply)

    def _repeat(self, what: str, attempt: Callable[[], tuple[float, bool]]) -> None:
        if self.only in what:
            timing = self.timings[what] = Timing(what, is_read=True, cpu=-self.clock.now())
            while (
                len(timing.seconds) < self.demo.samples and sum(timing.seconds) < _SECONDS_A_CALL and not timing.wrong
            ):
                timing.add(*attempt())
            timing.cpu += self.clock.now()

    def _write(self, call: Call) -> list[tuple[str, float, float]]:
        """The time and CPU of the write, or of its preview and its confirmation."""
        staff, began = self.demo.staff(call.who), self.clock.now()
        seconds, reply = staff.post(call.intent, **call.arguments)
        steps = [(str(call), seconds, (asked := self.clock.now()) - began)]
        if reply.get("confirmation"):
            seconds, reply = staff.confirm(reply)
            steps = [(f"{call} (preview)", *steps[0][1:]), (f"{call} (confirm)", seconds, self.clock.now() - asked)]
        self.company.sql("SELECT benchmark.rewind()")
        return steps if self._has_worked(call, reply) else []

    def _has_worked(self, call: Call, reply: Reply) -> bool:
        expected = "answered" if isinstance(INTENTS[call.intent], Read) else "done"
        is_excused = call.is_derived and reply.get("status", 0) < 500
        if reply.get("outcome") != expected and not is_excused:
            self.failures.append(f"{call}: {reply.get('text') or reply!s:.200}")
        return reply.get("outcome") == expected


@contextmanager
def walking(home: Path, samples: int, only: str = "") -> Iterator[Walk]:
    """It leaves the tests' scene behind, so `home` must be a copy."""
    with running(WEB, _NO_RATE_LIMIT) as web, company_in_use() as company:
        demo, site = Demo(company.runtime, samples), Site()
        set_the_scene(company)
        for text in set_up_pages(demo, company):
            site.look_for_links(text)
        yield Walk(demo, company, CpuClock(home, web.pid), only, site)
