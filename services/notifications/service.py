from services.notifications.sending import notify, withdraw

__all__ = ["notify", "withdraw"]
