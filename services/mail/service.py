from services.mail.courier import courier
from services.mail.diagnosis import diagnose_smtp
from services.mail.incoming import answers_staff_mail, thread_incoming
from services.mail.reading import list_messages
from services.mail.rejections import reinstate_and_recall, reject_and_tell, stop_rejection_mail, undo_rejection
from services.mail.route import can_send_mail, outbox_state
from services.mail.smtp import smtp_transport
from services.mail.staff import forget_old_staff_mail, mail_staff
from services.mail.stopping import cancel_messages, recall_messages, resend_messages
from services.mail.templates import current_template, edit_template, list_templates
from services.mail.writing import send_message

__all__ = [
    "answers_staff_mail",
    "can_send_mail",
    "cancel_messages",
    "courier",
    "current_template",
    "diagnose_smtp",
    "edit_template",
    "forget_old_staff_mail",
    "list_messages",
    "list_templates",
    "mail_staff",
    "outbox_state",
    "recall_messages",
    "reinstate_and_recall",
    "reject_and_tell",
    "resend_messages",
    "send_message",
    "smtp_transport",
    "stop_rejection_mail",
    "thread_incoming",
    "undo_rejection",
]
