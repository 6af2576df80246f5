"""Interviews as results."""

from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement, Select, column, exists, select, table

from services.interview.dto import InterviewView, Person
from services.interview.models import InterviewRow, Participant
from services.kernel.access import Actor, Subject
from services.kernel.context import Context
from services.kernel.deleted import is_not_deleted
from services.kernel.dto import CandidateName, JobName
from services.kernel.permissions import Permission
from services.kernel.statements import among, built_once

_USER = table("app_user", column("id"), column("name"), column("email"), column("time_zone"), schema="app")
_EVENT = table("v_interview_calendar", column("interview_id"), column("join_url"), column("problem"), schema="app")
_GRANT = table("v_grant", column("user_id"), schema="app")
_EVENTS = select(_EVENT).where(among(_EVENT.c.interview_id))
_HAS_ACCESS = exists().where(_GRANT.c.user_id == _USER.c.id).label("has_access")
_PEOPLE = select(_USER.c.id.label("pk"), _USER.c.name, _USER.c.email, _USER.c.time_zone, _HAS_ACCESS).where(
    among(_USER.c.id)
)


def view_interviews(ctx: Context, ids: Sequence[int]) -> list[InterviewView]:
    """Earliest first, whatever the actor may see."""
    rows = select(InterviewRow).where(InterviewRow.id.in_(ids))
    return views_of(ctx, rows.order_by(InterviewRow.starts_at, InterviewRow.id))


def visible_interviews(ctx: Context) -> Select[InterviewRow]:
    """Someone who sees an applicant only by being on their panel sees only the interviews that they sit in."""
    return _visible_to(ctx.actor, ctx.scope)


@built_once
def _visible_to(actor: Actor, permission: Permission) -> Select[InterviewRow]:
    sees_all, in_scope = (
        actor.can_on(each, Subject.JOB, InterviewRow.job_id) for each in (Permission.READ_PIPELINE, permission)
    )
    is_live = is_not_deleted(InterviewRow.candidate_id)
    return select(InterviewRow).where(in_scope, is_live, sees_all | sits_in(actor.user_id))


def sits_in(user_id: int | None) -> ColumnElement[bool]:
    return InterviewRow.id.in_(select(Participant.interview_id).filter_by(user_id=user_id))


def views_of(ctx: Context, query: Select[InterviewRow]) -> list[InterviewView]:
    if not (rows := ctx.all(query)):
        return []
    staff = people(ctx, {id for row in rows for id in (row.organiser_user_id, *row.panel_user_ids)})
    events = ctx.session.execute(_EVENTS, {"ids": [row.id for row in rows]})
    by_id = {id: (join_url, problem) for id, join_url, problem in events}
    return [_view(row, staff, *by_id.get(row.id, (None, None))) for row in rows]


def people(ctx: Context, user_ids: Collection[int]) -> dict[int, Person]:
    rows = ctx.session.execute(_PEOPLE, {"ids": list(user_ids)}) if user_ids else ()
    return {row.pk: Person.model_validate(row) for row in rows}


def _view(row: InterviewRow, staff: dict[int, Person], join_url: str | None, problem: str | None) -> InterviewView:
    parts = {
        "pk": row.id,
        "id": row.public_id,
        "application_pk": row.job_application_id,
        "candidate": CandidateName(
            pk=row.candidate_id, id=row.candidate_public_id, code=row.candidate_code, name=row.candidate_name
        ),
        "job": JobName(pk=row.job_id, id=row.job_public_id, code=row.job_code, title=row.job_title),
        "time_zone": row.scheduling_timezone,
        "candidate_time_zone": row.candidate_timezone,
        "loop": row.loop_id,
        "panel": [staff[id] for id in row.panel_user_ids],
        "organiser": staff[row.organiser_user_id],
        "join_url": join_url,
        "problem": problem,
    }
    return InterviewView.model_validate(vars(row) | parts)
