"""A shortlist that the hiring manager has begun to answer."""

from cli.demo.sample import act
from services.kernel.access import SYSTEM
from services.kernel.context import Caller, Runtime

_JOB = "JOB-1001"
_LAST_NAMED = "CAN-5012"
_BEST = """SELECT candidate_code FROM app.v_application
           WHERE job_code = %s AND status_key = 'active' AND substr(candidate_code, 5)::int > substr(%s, 5)::int
           ORDER BY score DESC NULLS LAST, id LIMIT 3"""


def ask_for_opinions(runtime: Runtime) -> None:
    with Caller(runtime, SYSTEM).transaction("demo.shortlist") as ctx:
        best = [code for (code,) in ctx.connection.execute(_BEST, (_JOB, _LAST_NAMED))]
    note = "Our strongest so far. Who would you like to meet?"
    act(runtime, "maya", "application.share", job=_JOB, candidates=best, user="omar@example.com", note=note)
    act(runtime, "omar", "application.verdict", job=_JOB, candidate=best[0], verdict="yes", comment="Good depth.")
