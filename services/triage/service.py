from services.triage.opinions import list_opinions, share_applications, withdraw_requests
from services.triage.queue import card_ahead, show_queue
from services.triage.transferring import transfer_application
from services.triage.verdicts import give_verdict, restore_verdict

__all__ = [
    "card_ahead",
    "give_verdict",
    "list_opinions",
    "restore_verdict",
    "share_applications",
    "show_queue",
    "transfer_application",
    "withdraw_requests",
]
