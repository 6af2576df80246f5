"""What an interviewer needs beforehand. It is made from the CV and the scorecard alone, never from a score."""

import re

from sqlalchemy import column, select, table

from services.feedback.dto import Appointment, Brief, Criterion, Probe, ShowBrief
from services.feedback.panel import Panel, panel_meant
from services.feedback.templates import skills_of
from services.files.dto import FileView
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.permissions import Permission

_LONGEST_QUOTE = 240
_CV = table("v_cv", *map(column, ["candidate_id", "text", *FileView.model_fields]), schema="app")
_INTERVIEW = table(
    "v_interview",
    *map(column, ["candidate_id", "job_application_id", "status", "panel_user_ids", *Appointment.model_fields]),
    schema="app",
)


@query(Permission.READ_INTERVIEWS)
def show_brief(ctx: Context, args: ShowBrief) -> Brief:
    """Prepare for an interview: when it is, the candidate's CV, what to probe, and your scorecard."""
    panel = panel_meant(ctx, args)
    application, blank = panel.application, panel.blank()
    cv = ctx.session.execute(select(_CV).where(_CV.c.candidate_id == application.candidate.pk)).first()
    text, skills = cv.text if cv else None, skills_of(ctx, application.job.pk)
    return Brief(
        candidate=application.candidate,
        job=application.job,
        title=application.title,
        interviews=_interviews(panel),
        cv=FileView.model_validate(cv) if cv else None,
        probes=[_probe(each, text, is_skill=each.name in skills) for each in blank.criteria],
        own=blank if panel.can_submit and panel.may(Permission.GIVE_FEEDBACK) else None,
    )


def _interviews(panel: Panel) -> list[Appointment]:
    application, its = panel.application, _INTERVIEW.c
    coming = select(_INTERVIEW).filter_by(
        candidate_id=application.candidate.pk, job_application_id=application.pk, status="scheduled"
    )
    rows = panel.ctx.session.execute(coming.order_by(its.starts_at)).all()
    own = [row for row in rows if panel.ctx.actor.user_id in row.panel_user_ids]
    shown = own or (rows if panel.may(Permission.READ_PIPELINE) else [])
    return list(map(Appointment.model_validate, shown))


def _probe(criterion: Criterion, cv: str | None, *, is_skill: bool) -> Probe:
    """A line that tells of work done says more than a list of skills does."""
    names = "|".join(map(re.escape, criterion.name.split(" or ")))
    # A short name such as Go or R is also an everyday word or an initial.
    naming = re.compile(rf"(?<!\w)(?:{names})(?![\w+#])", re.IGNORECASE if len(criterion.name) > 2 else 0)
    lines = [line.strip(" -•*\t") for line in (cv or "").splitlines() if naming.search(line)]
    best = max(lines, key=lambda line: len(line.split()) - 3 * line.count(","), default=None)
    if best and (found := naming.search(best)) and len(best) > _LONGEST_QUOTE:
        best = best[max(0, found.start() - _LONGEST_QUOTE // 2) :][:_LONGEST_QUOTE]
    return Probe(criterion=criterion, quote=best, is_unnamed=bool(cv and is_skill and not lines))
