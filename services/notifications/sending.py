from collections.abc import Iterable
from dataclasses import asdict, replace

from sqlalchemy import column, delete, exists, func, select, table
from sqlalchemy.dialects.postgresql import insert

from services.kernel.access import ActorKind
from services.kernel.context import Context
from services.kernel.permissions import ROLE_PERMISSIONS, Permission
from services.notifications.dto import COVERED_KINDS, TOPIC_OF, Kind, Notice
from services.notifications.models import Notification, Preference

_GRANT = table("v_grant", column("id"), column("user_id"), column("role_key"), schema="app")
_ACCESS = table("v_job_access", column("grant_id"), column("subject_id"), schema="app")
_COVERED = table(
    "v_covered_job", *map(column, ("absent_user_id", "absent_name", "covering_user_id", "job_id")), schema="app"
)
_COVER = table("v_cover", column("absent_user_id"), column("absent_name"), column("covering_user_id"), schema="app")
_JOB_READERS = [role for role, permissions in ROLE_PERMISSIONS.items() if Permission.READ_JOBS in permissions]
_RENEWED = ("public_id", "text", "intent", "arguments", "count", "created_at", "due_at", "attempts", "sent_by")


def notify(ctx: Context, user_ids: Iterable[int], notice: Notice) -> list[int]:
    """Returns who was told: nobody who is acting, cannot see the job or has turned it off.

    It replaces an unread one like it.
    """
    # What the worker finds out on someone's behalf is news to them too.
    acting = None if ctx.actor.kind is ActorKind.SYSTEM else ctx.actor.user_id
    meant = {user_id for user_id in user_ids if user_id != acting}
    covers = _covers(ctx, meant, notice)
    recipients = _who_may_hear(ctx, meant | {covering for _, _, covering in covers if covering != acting}, notice)
    if not recipients:
        return []
    passed_on = {covering: _passed_on(notice, name) for _, name, covering in covers if covering not in meant}
    # Someone who is away finds it in their list when they are back.
    away = {absent for absent, _, covering in covers if covering in (*recipients, acting)}
    rows = [
        {"user_id": id, "due_at": None if id in away else func.now(), **asdict(passed_on.get(id, notice))}
        for id in recipients
    ]
    new = insert(Notification).values(rows)
    replacing = new.on_conflict_do_update(
        index_elements=["user_id", "kind", "job_id", "about"],
        index_where=Notification.read_at.is_(None),
        set_={name: new.excluded[name] for name in _RENEWED},
    )
    ctx.session.execute(replacing)
    return recipients


def withdraw(ctx: Context, kind: Kind, job_id: int | None, about: str | None = None) -> None:
    """Takes back everyone's notices of this kind, read or not, once what they ask for is settled."""
    ctx.session.execute(delete(Notification).filter_by(kind=kind, job_id=job_id, about=about))


def _covers(ctx: Context, user_ids: set[int], notice: Notice) -> list[tuple[int, str, int]]:
    """Each who is away, their name, and who covers this for them."""
    if notice.kind not in COVERED_KINDS or not user_ids:
        return []
    cover = _COVER if notice.job_id is None else _COVERED
    covers = select(cover.c.absent_user_id, cover.c.absent_name, cover.c.covering_user_id).distinct()
    if notice.job_id is not None:
        covers = covers.where(cover.c.job_id == notice.job_id)
    elif TOPIC_OF[notice.kind] != "tasks":
        return []
    return [tuple(row) for row in ctx.session.execute(covers.where(cover.c.absent_user_id.in_(user_ids)))]


def _passed_on(notice: Notice, absent: str) -> Notice:
    arguments = {name: value for name, value in notice.arguments.items() if name != "mine"}
    return replace(notice, text=f"For {absent}: {notice.text}", arguments=arguments)


def _who_may_hear(ctx: Context, user_ids: set[int], notice: Notice) -> list[int]:
    holders = select(_GRANT.c.user_id).where(_GRANT.c.user_id.in_(user_ids)).distinct().order_by(_GRANT.c.user_id)
    is_off = Preference.modes[TOPIC_OF[notice.kind]].astext == "off"
    holders = holders.where(~exists().where(Preference.user_id == _GRANT.c.user_id, is_off))
    if notice.job_id is not None:
        reaches = exists().where(_ACCESS.c.grant_id == _GRANT.c.id, _ACCESS.c.subject_id == notice.job_id)
        holders = holders.where(_GRANT.c.role_key.in_(_JOB_READERS), reaches)
    return list(ctx.session.scalars(holders)) if user_ids else []
