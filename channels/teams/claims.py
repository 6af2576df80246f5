"""Acting once. Whoever claims a name first acts, in whichever process; everyone after them does nothing."""

import hashlib
import json
from datetime import timedelta

from sqlalchemy import text

from services.kernel.context import Runtime

Name = tuple[str | int | None, ...]

_CLAIM = text("""
    INSERT INTO app.teams_claim AS held VALUES (:digest, now() + :lasting)
    ON CONFLICT (digest) DO UPDATE SET expires_at = excluded.expires_at WHERE held.expires_at < now()
    RETURNING true
""")
_RELEASE = text("DELETE FROM app.teams_claim WHERE digest = :digest")


def claim(runtime: Runtime, name: Name, lasting: timedelta) -> bool:
    with runtime.engine.begin() as connection:
        return bool(connection.scalar(_CLAIM, {"digest": _digest(name), "lasting": lasting}))


def release(runtime: Runtime, name: Name) -> None:
    with runtime.engine.begin() as connection:
        connection.execute(_RELEASE, {"digest": _digest(name)})


def _digest(name: Name) -> bytes:
    return hashlib.sha256(json.dumps(name).encode()).digest()
