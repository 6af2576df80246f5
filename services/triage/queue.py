"""Who is waiting for someone's verdict, and in which order. Only verdicts are stored, so a queue is never stale."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from sqlalchemy import func, select, text
from sqlalchemy.dialects.postgresql import insert

from services.application.dto import ShowPipeline
from services.application.service import applicants_named, matching, show_pipeline
from services.kernel.access import ActorKind, Subject
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.dto import JobName
from services.kernel.errors import Invalid, Refusal
from services.kernel.permissions import Permission
from services.kernel.results import hide_restricted
from services.pipeline.service import plans_of
from services.requisition.service import find_job
from services.triage.cards import card_of
from services.triage.dto import Card, Pile, Queue, Triage
from services.triage.models import OwedOpinion, Place, StandingVerdict
from services.triage.scope import holds, sorts

_KEPT_ON_SCREEN = timedelta(minutes=5)
_NO_KEEPS_FROM_COLLEAGUES = timedelta(days=7)
"""After that, people whom someone said no to but never rejected come round for the others."""
# No verdict can be given on them, so they would hold up the queue.
_ERASED = text("""
    SELECT a.id FROM app.retention_action JOIN app.job_application a USING (candidate_id)
    WHERE a.job_id = :job AND a.status_key = 'active'
""")


@dataclass
class _Line:
    args: Triage
    job: JobName | None = None
    ids: list[int] = field(default_factory=list)
    maybes: int = 0
    noes: int = 0
    colleagues_noes: int = 0


@query(Permission.GIVE_OPINION)
def show_queue(ctx: Context, args: Triage) -> Queue:
    """Go through a job's applicants one at a time, best first, or those you were asked about: yes, no or maybe."""
    line = _line_up(ctx, args)
    ids = _in_turn(ctx, line, args)
    queue = Queue(
        job=line.job,
        arguments=line.args.model_dump(mode="json", exclude_defaults=True, exclude={"candidate"}),
        card=card_of(ctx, ids[0], is_asked=line.args.asked) if ids else None,
        left=len(line.ids),
        maybes=line.maybes,
        noes=line.noes,
        colleagues_noes=line.colleagues_noes,
        elsewhere=[] if ids or line.args.asked else _elsewhere(ctx, line),
    )
    if line.job and ctx.actor.kind is ActorKind.USER:
        _keep_place(ctx, line.args, ids[:2])
    return queue


def card_ahead(ctx: Context, args: Triage) -> Card | None:
    """For a page to hold ready. The trail records the fetching, but nobody counts as read until they are shown."""
    ctx = ctx.under(Permission.GIVE_OPINION)
    line = _line_up(ctx, args)
    if not (ids := _in_turn(ctx, line, args)):
        return None
    card = card_of(ctx, ids[0], is_asked=line.args.asked)
    hide_restricted(card, lambda permission, _: holds(ctx, permission, card.job))
    ctx.audit("access", [card.job.code], f"Fetched {card.application.code} ahead, without showing it")
    return card


def _line_up(ctx: Context, args: Triage) -> _Line:
    job = find_job(ctx, args.job) if args.job else None
    is_plain = not args.model_dump(exclude_defaults=True, exclude={"job", "candidate", "skip"})
    if args.asked or (is_plain and not (job and sorts(ctx, job))):
        owed = _owed(ctx, job)
        if owed or args.asked:
            return _Line(Triage(job=job and job.code, asked=True, skip=args.skip), job, owed)
    return _on_job(ctx, args, job) if job else _resumed(ctx, args)


def _owed(ctx: Context, job: JobName | None) -> list[int]:
    """In the order in which they were asked for."""
    owed = select(OwedOpinion.job_application_id).filter_by(user_id=ctx.actor.user_id).order_by(OwedOpinion.id)
    owed = owed.where(OwedOpinion.job_id == job.pk if job else ctx.visible(Subject.JOB, OwedOpinion.job_id))
    return list(dict.fromkeys(ctx.session.scalars(owed)))


