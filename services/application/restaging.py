"""Changing a pipeline while people are in it."""

import re
from datetime import UTC, datetime

from sqlalchemy import func, select, tuple_

from services.application.dto import MAX_AT_ONCE, Change, PipelineChange, Position, RestorePipelines
from services.application.models import Application
from services.application.selecting import announce_changes, position_of
from services.application.transitions import put_back
from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.dto import Undone
from services.kernel.errors import Changed, Conflict, Invalid
from services.kernel.permissions import Permission
from services.pipeline.dto import ConfigurePipeline, Reconfigured, Stage, StagePlan, name_key
from services.pipeline.service import reconfigure, restore_states, successor
from services.requisition.service import job_names


@command(Permission.MANAGE_SETTINGS)
def configure_pipeline(ctx: Context, args: ConfigurePipeline) -> PipelineChange:
    """Change the stages or the rules of a job's pipeline or of a template."""
    change = reconfigure(ctx, args)
    before, moved = _move_the_displaced(ctx, change, args.move_to)
    ctx.undo_with(RestorePipelines(positions=before, states=change.undo))
    is_new_template = not change.job and any(state.is_deleted for state in change.undo.templates)
    return PipelineChange(
        deed="delete" if args.delete_template else "create" if is_new_template else "change",
        job=change.job,
        template=change.template,
        plan=change.plan,
        changes=change.changes,
        jobs=sorted(job_names(ctx, change.before).values(), key=lambda job: job.pk),
        moved=moved,
    )


@command(Permission.MANAGE_SETTINGS)
def restore_pipelines(ctx: Context, args: RestorePipelines) -> Undone:
    restore_states(ctx, args.states)
    views = put_back(ctx, args.positions)[0] if args.positions else []
    back = f", and {len(views):,} moved {'applicant is' if len(views) == 1 else 'applicants are'} back" * bool(views)
    return Undone(
        summary=f"The stages, rules and templates are as they were{back}.",
        records=[record for view in views for record in (view.candidate, view.job)],
    )


def _move_the_displaced(ctx: Context, change: Reconfigured, move_to: list[str]) -> tuple[list[Position], list[Change]]:
    gone = {
        (job_id, stage.pk): stage
        for job_id, plan in change.before.items()
        for stage in plan.stages
        if (heir := successor(stage, change.plan)) is None or heir.pk != stage.pk
    }
    where = Application.job_id, Application.stage_id
    theirs = Application.status_key == "active", tuple_(*where).in_(gone)
    counts = ctx.session.execute(select(*where, func.count()).where(*theirs).group_by(*where)).all() if gone else []
    if not counts:
        return [], []
    if sum(count for *_, count in counts) > MAX_AT_ONCE:
        raise Conflict(f"That would move more than {MAX_AT_ONCE:,} applicants. Move some first, or go job by job.")
    heads: dict[str, int] = {}
    for job_id, stage_id, count in sorted(counts):
        heads[gone[job_id, stage_id].label] = heads.get(gone[job_id, stage_id].label, 0) + count
    targets = {
        (job_id, stage_id): successor(stage, change.plan) or _chosen(change.plan, stage, heads[stage.label], move_to)
        for job_id, stage_id, _ in sorted(counts)
        for stage in [gone[job_id, stage_id]]
    }
    ids = ctx.session.scalars(select(Application.id).where(*theirs)).all()
    rows = ctx.lock_unchanged(Application, ids)
    if len(rows) < len(ids) or any((row.job_id, row.stage_id) not in targets for row in rows):
        raise Changed
    before = [position_of(row) for row in rows]
    ctx.because("The pipeline changed")
    for row in rows:
        old, new = gone[row.job_id, row.stage_id], targets[row.job_id, row.stage_id]
        row.stage_id = new.pk
        if name_key(old.label) != name_key(new.label):
            row.stage_entered_at = datetime.now(UTC)
    return before, announce_changes(ctx, before)


def _chosen(plan: StagePlan, removed: Stage, count: int, move_to: list[str]) -> Stage:
    """Nobody is hired by a change of pipeline."""
    lines = [re.split(r" ?(?:-?>|→) ?", line, maxsplit=1) for line in move_to]
    answers = {name_key(parts[0]) if len(parts) > 1 else "": parts[-1] for parts in lines}
    answer = answers.get(name_key(removed.label)) or answers.get("")
    if answer and (stage := plan.find(answer)) and not stage.is_terminal:
        return stage
    options = {
        "\n".join([*move_to, f"{removed.label} > {label}"]): f"Move them to {label}" for label in plan.labels[:-1]
    }
    holds = f"{removed.label} holds {count:,} active applicant{'s' * (count > 1)}."
    raise Invalid("move_to", f"{holds}{f' They cannot go to {answer}.' * bool(answer)} Where should they go?", options)
