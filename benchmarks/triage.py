"""The next card, a verdict and the board, on the job of 5,000. Every verdict is undone."""

from collections.abc import Iterator
from typing import Any

from benchmarks.demo import BIG_JOB, Demo, talentflow
from benchmarks.timing import Row, measure

_NEXT_CARD = 0.1


def triaging(demo: Demo) -> Iterator[Row]:
    maya = demo.staff("maya")
    cards, verdicts = Row("`application.triage`: a card", _NEXT_CARD), Row("A verdict and the next card", _NEXT_CARD)
    steps = []
    for verdict in demo.rotate(["yes", "no", "no", "maybe"]):
        seconds, reply = maya.post("application.triage", job=BIG_JOB)
        queue, shown = reply["data"], _shown(reply["data"])
        cards.add(seconds)
        cards.remark = cards.remark or f"{queue['left']:,} in the queue"
        seconds, reply = maya.post(
            "application.verdict", candidate=shown, job=BIG_JOB, verdict=verdict, queue=queue["arguments"]
        )
        verdicts.add(seconds, reply["outcome"] == "done" and _shown(reply["data"]["queue"]) != shown)
        steps += [each["arguments"] for each in reply["blocks"][-1].get("options", ()) if each["label"] == "Undo"]
    for step in reversed(steps):
        maya.do("action.undo", **step)
    yield from (cards, verdicts)

    maya.http.get(talentflow("sign-in", maya.email))
    deep = [f"/jobs/{BIG_JOB}/cards?stage=Applied&offset={offset}" for offset in (12, 500, 2000)]
    for what, target, paths in (
        ("triage", _NEXT_CARD, [f"/triage?job={BIG_JOB}"]),
        ("the next CV, fetched ahead", _NEXT_CARD, [f"/triage/ahead?job={BIG_JOB}&after={shown}"]),
        ("the board", None, [f"/jobs/{BIG_JOB}"]),
        ("more cards of a column", None, deep),
    ):
        yield measure(f"Page: {what}", target, demo.rotate(paths), maya.open)


def _shown(queue: dict[str, Any]) -> str:
    return str(queue["card"]["application"]["candidate"]["code"])
