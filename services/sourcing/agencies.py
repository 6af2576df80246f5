"""Inviting an agency, giving it jobs and withdrawing it."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import column, func, select, table

from services.candidate_access.dto import Link
from services.candidate_access.service import current_link, issue_link, mint_path, revoke_links
from services.kernel.access import Subject
from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.dto import JobName
from services.kernel.errors import Conflict, Forbidden, Invalid, NotFound
from services.kernel.permissions import Permission
from services.mail.dto import SECRET
from services.mail.service import can_send_mail, mail_staff, route
from services.requisition.service import find_job, require_open
from services.sourcing.dto import AgencyChange, AgencyJobs, AssignAgency, InviteAgency, OneAgency
from services.sourcing.models import Agency, AgencyJob
from services.sourcing.overview import called, view_agencies

_MOST_AGENCIES = 500
_COMPANY = table("company", column("name"), schema="app").c
_INVITATION = """Hello,

{company} invites {agency} to put people forward for its jobs. This private page lists the jobs, takes CVs and shows \
how your submissions stand:

{link}

It works until {until:%-d %B %Y} and replaces any earlier link. Anyone who has it can submit in your name and see whom \
you have sent, so please keep it within {agency}.

Kind regards,
{sender}
{address}"""


@command(Permission.PUBLISH)
def invite_agency(ctx: Context, args: InviteAgency) -> AgencyChange:
    """Add a recruitment agency and mail it a private link to submit people. For a known one, it replaces the link."""
    ctx.serialise("agencies")
    agencies = ctx.all(select(Agency))
    is_demo = route(ctx).is_demo
    if not (is_demo or can_send_mail(ctx)):
        raise Conflict("An agency gets its link only by mail, and no way to send mail is set up.")
    if known := called(ctx, args.agency, agencies, loosely=not args.email):
        agency = _load_whole(ctx, known)
        agency.contact_email, agency.withdrawn_at = (args.email or agency.contact_email).lower(), None
    elif not args.email:
        raise Invalid("email", f"What is the e-mail address of your contact at {args.agency}?")
    elif not any(map(str.isalnum, args.agency)):
        raise Invalid("agency", "What is the agency called?")
    elif len(agencies) >= _MOST_AGENCIES:
        raise Conflict(f"There can be {_MOST_AGENCIES} agencies.")
    else:
        agency = ctx.add(Agency(name=args.agency, contact_email=args.email.lower()))
    _give(ctx, agency, _jobs(ctx, args))
    _mail(ctx, agency, issue_link(ctx, "agency", agency.id, None, datetime.now(UTC) + timedelta(days=args.days)))
    return AgencyChange(agency=view_agencies(ctx, [agency])[0], is_new=not known, is_demo=is_demo)


@command(Permission.PUBLISH)
def assign_agency(ctx: Context, args: AssignAgency) -> AgencyChange:
    """Give an agency a job to submit people for, or take one away. Those whom it has already sent stay."""
    agency = ctx.lock(Agency, _find(ctx, args.agency).id)
    if not (jobs := _jobs(ctx, args)):
        raise Invalid("job", "Which job?")
    if agency.withdrawn_at:
        raise Conflict(f"{agency.name} has been withdrawn. Invite it again first.")
    if not (changed := (_take_away if args.remove else _give)(ctx, agency, jobs)):
        raise Conflict(
            f"{agency.name} {'does not have' if args.remove else 'already has'} {', '.join(map(str, jobs))}."
        )
    return AgencyChange(agency=view_agencies(ctx, [agency])[0], changed=changed, is_removal=args.remove)


@command(Permission.PUBLISH)
def withdraw_agency(ctx: Context, args: OneAgency) -> AgencyChange:
    """Stop working with an agency. Its link stops at once, and those whom it has sent stay."""
    agency = _load_whole(ctx, _find(ctx, args.agency))
    if agency.withdrawn_at:
        raise Conflict(f"{agency.name} has already been withdrawn.")
    jobs = view_agencies(ctx, [agency])[0].jobs
    agency.withdrawn_at = datetime.now(UTC)
    _take_away(ctx, agency, jobs)
    revoke_links(ctx, "agency", [agency.id])
    return AgencyChange(agency=view_agencies(ctx, [agency])[0], changed=jobs, is_removal=True)


def demo_portal(ctx: Context, name: str) -> str:
    """The demo sends nothing, so there alone a recruiter can open an agency's link."""
    ctx = ctx.under(Permission.PUBLISH)
    link = route(ctx).is_demo and current_link(ctx, "agency", _load_whole(ctx, _find(ctx, name)).id)
    if not link:
        raise NotFound("There is no such link to open.")
    return mint_path(ctx, link)


def _find(ctx: Context, name: str) -> Agency:
    agencies = ctx.all(select(Agency).order_by(Agency.name_key))
    if agency := called(ctx, name, agencies):
        return agency
    if not agencies:
        raise Conflict("There are no agencies yet. Add one with its name and its contact's e-mail address.")
    options = {each.name: each.name for each in agencies if not each.withdrawn_at}
    raise Invalid("agency", f"There is no agency called {name}. Which do you mean?", options)


def _load_whole(ctx: Context, agency: Agency) -> Agency:
    """Whoever can send its link somewhere could read all that it has submitted, for any job that it ever had."""
    agency = ctx.lock(Agency, agency.id)
    elsewhere = select(AgencyJob).filter_by(agency_id=agency.id).where(~ctx.visible(Subject.JOB, AgencyJob.job_id))
    is_theirs = agency.created_by_user_id == ctx.actor.user_id or ctx.actor.can(Permission.PUBLISH, everywhere=True)
    if not is_theirs or ctx.first(elsewhere):
        raise Forbidden(f"{agency.name} is not yours alone, so that needs someone who recruits company-wide.")
    return agency


def _jobs(ctx: Context, args: AgencyJobs) -> list[JobName]:
    return list({job.pk: job for each in (args.job, *args.jobs) if each for job in [find_job(ctx, each)]}.values())


def _held(ctx: Context, agency: Agency) -> dict[int, AgencyJob]:
    return {row.job_id: row for row in ctx.all(select(AgencyJob).filter_by(agency_id=agency.id, ended_at=None))}


def _give(ctx: Context, agency: Agency, jobs: list[JobName]) -> list[JobName]:
    held = _held(ctx, agency)
    for job in (new := [job for job in jobs if job.pk not in held]):
        require_open(ctx, job.pk)
        ctx.add(AgencyJob(agency_id=agency.id, job_id=job.pk))
    return new


def _take_away(ctx: Context, agency: Agency, jobs: list[JobName]) -> list[JobName]:
    held = _held(ctx, agency)
    for job in (ended := [job for job in jobs if job.pk in held]):
        held[job.pk].ended_at = func.now()
    return ended


def _mail(ctx: Context, agency: Agency, link: Link) -> None:
    assert ctx.actor.user_id
    company = ctx.session.scalars(select(_COMPANY.name)).one()
    text = _INVITATION.format(
        company=company,
        agency=agency.name,
        link=SECRET,
        until=link.expires_at,
        sender=ctx.actor.name,
        address=ctx.actor.email,
    )
    secret = ctx.caller.runtime.settings.base_url + mint_path(ctx, link)
    subject = f"Your link for submitting candidates to {company}"
    mail_staff(ctx, ctx.actor.user_id, subject, text, secret=secret, to=agency.contact_email)
