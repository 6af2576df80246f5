"""An activity is stored before it is acknowledged, and until its answer has arrived, so that no crash loses it."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from pydantic import BaseModel
from sqlalchemy import Engine, TextClause, text

from channels.teams.activity import Activity, Address
from channels.teams.claims import CLAIM, claim_of
from db.engine import aside
from services.kernel.access import Actor
from services.kernel.orm import Json
from services.kernel.tracing import request_id

LEASE = timedelta(seconds=30)
"""Whoever works on a turn keeps renewing this. Once it has run out, a worker takes over."""
_REDELIVERED_WITHIN = timedelta(days=7)
_INSTALLED_WITHIN = timedelta(minutes=1)

_BEGIN = text(f"""
    WITH claimed AS ({CLAIM}), overtaken AS (
        UPDATE app.teams_turn SET is_overtaken = true
        WHERE sender = :sender AND NOT is_overtaken AND EXISTS (SELECT FROM claimed) RETURNING id, attempts, delivery)
    INSERT INTO app.teams_turn (id, sender, activity, due_at)
    SELECT :holder, :sender, :activity, now() + :lease FROM claimed
    RETURNING received_at, (SELECT json_object_agg(id, delivery) FROM overtaken WHERE attempts > 0) AS held_up
""")
_TAKE_OVER = text("""
    UPDATE app.teams_turn SET due_at = now() + :lease, attempts = attempts + 1 WHERE id = :id AND due_at <= now()
    RETURNING activity, delivery, received_at, attempts, is_overtaken
""")
_HOLD = text("UPDATE app.teams_turn SET due_at = now() + :wait WHERE id = :id")
_SAVE = text("UPDATE app.teams_turn SET delivery = :delivery, attempts = :attempts WHERE id = :id")
_FINISH = text("DELETE FROM app.teams_turn WHERE id = :id")
_DUE = text("SELECT id FROM app.teams_turn WHERE due_at <= now() ORDER BY received_at")
_CHANGES = text("""
    SELECT action FROM audit.audit_event
    WHERE occurred_at >= :since AND kind = 'command' AND outcome = 'success' AND request_id = :id ORDER BY id
""")


class Outgoing(BaseModel):
    to: Address
    message: Json
    replaces: str | None = None


class Preview(BaseModel):
    user_id: int
    id: UUID


class Delivery(BaseModel):
    messages: list[Outgoing]
    """In order. A confirm button comes only after its whole list."""
    reader: Actor | None = None
    """Whose rights it was drawn with."""
    preview: Preview | None = None
    if_undelivered: Outgoing | None = None


@dataclass
class StoredTurn:
    id: UUID
    activity: Activity
    received_at: datetime
    delivery: Delivery | None = None
    attempts: int = 0
    """How often it has been cut short, or failed to send."""
    is_overtaken: bool = False
    """The person has said something else since."""


@dataclass(frozen=True)
class Turns:
    engine: Engine

    def begin(self, activity: Activity, body: bytes) -> tuple[StoredTurn | None, list[Preview]]:
        """None for a repeat. It also drops, and returns, the sender's previews that are held up on their way."""
        id, chat = request_id(), activity.conversation.id
        # Installing sends two activities, and one welcome is enough.
        if activity.is_installation:
            claiming = claim_of(("installation", chat), id, _INSTALLED_WITHIN)
        else:
            claiming = claim_of((activity.type, chat, activity.id or str(id)), id, _REDELIVERED_WITHIN)
        with aside(self.engine).connect() as connection:
            values = claiming | {"sender": activity.sender.id, "activity": body, "lease": LEASE}
            if (begun := connection.execute(_BEGIN, values).first()) is None:
                return None, []
        unseen = []
        for earlier, waiting in (begun.held_up or {}).items():
            if waiting and (preview := Delivery.model_validate_json(waiting).preview):
                self._execute(_FINISH, id=earlier)
                unseen.append(preview)
        return StoredTurn(id, activity, begun.received_at), unseen

    def due(self) -> list[UUID]:
        with self.engine.connect() as connection:
            return list(connection.scalars(_DUE))

    def take_over(self, id: UUID) -> StoredTurn | None:
        with self.engine.begin() as connection:
            if (row := connection.execute(_TAKE_OVER, {"id": id, "lease": LEASE}).first()) is None:
                return None
        activity = Activity.model_validate_json(row.activity)
        delivery = Delivery.model_validate_json(row.delivery) if row.delivery else None
        return StoredTurn(id, activity, row.received_at, delivery, row.attempts, row.is_overtaken)

    def changes_made(self, turn: StoredTurn) -> list[str]:
        """The intents that it carried out. Their audit events were committed with them, so this cannot be wrong."""
        with self.engine.connect() as connection:
            return list(connection.scalars(_CHANGES, {"id": turn.id, "since": turn.received_at}))

    def hold(self, turn: StoredTurn, wait: timedelta) -> None:
        self._execute(_HOLD, id=turn.id, wait=wait)

    def save(self, turn: StoredTurn) -> None:
        """With nothing left to send, it is over."""
        if turn.delivery and turn.delivery.messages:
            self._execute(_SAVE, id=turn.id, delivery=turn.delivery.model_dump_json(), attempts=turn.attempts)
        else:
            self._execute(_FINISH, id=turn.id)

    def _execute(self, statement: TextClause, **parameters: object) -> None:
        with aside(self.engine).connect() as connection:
            connection.execute(statement, parameters)
