"""Pipelines in the database."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Select, func, select

from services.kernel.access import Subject
from services.kernel.context import Context
from services.kernel.errors import Changed, Invalid
from services.kernel.permissions import Permission
from services.kernel.row_versions import version_of
from services.kernel.statements import among, built_once, listed
from services.pipeline.dto import KINDS, Rule, StagePlan, name_key
from services.pipeline.models import JobPipeline, Pipeline, PipelineStage, Step, StepRow, Template, TransitionRule

_HOLD = (
    select(JobPipeline, version_of(JobPipeline))
    .where(among(JobPipeline.job_id))
    .order_by(JobPipeline.id)
    .with_for_update(read=True)
    .execution_options(populate_existing=True)
)
_STEPS = select(StepRow.stage_id.label("pk"), StepRow.label, StepRow.kind).order_by(StepRow.position)
_RULES = select(TransitionRule.kind, TransitionRule.from_stage_id, TransitionRule.to_stage_id)
_PLANS = select(
    Pipeline.id.label("pk"),
    Pipeline.may_skip,
    Pipeline.may_go_back,
    listed(_STEPS.where(StepRow.pipeline_id == Pipeline.id)).label("stages"),
    listed(_RULES.where(TransitionRule.pipeline_id == Pipeline.id)).label("rules"),
).where(among(Pipeline.id))
_IN_USE = select(JobPipeline.job_id, JobPipeline.pipeline_id)
_OF_JOBS = _IN_USE.where(among(JobPipeline.job_id))


def plans_of(ctx: Context, job_ids: Collection[int]) -> dict[int, StagePlan]:
    """By job."""
    return _by_job(ctx, _OF_JOBS, ids=list(job_ids))


def visible_plans(ctx: Context) -> dict[int, StagePlan]:
    return _by_job(ctx, _IN_USE.where(ctx.visible(Subject.JOB, JobPipeline.job_id)))


def hold_plans(ctx: Context, job_ids: Collection[int], *, as_previewed: bool = False) -> dict[int, StagePlan]:
    """Keeps them from changing until this transaction ends, without holding up colleagues who also move people."""
    rows = ctx.session.execute(_HOLD, {"ids": list(job_ids)}).all()
    if as_previewed and not all(ctx.versions.loaded(row, version) for row, version in rows):
        raise Changed
    plans = read_plans(ctx, {row.pipeline_id for row, _ in rows})
    return {row.job_id: plans[row.pipeline_id] for row, _ in rows}


def stage_names(ctx: Context) -> list[str]:
    """Of the jobs that the actor can see."""
    return list(dict.fromkeys(label for label, _ in ctx.session.execute(steps_in_sight(ctx))))


def stages_called(ctx: Context, name: str) -> list[str]:
    """Across jobs: the stages of that name, and those of that kind."""
    steps, key = ctx.session.execute(steps_in_sight(ctx)).all(), name_key(name)
    if (labels := {label for label, kind in steps if key in (name_key(label), kind)}) or key in KINDS:
        return sorted(labels)
    raise Invalid("stage", f"There is no stage called {name}.", {label: label for label, _ in steps})


def read_plans(ctx: Context, ids: Collection[int]) -> dict[int, StagePlan]:
    """By pipeline."""
    plans = {}
    for row in ctx.session.execute(_PLANS, {"ids": list(ids)}):
        labels = {stage["pk"]: stage["label"] for stage in row.stages}
        rules = (
            Rule(kind=each["kind"], from_stage=labels[each["from_stage_id"]], to_stage=labels[each["to_stage_id"]])
            for each in row.rules
        )
        plans[row.pk] = StagePlan.model_validate(row._asdict() | {"rules": sorted(rules, key=str)})
    return plans


def store_plan(ctx: Context, plan: StagePlan, replacing: StagePlan) -> StagePlan:
    """A new stage takes the id of an earlier one of its name and kind, so that putting a stage back restores it."""
    taken = [stage.pk for stage in (*plan.stages, *replacing.stages)]
    for stage in plan.stages:
        if not stage.pk:
            same = select(PipelineStage).filter_by(label=stage.label, kind=stage.kind).order_by(PipelineStage.id)
            earlier = ctx.first(same.where(PipelineStage.id.not_in(taken)))
            stage.pk = (earlier or ctx.add(PipelineStage(label=stage.label, kind=stage.kind))).id
    pk = ctx.add(Pipeline(may_skip=plan.may_skip, may_go_back=plan.may_go_back)).id
    ids = {stage.label: stage.pk for stage in plan.stages}
    steps = enumerate(plan.stages, 1)
    ctx.session.add_all(Step(pipeline_id=pk, stage_id=stage.pk, position=n, label=stage.label) for n, stage in steps)
    ctx.session.flush()
    ctx.session.add_all(
        TransitionRule(
            pipeline_id=pk, kind=rule.kind, from_stage_id=ids[rule.from_stage], to_stage_id=ids[rule.to_stage]
        )
        for rule in plan.rules
    )
    return plan.model_copy(update={"pk": pk})


def templates(ctx: Context) -> list[Template]:
    """The default comes first."""
    return ctx.all(select(Template).filter_by(is_deleted=False).order_by(Template.is_default.desc(), Template.name))


def find_template(ctx: Context, name: str) -> Template | None:
    known = templates(ctx)
    named = (template for template in known if name_key(template.name) == name_key(name))
    return next(named, known[0] if name_key(name) == "default" else None)


def template_named(ctx: Context, name: str) -> Template:
    if template := find_template(ctx, name):
        return template
    options = {template.name: template.name for template in templates(ctx)}
    raise Invalid("template", f"There is no template called {name}. Which one do you mean?", options)


def steps_in_sight(ctx: Context) -> Select[str, str]:
    """The label and the kind of each stage of the jobs that the actor can see."""
    return _steps_of(ctx.visible(Subject.JOB, JobPipeline.job_id, Permission.READ_JOBS))


@built_once
def _steps_of(jobs: ColumnElement[bool]) -> Select[str, str]:
    steps = select(StepRow.label, StepRow.kind).where(
        StepRow.pipeline_id.in_(select(JobPipeline.pipeline_id).where(jobs))
    )
    return steps.group_by(StepRow.label, StepRow.kind).order_by(func.min(StepRow.position), StepRow.label)


def _by_job(ctx: Context, jobs: Select[int, int], **parameters: object) -> dict[int, StagePlan]:
    in_use = dict(ctx.session.execute(jobs, parameters).all())
    plans = read_plans(ctx, set(in_use.values()))
    return {job_id: plans[pipeline_id] for job_id, pipeline_id in in_use.items()}
