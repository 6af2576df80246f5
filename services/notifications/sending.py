from collections.abc import Iterable
from dataclasses import asdict

from sqlalchemy import column, delete, exists, select, table
from sqlalchemy.dialects.postgresql import insert

from services.kernel.access import ActorKind
from services.kernel.context import Context
from services.kernel.permissions import ROLE_PERMISSIONS, Permission
from services.notifications.dto import TOPIC_OF, Kind, Notice
from services.notifications.models import Notification, Preference

_GRANT = table("v_grant", column("id"), column("user_id"), column("role_key"), schema="app")
_ACCESS = table("v_job_access", column("grant_id"), column("subject_id"), schema="app")
_JOB_READERS = [role for role, permissions in ROLE_PERMISSIONS.items() if Permission.READ_JOBS in permissions]
_RENEWED = ("public_id", "text", "intent", "arguments", "count", "created_at", "due_at", "attempts", "sent_by")


def notify(ctx: Context, user_ids: Iterable[int], notice: Notice) -> None:
    """Leaves out whoever is acting, cannot see the job or has turned it off. It replaces an unread one like it."""
    # What the worker finds out on someone's behalf is news to them too.
    acting = None if ctx.actor.kind is ActorKind.SYSTEM else ctx.actor.user_id
    recipients = _who_may_hear(ctx, {user_id for user_id in user_ids if user_id != acting}, notice)
    if not recipients:
        return
    new = insert(Notification).values([{"user_id": user_id, **asdict(notice)} for user_id in recipients])
    replacing = new.on_conflict_do_update(
        index_elements=["user_id", "kind", "job_id", "about"],
        index_where=Notification.read_at.is_(None),
        set_={name: new.excluded[name] for name in _RENEWED},
    )
    ctx.session.execute(replacing)


def withdraw(ctx: Context, kind: Kind, job_id: int | None, about: str | None = None) -> None:
    """Takes back everyone's notices of this kind, read or not, once what they ask for is settled."""
    ctx.session.execute(delete(Notification).filter_by(kind=kind, job_id=job_id, about=about))


def _who_may_hear(ctx: Context, user_ids: set[int], notice: Notice) -> list[int]:
    holders = select(_GRANT.c.user_id).where(_GRANT.c.user_id.in_(user_ids)).distinct().order_by(_GRANT.c.user_id)
    is_off = Preference.modes[TOPIC_OF[notice.kind]].astext == "off"
    holders = holders.where(~exists().where(Preference.user_id == _GRANT.c.user_id, is_off))
    if notice.job_id is not None:
        reaches = exists().where(_ACCESS.c.grant_id == _GRANT.c.id, _ACCESS.c.subject_id == notice.job_id)
        holders = holders.where(_GRANT.c.role_key.in_(_JOB_READERS), reaches)
    return list(ctx.session.scalars(holders)) if user_ids else []
