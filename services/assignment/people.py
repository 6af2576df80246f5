"""Who can be given what."""

from collections.abc import Collection

from sqlalchemy import column, exists, select, table

from services.assignment.dto import Colleague, Duty
from services.kernel.context import Context
from services.kernel.permissions import ROLE_PERMISSIONS, Permission, Role

NEEDS = {
    Duty.PRIMARY_RECRUITER: Permission.MANAGE_APPLICATIONS,
    Duty.SUPPORTING_RECRUITER: Permission.MANAGE_APPLICATIONS,
    Duty.SOURCER: Permission.READ_PIPELINE,
    Duty.COORDINATOR: Permission.READ_PIPELINE,
    Duty.HIRING_MANAGER: Permission.EDIT_JOBS,
    Duty.INTERVIEWER: Permission.READ_CANDIDATES,
}
_USER = table("app_user", column("id"), column("name"), column("email"), schema="app")
_GRANT = table("v_grant", column("id"), column("user_id"), column("role_key"), schema="app")
_SCOPE = table("v_job_in_scope", column("grant_id"), column("job_id"), schema="app")


class Reach:
    """What some people's roles let them do on some jobs."""

    def __init__(self, ctx: Context, user_ids: Collection[int], job_ids: Collection[int]) -> None:
        roles = select(_GRANT.c.user_id, _SCOPE.c.job_id, _GRANT.c.role_key).join_from(
            _GRANT, _SCOPE, _SCOPE.c.grant_id == _GRANT.c.id
        )
        rows = ctx.session.execute(roles.where(_GRANT.c.user_id.in_(user_ids), _SCOPE.c.job_id.in_(job_ids)))
        self._held = {tuple(row) for row in rows}

    def allows(self, user_id: int, job_id: int, duty: Duty) -> bool:
        return any((user_id, job_id, role) in self._held for role in Role if NEEDS[duty] in ROLE_PERMISSIONS[role])


def colleagues(ctx: Context, user_ids: Collection[int | None]) -> dict[int, Colleague]:
    has_access = exists().where(_GRANT.c.user_id == _USER.c.id).label("has_access")
    people = select(_USER.c.id.label("pk"), _USER.c.name, _USER.c.email, has_access).where(_USER.c.id.in_(user_ids))
    return {row.pk: Colleague.model_validate(row) for row in ctx.session.execute(people)}


def recruiter_ids(ctx: Context) -> set[int]:
    return set(ctx.session.scalars(select(_GRANT.c.user_id).where(_GRANT.c.role_key == Role.RECRUITER)))
