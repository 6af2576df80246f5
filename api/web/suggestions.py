"""Things to ask first, fitted to a person's role and to their own jobs."""

from api.web.visit import Visit
from intents.blocks import Action, action
from services.requisition.dto import Jobs, JobSummary

_SHOWN = 4


def suggestions(visit: Visit) -> list[Action]:
    found = visit.read_if_allowed(Jobs, "job.list")
    jobs = sorted(found.jobs if found else [], key=lambda each: each.owner != visit.caller.actor.name)
    waiting = [each for each in jobs if each.awaits_approval][:1] if visit.may("job.approve") else []
    ideas = [
        *(
            action(f"Show the {each.job.title} job, which needs approval", "job.show", job=each.job.code)
            for each in waiting
        ),
        action("What happened recently?", "audit.search"),
        action("What has the AI done?", "ai.runs"),
        *_about(visit, [each for each in jobs if each.status == "open"]),
        action("What is in the inbox?", "intake.list"),
        action("Which jobs are open?", "job.list", status="open") if jobs else action("Draft a job", "job.draft"),
    ]
    return [*(idea for idea in ideas if visit.may(idea.intent)), action("What can you do?", "help.show")][:_SHOWN]


def _about(visit: Visit, open_jobs: list[JobSummary]) -> list[Action]:
    if not open_jobs:
        return []
    job = open_jobs[0].job
    if not visit.may("application.list"):
        return [action(f"What does the {job.title} job ask for?", "job.show", job=job.code)]
    return [
        action(f"Top five for {job.title}", "application.list", job=job.code, limit=5),
        action("How are the pipelines looking?", "pipeline.show"),
    ]
