from services.boards.service import diagnose_boards
from services.integrations_inbound.dto import OtherChannel, StatusAsked
from services.integrations_outbound.service import diagnose_webhooks, forget_old_deliveries, send_webhooks
from services.kernel.context import Context, Handlers
from services.kernel.permissions import Permission
from services.kernel.queue import Task


def _add_to_status(ctx: Context, asked: StatusAsked) -> None:
    for name, diagnose, permission in (
        ("Job boards", diagnose_boards, Permission.PUBLISH),
        ("Webhooks", diagnose_webhooks, Permission.MANAGE_SETTINGS),
    ):
        if ctx.actor.can(permission, everywhere=True):
            is_well, details = diagnose(ctx)
            asked.others.append(OtherChannel(name=name, is_well=is_well, details=details))


HANDLERS: Handlers = {StatusAsked: [_add_to_status]}
TASKS: list[Task[...]] = [send_webhooks, forget_old_deliveries]
