"""Writing the past, which the application's role and the triggers rightly refuse."""

from collections.abc import Iterable
from datetime import timedelta
from importlib.resources import files

import psycopg

from db.errors import SetupError
from services.application.dto import ApplicationsOpened
from services.kernel.context import Context

_BACKDATE_JOBS = """
    WITH job AS (UPDATE app.job SET created_at = created_at - %(by)s WHERE id = ANY (%(jobs)s)),
         version AS (UPDATE app.job_version SET created_at = created_at - %(by)s WHERE job_id = ANY (%(jobs)s)),
         scoring AS (UPDATE app.job_scoring_assignment SET valid_from = valid_from - %(by)s
                     WHERE job_id = ANY (%(jobs)s)),
         sent AS (UPDATE app.job_submission SET created_at = created_at - %(by)s WHERE job_id = ANY (%(jobs)s)),
         decided AS (UPDATE app.approval_decision SET decided_at = decided_at - %(by)s
                     WHERE step_id IN (SELECT id FROM app.v_approval_step WHERE job_id = ANY (%(jobs)s))),
         owner AS (UPDATE app.job_assignment SET valid_from = valid_from - %(by)s WHERE job_id = ANY (%(jobs)s))
    UPDATE app.job_status_history SET valid_from = valid_from - %(by)s, valid_to = valid_to - %(by)s
    WHERE job_id = ANY (%(jobs)s) AND valid_to IS NOT NULL
"""
# Afterwards, or it would overlap a period that has not moved yet.
_BACKDATE_PRESENT_STATUS = """
    UPDATE app.job_status_history SET valid_from = valid_from - %(by)s
    WHERE job_id = ANY (%(jobs)s) AND valid_to IS NULL
"""


def lift_guards(ctx: Context) -> None:
    """For the rest of this transaction, acts as the database's owner, with no trigger firing."""
    try:
        ctx.connection.execute("SET LOCAL ROLE NONE; SET LOCAL session_replication_role = replica")
    except psycopg.errors.InsufficientPrivilege:
        raise SetupError("The demo needs a database role that may set session_replication_role.") from None


def backdate_jobs(ctx: Context, job_ids: Iterable[int], by: timedelta) -> None:
    moving = {"jobs": list(job_ids), "by": by}
    ctx.connection.execute(_BACKDATE_JOBS, moving)
    ctx.connection.execute(_BACKDATE_PRESENT_STATUS, moving)


def run_around_scoring(ctx: Context, script: str, applications: str) -> None:
    """Between the script's two halves, the real scorer scores what the query `applications` lists by job."""
    before, after = _read(script).split("-- After scoring")
    ctx.connection.execute(before)
    for job_id, ids in ctx.connection.execute(applications).fetchall():
        ctx.emit(ApplicationsOpened(job_id, ids))
    ctx.connection.execute(after)


def run_script(ctx: Context, script: str) -> None:
    ctx.connection.execute(_read(script))


def _read(script: str) -> str:
    return files(__package__).joinpath(script).read_text(encoding="utf-8")
