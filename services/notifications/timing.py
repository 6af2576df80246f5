"""When a notification may be sent. People's times are those on their wall, whatever the clocks have done."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from services.notifications.dto import MORNING, Preferences

_SATURDAY, _MONDAY = 5, 0


def when_not_quiet(preferences: Preferences, zone: ZoneInfo, instant: datetime) -> datetime:
    ends = {MORNING, MORNING if preferences.quiet_until is None else preferences.quiet_until}
    while _is_night(preferences, (local := instant.astimezone(zone)).time()) or _is_weekend(
        preferences, local, min(ends)
    ):
        instant = min(_next(end, zone, instant, fold) for end in ends for fold in (0, 1))
    return instant


def when_in_digest(preferences: Preferences, zone: ZoneInfo, created_at: datetime, now: datetime) -> datetime:
    """The time that was asked for holds even in quiet hours. A digest that is merely late waits for the next."""
    at = preferences.digest_at
    instant = max(_next(at, zone, created_at), now)
    while _is_weekend(preferences, local := instant.astimezone(zone), time.min) or (
        instant == now and _is_night(preferences, local.time()) and not _is_night(preferences, at)
    ):
        instant = _next(at, zone, instant)
    return instant


def _is_night(preferences: Preferences, clock: time) -> bool:
    start, end = preferences.quiet_from, preferences.quiet_until
    if start is None or end is None:
        return False
    return start <= clock < end if start < end else clock >= start or clock < end


def _is_weekend(preferences: Preferences, local: datetime, ends_at: time) -> bool:
    day = local.weekday()
    return preferences.quiet_weekends and (day >= _SATURDAY or (day == _MONDAY and local.time() < ends_at))


def _next(clock: time, zone: ZoneInfo, after: datetime, fold: int = 0) -> datetime:
    """Of a time that comes twice, `fold` picks the first or the second. One that is skipped comes an hour later."""
    today = after.astimezone(zone).date()
    days = (datetime.combine(today + timedelta(days=ahead), clock.replace(fold=fold), zone) for ahead in (-1, 0, 1, 2))
    return next(instant for day in days if (instant := day.astimezone(UTC)) > after)
