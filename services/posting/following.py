"""What becomes of adverts when their job changes."""

from sqlalchemy import column, select, table

from services.kernel.context import Context
from services.posting.listing import view_postings
from services.posting.models import Posting
from services.posting.publishing import end, place_of, standing_postings
from services.requisition.dto import JobApproved, JobStatusChanged
from services.requisition.service import tell_with_owner

_STATUS = table("job_status_history", column("job_id"), column("status_key"), column("valid_from"), schema="app").c
_COPIED = ("key", "job_id", "job_version_id", "destination", "board", "must_have", "nice_to_have", "shows_pay")


def follow_status(ctx: Context, change: JobStatusChanged) -> None:
    """A hold only pauses them, which the view works out. Closing ends them."""
    if change.before == "closed" and change.is_undo:
        _put_back(ctx, change.job_id)
    standing = standing_postings(ctx, change.job_id)
    change.adverts.extend(str(place_of(each)) for each in standing)
    if change.after == "closed":
        end(ctx, standing, "job_closed")


def flag_outdated(ctx: Context, approved: JobApproved) -> None:
    """Approving a version is not publishing it: the public reads the old words until someone has seen the new."""
    ids = ctx.session.scalars(select(Posting.id).filter_by(job_id=approved.job_id, ended_at=None)).all()
    if ids and any(each.is_outdated for each in view_postings(ctx, ids)):
        news = "has a new version, but its advert still has the earlier words. Publish it again to update them."
        tell_with_owner(ctx, approved.job_id, "job_status", news)


def advertised_on(ctx: Context, job_id: int) -> list[str]:
    standing = select(Posting).filter_by(job_id=job_id, ended_at=None).order_by(Posting.id)
    return [str(place_of(each)) for each in ctx.all(standing)]


def _put_back(ctx: Context, job_id: int) -> None:
    """Those that the closing which is being undone took down, and not an earlier one."""
    earlier = select(_STATUS.valid_from).where(_STATUS.job_id == job_id, _STATUS.status_key != "closed")
    last_open = earlier.order_by(_STATUS.valid_from.desc()).offset(1).limit(1).scalar_subquery()
    ended = select(Posting).filter_by(job_id=job_id, ended_as="job_closed")
    for old in ctx.all(ended.where(Posting.ended_at > last_open)):
        ctx.add(Posting(**{name: getattr(old, name) for name in _COPIED}))
