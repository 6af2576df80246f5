from services.integrations_outbound.export.writing import export_everything
from services.integrations_outbound.sending import forget_old_deliveries, send_webhooks
from services.integrations_outbound.webhooks import (
    add_webhook,
    diagnose_webhooks,
    list_webhooks,
    remove_webhook,
    retry_deliveries,
    reveal_secret,
    send_test,
)

__all__ = [
    "add_webhook",
    "diagnose_webhooks",
    "export_everything",
    "forget_old_deliveries",
    "list_webhooks",
    "remove_webhook",
    "retry_deliveries",
    "reveal_secret",
    "send_test",
    "send_webhooks",
]
