from typing import Any

from sqlalchemy import func, select

from services.assessment.dto import EditTemplate, ShowTemplates, Templates, TemplateView
from services.assessment.models import TemplateVersion
from services.assessment.naming import called
from services.kernel.command import command, query
from services.kernel.context import Context
from services.kernel.errors import Conflict, Invalid, NotFound
from services.kernel.permissions import Permission

USUAL_DAYS = 7
_CONTENT = ("brief", "days", "out_of", "is_retired")


@query(Permission.READ_PIPELINE)
def show_templates(ctx: Context, args: ShowTemplates) -> Templates:
    """List the assessments that can be set, or read one, as it is or in an earlier version."""
    found = [template_named(ctx, args.template)] if args.template or args.version else _offered(ctx)
    if args.version:
        name = found[0].name
        if not (found := ctx.all(select(TemplateVersion).filter_by(name=name, version_no=args.version))):
            raise NotFound(f"{name} has no version {args.version}.")
    return Templates(templates=list(map(TemplateView.model_validate, found)))


@command(Permission.ASSESS)
def edit_template(ctx: Context, args: EditTemplate) -> TemplateView:
    """Add, change or retire an assessment template. Whoever has already been invited keeps the version they got."""
    if not ctx.actor.can(Permission.ASSESS, everywhere=True):
        raise Conflict("Templates serve the whole company, and your role is for part of it. Give a brief of your own.")
    ctx.serialise("assessment templates")
    before = next((each for each in _latest(ctx) if each.name.lower() == args.template.lower()), None)
    ctx.versions.require_as_previewed("template", {"version": str(before.version_no if before else 0)})
    if args.retire and not before:
        before = template_named(ctx, args.template)
    old = {name: getattr(before, name) for name in _CONTENT} if before else {"days": USUAL_DAYS}
    new = old | args.model_dump(include=set(_CONTENT), exclude_none=True) | {"is_retired": args.retire}
    if args.retire and new == old:
        raise Conflict(f"{args.template} is already retired.")
    if "brief" not in new or new == old:
        raise Invalid("brief", f"What should candidates be asked to do in {args.template}?")
    name, version_no = (before.name, before.version_no + 1) if before else (args.template, 1)
    return TemplateView.model_validate(ctx.add(TemplateVersion(name=name, version_no=version_no, **new)))


def current_wording(ctx: Context, name: str) -> dict[str, Any]:
    found = [each for each in _offered(ctx) if each.name.lower() == name.lower()]
    return {"brief": found[0].brief} if found else {}


def template_named(ctx: Context, name: str | None) -> TemplateVersion:
    offered = _offered(ctx)
    if not offered:
        raise Invalid("brief", "There is no assessment template. What should they be asked to do?")
    fitting = called(name, offered) if name else offered
    if len(fitting) != 1:
        question = "Which assessment?" if fitting else f"There is no assessment template called {name}. Which one?"
        raise Invalid("template", question, {each.name: each.name for each in fitting or offered})
    return fitting[0]


def _offered(ctx: Context) -> list[TemplateVersion]:
    return [each for each in _latest(ctx) if not each.is_retired]


def _latest(ctx: Context) -> list[TemplateVersion]:
    name = func.lower(TemplateVersion.name)
    latest = select(func.max(TemplateVersion.id)).group_by(name)
    return ctx.all(select(TemplateVersion).where(TemplateVersion.id.in_(latest)).order_by(name))
