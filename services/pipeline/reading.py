from collections import Counter

from sqlalchemy import column, select, table

from services.kernel.access import Subject
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.permissions import Permission
from services.pipeline.dto import ShowStages, Stages, TemplateView
from services.pipeline.models import JobPipeline, Template
from services.pipeline.store import plans_of, read_plans, template_named, templates
from services.requisition.service import find_job

_JOB = table("v_job", column("id"), schema="app")


@query(Permission.READ_PIPELINE)
def show_stages(ctx: Context, args: ShowStages) -> Stages:
    """Show the stages and rules of a job or a template, or list the templates."""
    if args.job:
        job = find_job(ctx, args.job)
        followed = select(Template.name).join(JobPipeline, JobPipeline.template_id == Template.id)
        name = ctx.session.scalar(followed.where(JobPipeline.job_id == job.pk))
        return Stages(job=job, template=name, plan=plans_of(ctx, [job.pk])[job.pk])
    rows = [template_named(ctx, args.template)] if args.template else templates(ctx)
    plans = read_plans(ctx, {row.pipeline_id for row in rows})
    in_use = select(JobPipeline.template_id).join(_JOB, _JOB.c.id == JobPipeline.job_id)
    jobs = Counter(ctx.session.scalars(in_use.where(ctx.visible(Subject.JOB, JobPipeline.job_id))))
    views = [
        TemplateView(name=row.name, is_default=row.is_default, plan=plans[row.pipeline_id], jobs=jobs[row.id])
        for row in rows
    ]
    if args.template:
        return Stages(template=views[0].name, plan=views[0].plan, templates=views)
    return Stages(templates=views)
