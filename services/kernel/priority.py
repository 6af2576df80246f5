"""Leaving the cores to chat, which someone is waiting for."""

import os
from contextlib import suppress
from pathlib import Path

_NICENESS = 7  # Much more, and a long CV would run out of time on a busy machine.


def give_way() -> None:
    """Threads and processes inherit it, so call it after starting a database and before starting the work."""
    os.setpriority(os.PRIO_PROCESS, 0, max(_NICENESS, os.getpriority(os.PRIO_PROCESS, 0)))
    if os.getsid(0) == os.getpid():  # Linux may share the cores out by session.
        with suppress(OSError):
            Path("/proc/self/autogroup").write_text(str(_NICENESS))
