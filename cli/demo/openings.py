"""The jobs that generated people apply to, beyond the sample's six: last year's, and big ones for large demos."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from cli.demo.history import backdate_jobs, lift_guards
from cli.demo.sample import read_data
from cli.demo.stories import Fate
from cli.demo.words import Trade, trades, words
from services.identity.service import caller_by_email
from services.kernel.context import Context
from services.requisition.dto import DraftJob, PutForward
from services.requisition.service import approve_job, draft_job, submit_job

SAMPLE_JOBS = 6
PAST_JOBS = 16
_HIRES = (2, 1, 3, 1, 2, 0, 2, 3, 1, 2, 2, 0, 3, 2, 1, 2)
"""On each past job. One with none was cancelled."""

_CLOSE = """
    WITH job AS (UPDATE app.job SET status_key = 'closed', closed_as = %(outcome)s WHERE id = %(job)s)
    UPDATE app.job_status_history SET valid_to = %(at)s WHERE job_id = %(job)s AND valid_to IS NULL
"""
_CLOSED = """
    INSERT INTO app.job_status_history (job_id, status_key, valid_from, actor_kind, actor_user_id)
    VALUES (%(job)s, 'closed', %(at)s, 'user', app.primary_recruiter(%(job)s))
"""


@dataclass(frozen=True)
class Opening:
    id: int
    trade: Trade
    opened: datetime
    closed: datetime | None = None
    fates: tuple[Fate, ...] = ()
    """Of the first to be generated for it."""


def sample_job(ctx: Context, index: int, /) -> Opening:
    return _opening(ctx, f"JOB-{1001 + index}", trades()[index])


def past_job(ctx: Context, number: int, /) -> Opening:
    """One of the six again. A closed job gives up its title to an open one, so no nickname becomes ambiguous."""
    index, hires = number % SAMPLE_JOBS, _HIRES[number]
    terms = read_data("company")["jobs"][index] | {"vacancies": hires or 1}
    owner = terms.pop("owner")
    code = _open(ctx, "helen" if number % 5 == 4 else owner, terms, timedelta(days=402 - 22 * number))
    job = _opening(ctx, code, trades()[index])
    closed = job.opened + timedelta(days=56 + number * 9 % 13)
    closing = {"job": job.id, "at": closed}
    ctx.connection.execute(_CLOSE, closing | {"outcome": "filled" if hires else "cancelled"})
    ctx.connection.execute(_CLOSED, closing)
    fates: list[Fate] = ["hired"] * hires
    fates += ["declined"] * (number % 7 in (0, 2, 5))
    return replace(job, closed=closed, fates=tuple(fates))


def big_job(ctx: Context, batch: int, /) -> Opening:
    turn, index = divmod(batch, len(trades()) - SAMPLE_JOBS)
    trade = trades()[SAMPLE_JOBS + index]
    if opened := ctx.connection.execute("SELECT code FROM demo.job WHERE batch = %s", [batch]).fetchone():
        return _opening(ctx, opened[0], trade)
    first, *others = trade["core"]
    terms = {
        "title": trade["titles"][turn % len(trade["titles"])],
        "location": words()["places"][batch % len(words()["places"])].partition("/")[0],
        "department": trade["department"][0],
        "brand": "Larkfield Digital" if batch % 2 else "Larkfield Home",
        "vacancies": 30,
        "requirements": [f"{first}, 2 years, must have", *others, f"{2 + turn % 4} years of experience"],
    }
    code = _open(ctx, "jonas", terms, timedelta(days=60 + batch * 37 % 310))
    ctx.connection.execute("INSERT INTO demo.job VALUES (%s, %s)", [batch, code])
    return _opening(ctx, code, trade)


def _open(ctx: Context, owner: str, terms: dict[str, Any], ago: timedelta) -> str:
    """Through the real commands. It leaves the guards lifted."""

    def acting(first_name: str) -> Context:
        staff = replace(ctx, caller=caller_by_email(ctx.caller.runtime, f"{first_name}@example.com"))
        staff.introduce()
        return staff

    recruiter = acting(owner)
    job = draft_job(recruiter, DraftJob.model_validate(terms | {"employment_type": "full_time"})).job
    submit_job(recruiter, PutForward(job=job.code))
    approve_job(acting("grace"), PutForward(job=job.code))
    ctx.introduce()
    lift_guards(ctx)
    backdate_jobs(ctx, [job.pk], ago)
    ctx.connection.execute("DELETE FROM app.notification WHERE job_id = %s", [job.pk])
    return job.code


def _opening(ctx: Context, code: str, trade: Trade) -> Opening:
    [(id, opened)] = ctx.connection.execute("SELECT id, created_at FROM app.job WHERE reference_code = %s", [code])
    return Opening(id, trade, opened)
