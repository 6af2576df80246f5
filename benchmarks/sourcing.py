"""Referring in chat, an event's form, and the lists that follow."""

from collections.abc import Iterator
from functools import partial

import httpx

from benchmarks.demo import Demo
from benchmarks.timing import Row, timed

_MOST = 40


def ways_in(demo: Demo) -> Iterator[Row]:
    maya = demo.staff("maya")
    referring, sending = Row("Chat: refer someone", 0.05), Row("Send an event's form")
    filtering, listing = Row("Chat: who was referred", 0.05), Row("Referrals, with who was first")
    form = maya.do("source.open", name="Benchmark fair")["data"]
    with httpx.Client(trust_env=False) as visitor:
        for number in range(_MOST):
            seconds, reply = maya.post("chat", text=f"refer Odile Marchetti, odile{number}@example.org, for JOB-1002")
            referring.add(seconds, reply["outcome"] == "done")
            typed = {"name": "Pim Achterberg", "email": f"pim{number}@example.org", "job": "general", "agrees": "true"}
            seconds, answer = timed(partial(visitor.post, form["url"], data=typed))
            sending.add(seconds, answer.is_redirect)
            seconds, reply = maya.post("chat", text="who was referred for JOB-1002?")
            filtering.add(seconds, reply["intent"] == "application.list")
            seconds, reply = maya.post("source.list", show="referrals", limit=50)
            listing.add(seconds, bool(reply["data"]["claims"]))
    maya.do("source.close", name=form["name"])
    yield from (referring, sending, filtering, listing)
