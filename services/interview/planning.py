"""From what someone asked for to a plan: who, how long, and in which zones."""

from collections.abc import Sequence

from sqlalchemy import Text, column, func, select, table

from services.application.dto import ApplicationView
from services.application.service import find_application
from services.config.service import check_time_zone, zone_of_place
from services.identity.service import user_id_of
from services.interview.dto import CANDIDATES_ZONE, Arrangement, Format, Mode, Part, Plan, Round
from services.interview.models import InterviewRow, PanelMember
from services.interview.reading import people
from services.kernel.context import Context
from services.kernel.dto import JobName
from services.kernel.errors import Conflict, Invalid, NotFound
from services.kernel.permissions import ROLE_PERMISSIONS, Permission, Role

LONGEST_DAY_MINUTES = 12 * 60
_INTERVIEWING = [role for role in Role if Permission.GIVE_FEEDBACK in ROLE_PERMISSIONS[role]]
_SCOPE = table("v_job_in_scope", column("grant_id"), column("job_id"), schema="app")
_GRANT = table("v_grant", column("id"), column("user_id"), column("role_key"), schema="app")
_USER = table("app_user", column("id"), column("name", Text), column("email"), schema="app")
_CANDIDATE = table("candidate", column("id"), column("location_text"), schema="app")
_JOB = table("v_job", column("id"), column("location"), schema="app")


def plan_for(ctx: Context, args: Arrangement) -> Plan:
    return plan_with(ctx, args, find_application(ctx, args))


def plan_with(ctx: Context, args: Format, application: ApplicationView | None) -> Plan:
    if application and application.status != "active":
        raise Conflict(
            f"The application of {application.candidate} for {application.job} has ended ({application.status}), "
            "so no interview can be booked."
        )
    if args.panel and args.loop:
        raise Invalid("panel", "Give either a panel or a loop, in which each interview has its own.")
    assert ctx.actor.user_id
    mode = args.mode or mode_for(args.location)
    rounds = args.loop or [Round.model_construct(panel=args.panel)]
    parts = [
        Part(
            title=each.title or args.title or "Interview",
            minutes=each.minutes or args.minutes or (30 if mode == "phone" else 60),
            user_ids=user_ids_of(ctx, each.panel) or _usual_panel(ctx, application) or [ctx.actor.user_id],
        )
        for each in rounds
    ]
    plan = Plan(
        application_id=application.pk if application else None,
        parts=parts,
        mode=mode,
        location=args.location,
        organiser_id=ctx.actor.user_id,
        candidate_time_zone=checked_zone(ctx, args.candidate_time_zone, "candidate_time_zone")
        or _likely_zone(ctx, application),
    )
    if plan.minutes > LONGEST_DAY_MINUTES:
        raise Invalid("minutes", "A loop can last 12 hours at most. Book a longer one day by day.")
    require_able(ctx, plan.user_ids, application.job if application else None)
    return plan


def mode_for(location: str | None) -> Mode:
    return "onsite" if location and "://" not in location else "video"


def user_ids_of(ctx: Context, colleagues: Sequence[str]) -> list[int]:
    """By address, whole name or first name."""
    return list(dict.fromkeys(user_id_of(ctx, each) if "@" in each else _named(ctx, each) for each in colleagues))


def require_able(ctx: Context, user_ids: Sequence[int], job: JobName | None) -> None:
    """An invitation names the candidate, so it goes only to those whose role covers the job."""
    able = _able(ctx, user_ids, job) if job else user_ids
    for person in people(ctx, user_ids).values():
        if not person.has_access:
            raise Conflict(f"{person.name} no longer has access to TalentFlow, so someone else must take their place.")
        if person.pk not in able:
            raise Conflict(
                f"{person.name} has no role that lets them interview for {job}. "
                "An HR administrator can give them the Interviewer role."
            )


def zone_meant(ctx: Context, name: str | None, candidates_zone: str | None) -> str:
    """Reads a `time_zone` argument."""
    if name and name.lower() == CANDIDATES_ZONE:
        if candidates_zone is None:
            raise Invalid("candidate", "Whose time do you mean?")
        return candidates_zone
    if name and "@" in name:
        [colleague] = people(ctx, [user_id_of(ctx, name)]).values()
        return colleague.time_zone
    return checked_zone(ctx, name, "time_zone") or ctx.actor.time_zone


def checked_zone(ctx: Context, name: str | None, field: str) -> str | None:
    try:
        if name:
            check_time_zone(ctx, name)
    except Invalid as problem:
        raise Invalid(field, str(problem)) from None
    return name


def _named(ctx: Context, name: str) -> int:
    is_called = func.starts_with(func.lower(_USER.c.name).concat(" "), func.lower(f"{name} "))
    staff = select(_USER.c.id, _USER.c.email).where(is_called, _USER.c.id.in_(select(_GRANT.c.user_id)))
    found = ctx.session.execute(staff.order_by(_USER.c.email)).all()
    if not found:
        raise NotFound(f"I can't find a colleague called {name}. Give their work address.")
    if len(found) > 1:
        raise Conflict(f"Several colleagues are called {name}. Give one of: {', '.join(row.email for row in found)}.")
    return int(found[0].id)


def _usual_panel(ctx: Context, application: ApplicationView | None) -> list[int]:
    if application is None:
        return []
    standing = select(PanelMember.user_id).filter_by(job_application_id=application.pk).order_by(PanelMember.id)
    return _able(ctx, ctx.session.scalars(standing).all(), application.job)


def _able(ctx: Context, user_ids: Sequence[int], job: JobName) -> list[int]:
    holders = select(_GRANT.c.user_id).where(_GRANT.c.user_id.in_(user_ids), _GRANT.c.role_key.in_(_INTERVIEWING))
    able = set(ctx.session.scalars(holders.where(_SCOPE.c.grant_id == _GRANT.c.id, _SCOPE.c.job_id == job.pk)))
    return [id for id in user_ids if id in able]


def _likely_zone(ctx: Context, application: ApplicationView | None) -> str:
    if application is None:
        return ctx.actor.time_zone
    before = select(InterviewRow.candidate_timezone).filter_by(candidate_id=application.candidate.pk)
    known = select(
        before.order_by(InterviewRow.id.desc()).limit(1).scalar_subquery(),
        select(_CANDIDATE.c.location_text).where(_CANDIDATE.c.id == application.candidate.pk).scalar_subquery(),
        select(_JOB.c.location).where(_JOB.c.id == application.job.pk).scalar_subquery(),
    )
    last_used, home, workplace = ctx.session.execute(known).one()
    return str(last_used or zone_of_place(home) or zone_of_place(workplace) or ctx.actor.time_zone)
