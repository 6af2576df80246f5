"""Writing to many applicants at once, and reading the outbox."""

from collections.abc import Iterator

from benchmarks.demo import BIG_JOB, Demo
from benchmarks.timing import Row

_WRITTEN_TO = 1000


def mailing(demo: Demo) -> Iterator[Row]:
    maya = demo.staff("maya")
    preview, confirm = (Row(f"Write to {_WRITTEN_TO:,}: {step}") for step in ("preview", "confirm"))
    seconds, shown = maya.post("message.send", job=BIG_JOB, matching={"first": _WRITTEN_TO}, template="update")
    preview.add(seconds, shown["outcome"] == "needs_confirmation")
    seconds, reply = maya.confirm(shown)
    confirm.add(seconds, reply["outcome"] == "done")
    yield from (preview, confirm)
    for label, words, outcome in (
        ("Chat: the outbox", "show the outbox", "answered"),
        ("Chat: one person's mail", "has {} replied?", "answered"),
        ("Chat: preview a mail", "email {}: could you send two references?", "needs_confirmation"),
    ):
        row = Row(label, 0.05)
        for letter in reply["data"]["letters"][: demo.samples]:
            seconds, answer = maya.post("chat", text=words.format(letter["candidate"]["code"]))
            row.add(seconds, answer["outcome"] == outcome)
        yield row
    maya.do("message.cancel")
