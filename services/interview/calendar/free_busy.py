"""When people are busy in Outlook. For a `prepare` step: call it outside a transaction."""

import logging
from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import column, select, table

from services.identity.service import company
from services.interview.calendar.dto import Calendar, CalendarTrouble, OutlookBusy
from services.kernel.context import Caller, Runtime

_STAFF = table("app_user", column("id"), column("email"), schema="app")


def connected_calendar(runtime: Runtime) -> Calendar | None:
    calendar: Calendar | None = runtime.ports.get(Calendar)
    return calendar if calendar and calendar.is_connected() else None


def calendar_in_use(runtime: Runtime) -> Calendar | None:
    """The demo reaches no calendar, whatever is configured."""
    calendar = connected_calendar(runtime)
    return calendar if calendar and (found := company(runtime)) and not found.is_demo else None


def busy_in_outlook(caller: Caller, user_ids: Iterable[int], start: datetime, end: datetime) -> OutlookBusy:
    if not (calendar := calendar_in_use(caller.runtime)):
        return OutlookBusy()
    with caller.transaction("calendar.free_busy") as ctx:
        people = ctx.session.execute(select(_STAFF).where(_STAFF.c.id.in_(user_ids)).order_by(_STAFF.c.id)).all()
    try:
        busy = calendar.busy([each.email for each in people], start, end)
    except CalendarTrouble as trouble:
        logging.getLogger(__name__).warning("Free/busy could not be read: %s", trouble)
        busy = {}
    spans = {each.id: busy[each.email] for each in people if each.email in busy}
    return OutlookBusy(spans, [each.id for each in people if each.id not in spans], is_connected=True)
