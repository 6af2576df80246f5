"""Measures each target on a copy of a demo. The rows behind each verdict are printed as they come."""

import subprocess
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from benchmarks import bulk, importing, search
from benchmarks.demo import TALENTFLOW, Demo
from benchmarks.installations import DEMO, WEB, company_in_use, copy_of, running
from benchmarks.targets import turns
from benchmarks.targets.channels import TimingMicrosoft
from benchmarks.targets.office import PEOPLE, TURNS_A_SECOND, Office
from benchmarks.targets.verdicts import Figure, Findings, p95, worst
from benchmarks.timing import HEADER, Row, measure, pooled, timed
from benchmarks.usage import CpuClock, Memory, watching_memory
from benchmarks.walk.walker import walking
from cli.installation import load_settings

PARTS = ("chat", "reads", "bulk", "crowd", "import")
_CHAT_TURNS = 300
_CHATTING_DURING_IMPORT, _THEIR_TURNS_A_SECOND = 6, 3
_FLAT = 0.05


def measure_targets(home: Path, parts: Collection[str], minutes: float, webs: int) -> Findings:
    found = Findings()
    with copy_of(home) as copy, ExitStack() as started:
        microsoft = started.enter_context(TimingMicrosoft())
        seconds, demo_process = timed(lambda: started.enter_context(running(DEMO, microsoft.environment)))
        memory = started.enter_context(watching_memory(demo_process.pid))
        demo = Demo(started.enter_context(company_in_use()).runtime, samples=10)
        print(f"{demo.sql('SELECT count(*) FROM app.candidate')[0][0]:,} candidates.\n\n{HEADER}")
        addresses, processes = [demo.runtime.settings.base_url], [demo_process.pid]
        for _ in range(webs - 1):
            processes.append(started.enter_context(running(WEB, microsoft.environment)).pid)
            addresses.append(load_settings().base_url)
        run = _Run(demo, Office(demo, microsoft, addresses), CpuClock(copy, *processes), memory, found, minutes)
        for part, step in zip(PARTS, (run.chat, run.reads, run.bulk, run.crowd, run.importing), strict=True):
            if part in parts:
                demo.wait_for_the_worker(60)
                step()
        found.memory[:0] = _peaks(memory)
    found.start += p95("`--help`", *_shown([_help()]), 0.3), Figure("start", seconds, 10)
    if "reads" in parts:
        found.reads.append(_any_other_read(home))
    return found


@dataclass
class _Run:
    demo: Demo
    office: Office
    clock: CpuClock
    memory: Memory
    found: Findings
    minutes: float

    def chat(self) -> None:
        for channel in ("HTTP", "Teams"):
            rows = _shown(self.office.one_at_a_time(_CHAT_TURNS, in_teams=channel == "Teams"))
            self.found.chat.append(p95(channel, pooled(rows), 0.05))

    def reads(self) -> None:
        self.found.reads.append(p95("search", pooled(_shown(search.searches(self.demo))), 0.15))

        def agenda(first_name: str) -> tuple[float, bool]:
            seconds, reply = self.demo.staff(first_name).post("me.agenda")
            return seconds, reply.get("outcome") == "answered"

        rows = (measure(f"Agenda: {name}", 0.1, [name] * 20, agenda) for name in ("maya", "omar", "grace", "ben"))
        self.found.reads.append(p95("agenda", pooled(_shown(rows)), 0.1))

    def bulk(self) -> None:
        rescoring, *_ = _shown(bulk.rescoring(self.demo))
        rejection, *_ = _shown(bulk.rejection(self.demo))
        self.found.bulk += worst("rescore", rescoring, 5), worst("rejection", rejection, 3)

    def crowd(self) -> None:
        crowd, seconds = self.office.crowd(), self.minutes * 60
        began, server, client = time.perf_counter(), self.clock.now(), time.process_time()
        row = pooled(_shown(crowd.talk(f"{PEOPLE} at once", TURNS_A_SECOND, lambda: time.sleep(seconds))))
        count = len(row.seconds) + row.wrong
        server, client = (
            (now - then) / count for now, then in ((self.clock.now(), server), (time.process_time(), client))
        )
        print(Row("CPU for one of those turns: web and database", seconds=[server]))
        print(Row("CPU for one of those turns: this client", seconds=[client]))
        self.found.crowd += (
            p95(f"{count / seconds:.0f} a second for {self.minutes:g} min", row, 0.25),
            Figure("errors", row.wrong, 0, str),
        )
        self.found.memory += _growth(self.memory, began, seconds)

    def importing(self) -> None:
        with importing.new_cvs(self.demo) as (folder, names):
            self.office.leave_out(names)
            crowd, imports = self.office.crowd(_CHATTING_DURING_IMPORT, turns.CORE), []
            rows = crowd.talk(
                "Chat during the import",
                _THEIR_TURNS_A_SECOND,
                lambda: imports.append(importing.import_cvs(self.demo, folder)),
            )
        self.found.chat_during_import.append(p95("", pooled(_shown(rows)), 0.15))
        [(scored, seconds)] = imports
        self.found.cvs.append(
            Figure(f"{scored:,} scored", scored / seconds, 10, "{:.1f} a second".format, is_floor=True)
        )


def _any_other_read(home: Path) -> Figure:
    with copy_of(home) as copy, walking(copy, samples=6) as walk:
        walk.time_reads()
        walk.time_pages()
    slowest = _shown(sorted(walk.timings.values(), key=lambda row: -(row.percentile(95) or 0))[:15])[0]
    print(*(f"\n**Failed:** {failure}" for failure in walk.failures))
    slowest.wrong += len(walk.failures)
    return p95(f"slowest of {len(walk.timings)} others ({slowest.what})", slowest, 0.3)


def _help() -> Row:
    def run(_: int) -> tuple[float, bool]:
        seconds, finished = timed(lambda: subprocess.run([*TALENTFLOW, "--help"], capture_output=True))
        return seconds, b"Usage" in finished.stdout

    return measure("`talentflow --help`", 0.3, range(20), run)


def _peaks(memory: Memory) -> Iterator[Figure]:
    for name, samples in memory.items():
        most = None if name.endswith("children") else 600
        yield Figure(name, max(megabytes for _, megabytes in samples), most, "{:.0f} MB".format)


def _growth(memory: Memory, began: float, seconds: float) -> Iterator[Figure]:
    """From the second fifth of the steady load to the last, because caches fill in the first."""
    for name in ("web", "worker"):
        early, late = (
            median(megabytes for at, megabytes in memory[name] if int((at - began) / seconds * 5 // 1) == fifth)
            for fifth in (1, 4)
        )
        yield Figure(f"{name}'s growth", late / early - 1, _FLAT, "{:+.1%}".format)


def _shown(rows: Iterable[Row]) -> list[Row]:
    rows = list(rows)
    print(*rows, sep="\n", flush=True)
    return rows
