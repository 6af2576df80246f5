"""Invitations by mail: always for the candidate, and for the panel where there is no Outlook event."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from sqlalchemy import column, select, table

from services.candidate_access.dto import Link
from services.candidate_access.service import current_link
from services.interview.calendar import wording
from services.interview.calendar.dto import Meeting
from services.interview.calendar.ical import as_attachment
from services.interview.calendar.models import Entry
from services.interview.dto import InterviewView, Person
from services.interview.reading import people
from services.kernel.context import Context
from services.mail.dto import CANCELLABLE_FOR, Draft
from services.mail.service import address_of, mail_staff, policy_for, queue_follow_up, route, stop_mail, was_stopped

TOPIC = "interview"
REMIND_CANDIDATE = timedelta(hours=24)
_COMPANY = table("company", column("name"), schema="app")


def mail_the_panel(ctx: Context, entry: Entry, interview: InterviewView) -> None:
    meeting = wording.meeting_of(ctx, interview, f"{interview.id}@talentflow")
    now = wording.digest(replace(meeting, attendees={}))
    invited = {each.pk for each in interview.panel if interview.status != "cancelled"}
    for id, person in people(ctx, invited | entry.mailed_user_ids).items():
        had = entry.told.get(str(id))
        if id not in invited or had != now:
            _mail_a_colleague(
                ctx, entry, interview, meeting, person, "Cancelled: " if id not in invited else "Changed: " * bool(had)
            )
    entry.told = {key: value for key, value in entry.told.items() if not key.isdigit()} | {
        str(id): now for id in invited
    }


def mail_the_candidate(ctx: Context, entry: Entry, interview: InterviewView) -> None:
    """An earlier mail that has not left makes way, so that they hear only how things stand."""
    is_cancelled, text = interview.status == "cancelled", wording.particulars(interview, entry.join_url)
    if entry.told.get("candidate") == (now := wording.digest(text, is_cancelled)):
        return
    entry.told = entry.told | {"candidate": now}
    if entry.candidate_mail_id:
        stop_mail(ctx, entry.candidate_mail_id)
        entry.candidate_knows |= not was_stopped(ctx, entry.candidate_mail_id)
    entry.candidate_mail_id, address = None, address_of(ctx, interview.candidate.pk)
    if not address or (is_cancelled and not entry.candidate_knows and not entry.booking_invite_id):
        return
    link = booking_link(ctx, entry) if entry.is_by_candidate else None
    draft = wording.invitation(ctx, interview, entry.join_url, is_change=entry.candidate_knows, link=link)
    organiser = _organiser(ctx, interview)
    meeting = Meeting(
        key=f"{interview.id}.candidate@talentflow",
        subject=f"Interview with {organiser[1]}: {interview.job.title}",
        text=text,
        starts_at=interview.starts_at,
        ends_at=interview.ends_at,
        location=wording.where(interview, entry.join_url),
        wants_teams=False,
        attendees={address: interview.candidate.name},
    )
    draft = replace(draft, attachments=[as_attachment(meeting, organiser, entry.sequence, is_cancelled=is_cancelled)])
    entry.candidate_mail_id = send(ctx, entry, draft, timedelta() if entry.is_by_candidate else CANCELLABLE_FOR)
    if interview.starts_at < datetime.now(UTC) + REMIND_CANDIDATE:
        entry.candidate_reminded = interview.starts_at


def send(ctx: Context, entry: Entry, draft: Draft, wait: timedelta = timedelta()) -> int | None:
    """Under the latest confirmation about the interview, or else that of the link by which it was booked."""
    if entry.booking_invite_id and not policy_for(ctx, TOPIC, entry.id):
        return queue_follow_up(ctx, draft, "booking", entry.booking_invite_id, wait)
    return queue_follow_up(ctx, draft, TOPIC, entry.id, wait)


def booking_link(ctx: Context, entry: Entry) -> Link | None:
    return current_link(ctx, "booking", entry.booking_invite_id) if entry.booking_invite_id else None


def _mail_a_colleague(
    ctx: Context, entry: Entry, interview: InterviewView, meeting: Meeting, person: Person, news: str
) -> None:
    is_off = news.startswith("Cancelled")
    # A cancellation that lists nobody else ends it for this person alone.
    theirs = replace(meeting, attendees={person.email: person.name}) if is_off else meeting
    file = as_attachment(theirs, _organiser(ctx, interview), entry.sequence, is_cancelled=is_off)
    details = "You are no longer needed for this interview." if is_off else f"{meeting.location}\n\n{meeting.text}"
    text = f"{wording.when(interview, person.time_zone)}\n{details}"
    mail_staff(
        ctx, person.pk, news + meeting.subject, text, attachments=[file], application_id=interview.application_pk
    )


def _organiser(ctx: Context, interview: InterviewView) -> tuple[str, str]:
    """Mail programs distrust an invitation whose organiser is not its sender."""
    return route(ctx).sender or interview.organiser.email, ctx.session.scalars(select(_COMPANY.c.name)).one()
