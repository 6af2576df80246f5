"""The only code that writes an interview's time. It checks no permission, so candidates' own bookings use it too."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from uuid import uuid4

import psycopg
from sqlalchemy import delete
from sqlalchemy.exc import DBAPIError

from services.interview.clocks import Span, minutes, wall_of
from services.interview.dto import (
    Clash,
    InterviewsBooked,
    InterviewsCancelled,
    InterviewsChanged,
    InterviewView,
    Part,
    Plan,
)
from services.interview.models import Interview, Participant
from services.interview.reading import view_interviews
from services.interview.slots import timed_parts
from services.kernel.context import Context
from services.kernel.errors import Changed, Conflict


def book(ctx: Context, plan: Plan, starts_at: datetime, time_zone: str) -> list[int]:
    """All of a loop or none. Raises Clash."""
    loop, ids = uuid4() if len(plan.parts) > 1 else None, []
    with refusing_clashes(ctx, plan.user_ids):
        for part, span in timed_parts(plan, starts_at):
            row = Interview(
                job_application_id=plan.application_id,
                loop_id=loop,
                title=part.title,
                mode=plan.mode,
                location=plan.location,
                candidate_timezone=plan.candidate_time_zone,
                organiser_user_id=plan.organiser_id,
            )
            set_time(row, span, time_zone)
            seat(ctx, ctx.add(row), part.user_ids)
            ids.append(row.id)
    ctx.emit(InterviewsBooked(ids))
    return ids


def move(
    ctx: Context,
    interview_ids: Sequence[int],
    starts_at: datetime,
    time_zone: str,
    candidate_time_zone: str | None = None,
    length: int | None = None,
) -> None:
    """The first starts then, and the rest keep their distance from it. Raises Clash."""
    rows = {row.id: row for row in locked(ctx, interview_ids)}
    views = view_interviews(ctx, interview_ids)
    plan = plan_of(views, length)
    moves = [(rows[view.pk], span) for view, (_, span) in zip(views, timed_parts(plan, starts_at), strict=True)]
    with refusing_clashes(ctx, plan.user_ids):
        for row, span in in_safe_order(moves):
            set_time(row, span, time_zone)
            row.candidate_timezone = candidate_time_zone or row.candidate_timezone
            row.revision += 1
            ctx.session.flush()
    ctx.emit(InterviewsChanged([view.pk for view in views], is_moved=True))


def cancel(
    ctx: Context, interview_ids: Sequence[int], reason: str | None = None, *, application_ended: bool = False
) -> None:
    if reason:
        ctx.because(reason)
    for row in locked(ctx, interview_ids):
        row.status_key = "cancelled"
        row.revision += 1
    ctx.emit(InterviewsCancelled(list(interview_ids), application_ended))


def plan_of(interviews: Sequence[InterviewView], length: int | None = None) -> Plan:
    """What would book these again."""
    first = interviews[0]
    ends = [first.starts_at, *(each.ends_at for each in interviews)]
    parts = [
        Part(
            title=each.title,
            minutes=length or each.minutes,
            user_ids=[person.pk for person in each.panel],
            gap_minutes=(each.starts_at - end_before) // minutes(1),
        )
        for each, end_before in zip(interviews, ends, strict=False)
    ]
    return Plan(
        application_id=first.application_pk,
        parts=parts,
        mode=first.mode,
        location=first.location,
        organiser_id=first.organiser.pk,
        candidate_time_zone=first.candidate_time_zone,
    )


def locked(ctx: Context, interview_ids: Collection[int]) -> list[Interview]:
    rows = ctx.lock_unchanged(Interview, interview_ids)
    if len(rows) < len(interview_ids):
        raise Changed
    if any(row.status_key != "scheduled" for row in rows):
        raise Conflict("That interview is no longer booked.")
    return rows


def set_time(row: Interview, span: Span, zone: str) -> None:
    row.starts_at, row.ends_at = span
    row.scheduling_timezone, row.local_start_wall = zone, wall_of(span[0], zone)


def in_safe_order(moves: Sequence[tuple[Interview, Span]]) -> list[tuple[Interview, Span]]:
    """So that none lands, even for a moment, on another that is about to make way."""
    by_time = sorted(moves, key=lambda move: move[0].starts_at)
    earlier = [(row, span) for row, span in by_time if span[1] <= row.ends_at]
    return earlier + [move for move in reversed(by_time) if move not in earlier]


def seat(ctx: Context, row: Interview, user_ids: Sequence[int]) -> None:
    for user_id in user_ids:
        ctx.add(Participant(interview_id=row.id, user_id=user_id, starts_at=row.starts_at, ends_at=row.ends_at))


def unseat(ctx: Context, row: Interview, user_ids: Collection[int]) -> None:
    ctx.session.execute(delete(Participant).filter_by(interview_id=row.id).where(Participant.user_id.in_(user_ids)))


def hold_diaries(ctx: Context, user_ids: Collection[int]) -> None:
    """Rival bookings queue here in one order, where the constraint alone could deadlock them."""
    for user_id in sorted(user_ids):
        ctx.serialise(f"diary of {user_id}")


@contextmanager
def refusing_clashes(ctx: Context, user_ids: Collection[int]) -> Iterator[None]:
    hold_diaries(ctx, user_ids)
    try:
        with ctx.session.begin_nested():
            yield
    except DBAPIError as error:
        if isinstance(error.orig, psycopg.errors.ExclusionViolation):
            raise Clash("Someone in it has another interview at that time, so nothing was changed.") from error
        raise
