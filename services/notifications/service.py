from collections.abc import Iterable
from dataclasses import asdict

from services.kernel.context import Context
from services.notifications.dto import Notice
from services.notifications.models import Notification


def notify(ctx: Context, user_ids: Iterable[int], notice: Notice) -> None:
    ctx.session.add_all(Notification(user_id=user_id, **asdict(notice)) for user_id in sorted(set(user_ids)))
