from services.intake.dto import MailArrived
from services.kernel.context import Context
from services.mail.dto import IncomingMail
from services.mail.service import thread_incoming


def thread_mail(ctx: Context, event: MailArrived) -> None:
    envelope = event.envelope
    incoming = IncomingMail(
        kind=envelope.kind,
        message_id=envelope.message_id,
        refers_to=envelope.refers_to,
        sender=envelope.sender.address if envelope.sender else "",
        is_sender_confirmed=event.is_sender_confirmed,
        subject=envelope.subject,
        text=envelope.text,
        failed_recipients=envelope.failed_recipients,
        raw_intake_id=event.intake_id,
    )
    event.is_threaded = thread_incoming(ctx, incoming)
