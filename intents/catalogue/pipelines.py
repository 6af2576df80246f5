from collections.abc import Iterator

from intents.blocks import Action, Row, Text, action
from intents.catalogue.applications import changes_table
from intents.registry import Confirm, Drawn, Read
from intents.wording import Viewer, counted, heading, lead, note, table, warning
from services.application.dto import PipelineChange
from services.application.service import configure_pipeline, restore_pipelines
from services.pipeline.dto import StagePlan, Stages
from services.pipeline.service import show_stages

_MOST_JOBS_NAMED = 8


def _rules(plan: StagePlan) -> str:
    said = ["Stages cannot be skipped"] * (not plan.may_skip) + ["Nobody can go back a stage"] * (not plan.may_go_back)
    return " ".join(f"{rule}." for rule in (*said, *plan.rules)) or "Any move between stages is allowed."


def _plan(plan: StagePlan) -> Drawn:
    has_limits = any(len(plan.moves_from(stage)) < len(plan.stages) - 1 for stage in plan.stages[:-1])
    rows = (
        Row(
            cells=[
                stage.label,
                "" if stage.label.lower() == stage.kind else f"Counts as {stage.kind}",
                f"On to {', '.join(other.label for other in onward)}" if has_limits and onward else "",
            ]
        )
        for stage in plan.stages
        for onward in [plan.moves_from(stage)]
    )
    yield table(["Stage", "Kind", "Moves"], rows, 1)
    yield note(_rules(plan))


def _stages(found: Stages, viewer: Viewer) -> Drawn:
    if found.plan is None:
        yield lead(
            f"{counted(len(found.templates), 'pipeline template')}. New jobs start with {found.templates[0].name}."
        )
        rows = (
            Row(
                cells=[each.name, " → ".join(each.plan.labels), str(each.jobs)],
                detail=_rules(each.plan),
                action=action("Show", "pipeline.stages", template=each.name),
            )
            for each in found.templates
        )
        yield table(["Template", "Stages", "Jobs"], rows)
        return
    size = counted(len(found.plan.stages), "stage")
    if found.job:
        yield lead(
            f"{found.job} has {size}" + (f", from the template {found.template}." if found.template else " of its own.")
        )
    else:
        [template] = found.templates
        default = " New jobs start with it." * template.is_default
        yield lead(f"The template {template.name} has {size}, and is used by {counted(template.jobs, 'job')}.{default}")
    yield from _plan(found.plan)


def _after_stages(found: Stages) -> Iterator[Action]:
    if found.job:
        yield action("Pipeline", "pipeline.show", job=found.job.code)
        yield action("Change", "pipeline.configure", job=found.job.code)
    elif found.plan:
        yield action("Change", "pipeline.configure", template=found.template)
    if found.plan:
        yield action("Templates", "pipeline.stages")


def _what(change: PipelineChange) -> str:
    return f"the pipeline of {change.job}" if change.job else f"the pipeline template {change.template}"


def _change(change: PipelineChange, viewer: Viewer) -> Drawn:
    if viewer.is_preview:
        yield Text(text=" ".join(f"{said}." for said in change.changes))
    yield from _plan(change.plan)
    if change.jobs and not change.job:
        more = " and more" * (len(change.jobs) > _MOST_JOBS_NAMED)
        named = ", ".join(map(str, change.jobs[:_MOST_JOBS_NAMED]))
        said = f"This applies to the {counted(len(change.jobs), 'job')} following the template: {named}{more}."
        yield warning(said) if viewer.is_preview else note(said)
    if change.moved:
        yield heading(f"{counted(len(change.moved), 'applicant')} {'will move' if viewer.is_preview else 'moved'}")
        yield from changes_table(change.moved, viewer)


Read(
    "pipeline.stages",
    show_stages,
    title="Show stages, rules and templates",
    example="what are the stages and rules for JOB-1001?",
    show=_stages,
    next_steps=_after_stages,
)
Confirm(
    "pipeline.configure",
    configure_pipeline,
    undo=restore_pipelines,
    title="Change a pipeline",
    example="add a Trial day stage to JOB-1001 after Interview",
    ask=lambda change: f"{change.deed.capitalize()} {_what(change)}?",
    done=lambda change: f"{change.deed.capitalize()}d {_what(change)}.",
    show=_change,
    next_steps=lambda change: [action("Pipeline", "pipeline.show", job=change.job.code)] if change.job else [],
)
