"""Reads CVs in child processes, so that a hostile or broken file costs only its own reading."""

import os
import queue
import resource
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Self

from pydantic import ValidationError

from services.document_parsing.reader import MAX_BYTES, read_cv
from services.intake.dto import Reading

TOO_SLOW = "Reading this file took too long. Ask for a simpler copy, such as a plain PDF or DOCX."
CRASHED = "This file made the reader stop or run out of memory. Ask for a plain PDF or DOCX of it."
_STARTUP_SECONDS = 60
_PROJECT_ROOT = Path(__file__).parents[2]


class Sandbox:
    """A pool of children that start on first need and are reused until they fail."""

    def __init__(self, processes: int = 2, seconds: float = 20, memory_bytes: int = 1024**3) -> None:
        self._seconds = seconds
        self._memory_bytes = memory_bytes
        self._slots = threading.Semaphore(processes)
        self._idle: queue.LifoQueue[_Child] = queue.LifoQueue()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def read(self, content: bytes) -> Reading:
        """Raises only when no child can be started, which is no fault of the file."""
        with self._slots:
            child = self._take()
            reading = child.read(content[: MAX_BYTES + 1], self._seconds)
            self._idle.put(child)
        if self._closed:
            self.close()
        return reading

    def close(self) -> None:
        """A reading under way is finished first; its child ends with it."""
        self._closed = True
        with suppress(queue.Empty):
            while True:
                self._idle.get_nowait().end()

    def _take(self) -> "_Child":
        with suppress(queue.Empty):
            while (child := self._idle.get_nowait()).process.poll() is not None:
                child.end()
            return child
        return _Child(self._memory_bytes)


class _Child:
    """Files go in as bytes and readings come back as JSON: nothing from a child is ever unpickled."""

    def __init__(self, memory_bytes: int) -> None:
        self._pipe, theirs = Pipe()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-m", __name__, str(os.getpid()), str(memory_bytes)],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                cwd=_PROJECT_ROOT,
                env={name: os.environ[name] for name in ["LD_LIBRARY_PATH"] if name in os.environ},
                start_new_session=True,  # Ctrl-C is for the parent, and must not fail the file in hand.
            )
        with suppress(EOFError):
            if self._pipe.poll(_STARTUP_SECONDS) and self._pipe.recv_bytes():
                return
        self.end()
        raise ChildProcessError("The process that reads CVs did not start.")

    def read(self, content: bytes, seconds: float) -> Reading:
        deadline = threading.Timer(seconds, self.process.kill)
        began = time.monotonic()
        deadline.start()
        try:
            self._pipe.send_bytes(content)
            return Reading.model_validate_json(self._pipe.recv_bytes(MAX_BYTES))
        except (EOFError, OSError, ValidationError):
            self.end()
            return Reading(failure=TOO_SLOW if time.monotonic() - began >= seconds else CRASHED)
        finally:
            deadline.cancel()

    def end(self) -> None:
        self.process.kill()
        self.process.wait()
        self._pipe.close()


def _serve(parent: int, memory_bytes: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # macOS has no such limit.
        resource.setrlimit(resource.RLIMIT_AS, (memory_bytes, memory_bytes))
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    with Connection(sys.stdin.fileno()) as pipe, suppress(EOFError, ConnectionError):
        pipe.send_bytes(b"ready")
        while True:
            pipe.send_bytes(read_cv(pipe.recv_bytes()).model_dump_json().encode())


def _end_with(parent: int) -> None:
    """An idle child sees its pipe close; this ends one that is stuck in a file."""
    while os.getppid() == parent:
        time.sleep(0.5)
    signal.raise_signal(signal.SIGKILL)


if __name__ == "__main__":
    _serve(*map(int, sys.argv[1:]))
