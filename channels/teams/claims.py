"""Acting once. Whoever claims a name first acts, in whichever process; everyone after them does nothing."""

import hashlib
import json
from datetime import timedelta
from uuid import UUID

from sqlalchemy import Connection, text

Name = tuple[str | int | None, ...]

CLAIM = """
    INSERT INTO app.teams_claim AS held VALUES (:digest, :holder, now() + :lasting)
    ON CONFLICT (digest) DO UPDATE SET holder = excluded.holder, expires_at = excluded.expires_at
    WHERE held.expires_at < now() OR held.holder = excluded.holder
    RETURNING true
"""
_RELEASE = text("DELETE FROM app.teams_claim WHERE digest = :digest")


def claim(connection: Connection, name: Name, turn_id: UUID, lasting: timedelta) -> bool:
    """A turn that is resumed still holds what it claimed."""
    return bool(connection.scalar(text(CLAIM), claim_of(name, turn_id, lasting)))


def claim_of(name: Name, turn_id: UUID, lasting: timedelta) -> dict[str, object]:
    """The parameters of `CLAIM`."""
    return {"digest": _digest(name), "holder": turn_id, "lasting": lasting}


def release(connection: Connection, name: Name) -> None:
    connection.execute(_RELEASE, {"digest": _digest(name)})


def _digest(name: Name) -> bytes:
    return hashlib.sha256(json.dumps(name).encode()).digest()
