"""What candidates are told, and what the staff are."""

from datetime import datetime
from zoneinfo import ZoneInfo

from sqlalchemy import column, select, table

from services.application.dto import ApplicationView
from services.assessment.models import Assessment
from services.candidate_access.dto import Link
from services.kernel.context import Context
from services.mail.dto import LINK, Announcement, Draft
from services.mail.service import letter_to
from services.notifications.dto import Notice
from services.notifications.service import notify

TOPIC = "assessment"
_OWNER = table("v_application_owner", column("id"), column("user_id"), schema="app")


def invitation(ctx: Context, application: ApplicationView, assessment: Assessment, link: Link) -> Draft:
    text = (
        f"As the next step for {application.job.title}, we would like you to complete an exercise: {assessment.name}."
        f"\n\nYou can read the brief and hand in your work here, until {deadline(assessment)}:\n{LINK}"
        "\n\nIf you need more time or any adjustment, reply to this mail."
    )
    subject = f"Your exercise for {application.job.title}"
    return letter_to(ctx, application, subject, text, link=link, announces=_what_follows(assessment))


def new_deadline(ctx: Context, application: ApplicationView, assessment: Assessment, link: Link) -> Draft:
    text = f"You now have until {deadline(assessment)} for {assessment.name}. Hand in your work here:\n{LINK}"
    subject = f"More time for your exercise for {application.job.title}"
    return letter_to(ctx, application, subject, text, link=link, announces=_what_follows(assessment))


def cancellation(ctx: Context, application: ApplicationView, assessment: Assessment) -> Draft:
    text = f"You no longer need to complete {assessment.name}, and its link is closed. Your application stays open."
    return letter_to(ctx, application, f"Your exercise for {application.job.title} is cancelled", text)


def reminder(ctx: Context, application: ApplicationView, assessment: Assessment, link: Link) -> Draft:
    text = (
        f"{assessment.name} is due by {deadline(assessment)}. You can hand in your work here:\n{LINK}"
        "\n\nIf you need more time, reply to this mail."
    )
    return letter_to(ctx, application, f"A reminder of your exercise for {application.job.title}", text, link=link)


def receipt(ctx: Context, application: ApplicationView, assessment: Assessment) -> Draft:
    text = f"Thank you. We have your work for {assessment.name}, and will be in touch once we have looked at it."
    return letter_to(ctx, application, f"We have your work for {application.job.title}", text)


def tell_staff(ctx: Context, application: ApplicationView, assessment: Assessment, news: str) -> None:
    owner = ctx.session.scalar(select(_OWNER.c.user_id).where(_OWNER.c.id == application.pk))
    text, named = f"An applicant for {application.job} {news}", {"candidate": application.candidate.code}
    notice = Notice(
        "assessment_news", text, "assessment.list", named, application.job.pk, about=str(assessment.public_id)
    )
    notify(ctx, filter(None, [owner, assessment.created_by_user_id]), notice)


def deadline(assessment: Assessment) -> str:
    assert assessment.due_at
    return in_words(assessment.due_at, assessment.time_zone)


def in_words(instant: datetime, zone: str) -> str:
    return f"{instant.astimezone(ZoneInfo(zone)):%A %-d %B %Y, %H:%M} ({zone.replace('_', ' ')} time)"


def _what_follows(assessment: Assessment) -> Announcement:
    words = "a reminder before the deadline, and " * bool(assessment.remind_at) + "a receipt when they hand it in"
    return Announcement(TOPIC, assessment.id, words)
