"""Days that are always to come, and short ways to book them."""

from datetime import UTC, datetime, timedelta

from services.interview.dto import Part, Plan
from services.interview.service import book

_JANUARY = datetime(datetime.now(UTC).year + 1, 1, 15, tzinfo=UTC).date()
MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY = (_JANUARY + timedelta(n - _JANUARY.weekday()) for n in range(5))
"""In winter, when London is on UTC and five hours behind Karachi."""


def staff(*names):
    return [f"{name}@example.com" for name in names]


def schedule(person, candidate, start, *panel, **more):
    return person.do("interview.schedule", candidate=candidate, start=start, panel=staff(*panel), **more).data


def offered(reply):
    """The starts that a question offers, without their offsets."""
    [choice] = [block for block in reply.blocks if block.type == "choice" and block.answers_question]
    return [option.arguments["start"][:16] for option in choice.options]


def booked(company, status="scheduled"):
    return company.sql(
        """SELECT candidate_code, to_char(starts_at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI'), panel_names
           FROM app.v_interview WHERE status = %s ORDER BY starts_at, id""",
        status,
    )


def held(company, candidate, *panel, hours_ago=3):
    maya = company.staff("maya").caller
    plan = Plan(
        application_id=company.value("SELECT id FROM app.v_application WHERE candidate_code = %s", candidate),
        parts=[Part(user_ids=[company.staff(name).caller.actor.user_id for name in panel])],
        organiser_id=maya.actor.user_id,
        candidate_time_zone="UTC",
    )
    with maya.transaction("test") as ctx:
        return book(ctx, plan, datetime.now(UTC) - timedelta(hours=hours_ago), "UTC")
