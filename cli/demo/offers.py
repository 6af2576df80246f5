"""Made-up exchange rates, and an offer at each step on the way to an answer."""

from datetime import UTC, datetime, timedelta

from cli.demo.sample import act
from services.kernel.access import SYSTEM
from services.kernel.context import Caller, Runtime

_RATES = {"EUR": 0.86, "USD": 0.78, "CAD": 0.57, "SGD": 0.59, "PKR": 0.0028}
_STEPS = ("offer.submit", "offer.approve", "offer.issue")
# The job, its recruiter, how many of the steps have been taken, and the terms.
_OFFERS = (
    ("JOB-1004", "maya", 1, {"base": 138_000, "bonus": "10%", "reason": "Has a competing offer at 140,000"}),
    ("JOB-1003", "jonas", 2, {"base": 74_000, "other": ["Relocation: 4,000", "Paid leave: 30 days"]}),
    ("JOB-1002", "maya", 3, {"base": 260_000, "period": "month", "conditions": "Two satisfactory references"}),
)
_FURTHEST = """SELECT candidate_code FROM app.v_application
               WHERE job_code = %s AND status_key = 'active' AND substr(candidate_code, 5)::int > 5012
               ORDER BY stage_kind <> 'offer', stage_kind <> 'interview', score DESC NULLS LAST, id LIMIT 1"""


def make_offers(runtime: Runtime) -> None:
    today = datetime.now(UTC).date()
    rows = (f"{code},GBP,{rate},{today - timedelta(days=400)},Sample data" for code, rate in _RATES.items())
    table = "\n".join(["currency,to,rate,date,source", *rows])
    act(runtime, "helen", "rate.import", files=[{"filename": "rates.csv", "content": table.encode()}])
    for job, recruiter, steps, terms in _OFFERS:
        with Caller(runtime, SYSTEM).transaction("demo.offers") as ctx:
            [(candidate,)] = ctx.connection.execute(_FURTHEST, (job,))
        whom = {"candidate": candidate, "job": job}
        act(runtime, recruiter, "offer.draft", **whom, **terms, start_date=today + timedelta(weeks=8))
        for step in _STEPS[:steps]:
            act(runtime, "grace" if step == "offer.approve" else recruiter, step, **whom)
