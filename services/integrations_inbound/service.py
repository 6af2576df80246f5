from services.integrations_inbound.connections import (
    active_connections,
    connect_mailbox,
    pause_mailbox,
    remove_mailbox,
    retry_dead_letters,
)
from services.integrations_inbound.polling import poll
from services.integrations_inbound.replies import thread_mail
from services.integrations_inbound.status import channel_status, connection_statuses

__all__ = [
    "active_connections",
    "channel_status",
    "connect_mailbox",
    "connection_statuses",
    "pause_mailbox",
    "poll",
    "remove_mailbox",
    "retry_dead_letters",
    "thread_mail",
]
