from services.mail.courier import courier
from services.mail.diagnosis import diagnose_smtp
from services.mail.incoming import answers_staff_mail, thread_incoming
from services.mail.outbox import forget_old_staff_mail, mail_staff
from services.mail.route import can_send_mail, outbox_state
from services.mail.smtp import smtp_transport

__all__ = [
    "answers_staff_mail",
    "can_send_mail",
    "courier",
    "diagnose_smtp",
    "forget_old_staff_mail",
    "mail_staff",
    "outbox_state",
    "smtp_transport",
    "thread_incoming",
]
