"""Reads CVs in child processes, so that a hostile or broken file costs only its own reading."""

import json
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from multiprocessing import Pipe
from pathlib import Path
from typing import Self

from pydantic import ValidationError

from services.document_parsing.confinement import Guard
from services.document_parsing.reader import MAX_BYTES
from services.document_parsing.tesseract import Tesseract
from services.intake.dto import Reading

TOO_SLOW = "Reading this file took too long. Ask for a simpler copy, such as a plain PDF or DOCX."
CRASHED = "This file made the reader stop or run out of memory. Ask for a plain PDF or DOCX of it."
_STARTUP_SECONDS = 60
_FILES_A_CHILD = 500
"""Then it is replaced, so that what parsers leak is never charged to an innocent file."""
_PROJECT_ROOT = Path(__file__).parents[2]


class Sandbox:
    """A pool of children that start on first need and are reused until they fail."""

    def __init__(
        self, processes: int = 2, seconds: float = 20, memory_bytes: int = 1024**3, tesseract: Tesseract | None = None
    ) -> None:
        self._seconds = seconds
        self._memory_bytes = memory_bytes
        self._tesseract = tesseract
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

    def guards(self) -> list[Guard]:
        """Those that a child reports having put on itself."""
        with self._slots:
            self._idle.put(child := self._take())
        return child.guards

    def close(self) -> None:
        """A reading under way is finished first; its child ends with it."""
        self._closed = True
        with suppress(queue.Empty):
            while True:
                self._idle.get_nowait().end()

    def _take(self) -> "_Child":
        with suppress(queue.Empty):
            while (child := self._idle.get_nowait()).process.poll() is not None or child.files >= _FILES_A_CHILD:
                child.end()
            return child
        return _Child(self._memory_bytes, self._tesseract)


class _Child:
    """Files go in as bytes and readings come back as JSON: nothing from a child is ever unpickled."""

    def __init__(self, memory_bytes: int, tesseract: Tesseract | None) -> None:
        self.files = 0
        self._scratch = tempfile.TemporaryDirectory(prefix="talentflow-reader-", ignore_cleanup_errors=True)
        self._pipe, theirs = Pipe()
        arguments = [os.getpid(), memory_bytes, *([tesseract.program, *tesseract.files] if tesseract else [])]
        environment = {name: os.environ[name] for name in ["LD_LIBRARY_PATH"] if name in os.environ}
        environment |= {"TMPDIR": self._scratch.name, "OMP_THREAD_LIMIT": "1", "OPENBLAS_NUM_THREADS": "1"}
        environment |= {"TESSDATA_PREFIX": str(tesseract.language_folder)} if tesseract else {}
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-m", f"{__package__}.child", *map(str, arguments)],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                cwd=_PROJECT_ROOT,
                env=environment,
                start_new_session=True,  # Ctrl-C is for the parent, and must not fail the file in hand.
            )
        with suppress(EOFError):
            if self._pipe.poll(_STARTUP_SECONDS):
                self.guards = list(map(Guard, json.loads(self._pipe.recv_bytes())))
                return
        self.end()
        raise ChildProcessError("The process that reads CVs did not start.")

    def read(self, content: bytes, seconds: float) -> Reading:
        self.files += 1
        deadline = threading.Timer(seconds, self._kill)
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
        self._kill()
        self.process.wait()
        self._pipe.close()
        self._scratch.cleanup()

    def _kill(self) -> None:
        """With what it started. Once it has been waited for, its number may be another's."""
        if self.process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
