"""What invitations say. A candidate's is built from the time, place, title and interviewers' names alone."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from zoneinfo import ZoneInfo

from services.application.service import view_applications
from services.candidate_access.dto import Link
from services.interview.calendar.dto import Meeting
from services.interview.dto import InterviewView, Mode
from services.kernel.access import ActorKind
from services.kernel.context import Context
from services.mail.dto import LINK, Draft
from services.mail.service import letter_to

MODES: dict[Mode, str] = {"video": "Video call", "phone": "Phone call", "onsite": "In person"}


def wants_teams(interview: InterviewView) -> bool:
    return interview.mode == "video" and not interview.location


def when(interview: InterviewView, zone: str) -> str:
    start, end = (each.astimezone(ZoneInfo(zone)) for each in (interview.starts_at, interview.ends_at))
    return f"{start:%A %-d %B %Y, %H:%M} to {end:%H:%M} ({zone_name(zone)})"


def zone_name(zone: str) -> str:
    return f"{zone.rpartition('/')[2].replace('_', ' ')} time" if "/" in zone and "Etc/" not in zone else zone


def where(interview: InterviewView, join_url: str | None) -> str:
    place = (join_url or "we will send you the link") if wants_teams(interview) else interview.location
    return MODES[interview.mode] + (f": {place}" if place else "")


def particulars(interview: InterviewView, join_url: str | None) -> str:
    return (
        f"{interview.title}\nWhen: {when(interview, interview.candidate_time_zone)}\n"
        f"Where: {where(interview, join_url)}\nWith: {', '.join(each.name for each in interview.panel)}"
    )


def invitation(
    ctx: Context, interview: InterviewView, join_url: str | None, *, is_change: bool, link: Link | None = None
) -> Draft:
    role = f"interview for the {interview.job.title} role"
    if interview.status == "cancelled":
        text = f"Your {role} on {when(interview, interview.candidate_time_zone)} is cancelled."
        rebook = f"\n\nYou can choose another time here: {LINK}" if link else ""
        return _letter(ctx, interview, "Cancelled: your interview", text + rebook, link)
    opening = f"Your {role} has changed. It now stands as follows." if is_change else f"Your {role} is booked."
    text = f"{opening}\n\n{particulars(interview, join_url)}\n\n{_closing(link)}"
    return _letter(ctx, interview, "Changed: your interview" if is_change else "Your interview", text, link)


def reminder(ctx: Context, interviews: Sequence[tuple[InterviewView, str | None]], link: Link | None) -> Draft:
    first = interviews[0][0]
    opening = f"We look forward to speaking with you about the {first.job.title} role."
    text = "\n\n".join([opening, *(particulars(*each) for each in interviews), _closing(link)])
    return _letter(ctx, first, "Reminder: your interview", text, link)


def meeting_of(ctx: Context, interview: InterviewView, key: str) -> Meeting:
    """For the panel. Its text holds nothing that can change."""
    whose = f"candidate={interview.candidate.id}&job={interview.job.id}"
    brief = f"{ctx.caller.runtime.settings.base_url}/answers/interview.brief?{whose}"
    return Meeting(
        key=key,
        subject=f"{interview.title}: {interview.candidate.name}, {interview.job.title}",
        text=f"The CV, what to ask about and your scorecard: {brief}\n\nTo move or cancel it, use TalentFlow.",
        starts_at=interview.starts_at,
        ends_at=interview.ends_at,
        location=interview.location or MODES[interview.mode],
        wants_teams=wants_teams(interview),
        attendees={each.email: each.name for each in interview.panel if each.has_access},
    )


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _closing(link: Link | None) -> str:
    return f"To move or cancel it: {LINK}" if link else "If that time does not suit you, please reply to this mail."


def _letter(ctx: Context, interview: InterviewView, subject: str, text: str, link: Link | None) -> Draft:
    """Signed by the company, since the worker sends what a person's preview shows."""
    [application] = view_applications(ctx, [interview.application_pk])
    day = interview.starts_at.astimezone(ZoneInfo(interview.candidate_time_zone))
    unsigned = replace(ctx, caller=ctx.caller.acting_as(ActorKind.SYSTEM))
    draft = letter_to(unsigned, application, f"{subject} on {day:%-d %B at %H:%M}", text, link=link)
    return replace(draft, is_rejection=False)
