"""When a plan could start, and what stands in the way of a given time."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import UTC, datetime, time, timedelta

from sqlalchemy import select

from services.interview.clocks import Span, minutes, overlaps, wall_of, without
from services.interview.diaries import diaries_of, each_day, spans_of, time_away_of
from services.interview.dto import WEEKDAYS, Part, Plan
from services.interview.models import APPLICATION, Interview, Participant
from services.kernel.context import Context

NOTICE = timedelta(hours=2)
STEP = timedelta(minutes=30)
_CANDIDATES_DAY = time(8), time(19)

Busy = Mapping[int, Sequence[Span]]


def open_starts(
    ctx: Context,
    plan: Plan,
    start: datetime,
    end: datetime,
    outside: Busy | None = None,
    ignoring: Collection[int] = (),
    *,
    candidate_hours: bool = True,
) -> list[datetime]:
    """Every half hour on which the plan fits. `outside` is what Outlook said, and `ignoring` what is being moved."""
    return Timetable(ctx, plan, (start, end), outside, ignoring).open_starts(candidate_hours=candidate_hours)


def timed_parts(plan: Plan, start: datetime) -> Iterator[tuple[Part, Span]]:
    start = start.astimezone(UTC)
    for part in plan.parts:
        start += minutes(part.gap_minutes)
        yield part, (start, start := start + minutes(part.minutes))


class Timetable:
    """What everyone in a plan is doing during a period."""

    def __init__(
        self, ctx: Context, plan: Plan, period: Span, outside: Busy | None = None, ignoring: Collection[int] = ()
    ) -> None:
        self.plan, self.period = plan, (period[0].astimezone(UTC), period[1].astimezone(UTC))
        self.diaries = diaries_of(ctx, plan.user_ids)
        self._hours = {id: spans_of(diary.hours, period) for id, diary in self.diaries.items()}
        self._candidates_hours = spans_of(each_day(WEEKDAYS, *_CANDIDATES_DAY, plan.candidate_time_zone), period)
        self._candidate_booked = _candidates_interviews(ctx, plan, ignoring)
        self._booked: dict[int, list[Span]] = defaultdict(list)
        moving: dict[int, list[Span]] = defaultdict(list)
        for interview_id, user_id, start, end in _seats(ctx, plan, period):
            (moving if interview_id in ignoring else self._booked)[user_id].append((start, end))
        # Outlook also holds the event of the very interview that is being moved.
        self._outside = {id: without((outside or {}).get(id, ()), moving[id]) for id in plan.user_ids}

    def open_starts(self, *, candidate_hours: bool = True, working_hours: bool = True) -> list[datetime]:
        free = {
            id: without(
                self._hours[id] if working_hours else [self.period],
                [*self._booked[id], *self._outside[id], *time_away_of(diary)],
            )
            for id, diary in self.diaries.items()
        }
        has_hours = candidate_hours and self.plan.application_id
        candidate = without(self._candidates_hours if has_hours else [self.period], self._candidate_booked)
        return [
            start
            for start in self._half_hours()
            if all(
                _within(span, candidate) and all(_within(span, free[id]) for id in part.user_ids)
                for part, span in timed_parts(self.plan, start)
            )
        ]

    def clashes(self, start: datetime) -> list[str]:
        """What can never be booked over."""
        found = [
            f"{self._name(id)} is in another interview"
            for id, span in self._seats_from(start)
            if overlaps(span, self._booked[id])
        ]
        if any(overlaps(span, self._candidate_booked) for _, span in timed_parts(self.plan, start)):
            found.insert(0, "the candidate has another interview")
        return list(dict.fromkeys(found))

    def objections(self, start: datetime) -> list[str]:
        """What a person may choose to book over."""
        found = []
        for id, span in self._seats_from(start):
            if overlaps(span, time_away_of(self.diaries[id])):
                found.append(f"{self._name(id)} is away")
            elif overlaps(span, self._outside[id]) and not overlaps(span, self._booked[id]):
                found.append(f"{self._name(id)} is busy in Outlook")
        return list(dict.fromkeys(found))

    def cautions(self, start: datetime) -> list[str]:
        late = (id for id, span in self._seats_from(start) if not _within(span, self._hours[id]))
        found = [f"That is outside {self._name(id)}'s working hours." for id in dict.fromkeys(late)]
        if self.plan.application_id and not _within(
            (start, start + minutes(self.plan.minutes)), self._candidates_hours
        ):
            found.append(f"It would start at {wall_of(start, self.plan.candidate_time_zone):%H:%M} for the candidate.")
        return found

    def _seats_from(self, start: datetime) -> Iterator[tuple[int, Span]]:
        return ((id, span) for part, span in timed_parts(self.plan, start) for id in part.user_ids)

    def _name(self, user_id: int) -> str:
        return self.diaries[user_id].person.name

    def _half_hours(self) -> Iterator[datetime]:
        earliest = max(self.period[0], datetime.now(UTC) + NOTICE)
        start = earliest + (datetime.fromtimestamp(0, UTC) - earliest) % STEP
        while start + minutes(self.plan.minutes) <= self.period[1]:
            yield start
            start += STEP


def _within(span: Span, free: Sequence[Span]) -> bool:
    index = bisect_right(free, span[0], key=lambda each: each[0]) - 1
    return index >= 0 and span[1] <= free[index][1]


def _seats(ctx: Context, plan: Plan, period: Span) -> Sequence[tuple[int, int, datetime, datetime]]:
    seats = select(Participant.interview_id, Participant.user_id, Participant.starts_at, Participant.ends_at).where(
        Participant.user_id.in_(plan.user_ids),
        Participant.status_key == "scheduled",
        # No interview lasts a day, and this bound lets the index do the work.
        Participant.starts_at.between(period[0] - timedelta(days=1), period[1]),
    )
    return [(id, user_id, start, end) for id, user_id, start, end in ctx.session.execute(seats)]


def _candidates_interviews(ctx: Context, plan: Plan, ignoring: Collection[int]) -> list[Span]:
    """For any job."""
    if plan.application_id is None:
        return []
    same = APPLICATION.alias()
    candidate = select(same.c.candidate_id).where(same.c.id == plan.application_id).scalar_subquery()
    theirs = select(Interview.starts_at, Interview.ends_at).where(
        Interview.job_application_id.in_(select(APPLICATION.c.id).where(APPLICATION.c.candidate_id == candidate)),
        Interview.status_key == "scheduled",
        Interview.id.not_in(ignoring),
    )
    return [(start, end) for start, end in ctx.session.execute(theirs)]
