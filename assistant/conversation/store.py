from datetime import datetime, timedelta
from typing import Literal
from uuid import UUID

from sqlalchemy import delete, func, select, text
from sqlalchemy.orm import Mapped

from assistant.conversation.state import State
from assistant.focus import CODE
from db.engine import aside
from services.kernel.context import Caller, Context
from services.kernel.orm import Json, Row, by_database
from services.kernel.queue import task

KEPT_FOR = timedelta(days=30)
_TURNS_RECALLED = 6
_LOAD = text(
    "SELECT state FROM app.conversation WHERE (public_id, user_id, actor_kind) = (:public_id, :user_id, :actor_kind)"
)
_SAVE = text("""
    WITH saved AS (
        INSERT INTO app.conversation (public_id, user_id, actor_kind, state, subjects)
        VALUES (:public_id, :user_id, :actor_kind, CAST(:state AS jsonb), :subjects)
        ON CONFLICT (public_id, user_id, actor_kind)
        DO UPDATE SET state = excluded.state, subjects = excluded.subjects, updated_at = now()
        RETURNING id)
    INSERT INTO app.conversation_message (conversation_id, text, reply_summary, subjects)
    SELECT id, :text, :reply_summary, :named FROM saved
""")
_FORGET_RUNS = text("""
    DELETE FROM ai.run_content USING ai.run
    WHERE run.id = run_id AND capability_key = 'intent_classification' AND created_at < now() - :kept_for
""")

History = list[tuple[Literal["user", "assistant"], str]]


class Conversation(Row):
    __tablename__ = "conversation"

    public_id: Mapped[UUID]
    user_id: Mapped[int]
    actor_kind: Mapped[str]
    state: Mapped[Json]
    subjects: Mapped[list[str]]
    updated_at: Mapped[datetime] = by_database()


class ConversationMessage(Row):
    __tablename__ = "conversation_message"

    conversation_id: Mapped[int]
    text: Mapped[str]
    reply_summary: Mapped[str]
    subjects: Mapped[list[str]]
    created_at: Mapped[datetime] = by_database()


def load_state(ctx: Context) -> State:
    return State.model_validate(ctx.session.scalar(_LOAD, _key(ctx.caller)) or {})


def save_turn(caller: Caller, state: State, words: str, reply_summary: str, subjects: list[str]) -> None:
    dumped = state.model_dump_json(exclude_defaults=True)
    stored = {"state": dumped, "subjects": sorted(set(CODE.findall(dumped)))}
    said = {"text": words, "reply_summary": reply_summary, "named": subjects}
    with aside(caller.runtime.engine).connect() as connection:
        connection.execute(_SAVE, _key(caller) | stored | said)


def load_history(ctx: Context) -> History:
    own = select(Conversation.id).filter_by(**_key(ctx.caller)).scalar_subquery()
    latest = select(ConversationMessage).filter_by(conversation_id=own).order_by(ConversationMessage.id.desc())
    history: History = []
    for message in reversed(ctx.all(latest.limit(_TURNS_RECALLED))):
        history += [("user", message.text)] if message.text else []
        history.append(("assistant", message.reply_summary))
    return history


@task("maintenance", cron="23 3 * * *")
def forget_old_conversations(caller: Caller) -> None:
    with caller.transaction("conversation.forget") as ctx:
        ctx.session.execute(delete(Conversation).where(Conversation.updated_at < func.now() - KEPT_FOR))
        ctx.session.execute(delete(ConversationMessage).where(ConversationMessage.created_at < func.now() - KEPT_FOR))
        ctx.session.execute(_FORGET_RUNS, {"kept_for": KEPT_FOR})


def _key(caller: Caller) -> dict[str, object]:
    return {"public_id": caller.conversation, "user_id": caller.actor.user_id, "actor_kind": caller.actor.kind.value}
