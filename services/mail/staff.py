"""Mail to members of staff, such as a sign-in link. It is queued in the caller's transaction."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from sqlalchemy import delete, func, select

from services.kernel.context import Caller, Context
from services.kernel.queue import task
from services.mail.attachments import attach
from services.mail.courier import courier
from services.mail.dto import SECRET, Attachment
from services.mail.models import STAFF, Content, Message, Secret
from services.mail.route import route

_STAFF_MAIL_KEPT_FOR = timedelta(days=7)


def mail_staff(
    ctx: Context,
    user_id: int,
    subject: str,
    text: str,
    *,
    secret: str | None = None,
    lifetime: timedelta = timedelta(days=1),
    attachments: Sequence[Attachment] = (),
    holds_pay: bool = False,
    application_id: int | None = None,
    to: str | None = None,
) -> None:
    """A secret takes the place of `SECRET` in the text as the mail leaves, and is then deleted.

    A mail that names a candidate must give their application, by which erasure finds it. With `to`, it goes to that
    outsider on this person's behalf, and only while they still have access.
    """
    assert SECRET in text or not secret, "Write SECRET in the text where the secret goes."
    address = to or ctx.session.scalars(select(STAFF.c.email).where(STAFF.c.id == user_id)).one()
    message = ctx.add(
        Message(
            staff_user_id=user_id,
            job_application_id=application_id,
            holds_pay=holds_pay,
            expires_at=datetime.now(UTC) + lifetime,
        )
    )
    ctx.add(Content(id=message.id, address=address, subject=subject, body=text))
    attach(ctx, message.id, attachments)
    if secret and not route(ctx).is_demo:
        ctx.add(Secret(id=message.id, secret=secret))
    courier(None).defer(ctx)


@task("maintenance", cron="41 3 * * *")
def forget_old_staff_mail(caller: Caller) -> None:
    old = Message.staff_user_id.is_not(None) & (Message.expires_at < func.now() - _STAFF_MAIL_KEPT_FOR)
    with caller.transaction("mail.forget") as ctx:
        ctx.session.execute(delete(Content).where(Content.id == Message.id, old))
