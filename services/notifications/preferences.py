"""What each person wants to hear of, and when."""

from datetime import time

from sqlalchemy import func, select, update

from services.config.service import check_time_zone
from services.kernel.command import command, query
from services.kernel.context import Context
from services.kernel.dto import Nothing, Undone
from services.kernel.errors import Invalid
from services.kernel.permissions import Permission
from services.notifications.dto import MORNING, TOPICS, ConfigureNotifications, Mode, NotificationSettings, Preferences
from services.notifications.models import Notification, Preference


@query(Permission.USE)
def show_preferences(ctx: Context, args: Nothing) -> NotificationSettings:
    """Show what you are notified of, your quiet hours and your daily digest."""
    return _view(ctx, preferences_of(ctx))


@command(Permission.USE)
def configure_notifications(ctx: Context, args: ConfigureNotifications) -> NotificationSettings:
    """Choose what you hear of at once, in a daily digest or not at all, and set your quiet hours."""
    row = _locked_row(ctx)
    before = preferences_of(ctx)
    after = before.model_copy(update={"modes": _modes(before, args), **_quiet_hours(before, args)})
    if args.digest_at is not None:
        after.digest_at = args.digest_at
    if args.agenda_at is not None and args.agenda != "off":
        after.agenda_at = args.agenda_at
        after.modes.pop("agenda", None)
    if args.time_zone:
        check_time_zone(ctx, args.time_zone)
        after.time_zone = None if args.time_zone == ctx.actor.time_zone else args.time_zone
    _save(ctx, row, after)
    view = _view(ctx, after)
    view.changed = [topic for topic in TOPICS if before.mode_of(topic) != after.mode_of(topic)]
    view.changed += [name for name, value in after if name != "modes" and value != getattr(before, name)]
    if view.changed:
        ctx.undo_with(before)
    return view


@command(Permission.USE)
def restore_preferences(ctx: Context, args: Preferences) -> Undone:
    _save(ctx, _locked_row(ctx), args)
    return Undone(summary="Your notification settings are as they were.")


def preferences_of(ctx: Context) -> Preferences:
    row = ctx.first(select(Preference).filter_by(user_id=ctx.actor.user_id))
    return Preferences.model_validate(row, from_attributes=True) if row else Preferences()


def _locked_row(ctx: Context) -> Preference:
    ctx.serialise(f"preferences of {ctx.actor.user_id}")
    if id := ctx.session.scalar(select(Preference.id).filter_by(user_id=ctx.actor.user_id)):
        return ctx.lock(Preference, id)
    return ctx.add(Preference(user_id=ctx.actor.user_id, **dict(Preferences())))


def _modes(before: Preferences, args: ConfigureNotifications) -> dict[str, Mode]:
    named: dict[str, Mode] = {topic: mode for topic in TOPICS if (mode := getattr(args, topic))}
    modes = {topic: args.everything_else or before.mode_of(topic) for topic in TOPICS}
    if args.no_digest:
        modes |= {topic: "at_once" for topic, mode in modes.items() if mode == "digest"}
    elif args.digest_at is not None and not (named or args.everything_else or "digest" in modes.values()):
        # Someone is held up until an approval is given, so those stay as they are.
        modes |= {topic: "digest" for topic, mode in modes.items() if mode == "at_once" and topic != "approvals"}
    return {topic: mode for topic, mode in (modes | named).items() if mode != "at_once"}


def _quiet_hours(before: Preferences, args: ConfigureNotifications) -> dict[str, object]:
    weekends = {"quiet_weekends": args.weekends == "quiet"} if args.weekends else {}
    if args.no_quiet_hours:
        return {"quiet_from": None, "quiet_until": None, "quiet_weekends": False, **weekends}
    if args.quiet_from is None and args.quiet_until is None:
        return {**weekends}
    start = args.quiet_from or before.quiet_from or time.min
    end = args.quiet_until or before.quiet_until or MORNING
    if start == end:
        raise Invalid("quiet_until", f"Quiet hours cannot start and end at {start:%H:%M}. When should they end?")
    return {"quiet_from": start, "quiet_until": end, **weekends}


def _save(ctx: Context, row: Preference, preferences: Preferences) -> None:
    for name, value in preferences:
        setattr(row, name, value)
    # What was held back under the old settings is looked at afresh.
    held = update(Notification).where(Notification.user_id == row.user_id, Notification.due_at.is_not(None))
    ctx.session.execute(held.values(due_at=func.now()))


def _view(ctx: Context, preferences: Preferences) -> NotificationSettings:
    modes = {topic: preferences.mode_of(topic) for topic in TOPICS}
    zone = preferences.time_zone or ctx.actor.time_zone
    return NotificationSettings.model_validate(dict(preferences) | {"modes": modes, "time_zone": zone})
