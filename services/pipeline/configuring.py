"""Pointing jobs and templates at new pipelines. Applicants are moved by the module that owns them."""

from sqlalchemy import select

from services.kernel.context import Context
from services.kernel.dto import JobName
from services.kernel.errors import Changed, Conflict, Invalid
from services.pipeline.dto import ConfigurePipeline, JobState, PipelineStates, Reconfigured, StagePlan, TemplateState
from services.pipeline.editing import checked_name, differences, edited
from services.pipeline.models import JobPipeline, Template
from services.pipeline.store import find_template, read_plans, store_plan, template_named, templates
from services.requisition.dto import JobDrafted
from services.requisition.service import find_job


def reconfigure(ctx: Context, args: ConfigurePipeline) -> Reconfigured:
    job = find_job(ctx, args.job) if args.job else None
    ctx.serialise("pipelines")
    if args.delete_template:
        return _delete(ctx, args)
    if args.stages and args.template and not (job or args.save_as or find_template(ctx, args.template)):
        args = args.model_copy(update={"template": None, "save_as": args.template})
    change = _of_job(ctx, job, args) if job else _of_template(ctx, args)
    if args.make_default:
        _make_default(ctx, change)
    if not change.changes:
        if not args.model_dump(exclude_defaults=True, exclude={"job", "template"}) and not (job and args.template):
            raise Invalid("add", "What should change? You can add, rename, reorder or remove stages, or set rules.")
        raise Conflict("That is how it is already, so there is nothing to change.")
    return change


def restore_states(ctx: Context, states: PipelineStates) -> None:
    ctx.serialise("pipelines")
    for state in sorted(states.templates, key=lambda state: state.is_default):
        template = ctx.lock(Template, state.id)
        if state.is_deleted or state.pipeline_id != template.pipeline_id:
            _followers(ctx, template)  # Refuses if another job has taken it up since.
        template.pipeline_id, template.is_default = state.pipeline_id, state.is_default
        template.is_deleted = state.is_deleted
        ctx.session.flush()
    current = {(template.id, template.pipeline_id) for template in templates(ctx)}
    for job in states.jobs:
        row = ctx.lock(JobPipeline, job.id)
        # A template that has moved on since is no longer followed.
        row.pipeline_id = job.pipeline_id
        row.template_id = job.template_id if (job.template_id, job.pipeline_id) in current else None
    ctx.session.flush()


def copy_pipeline(ctx: Context, event: JobDrafted) -> None:
    if event.copy_of_id:
        [original], [copy] = (
            ctx.all(select(JobPipeline).filter_by(job_id=job_id)) for job_id in (event.copy_of_id, event.job_id)
        )
        copy.pipeline_id, copy.template_id = original.pipeline_id, original.template_id


def _of_job(ctx: Context, job: JobName, args: ConfigurePipeline) -> Reconfigured:
    row = ctx.lock(JobPipeline, ctx.session.scalars(select(JobPipeline.id).filter_by(job_id=job.pk)).one())
    followed = ctx.get(Template, row.template_id) if row.template_id else None
    template = ctx.lock(Template, template_named(ctx, args.template).id) if args.template else followed
    before = _plan(ctx, row.pipeline_id)
    start = _plan(ctx, template.pipeline_id) if template else before
    plan = _with_edits(ctx, start, args)
    change = Reconfigured(job, None, plan, differences(before, plan), {}, PipelineStates())
    if args.save_as:
        template = _save_as(ctx, change, args.save_as)
    elif plan.pk != start.pk:
        template = None
        change.changes += [f"Stop following the template {followed.name}"] if followed else []
    elif template and template is not followed:
        change.changes.insert(0, f"Follow the template {template.name}")
    _point(ctx, change, [row], template)
    return change


