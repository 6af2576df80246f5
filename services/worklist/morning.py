"""The agenda each morning, for those who have asked for it."""

from contextlib import suppress

from sqlalchemy import text

from services.identity.service import caller_by_id
from services.kernel.access import ActorKind
from services.kernel.context import Caller
from services.kernel.errors import Unauthenticated
from services.kernel.queue import task
from services.notifications.dto import Notice
from services.notifications.service import notify
from services.worklist.agenda import agenda_of
from services.worklist.dto import ShowAgenda, Urgency

_ACTION = "agenda.send"
# One that is hours late is no longer the morning's. Nobody is sent one while they are covered.
_IS_TIME = """
    SELECT p.user_id, here.now::date AS day
    FROM app.notification_preference p JOIN app.app_user u ON u.id = p.user_id,
         LATERAL (SELECT now() AT TIME ZONE coalesce(p.time_zone, u.time_zone) AS now) here
    WHERE here.now - (here.now::date + p.agenda_at) BETWEEN '0' AND '4 hours'
      AND NOT (p.quiet_weekends AND extract(isodow FROM here.now) > 5)
      AND NOT EXISTS (SELECT FROM app.v_cover WHERE absent_user_id = u.id)
      AND NOT EXISTS (SELECT FROM app.morning_agenda WHERE user_id = u.id AND sent_on >= here.now::date)
"""
_CLAIM = text("""
    INSERT INTO app.morning_agenda AS sent VALUES (:user_id, :day)
    ON CONFLICT (user_id) DO UPDATE SET sent_on = :day WHERE sent.sent_on < :day RETURNING true
""")


@task("maintenance", cron="* * * * *")
def send_morning_agendas(caller: Caller) -> None:
    with caller.transaction(_ACTION) as ctx:
        due = ctx.session.execute(text(_IS_TIME)).all()
    for each in due:
        with suppress(Unauthenticated):
            _send(caller_by_id(caller.runtime, each.user_id).acting_as(ActorKind.SYSTEM), each._asdict())


def _send(reader: Caller, claim: dict[str, object]) -> None:
    """An empty one is not sent."""
    with reader.transaction(_ACTION) as ctx:
        if ctx.session.scalar(_CLAIM, claim) and (agenda := agenda_of(ctx, ShowAgenda())).items and ctx.actor.user_id:
            urgent = sum(item.urgency is Urgency.URGENT for item in agenda.items)
            things = "one thing" if agenda.total == 1 else f"{agenda.total:,} things"
            said = f"Your agenda has {things}{f', {urgent} urgent' * bool(urgent)}."
            notify(ctx, [ctx.actor.user_id], Notice("agenda", said, "me.agenda", {}))
