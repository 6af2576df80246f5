"""Interviews, held and to come, for the demo's active applicants."""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from random import Random
from zoneinfo import ZoneInfo

from services.identity.service import caller_by_email
from services.interview.dto import Clash, Mode, Part, Plan
from services.interview.service import book
from services.kernel.context import Runtime

_NAMED = 12
"""The first candidates are those of the sample company, who start with no interviews."""
_MOST = 24
_APPLICANTS = """
    SELECT a.id, a.stage_kind, a.job_code FROM app.v_application a
    WHERE a.status_key = 'active' AND a.stage_kind IN ('screening', 'interview') AND a.candidate_id > %s
    ORDER BY a.stage_kind, a.id LIMIT %s
"""
_HOSTS = {"JOB-1003": "jonas", "JOB-1004": "lucia", "JOB-1005": "jonas", "JOB-1006": "jonas"}
_KINDS: dict[str, list[tuple[str, int, Mode, str | None]]] = {
    "screening": [("Phone screen", 30, "phone", None)],
    "interview": [("First interview", 45, "video", None), ("Final round", 60, "onsite", "Room 2, third floor")],
}


def book_interviews(runtime: Runtime) -> None:
    random, today = Random("interviews"), datetime.now(UTC).date()
    # With no handlers, so that the demo does not open on dozens of invitations and notifications.
    organiser = caller_by_email(replace(runtime, handlers={}), "jonas@example.com")
    assert organiser.actor.user_id
    with organiser.transaction("demo.interviews") as ctx:
        for application_id, stage, job in ctx.connection.execute(_APPLICANTS, (_NAMED, _MOST)).fetchall():
            host = caller_by_email(runtime, f"{_HOSTS.get(job, 'grace')}@example.com").actor
            assert host.user_id
            title, minutes, mode, location = random.choice(_KINDS[stage])
            plan = Plan(
                application_id=application_id,
                parts=[Part(title=title, minutes=minutes, user_ids=[host.user_id])],
                mode=mode,
                location=location,
                organiser_id=organiser.actor.user_id,
                candidate_time_zone=host.time_zone,
            )
            day = random.choice(_weekdays(today, range(-2, 10)))
            start = datetime.combine(day, time(random.choice((10, 11, 14, 15, 16))), ZoneInfo(host.time_zone))
            with suppress(Clash):
                book(ctx, plan, start, host.time_zone)


def _weekdays(today: date, distances: range) -> list[date]:
    return [day for distance in distances if (day := today + timedelta(distance)).weekday() < 5]
