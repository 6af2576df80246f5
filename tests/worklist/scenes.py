from datetime import UTC, datetime

from services.interview.dto import Part, Plan
from services.interview.service import book as book_plan
from services.kernel.access import SYSTEM
from services.kernel.context import Caller


def sweep(company, task):
    task.run(Caller(company.runtime, SYSTEM))


def notices(person, kind):
    return [each.text for each in person.do("notification.list", limit=50).data.notifications if each.kind == kind]


def lines(person, kind, **arguments):
    return [item for item in person.do("me.agenda", **arguments).data.items if item.kind == kind]


def book(company, candidate, interviewer, ahead):
    maya = company.staff("maya").caller
    plan = Plan(
        application_id=company.value("SELECT id FROM app.v_application WHERE candidate_code = %s", candidate),
        parts=[Part(user_ids=[company.staff(interviewer).caller.actor.user_id])],
        organiser_id=maya.actor.user_id,
        candidate_time_zone="UTC",
    )
    with maya.transaction("test") as ctx:
        book_plan(ctx, plan, datetime.now(UTC) + ahead, "UTC")


def receive_reply(company, candidate, arrived_as="a.raw_intake_id"):
    company.sql(
        f"""INSERT INTO app.mail_message (candidate_id, job_id, job_application_id, raw_intake_id, state)
           SELECT a.candidate_id, a.job_id, a.id, {arrived_as}, 'received'
           FROM app.job_application a JOIN app.candidate c ON c.id = a.candidate_id WHERE c.reference_code = %s""",
        candidate,
    )
