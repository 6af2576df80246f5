from collections.abc import Iterator

from intents.blocks import Action, Form, Link, Row, action
from intents.forms import form_for, label_of
from intents.registry import INTENTS, Drawn, Read, Write
from intents.wording import Viewer, counted, facts, lead, note, shown_of, table
from services.notifications.dto import Mode, Notifications, NotificationSettings, NotificationView
from services.notifications.service import (
    configure_notifications,
    list_notifications,
    read_notifications,
    restore_preferences,
    show_preferences,
    unread_notifications,
)

PAGE = "/notifications"

_MODES: dict[Mode, str] = {"at_once": "at once", "digest": "in the digest", "off": "off"}


def button_of(notification: NotificationView) -> Action | None:
    if (intent := INTENTS.get(notification.intent)) is None:
        return None
    label = "Open" if isinstance(intent, Read) else intent.title
    return Action(label=label, intent=intent.name, arguments=notification.arguments)


def named(notification: NotificationView) -> str:
    """Its text, after the name of whom it is about."""
    return ": ".join(filter(None, (notification.candidate_name, notification.text)))


def _notifications(found: Notifications, viewer: Viewer) -> Drawn:
    unread = counted(found.unread, "unread notification") if found.unread else "no unread notifications"
    yield lead(f"You have {unread}.{shown_of(len(found.notifications), found.total, found.offset)}")
    rows = (
        Row(
            cells=[named(each)],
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
    yield action("Settings", "notification.settings")


def _settings(settings: NotificationSettings, viewer: Viewer) -> Drawn:
    by_mode: dict[str, object] = {words.capitalize(): _topics(settings, mode) for mode, words in _MODES.items()}
    times = {"Daily digest": _digest(settings), "Agenda": _agenda(settings), "Quiet hours": _quiet(settings)}
    yield facts(by_mode | times | {"Time zone": settings.time_zone})


def _own_settings(settings: NotificationSettings, viewer: Viewer) -> Drawn:
    yield lead("Your notification settings.")
    yield from _settings(settings, viewer)
    yield note("Change them in your own words, such as “no pings after 6pm”, or with the form.")
    yield _form(settings)


def _configured(settings: NotificationSettings, viewer: Viewer) -> Drawn:
    yield from _settings(settings, viewer)
    yield None if settings.changed or viewer.is_preview else _form(settings)


def _form(settings: NotificationSettings) -> Form:
    clocks = {name: getattr(settings, name) for name in ("digest_at", "agenda_at", "quiet_from", "quiet_until")}
    typed = {name: f"{clock:%H:%M}" for name, clock in clocks.items() if clock is not None}
    others = {"weekends": "quiet" if settings.quiet_weekends else "as_usual", "time_zone": settings.time_zone}
    form = form_for(INTENTS["notification.configure"], {**settings.modes, **typed, **others})
    # Every topic has a field of its own here.
    form.fields = [field for field in form.fields if field.name not in ("everything_else", "no_digest")]
    return form


def _topics(settings: NotificationSettings, mode: Mode, among: list[str] | None = None) -> str:
    topics = [topic for topic, its in settings.modes.items() if its == mode and (among is None or topic in among)]
    return "Everything" if len(topics) == len(settings.modes) else label_of(", ".join(topics))


def _digest(settings: NotificationSettings) -> str:
    return f"At {settings.digest_at:%H:%M}" if "digest" in settings.modes.values() else "None"


def _agenda(settings: NotificationSettings) -> str:
    is_sent = settings.agenda_at is not None and settings.modes["agenda"] != "off"
    return f"Each day at {settings.agenda_at:%H:%M}" if is_sent else ""


def _quiet(settings: NotificationSettings) -> str:
    nightly = "" if settings.quiet_from is None else f"{settings.quiet_from:%H:%M} to {settings.quiet_until:%H:%M}"
    return ", and ".join(filter(None, [nightly, "weekends" * settings.quiet_weekends])).capitalize() or "None"


def _changes(settings: NotificationSettings) -> str:
    changed = settings.changed
    said = [f"{topics} {words}" for mode, words in _MODES.items() if (topics := _topics(settings, mode, changed))]
    if "digest_at" in changed or _topics(settings, "digest", changed):
        said.append(f"digest at {settings.digest_at:%H:%M}")
    if "agenda_at" in changed:
        said.append(f"agenda {_agenda(settings)}")
    if any(name.startswith("quiet") for name in changed):
        said.append("no quiet hours" if _quiet(settings) == "None" else f"quiet {_quiet(settings)}")
    return "; ".join([each.lower() for each in said] + [f"times in {settings.time_zone}"] * ("time_zone" in changed))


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
Read(
    "notification.settings",
    show_preferences,
    title="Show notification settings",
    example="what are my quiet hours?",
    show=_own_settings,
)
Write(
    "notification.configure",
    configure_notifications,
    undo=restore_preferences,
    title="Change notification settings",
    example="no pings after 6pm",
    ask=lambda new: f"Change your notifications: {_changes(new)}?" if new.changed else "Keep these settings?",
    done=lambda new: f"From now on: {_changes(new)}." if new.changed else "Your notification settings are unchanged.",
    show=_configured,
)
