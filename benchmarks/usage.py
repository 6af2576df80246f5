"""What the processes use: CPU time and memory."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

Memory = dict[str, list[tuple[float, float]]]
"""For each process, when it was looked at and how many MB it then held."""


class CpuClock:
    """The web processes' and the whole database server's."""

    def __init__(self, home: Path, *webs: int) -> None:
        self._webs = list(map(psutil.Process, webs))
        self._postgres = (home / "postgres/postmaster.pid").read_text().split()[0]
        # psutil would look at every process on the machine to list them.
        self._children = Path(f"/proc/{self._postgres}/task/{self._postgres}/children")

    def now(self) -> float:
        seconds = sum(sum(web.cpu_times()[:2]) for web in self._webs)
        # With the children that have ended, such as parallel workers.
        for pid in (*self._children.read_text().split(), self._postgres):
            with suppress(psutil.NoSuchProcess):
                seconds += sum(psutil.Process(int(pid)).cpu_times()[:4])
        return seconds


@contextmanager
def watching_memory(demo: int) -> Iterator[Memory]:
    """Resident memory, every two seconds. The demo's own process is the web process, and the worker is its child."""
    web, memory, stop = psutil.Process(demo), defaultdict(list), threading.Event()
    [worker] = (child for child in web.children() if "cli.demo.worker" in child.cmdline())

    def watch() -> None:
        while not stop.wait(2):
            helpers = set(worker.children(recursive=True))
            groups = {
                "web": {web},
                "worker": {worker},
                "web's children": set(web.children(recursive=True)) - {worker} - helpers,
                "worker's children": helpers,
            }
            for name, processes in groups.items():
                memory[name].append((time.perf_counter(), sum(map(_megabytes, processes))))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield memory
    finally:
        stop.set()
        watcher.join()


def _megabytes(process: psutil.Process) -> float:
    with suppress(psutil.NoSuchProcess):
        return process.memory_info().rss / 1e6
    return 0
