"""What the fault harness looks for at length, in brief."""

import asyncio
import os
import signal
import subprocess
import time
from contextlib import suppress

import psutil
import psycopg
import pytest

from db import embedded
from db.programs import postgres_programs
from services.files.service import StoreDown
from services.kernel import worker
from services.kernel.access import SYSTEM
from services.kernel.context import Caller
from services.kernel.queue import task
from services.kernel.settings import Settings


def queue(company, each, **ids):
    with Caller(company.runtime, SYSTEM).transaction("test") as ctx:
        each.defer(ctx, **ids)


def test_an_outage_costs_a_job_no_attempt(company):
    @task("score")
    def needs_the_store(caller, id):
        raise StoreDown("cut off")

    queue(company, needs_the_store, id=7)
    asyncio.run(worker.work(company.runtime, [needs_the_store], queues=["score"], until_empty=True))
    jobs = "SELECT status::text, attempts, args -> 'id', scheduled_at > now() FROM procrastinate_jobs"
    assert company.sql(f"{jobs} WHERE task_name = 'needs_the_store'") == [("todo", 0, 7, True)]


def test_a_worker_resumes_a_job_whose_end_it_could_not_record(company, monkeypatch):
    monkeypatch.setattr(worker, "_RECONNECT_AFTER_SECONDS", 0)
    runs = []

    @task("score")
    def twice(caller):
        runs.append(company.sql(f"{'GRANT DELETE ON procrastinate_jobs TO' if runs else revoking} talentflow_app"))
        if len(runs) == 2:
            os.kill(os.getpid(), signal.SIGTERM)

    revoking = "REVOKE DELETE ON procrastinate_jobs FROM"
    queue(company, twice)
    asyncio.run(asyncio.wait_for(worker.work(company.runtime, [twice], queues=["score"]), 120))
    assert len(runs) == 2
    assert company.value("SELECT count(*) FROM procrastinate_jobs WHERE task_name = 'twice'") == 0


def orphans_are_reaped():
    orphan = psutil.Process(int(subprocess.check_output(["sh", "-c", "sleep 0.2 >/dev/null & echo $!"])))
    return not psutil.wait_procs([orphan], timeout=5)[1]


def test_a_killed_embedded_server_comes_back_where_it_was(tmp_path, monkeypatch):
    if not orphans_are_reaped():
        pytest.skip("Without an init process, a killed server stays a zombie, which PostgreSQL takes for alive.")
    monkeypatch.setattr(embedded, "_LOOK_EVERY_SECONDS", 0.05)
    monkeypatch.setitem(embedded._SETTINGS, "fsync", "off")

    def started_at():
        with suppress(psycopg.OperationalError), psycopg.connect(url) as connection:
            return connection.execute("SELECT pg_postmaster_start_time()").fetchone()

    with embedded.embedded_database(tmp_path, postgres_programs(Settings().cache)) as url:
        before, ends = started_at(), time.monotonic() + 120
        os.kill(int((tmp_path / "postgres" / "postmaster.pid").read_text().split()[0]), signal.SIGKILL)
        while started_at() in (before, None):
            assert time.monotonic() < ends
            time.sleep(0.05)
    assert not (tmp_path / "postgres" / "postmaster.pid").exists()


def test_a_worker_stops_even_if_its_cancellation_was_lost_while_it_started(company):
    async def start():
        asyncio.current_task().cancel()
        with suppress(asyncio.CancelledError):
            await asyncio.sleep(0)
        await worker.work(company.runtime, [], until_empty=True)

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(start())
