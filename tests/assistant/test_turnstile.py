from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack

import pytest

from assistant.turnstile import Turnstile


def enter(turnstile):
    with turnstile.place():
        return True


def test_a_turn_waits_until_a_place_is_free():
    turnstile = Turnstile(places=2, seconds=600)
    with ThreadPoolExecutor(1) as threads, turnstile.place():
        with turnstile.place():
            third = threads.submit(enter, turnstile)
            assert not wait([third], timeout=0.05).done
        assert third.result(timeout=30)


def test_slow_turns_hold_nobody_up_for_long():
    turnstile = Turnstile(places=2, seconds=0.01)
    with ThreadPoolExecutor(1) as threads, ExitStack() as never_finished:
        for _ in range(5):
            assert threads.submit(never_finished.enter_context, turnstile.place()).exception(timeout=30) is None


def test_a_turn_that_fails_frees_its_place():
    turnstile = Turnstile(places=1, seconds=600)
    with pytest.raises(ZeroDivisionError), turnstile.place():
        raise ZeroDivisionError
    with ThreadPoolExecutor(1) as threads:
        assert threads.submit(enter, turnstile).result(timeout=30)
