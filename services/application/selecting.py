"""Turns a selection into locked applications, and those into the report of what changed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from sqlalchemy import (
    ARRAY,
    Text,
    Update,
    bindparam,
    column,
    func,
    or_,
    select,
    table,
    text,
    update,
)
from sqlalchemy.orm.attributes import set_committed_value

from services.application.dto import (
    MAX_AT_ONCE,
    ApplicationsDecided,
    ApplicationsEnded,
    ApplicationView,
    Change,
    Consequence,
    HeldBack,
    OneApplication,
    Position,
    RestorePositions,
    Selection,
    Status,
    Transition,
)
from services.application.finding import (
    applicants_named,
    find_application,
    matching,
    standing,
    the_one_meant,
    view_applications,
)
from services.application.models import Application
from services.application.sources import came_by
from services.kernel.access import Subject
from services.kernel.context import Context
from services.kernel.dto import CandidateName
from services.kernel.errors import Changed, Conflict, Invalid
from services.kernel.statements import among, built_once
from services.requisition.service import find_job

_OPENED = table("v_opened", column("subjects", ARRAY(Text)), schema="app")
_STAGE_NAMES = text("""
    SELECT job, stage, app.stage_name(job, stage, clock_timestamp())
    FROM unnest(CAST(:jobs AS bigint[]), CAST(:stages AS bigint[])) pair (job, stage)
