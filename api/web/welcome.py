"""What an empty chat offers, fitted to a person's role and to their own jobs."""

from dataclasses import dataclass

from api.web.visit import Visit
from intents.agenda_lines import row_of
from intents.blocks import Action, Row, action
from intents.catalogue.agenda import headline
from intents.wording import Viewer
from services.kernel.dto import MAX_ROWS, JobName
from services.requisition.dto import Jobs, JobSummary
from services.worklist.dto import Agenda

_SUGGESTIONS, _AGENDA_LINES = 4, 3


@dataclass(frozen=True)
class Welcome:
    suggestions: list[Action]
    open_jobs: list[JobName]
    """To pick from when sending CVs."""
    headline: str
    agenda: list[tuple[str, Row]]
    """Its most urgent lines, each with the part that it is from."""


def welcome_for(visit: Visit) -> Welcome:
    found = visit.read_if_allowed(Jobs, "job.list", limit=MAX_ROWS)
    jobs = sorted(found.jobs if found else [], key=lambda each: each.owner != visit.caller.actor.name)
    open_jobs = [each.job for each in jobs if each.status == "open"]
    ideas = [
        *_to_approve(jobs),
        action("What happened recently?", "audit.search"),
        action("What has the AI done?", "ai.runs"),
        *(_about(visit, open_jobs[0]) if open_jobs else ()),
        action("What is in the inbox?", "intake.list"),
        action("Which jobs are open?", "job.list", status="open") if open_jobs else action("Draft a job", "job.draft"),
        action("What can you do?", "help.show"),
    ]
    agenda, viewer = visit.read(Agenda, "me.agenda", suggest=False), Viewer(visit.caller.actor)
    return Welcome(
        suggestions=[idea for idea in ideas if visit.may(idea.intent)][:_SUGGESTIONS],
        open_jobs=open_jobs,
        headline=headline(agenda),
        agenda=[(item.section, row_of(item, viewer)) for item in agenda.items[:_AGENDA_LINES]],
    )


def _to_approve(jobs: list[JobSummary]) -> list[Action]:
    if not any(each.is_my_turn for each in jobs):
        return []
    return [action("What is waiting for my approval?", "approval.list")]


def _about(visit: Visit, job: JobName) -> list[Action]:
    if not visit.may("application.list"):
        return [action(f"What does the {job.title} job ask for?", "job.show", job=job.code)]
    return [
        action(f"Top five for {job.title}", "application.list", job=job.code, limit=5),
        action("How are the pipelines looking?", "pipeline.show"),
    ]
