"""The agenda's lines as the database gives them, within what the actor may see."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Row, Select, bindparam, column, false, func, or_, select, table

from services.kernel.access import Actor, Subject
from services.kernel.context import Context
from services.kernel.dto import CandidateName, JobName
from services.kernel.permissions import Permission
from services.kernel.statements import among_if_given, built_once
from services.worklist.dto import AgendaItem, Section, Urgency

Line = Row[*tuple[Any, ...]]


@dataclass(frozen=True)
class Kind:
    section: Section
    urgency: Urgency
    permission: Permission


# Within an urgency, lines come in this order.
KINDS = {
    "interview": Kind("interviews", Urgency.URGENT, Permission.READ_INTERVIEWS),
    "offer_accepted": Kind("offers", Urgency.URGENT, Permission.DECIDE),
    "offer_answered": Kind("offers", Urgency.URGENT, Permission.MAKE_OFFERS),
    "offer_approval": Kind("approvals", Urgency.URGENT, Permission.APPROVE_OFFERS),
    "offer_to_issue": Kind("offers", Urgency.URGENT, Permission.MAKE_OFFERS),
    "offer_expiring": Kind("offers", Urgency.URGENT, Permission.MAKE_OFFERS),
    "job_approval": Kind("approvals", Urgency.URGENT, Permission.APPROVE_JOBS),
    "privacy_request": Kind("privacy", Urgency.URGENT, Permission.HANDLE_PRIVACY),
    "task": Kind("tasks", Urgency.TODAY, Permission.USE),
    "reply": Kind("replies", Urgency.TODAY, Permission.SEND_MAIL),
    "no_time_suits": Kind("replies", Urgency.TODAY, Permission.SCHEDULE),
    "feedback": Kind("feedback", Urgency.TODAY, Permission.GIVE_FEEDBACK),
    "interview_arranged": Kind("interviews", Urgency.TODAY, Permission.READ_INTERVIEWS),
    "offer_sent_back": Kind("offers", Urgency.TODAY, Permission.MAKE_OFFERS),
    "opinions": Kind("feedback", Urgency.TODAY, Permission.GIVE_OPINION),
    "assessment": Kind("feedback", Urgency.TODAY, Permission.ASSESS),
    "mail_problems": Kind("replies", Urgency.TODAY, Permission.SEND_MAIL),
    "unbooked": Kind("waiting", Urgency.TODAY, Permission.SCHEDULE),
    "offer_to_chase": Kind("approvals", Urgency.TODAY, Permission.READ_OFFERS),
    "job_to_chase": Kind("approvals", Urgency.TODAY, Permission.EDIT_JOBS),
    "no_owner": Kind("waiting", Urgency.TODAY, Permission.ASSIGN),
    "inbox": Kind("inbox", Urgency.TODAY, Permission.WORK_INBOX),
    "new_applicants": Kind("new_applicants", Urgency.BACKLOG, Permission.MANAGE_APPLICATIONS),
    "noes": Kind("new_applicants", Urgency.BACKLOG, Permission.DECIDE),
    "waiting": Kind("waiting", Urgency.BACKLOG, Permission.MANAGE_APPLICATIONS),
    "unheard": Kind("unheard", Urgency.BACKLOG, Permission.SEND_MAIL),
}
SIGNS = {
    "arrange_offer": Permission.MAKE_OFFERS,
    "look_at": Permission.SEE_SCORES,
    "arrange_interview": Permission.SCHEDULE,
    "arrange_assessment": Permission.ASSESS,
}
"""The kinds of line that suggestions are made from, the best first."""

_ON_A_PANEL = (Permission.READ_INTERVIEWS, Permission.GIVE_FEEDBACK)
_COLUMNS = ("kind", "user_id", "job_id", "application_id", "candidate_id", "number", "at", "label", "days", "late")
_JOB = table("v_job", *map(column, ("id", "public_id", "reference_code", "title")), schema="app")
_CANDIDATE = table("candidate", *map(column, ("id", "public_id", "reference_code", "display_name")), schema="app")
_USER = table("app_user", column("id"), column("name"), schema="app")
_PATIENCE = timedelta(days=1)


def lines_of(ctx: Context, job: JobName | None, *, with_signs: bool, most: int) -> list[Line]:
    """At most so many of each kind, each with how many there are of it."""
    asked = {"with_signs": with_signs, "jobs": [job.pk] if job else None, "most": most}
    return list(ctx.session.execute(_lines(ctx.actor), asked))


@built_once
def _lines(actor: Actor) -> Select[*tuple[Any, ...]]:
    line = func.app.agenda(actor.user_id, bindparam("with_signs")).table_valued(*_COLUMNS)
    place = func.row_number().over(
        partition_by=line.c.kind, order_by=(line.c.number.desc(), line.c.at, line.c.job_id, line.c.label)
    )
    ranked = select(line, place.label("place"), func.count().over(partition_by=line.c.kind).label("of_its_kind"))
    seen = ranked.where(_may_see(actor, line.c), among_if_given(line.c.job_id, "jobs")).subquery()
    named = (
        select(seen, _USER.c.name.label("whose"), *_labelled("job", _JOB), *_labelled("person", _CANDIDATE))
        .join_from(seen, _USER, _USER.c.id == seen.c.user_id)
        .outerjoin(_JOB, _JOB.c.id == seen.c.job_id)
        .outerjoin(_CANDIDATE, _CANDIDATE.c.id == seen.c.candidate_id)
    )
    return named.where(seen.c.place <= bindparam("most")).order_by(seen.c.place)


def item_of(ctx: Context, line: Line, now: datetime, day_ends: datetime) -> AgendaItem:
    kind = KINDS[line.kind]
    urgency = kind.urgency
    if kind.section == "interviews" and line.at >= day_ends:
        urgency = Urgency.COMING
    elif line.kind in ("reply", "feedback") and line.at < now - _PATIENCE:
        urgency = Urgency.URGENT
    return AgendaItem(
        kind=line.kind,
        section=kind.section,
        urgency=urgency,
        job=job_of(line) if line.job_id else None,
        candidate=candidate_of(line) if line.candidate_id else None,
        number=line.number,
        at=line.at,
        label=line.label,
        limit_days=line.days,
        late=line.late,
        covering_for=None if line.user_id == ctx.actor.user_id else line.whose,
    )


def job_of(line: Line) -> JobName:
    return JobName(pk=line.job_id, id=line.job_public_id, code=line.job_reference_code, title=line.job_title)


def candidate_of(line: Line) -> CandidateName:
    code, name = line.person_reference_code, line.person_display_name
    return CandidateName(pk=line.candidate_id, id=line.person_public_id, code=code, name=name)


def _labelled(prefix: str, of: Any) -> list[ColumnElement[Any]]:
    return [each.label(f"{prefix}_{each.name}") for each in of.c if each.name != "id"]


def _may_see(actor: Actor, line: Any) -> ColumnElement[bool]:
    """Kinds that the same grants allow share one check."""
    permissions = {name: kind.permission for name, kind in KINDS.items()} | SIGNS
    alike: dict[tuple[object, ...], list[str]] = defaultdict(list)
    for name, permission in permissions.items():
        if grants := actor.grants_with(permission):
            alike[permission in _ON_A_PANEL, *grants].append(name)
    checks = []
    for (is_on_a_panel, *_), names in alike.items():
        subject, id = (Subject.APPLICATION, line.application_id) if is_on_a_panel else (Subject.JOB, line.job_id)
        checks.append(line.kind.in_(names) & actor.can_on(permissions[names[0]], subject, id))
    return or_(false(), *checks)
