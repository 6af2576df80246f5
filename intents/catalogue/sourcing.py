from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import urlencode

from intents.blocks import Action, Form, Link, Row, Text, action
from intents.forms import OWN_FORMS, form_for
from intents.registry import INTENTS, Confirm, Drawn, Read, Write
from intents.wording import Viewer, counted, facts, lead, note, shown_of, table, warning
from services.kernel.context import Context
from services.kernel.dto import JobName
from services.kernel.errors import Invalid
from services.kernel.permissions import Permission
from services.sourcing.dto import PROGRESS, AgencyChange, AgencyView, Claim, FormView, OwnEntries, Referred, Sources
from services.sourcing.service import (
    assign_agency,
    close_form,
    invite_agency,
    keep_cv,
    list_referrals,
    list_sources,
    open_form,
    open_to_referrals,
    submit_referral,
    withdraw_agency,
)

REFER = "referral.submit"
SOURCES_PAGE = "/sources"
KINDS = {"campus": "Event", "walk_in": "Walk-ins", "referral": "Referrals"}


def poster_page(form: FormView) -> str:
    return f"{SOURCES_PAGE}/poster/{form.key}"


def link_state(agency: AgencyView, viewer: Viewer) -> str:
    if agency.link_expires_at:
        return f"Until {viewer.day(agency.link_expires_at)}"
    return "Withdrawn" if agency.is_withdrawn else "Expired"


def precedence(claim: Claim, viewer: Viewer) -> str:
    """What a dispute over a fee turns on."""
    if claim.first_at:
        return f"Not first: {claim.first_source} came on {viewer.time(claim.first_at)}."
    known = f"Already known since {viewer.day(claim.known_since)}." if claim.known_since else ""
    return f"{'First for this job.' if claim.job else ''} {known}".strip()


def _referral_form(ctx: Context, given: Mapping[str, Any], problem: Invalid | None) -> Form:
    """It offers the advertised jobs, which the referrer's role may otherwise hide."""
    form = form_for(INTENTS[REFER], given, problem)
    fields = {field.name: field for field in form.fields}
    job, options = fields["job"], {each.value: str(each) for each in open_to_referrals(ctx)}
    typed = {job.value: job.value} if job.value and not job.error and job.value not in options else {}
    job.kind, job.options, job.required, job.help = "select", typed | options, True, None
    fields["name"].required, fields["files"].label = not given.get("candidate"), "CV"
    shown = ["name", "email", "phone", "job", "files", "note"]
    shown += ["candidate"] * bool(given.get("candidate"))
    shown += ["referrer"] * ctx.actor.can(Permission.MANAGE_APPLICATIONS)
    form.fields = [fields[name] for name in shown]
    return form


def _referral(referred: Referred) -> str:
    return f"{referred.name} for {referred.job_title}"


def _referred(referred: Referred) -> str:
    if referred.is_repeat:
        return f"{referred.referrer or 'You'} already referred {_referral(referred)}, so nothing changed."
    if referred.referrer:
        return f"Recorded that {referred.referrer} referred {_referral(referred)}."
    return f"Thank you. You have referred {_referral(referred)}."


def _referral_details(referred: Referred, viewer: Viewer) -> Drawn:
    if not referred.is_repeat:
        yield facts({"Contact": referred.contact, "CV": referred.filename, "Referred by": referred.referrer})
        yield Text(text=referred.note, tone="quote") if referred.note else None
        yield note("It goes to the job's recruiters. TalentFlow sends this person no message about it.")


def _own_referrals(found: OwnEntries, viewer: Viewer) -> Drawn:
    shown = shown_of(len(found.entries), found.total, found.offset)
    yield lead(
        f"You have made {counted(found.total, 'referral')}.{shown}" if found.total else "You have no referrals yet."
    )
    rows = (
        Row(cells=[each.name, each.job_title, viewer.day(each.sent_at), PROGRESS[each.progress]])
        for each in found.entries
    )
    yield table(["Person", "Job", "Referred", "Status"], rows)


def _titles(jobs: list[JobName]) -> str:
    return ", ".join(map(str, jobs))


def _invited(change: AgencyChange, viewer: Viewer) -> Drawn:
    agency = change.agency
    yield facts({"Jobs": _titles(agency.jobs) or "None yet", "Link": link_state(agency, viewer)})
    if not change.is_new:
        yield warning("Its earlier link stops working. The new one shows all that it has submitted.")
    yield note("It sees its jobs' titles and places, and only its own submissions with a rough status.")
    if change.is_demo and not viewer.is_preview:
        yield note("The demo sends no mail.")
        yield Link(label="Open its portal", path=f"{SOURCES_PAGE}/portal?{urlencode({'agency': agency.name})}")


def _assignment(change: AgencyChange, give: str, take: str) -> str:
    jobs, name = _titles(change.changed), change.agency.name
    return f"{take} {jobs} away from {name}" if change.is_removal else f"{give} {jobs} to {name}"


def _withdrawn(change: AgencyChange, viewer: Viewer) -> Drawn:
    yield facts({"Jobs that it loses": _titles(change.changed)})
    yield note("Its link stops at once. Those whom it has sent stay in the running, and are still counted for it.")


