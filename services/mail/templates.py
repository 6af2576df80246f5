"""The company's mail templates. An edit makes a new version, and each mail keeps the one that it was made from."""

from typing import Any

from sqlalchemy import bindparam, select
from sqlalchemy.dialects.postgresql import distinct_on

from services.kernel.command import command, query
from services.kernel.context import Context
from services.kernel.errors import Conflict, Invalid, NotFound
from services.kernel.permissions import Permission
from services.mail.dto import EditTemplate, ListTemplates, TemplateChange, Templates, TemplateView
from services.mail.mime import on_the_wire
from services.mail.models import TemplateVersion
from services.mail.wording import check

REJECTION = "rejection"
ENDINGS = (REJECTION, "position filled")
"""These tell someone that they are rejected, so they go to nobody who is not."""
_MOST_TEMPLATES = 200
_ADDRESSES = ("sender", "reply_to")
_LATEST = select(TemplateVersion).filter_by(name=bindparam("name")).order_by(TemplateVersion.version_no.desc()).limit(1)


@query(Permission.SEND_MAIL)
def list_templates(ctx: Context, args: ListTemplates) -> Templates:
    """List the mail templates, or read one of them in any of its versions."""
    if not args.template:
        return Templates(templates=list(map(TemplateView.model_validate, _in_use(ctx))), is_one=False)
    found = _latest(ctx, args.template) or template_named(ctx, args.template)
    version = ctx.first(select(TemplateVersion).filter_by(name=found.name, version_no=args.version or found.version_no))
    if version is None:
        raise NotFound(f"The template “{found.name}” has versions 1 to {found.version_no}.")
    return Templates(templates=[TemplateView.model_validate(version)], is_one=True)


@command(Permission.MANAGE_SETTINGS)
def edit_template(ctx: Context, args: EditTemplate) -> TemplateChange:
    """Write, change or retire a mail template. Mail that is already waiting keeps the words that were confirmed."""
    ctx.serialise("mail templates")
    before = _latest(ctx, args.template)
    ctx.versions.require_as_previewed("template", {args.template: str(before.id if before else "")})
    if not before and args.retire:
        raise NotFound(f"There is no template called “{args.template}”.")
    if not before and len(_in_use(ctx)) >= _MOST_TEMPLATES:
        raise Conflict(f"There can be at most {_MOST_TEMPLATES} templates. Retire one first.")
    if args.retire and args.template == REJECTION:
        raise Conflict("Rejections use that template, so it can be changed but not retired.")
    fields = _edited(before, args)
    if before and all(getattr(before, name) == value for name, value in fields.items()):
        raise Invalid("text", f"What should the template “{before.name}” say?")
    new = ctx.add(TemplateVersion(name=args.template, version_no=before.version_no + 1 if before else 1, **fields))
    earlier = TemplateView.model_validate(before) if before else None
    return TemplateChange(template=TemplateView.model_validate(new), before=earlier)


def current_template(ctx: Context, name: str) -> dict[str, Any]:
    found = _latest(ctx, name.lower())
    values = {"subject": found.subject, "text": found.body} if found else {}
    return values | {name: address for name in _ADDRESSES if (address := getattr(found, name, None))}


def template_named(ctx: Context, name: str) -> TemplateVersion:
    if (found := _latest(ctx, name)) and not found.is_retired:
        return found
    options = {each.name: each.name.capitalize() for each in _in_use(ctx)}
    raise Invalid("template", f"There is no template called “{name}”. Which one?", options)


def _edited(before: TemplateVersion | None, args: EditTemplate) -> dict[str, Any]:
    if kept := [name for name in args.clear if name not in _ADDRESSES]:
        raise Invalid(kept[0], "A template needs a subject and a text. Only its sender and reply-to can be emptied.")
    body = args.text or (before.body if before else None)
    if not body:
        raise Invalid("text", f"What should the new template “{args.template}” say?")
    subject = args.subject or (before.subject if before else "A message from {{ company }}")
    check("text", body, is_template=True)
    check("subject", subject, is_template=True)
    fields: dict[str, Any] = {"subject": subject, "body": body, "is_retired": args.retire}
    for name in _ADDRESSES:
        fields[name] = None if name in args.clear else getattr(args, name) or getattr(before, name, None)
        if fields[name] and not on_the_wire(fields[name]):
            raise Invalid(name, f"{fields[name]} is not an address that mail can carry.")
    return fields


def _latest(ctx: Context, name: str) -> TemplateVersion | None:
    return next(iter(ctx.all(_LATEST, name=name)), None)


def _in_use(ctx: Context) -> list[TemplateVersion]:
    newest = select(TemplateVersion).ext(distinct_on(TemplateVersion.name))
    latest = ctx.all(newest.order_by(TemplateVersion.name, TemplateVersion.version_no.desc()))
    return [each for each in latest if not each.is_retired]
