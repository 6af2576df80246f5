"""Sends each scheduled report, worked out at that moment with the rights of whoever gets it."""

from dataclasses import replace
from datetime import UTC, datetime
from urllib.parse import urlencode

from sqlalchemy import func, select

from services.analytics.dto import PAGE, TITLES, Filters, Offers, Report
from services.analytics.library import REPORTS, filename_of, sheets_of
from services.analytics.models import Schedule
from services.analytics.schedules import filters_of, period_of
from services.analytics.timing import in_words, next_due
from services.identity.service import caller_by_id
from services.kernel.access import ActorKind
from services.kernel.context import Caller, Context
from services.kernel.errors import Refusal
from services.kernel.queue import task
from services.kernel.workbooks import MEDIA_TYPES, write_xlsx
from services.mail.dto import Attachment
from services.mail.service import mail_staff
from services.notifications.dto import Notice
from services.notifications.service import notify

_DUE = select(Schedule).where(Schedule.next_at <= func.now())


@task("maintenance", cron="* * * * *")
def find_due_reports(caller: Caller) -> None:
    """Each is a job of its own, so that one that fails holds up no other."""
    with caller.transaction("report.deliver") as ctx:
        for schedule in ctx.all(_DUE):
            deliver_report.defer(ctx, schedule_id=schedule.id)


@task("maintenance")
def deliver_report(caller: Caller, schedule_id: int) -> None:
    """After an outage it is sent once, however many were missed."""
    with caller.transaction("report.deliver") as ctx:
        schedule = ctx.first(_DUE.where(Schedule.id == schedule_id).with_for_update(skip_locked=True))
        if schedule is None:
            return
        try:
            recipient = caller_by_id(caller.runtime, schedule.user_id).acting_as(ActorKind.SYSTEM)
            ctx = replace(ctx, caller=recipient)
            ctx.introduce()
            filters = Filters.model_validate(filters_of(ctx, schedule) | {"period": period_of(schedule) or None})
            report = REPORTS[schedule.report](ctx, filters)
        except Refusal as refusal:
            schedule.next_at = None
            why = f"I have stopped your scheduled {TITLES[schedule.report].lower()} report. {refusal}"
            notify(ctx, [schedule.user_id], _notice(schedule, why, "notification.list", {}))
            return
        schedule.next_at = next_due(schedule.every, schedule.day, schedule.at, ctx.actor.time_zone, datetime.now(UTC))
        if schedule.sent_by == "mail":
            _mail(ctx, schedule, report)
        else:
            news = f"{TITLES[schedule.report]} report. {report.headline}"
            notify(ctx, [schedule.user_id], _notice(schedule, news, f"report.{schedule.report}", report.covers.filters))


def _notice(schedule: Schedule, text: str, intent: str, arguments: dict[str, str]) -> Notice:
    return Notice("report", text, intent, arguments, about=f"schedule:{schedule.id}")


def _mail(ctx: Context, schedule: Schedule, report: Report) -> None:
    """A mail can be forwarded, so its workbook leaves out pay."""
    if isinstance(report, Offers):
        report.pay, report.converted_pay = [], []
    page = f"{ctx.caller.runtime.settings.base_url}{PAGE}"
    address = urlencode({"show": schedule.report} | report.covers.filters)
    paragraphs = (
        report.headline,
        report.definition,
        f"The figures are attached. See the chart: {page}?{address}",
        f"You get this {in_words(schedule.every, schedule.day, schedule.at)}. Stop it here: {page}?show=schedules",
    )
    workbook = write_xlsx(sheets_of(schedule.report, report))
    attached = Attachment(filename_of(schedule.report, report.covers, "xlsx"), MEDIA_TYPES["xlsx"], workbook)
    subject = f"TalentFlow: {TITLES[schedule.report].lower()} report, {report.covers.words}"
    mail_staff(ctx, schedule.user_id, subject, "\n\n".join(paragraphs), attachments=[attached])
