"""The company's waiting limits and task rules."""

from datetime import UTC, datetime

from sqlalchemy import select

from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.dto import Undone
from services.kernel.permissions import Permission
from services.worklist.dto import AgendaSettings, ConfigureAgenda
from services.worklist.models import TaskRule, WaitingLimit


@command(Permission.MANAGE_SETTINGS)
def configure_agenda(ctx: Context, args: ConfigureAgenda) -> AgendaSettings:
    """Set how long people may wait in each kind of stage or hear nothing, and which rules set tasks."""
    before = _apply(ctx, args)
    after = before | args.model_dump(exclude_none=True)
    if changed := [name for name in after if after[name] != before[name]]:
        ctx.undo_with(ConfigureAgenda.model_validate(before))
    return AgendaSettings(settings=after, changed=changed)


@command(Permission.MANAGE_SETTINGS)
def restore_agenda(ctx: Context, args: ConfigureAgenda) -> Undone:
    _apply(ctx, args)
    return Undone(summary="The waiting limits and task rules are as they were.")


def _apply(ctx: Context, args: ConfigureAgenda) -> dict[str, int | str]:
    """Returns the settings as they were."""
    before: dict[str, int | str] = {}
    for limit in ctx.lock_unchanged(WaitingLimit, ctx.session.scalars(select(WaitingLimit.id)).all()):
        before[name := f"{limit.key}_days"] = limit.days
        if (days := getattr(args, name)) is not None:
            limit.days = days
    for rule in ctx.lock_unchanged(TaskRule, ctx.session.scalars(select(TaskRule.id)).all()):
        before[rule.key] = "on" if rule.on_since else "off"
        if (switch := getattr(args, rule.key)) not in (None, before[rule.key]):
            rule.on_since = datetime.now(UTC) if switch == "on" else None
    return before