""")


@dataclass
class Selected:
    rows: list[Application]
    skipped: list[int] = field(default_factory=list)
    excluded: list[CandidateName] = field(default_factory=list)
    unscored: int = 0
    held_back: dict[int, str] = field(default_factory=dict)
    """By application, the rule that keeps it where it is."""
    by_score: bool = False

    def __post_init__(self) -> None:
        self.before = {row.id: position_of(row) for row in self.rows}

    def report(self, ctx: Context, reason: str | None = None) -> Transition:
        """Call it once the rows are changed."""
        before = [self.before[row.id] for row in self.rows]
        ctx.undo_with(RestorePositions(positions=before))
        consequences = announce_endings(ctx, [row for row in self.rows if self.before[row.id].status_key == "active"])
        changes = announce_changes(ctx, before, by_score=self.by_score)
        held = view_applications(ctx, list(self.held_back)) if self.held_back else []
        return Transition(
            changes=changes,
            consequences=consequences,
            held_back=[HeldBack(application=view, rule=self.held_back[view.pk]) for view in held],
            reason=reason,
            skipped=view_applications(ctx, self.skipped) if self.skipped else [],
            excluded=self.excluded,
            unscored=self.unscored,
            unopened=_unopened(ctx, [change.application for change in changes]) if len(changes) > 1 else 0,
        )


def select_applications(ctx: Context, args: Selection, statuses: Sequence[Status]) -> Selected:
    if sum(map(bool, (args.candidate, args.candidates, args.matching))) > 1:
        raise Invalid("candidate", "Give only one of candidate, candidates and matching.")
    if args.candidate:
        return Selected([_lock_one(ctx, args.candidate, args.job, statuses)])
    if not args.candidates and not args.matching:
        raise Invalid("candidate", "Which candidate?")

    excluded = [person for person, _ in applicants_named(ctx, args.excluding)]
    by_score = bool(args.matching and args.matching.goes_by_score)
    if (frozen := ctx.versions.frozen_ids(Application)) is not None:
        return replace(_lock_frozen(ctx, frozen, excluded), by_score=by_score)
    ids, unscored = _described(ctx, args, statuses) if args.matching else (_listed(ctx, args, statuses), 0)
    excluded += [person for person in _from_sources(ctx, ids, args.excluding_sources) if person not in excluded]
    left_out = Application.candidate_id.in_([person.pk for person in excluded])
    kept = select(Application.id).where(Application.id.in_(ids), Application.status_key.in_(statuses), ~left_out)
    locked = {row.id: row for row in ctx.lock_unchanged(Application, ctx.session.scalars(kept).all())}
    rows = [locked[id] for id in ids if id in locked and locked[id].status_key in statuses]
    if not rows:
        raise Conflict("That leaves nobody to change.")
    return Selected(rows, excluded=excluded, unscored=unscored, by_score=by_score)


def change_alike(ctx: Context, rows: list[Application], **values: object) -> None:
    """In one statement, where setting their attributes would make one for each row."""
    new = {f"new_{name}": value for name, value in values.items()}
    ctx.session.flush()
    ctx.session.connection().execute(_changing(*values), {"ids": [row.id for row in rows], **new})
    for row, (name, value) in product(rows, values.items()):
        set_committed_value(row, name, value)


def announce_changes(ctx: Context, before: list[Position], *, by_score: bool = False) -> list[Change]:
    """Call it once the rows are changed, with where they were."""
    ids = [position.id for position in before]
    ctx.emit(ApplicationsDecided(ids, by_score))
    after = view_applications(ctx, ids)
    were_in = [(view.job.pk, position.stage_id) for view, position in zip(after, before, strict=True)]
    names = _stage_names(ctx, set(were_in))
    return [Change(application=view, from_stage=names[stage]) for view, stage in zip(after, were_in, strict=True)]


def announce_endings(ctx: Context, were_active: list[Application]) -> list[Consequence]:
    """Call it once the rows are changed. It returns what the handlers did about those that have ended."""
    told = []
    for status in sorted({row.status_key for row in were_active} - {"active"}):
        ctx.emit(ended := ApplicationsEnded([row.id for row in were_active if row.status_key == status], status))
        told += [consequence for consequence, needs in ended.consequences if ctx.actor.can(needs)]
    return told


def position_of(row: Application) -> Position:
    return Position.model_validate(row, from_attributes=True)


def _lock_one(ctx: Context, candidate: str, job: str | None, statuses: Sequence[Status]) -> Application:
    found = find_application(ctx, OneApplication(candidate=candidate, job=job), statuses)
    row = ctx.lock(Application, found.pk)
    if row.status_key not in statuses:
        raise _wrong_status(view_applications(ctx, [row.id])[0])
    return row


def _lock_frozen(ctx: Context, shown: list[int], excluded: list[CandidateName]) -> Selected:
    """A confirmation runs on the list that its preview showed, never on whoever matches now."""
    allowed = select(Application.id).where(Application.id.in_(shown), ctx.visible(Subject.APPLICATION, Application.id))
    ids = set(ctx.session.scalars(allowed))
    rows = ctx.lock_unchanged(Application, ids)
    if not rows:
        raise Changed("All of them have changed in the meantime, so I left them alone.")
    return Selected(rows, skipped=sorted(ids - {row.id for row in rows}), excluded=excluded)


def _listed(ctx: Context, args: Selection, statuses: Sequence[Status]) -> list[int]:
    job = find_job(ctx, args.job) if args.job else None
    found = [the_one_meant(person, job, theirs, statuses) for person, theirs in applicants_named(ctx, args.candidates)]
    for application in found:
        if application.status not in statuses:
            raise _wrong_status(application)
    return list(dict.fromkeys(application.pk for application in found))


def _described(ctx: Context, args: Selection, statuses: Sequence[Status]) -> tuple[list[int], int]:
    assert args.matching
    if not args.job:
        raise Invalid("job", "On which job?")
    criteria = args.matching
    matches, _, unscored = matching(ctx, criteria, find_job(ctx, args.job), statuses)
    is_ranked = criteria.first and criteria.order in (None, "best", "worst")
    by_score = is_ranked or criteria.score_at_least is not None or criteria.score_below is not None
    if by_score:
        matches = matches.where(Application.id.not_in(unscored.correlate(None)))
    ids = list(ctx.session.scalars(matches.limit(criteria.first or MAX_AT_ONCE + 1)))
    if len(ids) > MAX_AT_ONCE:
        raise Conflict(f"That is more than {MAX_AT_ONCE:,} applications. Narrow it down.")
    return ids, ctx.count(unscored) if by_score else 0


def _from_sources(ctx: Context, ids: list[int], sources: list[str]) -> list[CandidateName]:
    if not sources:
        return []
    any_of = or_(*(came_by(ctx, source, "excluding_sources") for source in sources))
    theirs = select(Application.id).where(Application.id.in_(ids), any_of).order_by(Application.id)
    return [each.candidate for each in view_applications(ctx, ctx.session.scalars(theirs).all())]


def _stage_names(ctx: Context, stages: set[tuple[int, int]]) -> dict[tuple[int, int], str]:
    """By job and stage. A stage that has been removed has the name that it last had."""
    job_ids, stage_ids = map(list, zip(*stages, strict=True))
    named = ctx.session.execute(_STAGE_NAMES, {"jobs": job_ids, "stages": stage_ids})
    return {(job_id, stage_id): name for job_id, stage_id, name in named}


def _wrong_status(found: ApplicationView) -> Conflict:
    state = f"still active, in {found.stage}," if found.status == "active" else f"already {standing(found)}"
    return Conflict(f"{found.candidate} is {state} for {found.job}.")


def _unopened(ctx: Context, applications: list[ApplicationView]) -> int:
    codes = {application.candidate.code for application in applications}
    opened = select(func.unnest(_OPENED.c.subjects)).where(_OPENED.c.subjects.op("&&")(list(codes))).distinct()
    return len(codes - set(ctx.session.scalars(opened)))


@built_once
def _changing(*columns: str) -> Update:
    return update(Application).where(among(Application.id)).values({name: bindparam(f"new_{name}") for name in columns})
