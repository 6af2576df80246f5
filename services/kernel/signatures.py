"""Signatures as the Standard Webhooks specification defines them, for what is sent and for what arrives."""

import base64
import hmac
import secrets

_PREFIX = "whsec_"


def new_secret() -> str:
    return _PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def key_of(secret: str) -> bytes:
    return base64.b64decode(secret.removeprefix(_PREFIX), validate=True)


def sign(secret: str, message_id: str, timestamp: str, body: bytes) -> str:
    signed = hmac.new(key_of(secret), f"{message_id}.{timestamp}.".encode(), "sha256")
    signed.update(body)
    return f"v1,{base64.b64encode(signed.digest()).decode()}"


def signed_headers(secret: str, message_id: str, timestamp: int, body: bytes) -> dict[str, str]:
    signature = sign(secret, message_id, str(timestamp), body)
    return {"webhook-id": message_id, "webhook-timestamp": str(timestamp), "webhook-signature": signature}
