from datetime import UTC, datetime, timedelta

from services.identity.service import user_id_of
from services.interview.dto import Part, Plan
from services.interview.service import book

PRIYA = {"candidate": "CAN-5001"}


def scorecard(recommendation="yes", python=4, postgres=3, **more):
    return {"recommendation": recommendation, "ratings": {"Python": python, "PostgreSQL": postgres}} | more


def interview(company, candidate, *panel, hours):
    """One of an hour, that starts so many hours from now."""
    application = company.value("SELECT max(id) FROM app.v_application WHERE candidate_code = %s", candidate)
    with company.staff("maya").caller.transaction("test") as ctx:
        people = [user_id_of(ctx, f"{name}@example.com") for name in panel]
        plan = Plan(
            application_id=application,
            parts=[Part(title="Technical interview", minutes=60, user_ids=people)],
            mode="video",
            location=None,
            organiser_id=ctx.actor.user_id,
            candidate_time_zone="UTC",
        )
        return book(ctx, plan, datetime.now(UTC) + timedelta(hours=hours), "UTC")[0]


def notices(staff, kind):
    return [each for each in staff.do("notification.list").data.notifications if each.kind == kind]


def form_in(reply):
    [form] = [block for block in reply.blocks if block.type == "form"]
    return form


def typed_into(form):
    return {field.name: field.value for field in form.fields if field.value}
