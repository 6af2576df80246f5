"""One reminder for each time that an interview is booked for: the candidate's a day ahead, the panel's an hour."""

from datetime import datetime, timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import InstrumentedAttribute

from services.interview.calendar import wording
from services.interview.calendar.mailing import REMIND_CANDIDATE, booking_link, send
from services.interview.calendar.models import Entry
from services.interview.calendar.telling import tell
from services.interview.models import Interview
from services.interview.reading import view_interviews
from services.kernel.context import Caller, Context
from services.kernel.queue import task
from services.mail.service import was_stopped

REMIND_PANEL = timedelta(hours=1)
_ONE_VISIT = timedelta(hours=12)


@task("maintenance", cron="*/5 * * * *")
def remind_of_interviews(caller: Caller) -> None:
    for remind in (_remind_a_candidate, _remind_a_panel):
        has_more = True
        while has_more:
            with caller.transaction("interview.remind") as ctx:
                has_more = remind(ctx)


def _remind_a_candidate(ctx: Context) -> bool:
    """One mail for all of a day's interviews."""
    if not (entry := _next(ctx, Entry.candidate_reminded, REMIND_CANDIDATE)):
        return False
    first = ctx.get(Interview, entry.id)
    that_day = select(Entry).where(
        Entry.id == Interview.id,
        Interview.job_application_id == first.job_application_id,
        Interview.status_key == "scheduled",
        Interview.starts_at.between(first.starts_at, first.starts_at + _ONE_VISIT),
    )
    entries = {each.id: each for each in ctx.all(that_day.with_for_update(key_share=True, skip_locked=True))}
    interviews = view_interviews(ctx, list(entries))
    for each in interviews:
        entries[each.pk].candidate_reminded = each.starts_at
    # Whoever stopped an invitation did not want them to hear of it.
    invited = [each for each in interviews if (id := entries[each.pk].candidate_mail_id) and not was_stopped(ctx, id)]
    if invited:
        listed = [(each, entries[each.pk].join_url) for each in invited]
        if mail_id := send(ctx, entry, wording.reminder(ctx, listed, booking_link(ctx, entry))):
            entry.candidate_mail_id, entry.candidate_knows = mail_id, True  # so that later news stops it
    return True


def _remind_a_panel(ctx: Context) -> bool:
    if not (entry := _next(ctx, Entry.panel_reminded, REMIND_PANEL)):
        return False
    [interview] = view_interviews(ctx, [entry.id])
    entry.panel_reminded = interview.starts_at
    tell(ctx, interview.panel, interview, "interview_reminder", "You interview for {job} on {time}.", "interview.brief")
    return True


def _next(ctx: Context, reminded: InstrumentedAttribute[datetime | None], ahead: timedelta) -> Entry | None:
    due = select(Entry).where(
        Entry.id == Interview.id,
        Interview.status_key == "scheduled",
        Interview.starts_at.between(func.now(), func.now() + ahead),
        reminded.is_distinct_from(Interview.starts_at),
    )
    return ctx.first(due.order_by(Interview.starts_at).with_for_update(key_share=True, skip_locked=True))
