"""Where the actor stands with one application: what they have given, and what they have yet to."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

from sqlalchemy import literal, select

from services.application.dto import ApplicationView, OneApplication
from services.application.service import find_application, view_applications
from services.feedback.dto import Blank, Given, OwnCandidate
from services.feedback.models import Awaited, Draft, ScorecardRow
from services.feedback.templates import criteria_of, current_template
from services.kernel.access import Subject
from services.kernel.context import Context
from services.kernel.errors import Invalid
from services.kernel.permissions import Permission
from services.requisition.service import find_job

_MOST_OPTIONS = 8


@dataclass
class Panel:
    ctx: Context
    application: ApplicationView

    @cached_property
    def rows(self) -> list[ScorecardRow]:
        """Everyone's. Only `is_withheld` says whether the actor may read the others'."""
        return self.ctx.all(select(ScorecardRow).filter_by(**self._key).order_by(ScorecardRow.id))

    @cached_property
    def awaited(self) -> list[Awaited]:
        return self.ctx.all(select(Awaited).filter_by(**self._key).order_by(Awaited.since, Awaited.user_name))

    @property
    def own(self) -> list[ScorecardRow]:
        return [row for row in self.rows if row.user_id == self.ctx.actor.user_id and not row.amends_id]

    @property
    def seats(self) -> list[Awaited]:
        return [seat for seat in self.awaited if seat.user_id == self.ctx.actor.user_id]

    @property
    def begun(self) -> Awaited | None:
        """The interview that their next scorecard is about."""
        return next((seat for seat in self.seats if seat.starts_at and seat.starts_at <= datetime.now(UTC)), None)

    @property
    def can_submit(self) -> bool:
        """Once for each interview, and once apart from any."""
        return bool(self.begun) or not self.own or (bool(self.seats) and all(row.interview_id for row in self.own))

    @property
    def is_withheld(self) -> bool:
        """Once an application has ended, those who run the hiring need no longer earn the right to read."""
        if not self.may(Permission.READ_PIPELINE):
            return bool(self.seats) or not self.own
        return bool(self.seats) and self.application.status == "active"

    @cached_property
    def draft(self) -> Draft | None:
        return self.ctx.first(
            select(Draft).filter_by(job_application_id=self.application.pk, user_id=self.ctx.actor.user_id)
        )

    def may(self, permission: Permission) -> bool:
        reaches = self.ctx.visible(Subject.APPLICATION, literal(self.application.pk), permission)
        return bool(self.ctx.session.scalar(select(reaches)))

    def blank(self) -> Blank:
        template = current_template(self.ctx, self.application.job.pk)
        return Blank(
            candidate=self.application.candidate,
            job=self.application.job,
            version_no=template.version_no,
            criteria=criteria_of(template),
            draft=Given.model_validate(self.draft.content if self.draft else {}),
            saved_at=self.draft.saved_at if self.draft else None,
            interview=self.begun.title if self.begun else None,
        )

    @property
    def _key(self) -> dict[str, int]:
        return {"candidate_id": self.application.candidate.pk, "job_application_id": self.application.pk}


def panel_meant(ctx: Context, args: OwnCandidate) -> Panel:
    """Where the words leave it open, it is the application whose scorecard is awaited from the actor, or else is in."""
    if args.candidate:
        try:
            return Panel(ctx, find_application(ctx, OneApplication(candidate=args.candidate, job=args.job)))
        except Invalid:
            theirs = [
                each for each in _awaiting(ctx) if args.candidate in (each.candidate.code, str(each.candidate.id))
            ]
            if len(theirs) != 1:
                raise
            return Panel(ctx, theirs[0])
    job = find_job(ctx, args.job) if args.job else None
    theirs = [each for each in _awaiting(ctx) or _given(ctx) if not job or each.job.pk == job.pk]
    if len(theirs) != 1:
        options = {each.candidate.code: f"{each.candidate}, {each.job.title}" for each in theirs[:_MOST_OPTIONS]}
        raise Invalid("candidate", "Which candidate?", options)
    return Panel(ctx, theirs[0])


def _awaiting(ctx: Context) -> list[ApplicationView]:
    theirs = select(Awaited.job_application_id).filter_by(user_id=ctx.actor.user_id, is_active=True)
    visible = theirs.where(ctx.visible(Subject.APPLICATION, Awaited.job_application_id)).order_by(Awaited.since)
    return view_applications(ctx, list(dict.fromkeys(ctx.session.scalars(visible))))


def _given(ctx: Context) -> list[ApplicationView]:
    theirs = select(ScorecardRow.job_application_id).filter_by(user_id=ctx.actor.user_id, amends_id=None)
    latest = theirs.where(ctx.visible(Subject.APPLICATION, ScorecardRow.job_application_id))
    ids = ctx.session.scalars(latest.order_by(ScorecardRow.id.desc()).limit(_MOST_OPTIONS))
    return view_applications(ctx, list(dict.fromkeys(ids)))
