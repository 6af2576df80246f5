"""Programs that the harness starts. It kills nothing else."""

import os
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil

Answer = TypeVar("Answer")

PATIENCE_SECONDS = 420
_ports = iter(range(20_000 + os.getpid() % 100 * 100, 32_000))
_began = time.monotonic()


class Failed(Exception):
    """TalentFlow did not do what it promises."""


class Supervised:
    """Started again whenever it ends, as systemd or a container platform would."""

    def __init__(self, name: str, command: Sequence[str | Path], logs: Path, **options: Any) -> None:
        self.name, self.starts, self.kills = name, 0, 0
        self._command, self._log, self._options = command, logs / f"{name}.log", options
        self._stopping = threading.Event()
        self._process = self._start()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def kill(self) -> None:
        self.kills += 1
        kill_family(self._process.pid)

    def stop(self) -> None:
        self._stopping.set()
        while self._watcher.is_alive():
            self._process.terminate()
            self._watcher.join(60)
            if self._watcher.is_alive():
                self.kill()

    def _start(self) -> "subprocess.Popen[bytes]":
        self.starts += 1
        with self._log.open("ab") as log:
            quiet: Mapping[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            return subprocess.Popen(self._command, process_group=0, **quiet, **self._options)

    def _watch(self) -> None:
        self._process.wait()
        while not self._stopping.wait(1):
            self._process = self._start()
            self._process.wait()


@contextmanager
def supervised(name: str, command: Sequence[str | Path], logs: Path, **options: Any) -> Iterator[Supervised]:
    process = Supervised(name, command, logs, **options)
    try:
        yield process
    finally:
        process.stop()


def kill_family(pid: int) -> None:
    """kill -9, with its children. An embedded server that it started is no longer one of them."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        for process in (parent, *parent.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                process.kill()


def free_port() -> int:
    """Below those that the system lends to outgoing connections, which could take it before its server starts."""
    for port in _ports:
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise Failed("No port is free.")


def wait_for(what: str, look: Callable[[], Answer | None], every: float = 0.5) -> Answer:
    ends = time.monotonic() + PATIENCE_SECONDS
    while not (answer := look()):
        if time.monotonic() > ends:
            raise Failed(f"Waited {PATIENCE_SECONDS} s in vain for {what}.")
        time.sleep(every)
    return answer


def require(holds: object, promise: str, found: object = None) -> None:
    if not holds:
        raise Failed(f"Not so: {promise}." + (f" Found: {found}" if found is not None else ""))
    say(f"ok    {promise}")


def say(words: str) -> None:
    print(f"{time.monotonic() - _began:5.0f} s  {words}", flush=True)
