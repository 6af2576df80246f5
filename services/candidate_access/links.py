"""Giving a link and taking it back. These check no permission: the command that owns the subject does."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import ColumnElement, func, select, update

from services.candidate_access.dto import Link, Scope
from services.candidate_access.models import Access
from services.kernel.context import Context


def issue_link(ctx: Context, scope: Scope, subject_id: int, application_id: int | None, expires_at: datetime) -> Link:
    """It replaces any earlier link to the same subject."""
    revoke_links(ctx, scope, [subject_id])
    access = Access(scope=scope, subject_id=subject_id, job_application_id=application_id, expires_at=expires_at)
    ctx.session.add(access)
    ctx.session.flush()
    return access.as_link()


def current_link(ctx: Context, scope: Scope, subject_id: int) -> Link | None:
    found = ctx.first(select(Access).filter_by(scope=scope, subject_id=subject_id).where(Access.is_open()))
    return found.as_link() if found else None


def open_links(ctx: Context, ids: Iterable[int]) -> dict[int, Link]:
    return {row.id: row.as_link() for row in ctx.all(select(Access).where(Access.id.in_(ids), Access.is_open()))}


def extend_link(ctx: Context, link: Link, expires_at: datetime) -> None:
    _change(ctx, Access.id == link.id, expires_at=expires_at)


def consume_link(ctx: Context, link: Link) -> None:
    """Records that it has served its purpose. Its page still opens, to show what was done."""
    _change(ctx, (Access.id == link.id) & Access.consumed_at.is_(None), consumed_at=func.now())


def revoke_links(ctx: Context, scope: Scope, subject_ids: Iterable[int]) -> None:
    _change(ctx, (Access.scope == scope) & Access.subject_id.in_(subject_ids), revoked_at=func.now())


def _change(ctx: Context, which: ColumnElement[bool], **values: object) -> None:
    ctx.session.execute(update(Access).where(which, Access.revoked_at.is_(None)).values(values))
