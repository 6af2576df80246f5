from collections.abc import Iterator

from intents.blocks import Action, Link, Row, action
from intents.registry import INTENTS, Drawn, Read, Write
from intents.wording import Viewer, counted, lead, shown_of, table
from services.notifications.dto import Notifications, NotificationView
from services.notifications.service import list_notifications, read_notifications, unread_notifications

PAGE = "/notifications"


def button_of(notification: NotificationView) -> Action | None:
    if (intent := INTENTS.get(notification.intent)) is None:
        return None
    label = "Open" if isinstance(intent, Read) else intent.title
    return Action(label=label, intent=intent.name, arguments=notification.arguments)


def _notifications(found: Notifications, viewer: Viewer) -> Drawn:
    unread = counted(found.unread, "unread notification") if found.unread else "no unread notifications"
    yield lead(f"You have {unread}.{shown_of(len(found.notifications), found.total, found.offset)}")
    rows = (
        Row(
            cells=[each.text],
            detail="New · " * (not each.is_read) + viewer.time(each.created_at),
            action=button_of(each),
        )
        for each in found.notifications
    )
    yield table(["Notification"], rows)
    yield Link(label="All notifications", path=PAGE) if found.total else None


def _after_notifications(found: Notifications) -> Iterator[Action]:
    if shown := [str(each.id) for each in found.notifications if not each.is_read]:
        yield action("Mark as read", "notification.read", notifications=shown)


Read(
    "notification.list",
    list_notifications,
    title="Show notifications",
    example="any notifications?",
    show=_notifications,
    next_steps=_after_notifications,
)
Write(
    "notification.read",
    read_notifications,
    undo=unread_notifications,
    title="Mark notifications as read",
    example="mark my notifications as read",
    ask=lambda marked: f"Mark {counted(marked.count, 'notification')} as read?",
    done=lambda marked: f"Marked {counted(marked.count, 'notification')} as read.",
)
