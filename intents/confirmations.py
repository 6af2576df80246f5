"""Settling a preview: once, in time, by the person it was made for, and on the rows as they were shown."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any, Literal
from uuid import UUID

from sqlalchemy import bindparam, delete, func, select

from intents.blocks import Confirmation
from intents.dispatcher import perform, run
from intents.models import StoredPreview, UndoStep
from intents.presenting import refusal_reply
from intents.registry import INTENTS, Write
from intents.reply import Reply
from intents.wording import lead, warning
from intents.writing import finish
from services.kernel.access import ActorKind
from services.kernel.context import Caller, Context
from services.kernel.dto import Input
from services.kernel.errors import Changed, Conflict, Forbidden, Invalid, NotFound, Refusal
from services.kernel.metrics import count_intent
from services.kernel.queue import task

KEPT_FOR = timedelta(days=30)
_OUTSIDE = "outside"
_SETTLED = {
    "confirmed": "That was already confirmed, so I did not do it again.",
    "cancelled": "That preview was cancelled, so nothing changed.",
    "replaced": "That preview was replaced by a newer one, so nothing changed.",
}
_OWN = select(StoredPreview).filter_by(public_id=bindparam("id"), user_id=bindparam("user")).with_for_update()


def confirm(caller: Caller, id: UUID | str) -> Reply:
    """A preview that has expired, or whose rows have changed, is shown afresh instead."""
    try:
        with caller.transaction("confirmation.confirm") as ctx:
            if caller.actor.kind is not ActorKind.USER:
                raise Forbidden("Only a person can confirm. An agent can only propose.")
            stored = _pending(ctx, id)
            caller = replace(caller, conversation=stored.conversation, ai_run_id=stored.ai_run_id)
            outcome = _carry_out(replace(ctx, caller=caller, action=stored.intent), stored)
        if isinstance(outcome, Reply):
            count_intent(stored.intent, outcome.outcome)
            return outcome
        fresh = _afresh(caller, stored)
        again = " Here it is again, as things stand now." * bool(fresh.confirmation)
        fresh.blocks.insert(0, warning(f"{outcome} Nothing was done.{again}"))
        return fresh
    except Refusal as refusal:
        return refusal_reply(caller, None, {}, refusal)


def cancel(caller: Caller, id: UUID | str, state: Literal["cancelled", "replaced"] = "cancelled") -> Reply:
    try:
        with caller.transaction("confirmation.cancel") as ctx:
            if caller.actor.kind is not ActorKind.USER and state == "cancelled":
                raise Forbidden("Only the person whom a preview was made for can settle it.")
            stored = _pending(ctx, id)
            stored.state = state
    except Refusal as refusal:
        return refusal_reply(caller, None, {}, refusal)
    blocks = [lead("Cancelled. Nothing changed.")]
    return Reply(conversation=stored.conversation, intent=stored.intent, outcome="answered", blocks=list(blocks))


def review(caller: Caller, id: UUID | str) -> Reply:
    """Shows a waiting preview again, and changes nothing."""
    try:
        with caller.transaction("confirmation.review") as ctx:
            stored = _pending(ctx, id)
            intent = INTENTS[stored.intent]
            ctx.actor.require(intent.permission)
            ctx.audit("access", stored.subjects, f"Opened a preview of {stored.intent}")
    except Refusal as refusal:
        return refusal_reply(caller, None, {}, refusal)
    ask = Confirmation(id=stored.public_id, label=intent.title, expires_at=stored.expires_at)
    return Reply(
        conversation=stored.conversation,
        intent=stored.intent,
        outcome="needs_confirmation",
        blocks=[*stored.shown["blocks"], ask],
        arguments=stored.arguments,
    )


def renew(caller: Caller, id: UUID | str) -> Reply:
    """Replaces a waiting preview with one of how things stand now."""
    try:
        with caller.transaction("confirmation.renew") as ctx:
            stored = _pending(ctx, id)
            stored.state = "replaced"
        return _afresh(caller, stored)
    except Refusal as refusal:
        return refusal_reply(caller, None, {}, refusal)


def rests_on_outside(intent: str) -> bool:
    """Its `prepare` step adds what calendars said, which soon goes stale."""
    return _OUTSIDE in INTENTS[intent].command.input_model.model_fields


def as_asked(arguments: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if name != _OUTSIDE}


@task("maintenance", cron="17 3 * * *")
def forget_old_previews(caller: Caller) -> None:
    with caller.transaction("confirmation.forget") as ctx:
        for model in (StoredPreview, UndoStep):
            ctx.session.execute(delete(model).where(model.created_at < func.now() - KEPT_FOR))


def _pending(ctx: Context, id: UUID | str) -> StoredPreview:
    """Locked, so that of two presses at once the second finds it settled. Someone else's is like a missing one."""
    missing = NotFound("There is no such preview waiting for you.")
    try:
        public_id = UUID(str(id))
    except ValueError:
        raise missing from None
    stored = ctx.session.scalar(_OWN, {"id": public_id, "user": ctx.actor.user_id})
    if stored is None:
        raise missing
    if stored.state != "pending":
        raise Conflict(_SETTLED[stored.state])
    return stored


def _carry_out(ctx: Context, stored: StoredPreview) -> Reply | str:
    """Returns the reply, or why the preview no longer holds."""
    intent, args = _call_of(stored)
    ctx.introduce(by_key=intent.command.by_key)
    ctx.versions.expected = stored.row_versions
    why = "That preview had expired."
    if stored.expires_at > datetime.now(UTC):
        try:
            with ctx.session.begin_nested():
                stored.state = "confirmed"
                return finish(ctx, intent, args, intent.command(ctx, args))
        except (Changed, Invalid):
            why = "Something changed after that preview."
    stored.state = "replaced"
    return why


def _afresh(caller: Caller, stored: StoredPreview) -> Reply:
    """What it was told of the world outside is asked again. It may end in a question, such as for another time."""
    intent, args = _call_of(stored)
    if rests_on_outside(stored.intent):
        return run(caller, stored.intent, as_asked(stored.arguments), preview=True)
    try:
        return perform(caller, intent, args, preview=True)
    except Invalid as question:
        return refusal_reply(caller, stored.intent, stored.arguments, question)


def _call_of(stored: StoredPreview) -> tuple[Write[Any], Input]:
    intent = INTENTS[stored.intent]
    assert isinstance(intent, Write)
    return intent, intent.command.input_model.model_validate(stored.arguments)
