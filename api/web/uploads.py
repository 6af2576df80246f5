"""Following files from a reply that says "being read" to what became of each."""

import asyncio
import time
from collections.abc import AsyncIterator

from starlette.concurrency import run_in_threadpool

from intents.blocks import Table
from intents.registry import INTENTS
from intents.reply import Reply
from intents.wording import Viewer
from services.intake.dto import FollowUp, IntakeItem
from services.intake.service import count_unread, follow_up
from services.kernel.context import Caller
from services.kernel.dto import Result


def being_read(reply: Reply) -> list[IntakeItem]:
    records = reply.records if reply.outcome == "done" else []
    return [item for item in records if isinstance(item, IntakeItem) and item.state == "reading"]


async def follow(caller: Caller, reply: Reply, seconds: float) -> AsyncIterator[int]:
    """Brings the reply's table up to date as the worker gets on, and yields its index each time."""
    deadline, pause = time.monotonic() + seconds, 0.2
    while (items := being_read(reply)) and time.monotonic() < deadline:
        await asyncio.sleep(pause)
        pause = min(pause * 1.3, 3)
        if await run_in_threadpool(_refresh, caller, reply, items):
            for index in _redraw(caller, reply):
                yield index


def _refresh(caller: Caller, reply: Reply, items: list[IntakeItem]) -> bool:
    with caller.transaction("intake.list") as ctx:
        if count_unread(ctx, items) == len(items):
            return False
        latest = {item.id: item for item in follow_up(ctx, FollowUp(items=[item.id for item in items])).items}
    for item in _every_item(reply.data):
        vars(item).update(vars(latest.get(item.id, item)))
    return True


def _every_item(value: object) -> list[IntakeItem]:
    """Unlike a reply's `records`, this has both rows of a file that came twice."""
    if isinstance(value, IntakeItem):
        return [value]
    parts = value if isinstance(value, list) else vars(value).values() if isinstance(value, Result) else ()
    return [item for part in parts for item in _every_item(part)]


def _redraw(caller: Caller, reply: Reply) -> list[int]:
    drawn = INTENTS[reply.intent or ""].show(reply.data, Viewer(caller.actor))
    indexes = [index for index, block in enumerate(reply.blocks) if isinstance(block, Table)]
    for index, table in zip(indexes, (block for block in drawn if isinstance(block, Table)), strict=False):
        reply.blocks[index] = table
    return indexes
