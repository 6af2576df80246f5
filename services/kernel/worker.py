"""Runs tasks through procrastinate."""

from collections.abc import Iterable
from typing import Any, get_args

import procrastinate

from services.kernel.access import Actor, ActorKind
from services.kernel.context import Caller, Runtime
from services.kernel.queue import Queue, Task

MAX_ATTEMPTS = 5
_STALLED_AFTER_SECONDS = 30


async def work(
    runtime: Runtime,
    tasks: Iterable[Task[...]],
    *,
    queues: Iterable[Queue] = get_args(Queue),
    until_empty: bool = False,
    concurrency: int = 3,
) -> None:
    """Without `until_empty` it also runs the periodic tasks, and stops cleanly on SIGTERM."""
    connector = procrastinate.PsycopgConnector(conninfo=runtime.conninfo, min_size=1, max_size=concurrency + 1)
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
        await app.run_worker_async(
            queues=list(queues),
            concurrency=concurrency,
            wait=not until_empty,
            listen_notify=not until_empty,
            install_signal_handlers=not until_empty,
            delete_jobs="successful",
        )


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
