"""Lets only a few turns work at once.

Python runs one thread at a time, so more would finish no sooner. They would only take more connections, each of which
must plan every statement for itself, just when the server is busiest.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition, Lock


class Turnstile:
    """A place lapses after `seconds`, so that a turn which waits for a model, a calendar or a lock holds nobody up."""

    def __init__(self, places: int, seconds: float) -> None:
        self._places, self._seconds = places, seconds
        self._lapses_at: dict[object, float] = {}
        self._first_in_line, self._freed = Lock(), Condition()

    @contextmanager
    def place(self) -> Iterator[None]:
        ticket = object()
        with self._first_in_line, self._freed:
            while wait := self._until_one_is_free():
                self._freed.wait(wait)
            self._lapses_at[ticket] = time.monotonic() + self._seconds
        try:
            yield
        finally:
            with self._freed:
                del self._lapses_at[ticket]
                self._freed.notify()

    def _until_one_is_free(self) -> float:
        now = time.monotonic()
        left = [at - now for at in self._lapses_at.values() if at > now]
        return min(left) if len(left) >= self._places else 0
