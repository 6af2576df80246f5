"""What someone has missed."""

from datetime import UTC, date, datetime, timedelta

from sqlalchemy import column, func, select, table, text

from services.kernel.access import Subject
from services.kernel.context import Context
from services.kernel.errors import Invalid
from services.kernel.permissions import Permission
from services.notifications.service import notifications_since
from services.requisition.service import find_job, job_names
from services.worklist.dto import JobNews, News

_MOST_JOBS, _MOST_NOTIFICATIONS = 8, 10
_JOB = table("job", column("id"), column("current_primary_recruiter_id"), schema="app")
_COVER = table("v_cover", column("absent_user_id"), column("covering_user_id"), schema="app")
_COUNTS = text("""
    SELECT job_id,
           count(*) FILTER (WHERE what = 'applied') AS applied,
           count(*) FILTER (WHERE what = 'moved') AS moved,
           count(*) FILTER (WHERE what = 'booked') AS booked,
           count(*) FILTER (WHERE what = 'hired') AS hired,
           count(*) FILTER (WHERE what = 'rejected') AS rejected,
           count(*) FILTER (WHERE what = 'withdrawn') AS withdrawn
    FROM (SELECT job_id, 'applied' AS what FROM app.job_application
          WHERE applied_at >= :since AND status_key NOT IN ('merged', 'transferred')
          UNION ALL
          SELECT job_id, 'moved' FROM app.job_application a JOIN ref.pipeline_stage s ON s.id = a.stage_id
          WHERE status_key = 'active' AND stage_entered_at >= :since AND s.kind <> 'applied'
          UNION ALL
          SELECT job_id, status_key FROM app.job_application
          WHERE terminal_at >= :since AND status_key IN ('hired', 'rejected', 'withdrawn')
          UNION ALL
          SELECT job_id, 'booked' FROM app.v_interview WHERE created_at >= :since AND status <> 'cancelled') event
    WHERE job_id = ANY (:jobs) GROUP BY job_id ORDER BY count(*) DESC, job_id
""")


def news_for(ctx: Context, day: date | None, job: str | None) -> News:
    """With no day and no earlier visit, it goes back a day."""
    last_here = None if day else ctx.session.scalar(select(func.app.last_here(ctx.actor.user_id)))
    since = ctx.actor.start_of(day) if day else last_here or datetime.now(UTC) - timedelta(days=1)
    if since > datetime.now(UTC):
        raise Invalid("since", "That day is still to come. Since when?")
    rows = ctx.session.execute(_COUNTS, {"since": since, "jobs": _their_jobs(ctx, job)}).all()
    names = job_names(ctx, [row.job_id for row in rows[:_MOST_JOBS]])
    return News(
        since=since,
        is_since_last_here=last_here is not None,
        jobs=[JobNews(job=names[row.job_id], **row._asdict()) for row in rows[:_MOST_JOBS]],
        more_jobs=len(rows[_MOST_JOBS:]),
        notifications=[] if job else notifications_since(ctx, since, _MOST_NOTIFICATIONS),
    )


def _their_jobs(ctx: Context, job: str | None) -> list[int]:
    """Those that they own or cover. For someone who has none, all whose applicants they see."""
    jobs = select(_JOB.c.id).where(ctx.visible(Subject.JOB, _JOB.c.id, Permission.READ_PIPELINE))
    if job:
        return list(ctx.session.scalars(jobs.filter_by(id=find_job(ctx.under(Permission.READ_JOBS), job).pk)))
    owner, me = _JOB.c.current_primary_recruiter_id, ctx.actor.user_id
    is_theirs = (owner == me) | owner.in_(select(_COVER.c.absent_user_id).filter_by(covering_user_id=me))
    seen = ctx.session.execute(jobs.add_columns(is_theirs)).all()
    return [id for id, theirs in seen if theirs] or [id for id, _ in seen]
