"""Strong new applicants. They are gathered until a job's CVs stop arriving, so that an import makes one notice."""

import math
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import Row, literal, select, text

from services.identity.service import caller_by_id
from services.kernel.access import Actor, ActorKind, Subject
from services.kernel.context import Caller, Context
from services.kernel.errors import Unauthenticated
from services.kernel.permissions import Permission
from services.kernel.queue import task
from services.notifications.dto import Notice
from services.notifications.models import Notification
from services.notifications.sending import notify

_SETTLED_AFTER = timedelta(seconds=30)
_HELD_AT_MOST = timedelta(hours=1)
_MOST_SHOWN = 5
_ACTION = "notification.announce"

_GATHER = text("""
    INSERT INTO app.new_applicant SELECT unnest(CAST(:ids AS bigint[])), :job_id, :added_by ON CONFLICT DO NOTHING
""")
# One who is reinstated, or imported with an old date, is not new.
_TAKE_SETTLED = text("""
    WITH taken AS (
        DELETE FROM app.new_applicant WHERE job_id IN (
            SELECT job_id FROM app.new_applicant n GROUP BY job_id
            HAVING min(arrived_at) < now() - :held_at_most OR max(arrived_at) < now() - :settled_after
               AND NOT EXISTS (SELECT FROM app.raw_intake WHERE job_id = n.job_id AND state = 'received'))
        RETURNING *)
    SELECT owner.user_id, a.job_id, a.job_code, a.job_title,
           count(*) AS number, min(a.score) AS lowest_score, min(a.applied_at) AS since
    FROM taken
    JOIN app.v_application a ON a.id = application_id
    JOIN app.v_application_owner owner ON owner.id = application_id
    WHERE a.band = 'strong' AND a.status_key = 'active' AND a.applied_at > arrived_at - interval '1 hour'
      AND owner.user_id IS NOT NULL AND owner.user_id IS DISTINCT FROM added_by_user_id
    GROUP BY 1, 2, 3, 4 ORDER BY 1, 2
""")


def gather_applicants(ctx: Context, job_id: int, application_ids: Sequence[int]) -> None:
    added_by = None if ctx.actor.kind is ActorKind.SYSTEM else ctx.actor.user_id
    ctx.session.execute(_GATHER, {"ids": list(application_ids), "job_id": job_id, "added_by": added_by})


@task("maintenance", cron="* * * * * */15")
def announce_strong_applicants(caller: Caller) -> None:
    with caller.transaction(_ACTION) as ctx:
        waits = {"settled_after": _SETTLED_AFTER, "held_at_most": _HELD_AT_MOST}
        for found in ctx.session.execute(_TAKE_SETTLED, waits).all():
            with suppress(Unauthenticated):
                owner = caller_by_id(caller.runtime, found.user_id).actor
                if ctx.session.scalar(select(owner.can_on(Permission.SEE_SCORES, Subject.JOB, literal(found.job_id)))):
                    notify(ctx, [found.user_id], _notice(ctx, owner, found))


def _notice(ctx: Context, owner: Actor, found: Row[*tuple[Any, ...]]) -> Notice:
    """It takes in the notice that it replaces, if that has been neither read nor sent."""
    number, lowest = found.number, math.floor(found.lowest_score)
    since = found.since.astimezone(ZoneInfo(owner.time_zone)).date().isoformat()
    unheard = {"user_id": found.user_id, "job_id": found.job_id, "read_at": None, "sent_by": None}
    if earlier := ctx.first(select(Notification).filter_by(kind="strong_applicants", **unheard).with_for_update()):
        number += earlier.count
        lowest, since = min(lowest, earlier.arguments["score_at_least"]), min(since, earlier.arguments["applied_since"])
    who = "A strong new applicant" if number == 1 else f"{number:,} strong new applicants"
    listing = {
        "job": found.job_code,
        "mine": True,
        "applied_since": since,
        "score_at_least": lowest,
        "limit": _MOST_SHOWN,
    }
    said = f"{who} for {found.job_title} ({found.job_code})."
    return Notice("strong_applicants", said, "application.list", listing, found.job_id, number)
