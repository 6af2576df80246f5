"""The demo's worker process. It ends when its standard input closes, as it does however the demo ends."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from cli.installation import database, load_settings
from cli.processes import run_worker

_GRACE_SECONDS = 5


@contextmanager
def running_worker() -> Iterator[None]:
    """One that dies is replaced."""
    their_end, our_end = os.pipe()
    stopping = threading.Event()

    def supervise() -> None:
        while not stopping.is_set():
            subprocess.run([sys.executable, "-P", "-m", __name__], stdin=their_end, start_new_session=True)
            stopping.wait(2)

    supervisor = threading.Thread(target=supervise, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        os.close(our_end)
        supervisor.join()
        os.close(their_end)


def _work() -> None:
    """It joins the database before it can be told to end, so that it stops it if a killed demo could not."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), database(load_settings()):
        threading.Thread(target=_end_with_the_demo, daemon=True).start()
        run_worker()


def _end_with_the_demo() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)
    # A job that is cut off here is resumed by the next worker.
    time.sleep(_GRACE_SECONDS)
    os.kill(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    _work()
