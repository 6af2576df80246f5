"""Which notifications should go out now. Whoever sends them claims them first, so that each goes once."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, func, select, update

from services.kernel.context import Context
from services.notifications.dto import TOPIC_OF, Batch, Route
from services.notifications.models import Notification
from services.notifications.preferences import preferences_of
from services.notifications.reading import is_own, views_of
from services.notifications.timing import when_in_digest, when_not_quiet

_IS_DUE = Notification.due_at <= func.now()


def users_with_notifications_due(ctx: Context) -> list[int]:
    due = select(Notification.user_id).where(_IS_DUE).group_by(Notification.user_id)
    return list(ctx.session.scalars(due.order_by(func.min(Notification.due_at))))


def due_batch(ctx: Context) -> Batch | None:
    """The actor's. It puts off what must wait, and settles what is read, turned off or no longer theirs to see."""
    preferences, now = preferences_of(ctx), ctx.session.scalars(select(func.now())).one()
    zone = ZoneInfo(preferences.time_zone or ctx.actor.time_zone)
    theirs = select(Notification, is_own(ctx)).where(Notification.user_id == ctx.actor.user_id, _IS_DUE)
    due, is_digest = [], False
    for row, may_see in ctx.session.execute(theirs.order_by(Notification.id).with_for_update(of=Notification)).all():
        mode = preferences.mode_of(TOPIC_OF[row.kind])
        if row.read_at or not may_see or mode == "off":
            row.due_at = None
            continue
        if row.kind == "agenda":  # It was asked for at this very time.
            due.append(row)
            continue
        if mode == "digest":
            send_at = when_in_digest(preferences, zone, row.created_at, now)
        else:
            send_at = when_not_quiet(preferences, zone, now)
        if send_at > now:
            row.due_at = send_at
        else:
            due.append(row)
            is_digest |= mode == "digest"
    return Batch(views_of(ctx, due), is_digest, max(row.attempts for row in due)) if due else None


def claim_batch(ctx: Context, batch: Batch, route: Route | None) -> bool:
    """All or none. With no route, they stay in the person's list alone."""
    still_due = select(Notification.id).where(_of(batch), _IS_DUE, Notification.read_at.is_(None))
    if len(ctx.session.scalars(still_due.order_by(Notification.id).with_for_update()).all()) < len(batch.notifications):
        return False
    ctx.session.execute(update(Notification).where(_of(batch)).values(due_at=None, sent_by=route))
    return True


def put_back(ctx: Context, batch: Batch, wait: timedelta) -> None:
    """For a claimed batch that certainly did not arrive."""
    again = {"due_at": func.now() + wait, "sent_by": None, "attempts": Notification.attempts + 1}
    ctx.session.execute(update(Notification).where(_of(batch)).values(again))


def send_nothing_to(ctx: Context, user_id: int) -> None:
    ctx.session.execute(update(Notification).where(Notification.user_id == user_id, _IS_DUE).values(due_at=None))


def _of(batch: Batch) -> ColumnElement[bool]:
    return Notification.public_id.in_([each.id for each in batch.notifications])
