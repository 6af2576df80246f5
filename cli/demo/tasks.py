"""A few tasks on a recruiter's agenda."""

from datetime import UTC, datetime, timedelta

from cli.demo.sample import act
from services.kernel.access import SYSTEM
from services.kernel.context import Caller, Runtime

_LAST_NAMED = "CAN-5012"
_FURTHEST = """SELECT candidate_code FROM app.v_application
               WHERE job_code = 'JOB-1002' AND status_key = 'active'
                 AND substr(candidate_code, 5)::int > substr(%s, 5)::int
               ORDER BY stage_kind = 'interview' DESC, id LIMIT 1"""


def set_tasks(runtime: Runtime) -> None:
    with Caller(runtime, SYSTEM).transaction("demo.tasks") as ctx:
        [(candidate,)] = ctx.connection.execute(_FURTHEST, (_LAST_NAMED,))
    today = datetime.now(UTC).date()
    soon, later = (str(today + timedelta(days=days)) for days in (2, 5))
    act(runtime, "maya", "task.create", title="Ask about their notice period", candidate=candidate, due=soon)
    act(runtime, "helen", "task.create", title="Book the careers fair stand", user="maya@example.com", due=later)
