"""The sandboxed process. It confines itself before it loads a parser, then answers each file with its reading."""

import json
import os
import signal
import sys
import tempfile
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from services.document_parsing.confinement import code_paths, confine
from services.kernel.priority import give_way


def _serve(parent: str, memory_bytes: str, tesseract: str | None = None, *its_files: str) -> None:
    give_way()
    guards = confine(int(memory_bytes), [*code_paths(), *map(Path, its_files)], Path(tempfile.gettempdir()))
    from services.document_parsing.reader import read_cv

    os.dup2(sys.stdout.fileno(), sys.stderr.fileno())  # To nowhere: from here on, a complaint may quote a CV.
    threading.Thread(target=_end_with, args=[int(parent)], daemon=True).start()
    with Connection(sys.stdin.fileno()) as pipe, suppress(EOFError, ConnectionError):
        pipe.send_bytes(json.dumps(guards).encode())
        while True:
            pipe.send_bytes(read_cv(pipe.recv_bytes(), tesseract).model_dump_json().encode())


def _end_with(parent: int) -> None:
    """An idle child sees its pipe close; this ends one that is stuck in a file, and any Tesseract that it started."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
