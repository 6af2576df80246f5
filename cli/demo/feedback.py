"""Scorecards and assessments for the demo's other applicants. It runs after their interviews are booked."""

from random import Random

from cli.demo.sample import act
from intents import dispatcher
from services.feedback.dto import TemplateView
from services.identity.service import caller_by_email
from services.kernel.access import SYSTEM
from services.kernel.context import Caller, Runtime

_NAMED = 12
"""The first candidates are those of the sample company, who start with neither."""
_INTERVIEWED = """
    SELECT a.candidate_code, a.job_code, split_part(o.user_email, '@', 1)
    FROM app.v_scorecard_owed o JOIN app.v_application a ON a.id = o.job_application_id
    WHERE a.candidate_id > %s ORDER BY o.since LIMIT 8
"""
_BEING_ASSESSED = """
    SELECT candidate_code, job_code FROM app.v_application a
    WHERE status_key = 'active' AND stage_kind = 'assessment' AND candidate_id > %s
      AND EXISTS (SELECT FROM app.candidate_email WHERE candidate_id = a.candidate_id) ORDER BY id LIMIT 5
"""
_VIEWS = [
    ("strong_yes", (4, 5), "Gave a precise account of their own part, and was frank about what went wrong."),
    ("yes", (3, 4), "Solid throughout. Needed one prompt to get from the general to a real example."),
    ("mixed", (2, 4), "Strong on the tools, less so on why they chose them. Worth a second opinion."),
    ("no", (1, 3), "The examples were mostly the team's work, and follow-up questions found little depth."),
]


def add_feedback(runtime: Runtime) -> None:
    random = Random("feedback")
    with Caller(runtime, SYSTEM).transaction("demo.feedback") as ctx:
        interviewed, assessed = (
            ctx.connection.execute(q, (_NAMED,)).fetchall() for q in (_INTERVIEWED, _BEING_ASSESSED)
        )
    # Every third is left owing.
    for candidate, job, host in (each for index, each in enumerate(interviewed) if index % 3 != 2):
        template = dispatcher.run(
            caller_by_email(runtime, "helen@example.com"), "scorecard.template", {"job": job}
        ).data
        assert isinstance(template, TemplateView)
        for who in dict.fromkeys([host, "helen"]):
            verdict, marks, notes = random.choice(_VIEWS)
            ratings = {each.name: random.randint(*marks) for each in template.criteria}
            given = {"recommendation": verdict, "ratings": ratings, "notes": notes}
            act(runtime, who, "scorecard.submit", candidate=candidate, job=job, **given)
    for index, (candidate, job) in enumerate(assessed):
        named = {"candidate": candidate, "job": job}
        if index % 2:
            marks_given = {"result": "passed", "score": random.randint(68, 94), "out_of": 100}
            act(runtime, "jonas", "assessment.record", **named, assessment="Skills test", **marks_given)
        else:
            act(runtime, "jonas", "assessment.assign", **named, days=3 + index)
