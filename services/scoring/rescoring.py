"""When scores are made, and who hears that they moved."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import get_args

from sqlalchemy import ColumnElement, func, select, text
from sqlalchemy.orm import aliased

from services.application.dto import ApplicationsOpened
from services.assignment.service import owners_of
from services.candidate.dto import CvChanged
from services.kernel.context import Caller, Context
from services.kernel.queue import task
from services.notifications.dto import Notice
from services.notifications.service import notify
from services.requisition.dto import JobApproved
from services.requisition.service import job_names
from services.scoring.dto import Band
from services.scoring.models import AtsResult, Scorable
from services.scoring.results import Ready, score, work_ahead
from services.screening.dto import AnswerRecorded

BEST_FIRST: tuple[Band, ...] = get_args(Band)
_BATCH = 500
_ACTION = "score.rescore"
_SEES_SCORES = text("""
    SELECT true FROM app.v_grant g
    JOIN ref.role ON role.key = g.role_key AND sees_scores AND role.key <> 'interviewer'
    JOIN app.v_job_access access ON access.grant_id = g.id
    WHERE g.user_id = :user AND access.subject_id = :job
""")


def score_opened_applications(ctx: Context, event: ApplicationsOpened) -> None:
    score(ctx, event.job_id, Scorable.id.in_(event.application_ids))


def score_new_cv(ctx: Context, event: CvChanged) -> None:
    theirs = Scorable.candidate_id == event.candidate_id
    for job_id in ctx.session.scalars(select(Scorable.job_id).where(theirs).order_by(Scorable.job_id)).all():
        if made := score(ctx, job_id, theirs):
            _tell_owners(ctx, job_id, AtsResult.id.in_(made), "after a change of CV")


def score_new_answer(ctx: Context, event: AnswerRecorded) -> None:
    if made := score(ctx, event.job_id, Scorable.id == event.application_id):
        _tell_owners(ctx, event.job_id, AtsResult.id.in_(made), "after an answer was recorded")


def queue_rescore(ctx: Context, event: JobApproved) -> None:
    queue_rescore_of(ctx, event.job_id)


def queue_rescore_of(ctx: Context, job_id: int) -> None:
    rescore_job.defer(ctx, job_id=job_id, after_result_id=ctx.session.scalar(select(func.max(AtsResult.id))) or 0)


@task("score")
def rescore_job(caller: Caller, job_id: int, after_result_id: int) -> None:
    rescore(caller, job_id)
    # Counted from the table, so that a rescore that was cut short and resumed still reports all of it.
    with caller.transaction(_ACTION) as ctx:
        _tell_owners(
            ctx, job_id, AtsResult.id > after_result_id, "in a rescore after its requirements or scoring changed"
        )


def rescore(caller: Caller, job_id: int) -> None:
    """In batches, so that an applicant who arrives meanwhile waits for one batch at most."""
    with caller.transaction(_ACTION) as ctx:
        ids = ctx.session.scalars(select(Scorable.id).filter_by(job_id=job_id).order_by(Scorable.id)).all()
    batches = [Scorable.id.in_(ids[start : start + _BATCH]) for start in range(0, len(ids), _BATCH)]

    def store(batch: ColumnElement[bool], ready: Ready) -> None:
        with caller.transaction(_ACTION) as ctx:
            score(ctx, job_id, batch, ready)

    # The database stores one batch while the next is being worked out.
    with ThreadPoolExecutor(1) as thread:
        storing = None
        for batch in batches:
            with caller.transaction(_ACTION) as ctx:
                ready = work_ahead(ctx, job_id, batch)
            if storing:
                storing.result()
            storing = thread.submit(store, batch, ready)
        if storing:
            storing.result()


def _tell_owners(ctx: Context, job_id: int, new: ColumnElement[bool], why: str) -> None:
    old = aliased(AtsResult)
    replaced = (old.job_application_id == AtsResult.job_application_id) & (old.superseded_by_id == AtsResult.id)
    shifts = (
        select(AtsResult.job_application_id, old.band, AtsResult.band)
        .join(old, replaced & (old.band != AtsResult.band))
        .join(Scorable, Scorable.id == AtsResult.job_application_id)
        .where(new, AtsResult.is_current, Scorable.job_id == job_id)
    )
    rose = {id: BEST_FIRST.index(now) < BEST_FIRST.index(was) for id, was, now in ctx.session.execute(shifts)}
    if not rose:
        return
    job = job_names(ctx, [job_id])[job_id]
    for user_id, owned in owners_of(ctx, job_id, list(rose)).items():
        if (counts := Counter(rose[id] for id in owned)) and _sees_scores(ctx, user_id, job_id):
            told = f"Bands shifted for your applicants to {job} {why}: {counts[True]:,} up, {counts[False]:,} down."
            notice = Notice("scores_moved", told, "application.list", {"job": job.code}, job_id)
            notify(ctx, [user_id], notice)


def _sees_scores(ctx: Context, user_id: int, job_id: int) -> bool:
    return bool(ctx.session.scalar(_SEES_SCORES, {"user": user_id, "job": job_id}))
