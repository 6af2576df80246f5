"""Working out who is calling."""

import hashlib
import secrets
from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any
from uuid import UUID

from sqlalchemy import ColumnElement, Double, Integer, Row, Select, bindparam, func, literal_column, select, update
from sqlalchemy.orm import Session

from db.engine import aside
from services.identity.dto import CredentialKind
from services.identity.models import Credential, LiveGrant, RoleRow, User
from services.identity.standing import StaffCaller
from services.kernel.access import Actor, ActorKind, Grant
from services.kernel.context import Caller, Context, Runtime
from services.kernel.errors import RateLimited, Unauthenticated
from services.kernel.permissions import Role

LIFETIMES = {
    CredentialKind.PERSONAL: timedelta(days=90),
    CredentialKind.AGENT: timedelta(days=365),
    CredentialKind.SIGN_IN: timedelta(hours=24),
    CredentialKind.MAILED_LINK: timedelta(minutes=15),
    CredentialKind.SESSION: timedelta(days=7),
    CredentialKind.WIDGET: timedelta(hours=1),
}

_Rows = Sequence[Row[*tuple[Any, ...]]]

_IS_LIVE = Credential.revoked_at.is_(None) & (Credential.expires_at > func.now())
_GRANTS = select(
    LiveGrant.__table__, User.name, User.email, User.time_zone, User.date_order, RoleRow.sees_scores
).where(LiveGrant.user_id == User.id, RoleRow.key == LiveGrant.role_key)
_BY_ID, _BY_EMAIL = (_GRANTS.where(column == bindparam("who")) for column in (User.id, User.email))


def _counting(holder: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
    """The grants of whom it finds, whose request it counts. Every request runs it, so it is one statement."""
    key = func.concat(literal_column("'user '"), holder.selected_columns.holder)
    is_allowed = func.app.take_allowance(key, bindparam("burst", type_=Integer), bindparam("rate", type_=Double))
    found = holder.add_columns(is_allowed.label("is_allowed")).cte()
    return _GRANTS.add_columns(found).where(User.id == found.c.holder)


_BY_SECRET = _counting(
    select(Credential.user_id.label("holder"), Credential.id.label("credential"), Credential.kind).where(
        Credential.secret_hash == bindparam("hash"), _IS_LIVE
    )
)
_BY_DIRECTORY_ID = _counting(
    select(User.id.label("holder")).filter_by(entra_tenant_id=bindparam("tenant"), entra_object_id=bindparam("object"))
)


def authenticate(runtime: Runtime, secret: str, kinds: Collection[CredentialKind]) -> Caller:
    """Also counts one request against the caller's rate limit."""
    rows = _counted(runtime, _BY_SECRET, hash=_hash(secret))
    if not rows or rows[0].kind not in kinds:
        raise Unauthenticated("That token or session is unknown, expired or revoked.")
    kind = ActorKind.AI_AGENT if rows[0].kind == CredentialKind.AGENT else ActorKind.USER
    return StaffCaller(runtime, _actor(rows, "That user", kind), channel=rows[0].kind, session_id=rows[0].credential)


def caller_by_directory_id(runtime: Runtime, tenant_id: UUID, object_id: UUID) -> Caller:
    """For a channel that has itself verified both ids. Also counts one request against the rate limit."""
    rows = _counted(runtime, _BY_DIRECTORY_ID, tenant=tenant_id, object=object_id)
    return StaffCaller(runtime, _actor(rows, "That account"), channel="teams")


def caller_by_email(runtime: Runtime, email: str) -> Caller:
    """For the server's command line, whose user is trusted to act as anyone."""
    return StaffCaller(runtime, _actor(_read(runtime, _BY_EMAIL, who=email.strip().lower()), email))


def caller_by_id(runtime: Runtime, user_id: int) -> Caller:
    """For queued work that continues a request, with the rights that its user has now."""
    return StaffCaller(runtime, _actor(_read(runtime, _BY_ID, who=user_id), "That user"))


def issue_credential(caller: Caller, kind: CredentialKind, lifetime: timedelta | None = None) -> str:
    """Returns the secret, which cannot be shown again."""
    with caller.transaction(f"credential.issue.{kind}") as ctx:
        return add_credential(ctx, kind, lifetime)


def add_credential(ctx: Context, kind: CredentialKind, lifetime: timedelta | None = None) -> str:
    secret = f"tf_{secrets.token_urlsafe(32)}"
    expires_at = func.now() + (lifetime or LIFETIMES[kind])
    ctx.add(Credential(user_id=ctx.actor.user_id, kind=kind, secret_hash=_hash(secret), expires_at=expires_at))
    ctx.audit("access" if kind is CredentialKind.WIDGET else "command")
    return secret


def revoke_credential(caller: Caller, secret: str) -> bool:
    return _revoke(caller, _is(secret)) > 0


def revoke_credentials(caller: Caller, kinds: Collection[CredentialKind]) -> int:
    return _revoke(caller, Credential.kind.in_(kinds))


def end_credentials(session: Session, user_id: int | None, *which: ColumnElement[bool]) -> int:
    ending = update(Credential).where(Credential.user_id == user_id, _IS_LIVE, *which).values(revoked_at=func.now())
    return len(session.scalars(ending.returning(Credential.id)).all())


def _revoke(caller: Caller, which: ColumnElement[bool]) -> int:
    with caller.transaction("credential.revoke") as ctx:
        return end_credentials(ctx.session, ctx.actor.user_id, which)


def _read(runtime: Runtime, grants: Select[*tuple[Any, ...]], **parameters: object) -> _Rows:
    with aside(runtime.engine).connect() as connection:
        return connection.execute(grants, parameters).all()


def _counted(runtime: Runtime, grants: Select[*tuple[Any, ...]], **parameters: object) -> _Rows:
    rate = runtime.settings.rate_per_second
    rows = _read(runtime, grants, burst=runtime.settings.rate_burst, rate=rate, **parameters)
    if rows and not rows[0].is_allowed:
        raise RateLimited(f"That is more than {rate:g} requests a second. Wait a moment.")
    return rows


def _actor(rows: _Rows, who: str, kind: ActorKind = ActorKind.USER) -> Actor:
    if not rows:
        raise Unauthenticated(f"{who} has no access to TalentFlow.")
    user = rows[0]
    grants = tuple(Grant(row.id, Role(row.role_key), row.scope, row.is_company_wide, row.sees_scores) for row in rows)
    return Actor(kind, user.user_id, user.name, user.email, user.time_zone, user.date_order, grants)


def _is(secret: str) -> ColumnElement[bool]:
    return Credential.secret_hash == _hash(secret)


def _hash(secret: str) -> bytes:
    return hashlib.sha256(secret.encode(errors="replace")).digest()