def _opened(form: FormView, viewer: Viewer) -> Drawn:
    link = None if viewer.is_preview else form.url
    yield facts({"Link": link, "Offers": form.job or "Every job on the careers site", "Pool": form.pool})
    if form.kind == "referral":
        yield note("Anyone with the link can use it, so its referrals are marked as unverified.")
    yield None if viewer.is_preview else Link(label="Print its QR code", path=poster_page(form))


def _sources(found: Sources, viewer: Viewer) -> Drawn:
    if found.shown:
        shown = shown_of(len(found.claims), found.total, found.offset)
        yield lead(f"{found.shown}: {counted(found.total, 'submission')}.{shown}")
        columns = ["Person", "Job", "From", "Received", "Stands"]
        yield table(columns, (_claim_row(each, found.shown, viewer) for each in found.claims))
    else:
        yield lead(f"{counted(len(found.agencies), 'agency', 'agencies')} and {counted(len(found.forms), 'form')}.")
    if len(found.agencies + found.forms) == 1 or not found.shown:
        yield from _channels(found, viewer)
    yield Link(label="Open Sources", path=SOURCES_PAGE)


def _claim_row(claim: Claim, shown: str, viewer: Viewer) -> Row:
    who, job = str(claim.candidate or claim.name), str(claim.job or "General interest")
    return Row(
        cells=[who, job, "" if claim.via == shown else claim.via, viewer.time(claim.sent_at), claim.standing],
        detail=precedence(claim, viewer) or None,
        action=action("Show", "candidate.show", candidate=claim.candidate.code)
        if claim.candidate
        else action("Show", "intake.list", item=claim.item),
    )


def _channels(found: Sources, viewer: Viewer) -> Drawn:
    def row(source: AgencyView | FormView, *cells: str) -> Row:
        show = None if found.shown else action("Show", "source.list", name=source.name)
        return Row(cells=[source.name, *cells, f"{source.sent:,}", f"{source.hired:,}"], action=show)

    agencies = (row(each, _titles(each.jobs), link_state(each, viewer)) for each in found.agencies)
    forms = (row(each, KINDS[each.kind], "Closed" if each.is_closed else each.url) for each in found.forms)
    yield table(["Agency", "Jobs", "Link", "Sent", "Hired"], agencies)
    yield table(["Form", "For", "Link", "Sent", "Hired"], forms)


def _after_agency(change: AgencyChange) -> Iterator[Action]:
    yield action("Give it a job", "agency.assign", agency=change.agency.name)
    yield action("Its submissions", "source.list", name=change.agency.name)


OWN_FORMS[REFER] = _referral_form
Write(
    REFER,
    submit_referral,
    prepare=keep_cv,
    title="Refer someone",
    example="refer Dana Reyes, dana@example.org, for backend, we worked together",
    ask=lambda referred: f"Refer {_referral(referred)}?",
    done=_referred,
    show=_referral_details,
    next_steps=lambda _: [action("My referrals", "referral.list")],
)
Read(
    "referral.list",
    list_referrals,
    title="My referrals",
    example="how are my referrals doing?",
    show=_own_referrals,
    next_steps=lambda _: [action("Refer someone", REFER)],
)
Confirm(
    "agency.invite",
    invite_agency,
    reversed_by="agency.withdraw",
    title="Invite an agency",
    example="add the agency Quillon, kim@quillon.example, for JOB-1001",
    ask=lambda it: (
        f"{'Add' if it.is_new else 'Renew'} {it.agency.name}, and mail a private link to {it.agency.contact_email}?"
    ),
    done=lambda it: f"A private link for {it.agency.name} is queued for {it.agency.contact_email}.",
    show=_invited,
    next_steps=_after_agency,
)
Write(
    "agency.assign",
    assign_agency,
    title="Give an agency a job",
    example="give JOB-1001 to the agency Quillon",
    ask=lambda it: f"{_assignment(it, 'Give', 'Take')}?",
    done=lambda it: f"{_assignment(it, 'Gave', 'Took')}.",
    show=lambda it, viewer: [
        facts({"Its jobs": _titles(it.agency.jobs) or "None", "Link": link_state(it.agency, viewer)})
    ],
    next_steps=_after_agency,
)
Confirm(
    "agency.withdraw",
    withdraw_agency,
    reversed_by="agency.invite",
    title="Withdraw an agency",
    example="stop working with the agency Quillon",
    ask=lambda it: f"Withdraw {it.agency.name}?",
    done=lambda it: f"Withdrew {it.agency.name}.",
    show=_withdrawn,
)
Write(
    "source.open",
    open_form,
    reversed_by="source.close",
    title="Make a form for an event or a site",
    example="make a sign-up form for the Leeds careers fair",
    ask=lambda form: f"Make a form called “{form.name}” ({KINDS[form.kind].lower()})?",
    done=lambda form: f"The form “{form.name}” is open.",
    show=_opened,
)
Confirm(
    "source.close",
    close_form,
    title="Close a form",
    example="close the form for the Leeds careers fair",
    ask=lambda form: f"Close the form “{form.name}”?",
    done=lambda form: f"Closed the form “{form.name}”.",
    show=lambda form, viewer: [note("Its link and QR code stop for good. Those who have used it are kept.")],
)
Read(
    "source.list",
    list_sources,
    title="List agencies and events",
    example="which agencies do we work with?",
    show=_sources,
)
