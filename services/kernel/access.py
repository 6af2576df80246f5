"""The one place that decides who may do what."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time
from enum import StrEnum
from typing import Any, Self
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, Select, SQLColumnExpression, column, false, literal, select, table, true

from services.kernel.errors import Forbidden
from services.kernel.permissions import ROLE_PERMISSIONS, Permission, Role
from services.kernel.statements import built_once


class ActorKind(StrEnum):
    USER = "user"
    SYSTEM = "system"
    INTEGRATION = "integration"
    AI_AGENT = "ai_agent"


class Subject(StrEnum):
    """What a grant can reach. Each has a view, `app.v_<subject>_access`, that says which rows."""

    JOB = "job"
    APPLICATION = "application"
    CANDIDATE = "candidate"
    INTAKE = "intake"


@dataclass(frozen=True)
class Grant:
    id: int
    role: Role
    scope: str | None
    is_company_wide: bool
    sees_scores: bool
    """The company's setting for the role."""

    def allows(self, permission: Permission) -> bool:
        if permission is Permission.SEE_SCORES:
            return self.sees_scores
        return permission in ROLE_PERMISSIONS[self.role] and (
            self.sees_scores or permission is not Permission.REVIEW_SCORES
        )


@dataclass(frozen=True)
class Actor:
    kind: ActorKind
    user_id: int | None = None
    """The person who acts, or on whose behalf an agent or the system acts."""
    name: str = "TalentFlow"
    email: str = ""
    time_zone: str = "UTC"
    date_order: str = "dmy"
    grants: tuple[Grant, ...] = ()

    @property
    def today(self) -> date:
        return datetime.now(ZoneInfo(self.time_zone)).date()

    def start_of(self, day: date) -> datetime:
        return datetime.combine(day, time(), ZoneInfo(self.time_zone))

    def acting_as(self, kind: ActorKind) -> Self:
        return replace(self, kind=kind)

    def can(self, permission: Permission, *, everywhere: bool = False) -> bool:
        return any(grant.allows(permission) for grant in self.grants if grant.is_company_wide or not everywhere)

    def require(self, permission: Permission) -> None:
        if not self.can(permission):
            raise Forbidden(f"Your role does not let you {permission.value}. An HR administrator can change that.")

    def can_on(
        self, permission: Permission, subject: Subject, id_column: SQLColumnExpression[Any]
    ) -> ColumnElement[bool]:
        """`can` for each row of a query, as its WHERE clause."""
        if self.can(permission, everywhere=True):
            return true()
        return _is_reached(subject, id_column, self.grants_with(permission))

    def grants_with(self, permission: Permission) -> tuple[int, ...]:
        return tuple(grant.id for grant in self.grants if grant.allows(permission))


SYSTEM = Actor(ActorKind.SYSTEM)
VISITOR = Actor(ActorKind.INTEGRATION, name="A visitor")


@built_once
def reached_by(subject: Subject, grants: tuple[int, ...]) -> Select[int]:
    """The ids of the rows that these grants reach."""
    access = table(f"v_{subject}_access", column("grant_id"), column("subject_id"), schema="app").c
    return select(access.subject_id).where(access.grant_id.in_([literal(id) for id in grants]))


@built_once
def _is_reached(subject: Subject, id_column: SQLColumnExpression[Any], grants: tuple[int, ...]) -> ColumnElement[bool]:
    """As a join it would always list the whole scope. IS TRUE lets the planner check a few rows one by one."""
    if not grants:
        return false()
    ids = reached_by(subject, grants)
    if subject is Subject.JOB:  # They are few, so listing them once is quicker.
        return id_column.in_(ids).is_(true())
    return ids.where(ids.selected_columns[0] == id_column).correlate_except(*ids.get_final_froms()).exists().is_(true())