def _of_template(ctx: Context, args: ConfigurePipeline) -> Reconfigured:
    template = ctx.lock(Template, template_named(ctx, args.template or "default").id)
    before = _plan(ctx, template.pipeline_id)
    plan = _with_edits(ctx, before, args)
    change = Reconfigured(None, template.name, plan, differences(before, plan), {}, PipelineStates())
    if args.save_as:
        change.changes = []
        _save_as(ctx, change, args.save_as)
    elif plan.pk != before.pk:
        _remember(change, template)
        template.pipeline_id = plan.pk
        _point(ctx, change, _followers(ctx, template), template)
    return change


def _delete(ctx: Context, args: ConfigurePipeline) -> Reconfigured:
    if args.model_dump(exclude_defaults=True, exclude={"template", "delete_template"}):
        raise Conflict("Delete a template on its own, with no job and no other change.")
    if not args.template:
        raise Invalid("template", "Which template?", {template.name: template.name for template in templates(ctx)})
    template = ctx.lock(Template, template_named(ctx, args.template).id)
    if template.is_default:
        raise Conflict(f"New jobs start with {template.name}. Make another template the default first.")
    followers = _followers(ctx, template)
    said = ["Delete the template", *["Let the jobs that follow it keep its stages as their own"] * bool(followers)]
    change = Reconfigured(None, template.name, _plan(ctx, template.pipeline_id), said, {}, PipelineStates())
    _remember(change, template)
    template.is_deleted = True
    _point(ctx, change, followers, None)
    change.template = template.name
    return change


def _with_edits(ctx: Context, start: StagePlan, args: ConfigurePipeline) -> StagePlan:
    plan = edited(start, args)
    return start if plan == start else store_plan(ctx, plan, start)


def _save_as(ctx: Context, change: Reconfigured, name: str) -> Template:
    if same := find_template(ctx, checked_name(name, "save_as")):
        raise Invalid("save_as", f"“{name}” already means the template {same.name}. What should the new one be called?")
    template = ctx.add(Template(name=name, pipeline_id=change.plan.pk, is_default=False, is_deleted=False))
    _remember(change, template).is_deleted = True
    change.template = name
    change.changes.append(f"Save these stages as the new template {name}")
    return template


def _make_default(ctx: Context, change: Reconfigured) -> None:
    if not change.template:
        raise Invalid("save_as", "Only a template can be the default. What should it be called?")
    old, new = (ctx.lock(Template, template_named(ctx, name).id) for name in ("default", change.template))
    if old is not new:
        for template in (old, new):
            _remember(change, template)
            template.is_default = template is new
            ctx.session.flush()
        change.changes.append(f"Start new jobs with {new.name} instead of {old.name}")


def _point(ctx: Context, change: Reconfigured, rows: list[JobPipeline], template: Template | None) -> None:
    plans = read_plans(ctx, {row.pipeline_id for row in rows})
    for row in rows:
        change.undo.jobs.append(JobState.model_validate(row, from_attributes=True))
        if row.pipeline_id != change.plan.pk:
            change.before[row.job_id] = plans[row.pipeline_id]
        row.pipeline_id, row.template_id = change.plan.pk, template.id if template else None
    change.template = template.name if template else None
    ctx.session.flush()


def _remember(change: Reconfigured, template: Template) -> TemplateState:
    """As it was before its first change."""
    if all(state.id != template.id for state in change.undo.templates):
        change.undo.templates.append(TemplateState.model_validate(template, from_attributes=True))
    return next(state for state in change.undo.templates if state.id == template.id)


def _followers(ctx: Context, template: Template) -> list[JobPipeline]:
    ids = ctx.session.scalars(select(JobPipeline.id).filter_by(template_id=template.id)).all()
    rows = ctx.lock_unchanged(JobPipeline, ids)
    if len(rows) < len(ids):
        raise Changed
    return rows


def _plan(ctx: Context, pipeline_id: int) -> StagePlan:
    return read_plans(ctx, [pipeline_id])[pipeline_id]
