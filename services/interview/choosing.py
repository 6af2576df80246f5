"""Which interviews someone means."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime, time

from sqlalchemy import ColumnElement, or_

from services.candidate.service import find_candidate
from services.interview.clocks import told, wall_of
from services.interview.dto import InterviewView, WhichInterview, moment
from services.interview.models import InterviewRow
from services.interview.reading import people, sits_in, views_of, visible_interviews
from services.kernel.context import Context
from services.kernel.errors import Conflict, Invalid, NotFound
from services.requisition.service import find_job

IS_UPCOMING = InterviewRow.is_upcoming()


def interviews_named(
    ctx: Context, args: WhichInterview, which: ColumnElement[bool], kind: str, colleague: int | None = None
) -> list[InterviewView]:
    """Earliest first. `kind` describes those that `which` lets through, for when there is none."""
    query = visible_interviews(ctx).order_by(InterviewRow.starts_at, InterviewRow.id)
    person = find_candidate(ctx, args.candidate) if args.candidate else None
    job = find_job(ctx, args.job) if args.job else None
    if person:
        query = query.where(InterviewRow.candidate_id == person.pk)
    if job:
        query = query.where(InterviewRow.job_id == job.pk)
    if colleague:
        query, kind = query.where(sits_in(colleague)), f"{kind} with {people(ctx, [colleague])[colleague].name}"
    if args.interview:
        query = query.where(or_(InterviewRow.public_id == args.interview, InterviewRow.loop_id == args.interview))
        if not ctx.first(query):
            raise NotFound("I can't find that interview.")
    elif not (person or job or colleague or args.booked_for):
        raise Invalid("candidate", "Whose interview?")
    found = views_of(ctx, query.where(which))
    if not found:
        whose = f"{person or job} has no {kind}" if person or job else f"There is no such {kind}"
        raise Conflict(whose + (f" for {job}." if person and job else "."))
    if not args.booked_for or args.interview:
        return found
    when, zone = moment(args.booked_for), ctx.actor.time_zone
    if at_that_time := [each for each in found if _is_at(each.starts_at, when, zone)]:
        return at_that_time
    raise Invalid("interview", f"No {kind} is at that time. Do you mean one of these?", _options(found, zone))


def one_booking(ctx: Context, interviews: Sequence[InterviewView]) -> list[InterviewView]:
    """One interview, or those of one loop."""
    if len(_bookings(interviews)) > 1:
        raise Invalid("interview", "Which interview?", _options(interviews, ctx.actor.time_zone))
    return list(interviews)


def one_interview(ctx: Context, interviews: Sequence[InterviewView]) -> InterviewView:
    if len(interviews) > 1:
        options = {str(each.id): _label([each], ctx.actor.time_zone) for each in interviews}
        raise Invalid("interview", "Which interview of the loop?", options)
    return interviews[0]


def _is_at(start: datetime, when: datetime | date | time, zone: str) -> bool:
    wall = wall_of(start, zone)
    return when in (start, wall, wall.date(), wall.time())


def _bookings(interviews: Sequence[InterviewView]) -> dict[str, list[InterviewView]]:
    bookings = defaultdict(list)
    for each in interviews:
        bookings[str(each.loop or each.id)].append(each)
    return bookings


def _options(interviews: Sequence[InterviewView], zone: str) -> dict[str, str]:
    return {id: _label(booking, zone) for id, booking in list(_bookings(interviews).items())[:10]}


def _label(booking: Sequence[InterviewView], zone: str) -> str:
    first, names = booking[0], dict.fromkeys(person.name for each in booking for person in each.panel)
    return f"{told(first.starts_at, zone)}: {first.candidate.name} with {', '.join(names)} ({first.job.title})"
