"""The company's waiting limits and task rules."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import select

from services.kernel.command import command, query
from services.kernel.context import Context
from services.kernel.dto import Nothing, Undone
from services.kernel.permissions import Permission
from services.worklist.dto import AgendaSettings, ConfigureAgenda
from services.worklist.models import TaskRule, WaitingLimit


@query(Permission.MANAGE_APPLICATIONS)
def show_agenda_settings(ctx: Context, args: Nothing) -> AgendaSettings:
    """Show how long people may wait in each kind of stage or hear nothing, and which rules set tasks."""
    return AgendaSettings(settings=_settings(ctx), changed=[])


@command(Permission.MANAGE_SETTINGS)
def configure_agenda(ctx: Context, args: ConfigureAgenda) -> AgendaSettings:
    """Set how long people may wait in each kind of stage or hear nothing, and which rules set tasks."""
    before = _settings(ctx)
    changes = {name: value for name, value in args if value not in (None, before[name])}
    _apply(ctx, changes)
    if changes:
        ctx.undo_with(ConfigureAgenda.model_validate({name: before[name] for name in changes}))
    return AgendaSettings(settings=before | changes, changed=list(changes))


@command(Permission.MANAGE_SETTINGS)
def restore_agenda(ctx: Context, args: ConfigureAgenda) -> Undone:
    _apply(ctx, args.model_dump(exclude_none=True))
    return Undone(summary="The waiting limits and task rules are as they were.")


def _settings(ctx: Context) -> dict[str, int | str]:
    limits = {f"{each.key}_days": each.days for each in ctx.all(select(WaitingLimit).order_by(WaitingLimit.id))}
    rules = {each.key: "on" if each.on_since else "off" for each in ctx.all(select(TaskRule).order_by(TaskRule.id))}
    return {**limits, **rules}


def _apply(ctx: Context, changes: dict[str, Any]) -> None:
    for name, value in changes.items():
        if isinstance(value, int):
            limit = select(WaitingLimit.id).filter_by(key=name.removesuffix("_days"))
            ctx.lock(WaitingLimit, ctx.session.scalars(limit).one()).days = value
        else:
            rule = ctx.lock(TaskRule, ctx.session.scalars(select(TaskRule.id).filter_by(key=name)).one())
            rule.on_since = datetime.now(UTC) if value == "on" else None
