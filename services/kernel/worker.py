"""Runs tasks through procrastinate."""

import asyncio
import sys
from collections.abc import Coroutine, Iterable
from typing import Any, get_args

import procrastinate
from procrastinate.signals import on_stop

from services.kernel.access import Actor, ActorKind
from services.kernel.context import Caller, Runtime
from services.kernel.queue import Queue, Task

MAX_ATTEMPTS = 5
_STALLED_AFTER_SECONDS = 30
# Long jobs run in lanes of their own, so that they never hold a slot that a chat reply needs.
_OWN_SLOTS: dict[Queue, int] = {
    "parse": 2,
    "slow_parse": 1,
    "embed": 1,
    "duplicates": 1,
    "mail": 1,
    "mailbox": 1,
    "webhooks": 1,
}


async def work(
    runtime: Runtime,
    tasks: Iterable[Task[...]],
    *,
    queues: Iterable[Queue] = get_args(Queue),
    until_empty: bool = False,
    concurrency: int = 3,
) -> None:
    """Without `until_empty` it also runs the periodic tasks, and stops cleanly on SIGTERM."""
    if not until_empty:
        # After each reply from the database, a thread waits this long for one that is computing. The default is 5 ms.
        sys.setswitchinterval(0.0005)
    lanes = [(list(queues), concurrency)] if until_empty else _lanes(list(queues), concurrency)
    connections = sum(slots for _, slots in lanes) + 1
    connector = procrastinate.PsycopgConnector(conninfo=runtime.conninfo, min_size=1, max_size=connections)
    app = procrastinate.App(connector=connector)
    for task in tasks:
        _register(app, runtime, task, with_schedule=not until_empty)

    @app.task(name="resume_stalled_jobs", queue="maintenance")
    async def resume_stalled_jobs(timestamp: int = 0) -> None:
        """A killed worker leaves its jobs marked as running."""
        for job in await app.job_manager.get_stalled_jobs(seconds_since_heartbeat=_STALLED_AFTER_SECONDS):
            await app.job_manager.retry_job(job)

    if not until_empty:
        app.periodic(cron="* * * * *")(resume_stalled_jobs)
    async with app.open_async():
        await resume_stalled_jobs()
        workers = [
            app.run_worker_async(
                queues=list(names),
                concurrency=slots,
                wait=not until_empty,
                listen_notify=not until_empty,
                install_signal_handlers=False,
                delete_jobs="successful",
            )
            for names, slots in lanes
        ]
        await (workers[0] if until_empty else _until_one_ends(workers))


def _lanes(queues: list[Queue], shared_slots: int) -> list[tuple[list[Queue], int]]:
    own = [([queue], slots) for queue, slots in _OWN_SLOTS.items() if queue in queues]
    others = [queue for queue in queues if queue not in _OWN_SLOTS]
    return [*own, (others, shared_slots)] if others else own


async def _until_one_ends(workers: list[Coroutine[Any, Any, None]]) -> None:
    """A cancelled worker finishes the jobs that it has begun."""
    running = list(map(asyncio.create_task, workers))
    stopping = asyncio.Event()
    signalled = asyncio.create_task(stopping.wait())
    try:
        with on_stop(stopping.set):
            await asyncio.wait([signalled, *running], return_when=asyncio.FIRST_COMPLETED)
    finally:
        for each in (signalled, *running):
            each.cancel()
        await asyncio.wait(running)
    for worker in running:
        if not worker.cancelled():
            worker.result()


def _register(app: procrastinate.App, runtime: Runtime, task: Task[...], *, with_schedule: bool) -> None:
    def run(
        context: procrastinate.JobContext, /, on_behalf_of: int | None = None, timestamp: int = 0, **ids: Any
    ) -> None:
        caller = Caller(runtime, Actor(ActorKind.SYSTEM, on_behalf_of))
        # Counted here, because a job that kills its worker never raises.
        if context.job.attempts < MAX_ATTEMPTS:
            task.run(caller, **ids)
        elif task.give_up:
            task.give_up(caller, **ids)
        else:
            raise RuntimeError(f"{task.name} failed {MAX_ATTEMPTS} times.")

    retry = procrastinate.RetryStrategy(max_attempts=MAX_ATTEMPTS, exponential_wait=2)
    registered = app.task(name=task.name, queue=task.queue, retry=retry, pass_context=True)(run)
    if task.cron and with_schedule:
        app.periodic(cron=task.cron)(registered)
