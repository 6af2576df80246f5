"""Runs tasks through procrastinate."""

import asyncio
import logging
import sys
from collections.abc import Awaitable, Coroutine, Iterable
from contextlib import suppress
from typing import Any, get_args

import procrastinate
import psycopg
from procrastinate.exceptions import ConnectorException
from procrastinate.manager import JobManager
from procrastinate.signals import on_stop

from services.kernel.access import Actor, ActorKind
from services.kernel.context import Caller, Runtime
from services.kernel.errors import Unavailable
from services.kernel.queue import Queue, Task

Lane = tuple[list[Queue], int]
"""Queues, and how many of their jobs run at once."""

MAX_ATTEMPTS = 5
_STALLED_AFTER_SECONDS = 30
_RECONNECT_AFTER_SECONDS = 2
_POSTPONED_FOR_SECONDS = 30
_AHEAD_OF_ALL = 9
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

_log = logging.getLogger(__name__)


async def work(
    runtime: Runtime,
    tasks: Iterable[Task[...]],
    *,
    queues: Iterable[Queue] = get_args(Queue),
    until_empty: bool = False,
    concurrency: int = 3,
) -> None:
    """Without `until_empty` it also runs the periodic tasks, outlasts the database, and stops cleanly on SIGTERM."""
    tasks, stopping = list(tasks), asyncio.Event()
    if until_empty:
        return await _shift(runtime, tasks, [(list(queues), concurrency)], None)
    # After each reply from the database, a thread waits this long for one that is computing. The default is 5 ms.
    sys.setswitchinterval(0.0005)
    lanes = _lanes(list(queues), concurrency)
    with on_stop(stopping.set):
        while not stopping.is_set():
            try:
                await _shift(runtime, tasks, lanes, stopping)
            except (ConnectorException, psycopg.OperationalError):
                _log.exception("The worker lost the database, and will try again.")
            with suppress(TimeoutError):
                await asyncio.wait_for(stopping.wait(), _RECONNECT_AFTER_SECONDS)
    return None


async def _shift(runtime: Runtime, tasks: list[Task[...]], lanes: list[Lane], stopping: asyncio.Event | None) -> None:
    """It lasts until `stopping` is set or the database fails; with no `stopping`, until the queue is empty."""
    connections = sum(slots for _, slots in lanes) + 1
    connector = procrastinate.PsycopgConnector(conninfo=runtime.conninfo, min_size=1, max_size=connections)
    app = procrastinate.App(connector=connector)
    app.job_manager = jobs = _Jobs(connector)
    for task in tasks:
        _register(app, runtime, task, with_schedule=bool(stopping))

    @app.task(name="resume_stalled_jobs", queue="maintenance", priority=_AHEAD_OF_ALL)
    async def resume_stalled_jobs(timestamp: int = 0) -> None:
        """A killed worker leaves its jobs marked as running."""
        for job in await jobs.get_stalled_jobs(seconds_since_heartbeat=_STALLED_AFTER_SECONDS):
            with suppress(ConnectorException):  # Another worker was quicker.
                await JobManager.retry_job(jobs, job)

    if stopping:
        app.periodic(cron="* * * * * */20")(resume_stalled_jobs)
    async with app.open_async():
        await resume_stalled_jobs()
        workers = [
            app.run_worker_async(
                queues=list(names),
                concurrency=slots,
                wait=bool(stopping),
                listen_notify=bool(stopping),
                install_signal_handlers=False,
                delete_jobs="successful",
            )
            for names, slots in lanes
        ]
        await (_until_one_ends([*workers, stopping.wait(), jobs.lost_track.wait()]) if stopping else workers[0])


class _Jobs(JobManager):
    """A job whose end could not be recorded would count as running for as long as its worker did, so that one ends."""

    def __init__(self, connector: procrastinate.BaseConnector) -> None:
        super().__init__(connector)
        self.lost_track = asyncio.Event()

    async def register_worker(self) -> int:
        """The last step of starting. Python 3.11 loses a cancellation that comes just as a connection is ready."""
        worker_id = await super().register_worker()
        if (starting := asyncio.current_task()) and starting.cancelling():
            raise asyncio.CancelledError
        return worker_id

    async def finish_job(self, *args: Any, **named: Any) -> None:
        await self._record(super().finish_job(*args, **named))

    async def retry_job(self, *args: Any, **named: Any) -> None:
        await self._record(super().retry_job(*args, **named))

    async def _record(self, end: Awaitable[None]) -> None:
        try:
            await end
        except ConnectorException:
            self.lost_track.set()


def _lanes(queues: list[Queue], shared_slots: int) -> list[Lane]:
    own = [([queue], slots) for queue, slots in _OWN_SLOTS.items() if queue in queues]
    others = [queue for queue in queues if queue not in _OWN_SLOTS]
    return [*own, (others, shared_slots)] if others else own


async def _until_one_ends(work: list[Coroutine[Any, Any, object]]) -> None:
    """A cancelled worker finishes the jobs that it has begun."""
    running = list(map(asyncio.create_task, work))
    try:
        await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for each in running:
            each.cancel()
        ends = await asyncio.gather(*running, return_exceptions=True)
    for end in ends:
        if isinstance(end, Exception):
            raise end


def _register(app: procrastinate.App, runtime: Runtime, task: Task[...], *, with_schedule: bool) -> None:
    def run(
        context: procrastinate.JobContext, /, on_behalf_of: int | None = None, timestamp: int = 0, **ids: Any
    ) -> None:
        caller = Caller(runtime, Actor(ActorKind.SYSTEM, on_behalf_of))
        # Counted here, because a job that kills its worker never raises.
        if context.job.attempts < MAX_ATTEMPTS:
            _attempt(task, caller, ids, is_periodic=bool(timestamp))
        elif task.give_up:
            task.give_up(caller, **ids)
        else:
            raise RuntimeError(f"{task.name} failed {MAX_ATTEMPTS} times.")

    retry = procrastinate.RetryStrategy(max_attempts=MAX_ATTEMPTS, exponential_wait=2)
    registered = app.task(name=task.name, queue=task.queue, retry=retry, pass_context=True)(run)
    if task.cron and with_schedule:
        app.periodic(cron=task.cron)(registered)


def _attempt(task: Task[...], caller: Caller, ids: dict[str, Any], *, is_periodic: bool) -> None:
    """An outage is no fault of the job's, so it costs no attempt, however long it lasts."""
    try:
        task.run(caller, **ids)
    except Exception as error:
        if not isinstance(getattr(error, "orig", error), Unavailable | psycopg.errors.DiskFull):
            raise
        if not is_periodic:
            with caller.transaction("job.postpone") as ctx:
                task.postpone(ctx, _POSTPONED_FOR_SECONDS, ids)
