"""What a person has allowed to be sent without a preview of its own. The database checks each mail against it."""

from collections.abc import Sequence

from sqlalchemy import func, select, update

from services.kernel.context import Context
from services.mail.dto import Announcement
from services.mail.models import Policy


def announce(ctx: Context, application_id: int | None, announcement: Announcement, job_id: int | None = None) -> int:
    """For a command whose preview shows the announcement's words. With no application or job, an administrator's."""
    topic, subject_id, words = announcement.topic, announcement.subject_id, announcement.words
    ctx.session.flush()  # The confirmation that the policy cites.
    policy = Policy(
        topic=topic, subject_id=subject_id, job_application_id=application_id, job_id=job_id, announced=words
    )
    ctx.session.add(policy)
    ctx.session.flush()
    return policy.id


def policy_for(ctx: Context, topic: str, subject_id: int | None) -> Policy | None:
    live = select(Policy).filter_by(topic=topic, subject_id=subject_id, ended_at=None)
    return ctx.first(live.order_by(Policy.id.desc()))


def end_policies(ctx: Context, topic: str, subject_ids: Sequence[int] | None) -> None:
    """With no subjects, the topic's standing policy."""
    which = Policy.subject_id.is_(None) if subject_ids is None else Policy.subject_id.in_(subject_ids)
    ctx.session.execute(update(Policy).filter_by(topic=topic, ended_at=None).where(which).values(ended_at=func.now()))
