"""Where each person can be written to in private."""

from dataclasses import dataclass
from uuid import UUID

from sqlalchemy import Engine, text

from channels.teams.activity import Address
from db.engine import aside

_REMEMBER = text("""
    INSERT INTO app.teams_chat AS known VALUES (:tenant, :person, CAST(:address AS jsonb))
    ON CONFLICT (tenant_id, object_id) DO UPDATE SET address = excluded.address WHERE known.address <> excluded.address
""")
_FORGET = text("DELETE FROM app.teams_chat WHERE tenant_id = :tenant AND address ->> 'conversation_id' = :chat")
_OF_PERSON = text("SELECT address FROM app.teams_chat WHERE tenant_id = :tenant AND object_id = :person")
_OF_USER = text("""
    SELECT address FROM app.teams_chat JOIN app.app_user ON (entra_tenant_id, entra_object_id) = (tenant_id, object_id)
    WHERE tenant_id = :tenant AND app_user.id = :person
""")


@dataclass(frozen=True)
class Chats:
    engine: Engine
    tenant_id: UUID

    def remember(self, object_id: UUID, address: Address) -> None:
        with aside(self.engine).connect() as connection:
            chat = {"tenant": self.tenant_id, "person": object_id, "address": address.model_dump_json()}
            connection.execute(_REMEMBER, chat)

    def forget(self, address: Address) -> None:
        with aside(self.engine).connect() as connection:
            connection.execute(_FORGET, {"tenant": self.tenant_id, "chat": address.conversation_id})

    def of(self, person: UUID | int | None) -> Address | None:
        """By their directory id, or by their id as a user."""
        with self.engine.connect() as connection:
            query = _OF_PERSON if isinstance(person, UUID) else _OF_USER
            found = connection.scalar(query, {"tenant": self.tenant_id, "person": person})
        return Address.model_validate(found) if found else None