def _resumed(ctx: Context, args: Triage) -> _Line:
    if place := ctx.first(select(Place).filter_by(user_id=ctx.actor.user_id)):
        last = Triage.model_validate(place.queue | args.model_dump(exclude_defaults=True))
        with suppress(Refusal):  # The job may be out of their reach by now, or the stage gone.
            if last.job and not last.asked and (line := _on_job(ctx, last, find_job(ctx, last.job))).ids:
                return line
    return _Line(args)


def _on_job(ctx: Context, args: Triage, job: JobName) -> _Line:
    plan, is_sorting = plans_of(ctx, [job.pk])[job.pk], sorts(ctx, job)
    stage = plan.named(args.stage, "stage", job) if args.stage else plan.stages[0]
    if stage.label not in (stages := plan.labels[:-2]) and is_sorting:
        raise Invalid("stage", f"A yes cannot move anyone on from {stage.label}. Which stage?", {s: s for s in stages})
    line = _Line(args.model_copy(update={"job": job.code, "stage": stage.label}), job)
    mine, theirs = _verdicts(ctx, job, is_opinion=not is_sorting)
    matches = matching(ctx, line.args, job, ["active"]).in_order
    erased = set(ctx.session.scalars(_ERASED, {"job": job.pk}))
    ids = [id for id in ctx.session.scalars(matches) if id not in erased]
    fresh = [id for id in ids if id not in mine and id not in theirs]
    matched, comes_again = set(ids), "no" if args.noes else "maybe"
    again = [id for id, answer in mine.items() if answer == comes_again and id in matched]
    busy = _on_other_screens(ctx) if is_sorting else set()
    line.ids = sorted(fresh, key=busy.__contains__) + again
    line.maybes = 0 if args.noes else len(again)
    line.noes = list(mine.values()).count("no") if is_sorting else 0
    line.colleagues_noes = len(matched & theirs - mine.keys())
    return line


def _verdicts(ctx: Context, job: JobName, *, is_opinion: bool) -> tuple[dict[int, str | None], set[int]]:
    """One's own answers, oldest first, and those whom a colleague is about to reject."""
    given = StandingVerdict
    rows = select(given.job_application_id, given.user_id, given.answer, given.answered_at).order_by(given.answered_at)
    since, mine, theirs = datetime.now(UTC) - _NO_KEEPS_FROM_COLLEAGUES, {}, set()
    for id, user_id, answer, at in ctx.session.execute(rows.filter_by(job_id=job.pk, is_opinion=is_opinion)):
        # A yes in triage moved them on, so if they are back here it has been overruled.
        if user_id == ctx.actor.user_id and (is_opinion or answer != "yes"):
            mine[id] = answer
        elif answer == "no" and not is_opinion and at and at > since:
            theirs.add(id)
    return mine, theirs


def _on_other_screens(ctx: Context) -> set[int]:
    others = Place.user_id != ctx.actor.user_id, Place.seen_at > func.now() - _KEPT_ON_SCREEN
    return {id for ids in ctx.session.scalars(select(Place.on_screen).where(*others)) for id in ids}


def _in_turn(ctx: Context, line: _Line, args: Triage) -> list[int]:
    def applications(references: list[str]) -> set[int]:
        return {each.pk for _, theirs in applicants_named(ctx, references) for each in theirs}

    skipped, wanted = applications(args.skip), applications([args.candidate] if args.candidate else [])
    return sorted((id for id in line.ids if id not in skipped), key=lambda id: id not in wanted)


def _elsewhere(ctx: Context, line: _Line) -> list[Pile]:
    """The job's other stages or, with no job, each job's new applicants."""
    pipelines = show_pipeline.function(ctx, ShowPipeline(job=line.args.job)).pipelines
    return [
        Pile(job=each.job, stage=stage, count=count)
        for each in pipelines
        for stage, count in list(each.stages.items())[: -2 if line.job else 1]
        if count and not (line.job and stage == line.args.stage)
    ]


def _keep_place(ctx: Context, args: Triage, ids: list[int]) -> None:
    queue = args.model_dump(mode="json", exclude_defaults=True, exclude={"candidate", "skip", "noes"})
    place = {"queue": queue, "on_screen": [] if args.asked else ids, "seen_at": func.now()}
    keeping = insert(Place).values(user_id=ctx.actor.user_id, **place)
    ctx.session.execute(keeping.on_conflict_do_update(index_elements=["user_id"], set_=place))
