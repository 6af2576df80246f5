"""Running a command that changes something: for real, or as a rehearsal that becomes a preview."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import text

from intents.blocks import Action, Confirmation, Link, action
from intents.forms import link_to_form
from intents.links import confirmation_page
from intents.models import StoredPreview, UndoStep
from intents.presenting import buttons, reply_with
from intents.registry import Write
from intents.reply import Reply
from intents.wording import Viewer, lead
from services.kernel.access import ActorKind
from services.kernel.context import Context
from services.kernel.dto import Input, Result
from services.kernel.results import records_in

PREVIEW_LIFETIME = timedelta(minutes=30)
UNDO = "action.undo"
_CHECK_NOW = text("SET LOCAL app.rehearsal = on"), text("SET CONSTRAINTS ALL IMMEDIATE")


def write_or_preview(ctx: Context, intent: Write[Any], args: Input, *, preview: bool) -> Reply:
    """A preview is the real command, run as the person who would confirm it and rolled back, so it cannot drift."""
    is_person = ctx.actor.kind is ActorKind.USER
    with ctx.session.begin_nested() as savepoint:
        person = replace(ctx, caller=ctx.caller.acting_as(ActorKind.USER))
        if not is_person:
            person.introduce()
        result = intent.command(person, args)
        if is_person and not preview and not intent.preview_when(result):
            return finish(ctx, intent, args, result)
        for statement in _CHECK_NOW:
            ctx.session.execute(statement)
        savepoint.rollback()
    return _preview(ctx, intent, args, result)


def finish(ctx: Context, intent: Write[Any], args: Input, result: Result) -> Reply:
    steps = [*intent.next_steps(result), *_remember_for_undo(ctx, intent, result)]
    blocks = [lead(intent.done(result)), *intent.show(result, Viewer(ctx.actor)), buttons(ctx.caller, steps)]
    return reply_with(ctx.caller, intent, args, result, "done", blocks)


def _preview(ctx: Context, intent: Write[Any], args: Input, result: Result) -> Reply:
    shown = [lead(intent.ask(result)), *intent.show(result, Viewer(ctx.actor, is_preview=True))]
    arguments = args.model_dump(mode="json", exclude_unset=True)
    shown.append(link_to_form(intent, arguments))
    reply = reply_with(ctx.caller, intent, args, result, "needs_confirmation", shown)
    # What the rehearsal created is gone again, so neither the conversation nor the trail may refer to it.
    reply.records = [record for record in reply.records if record.code not in ctx.versions.new_codes]
    subjects = [record.code for record in reply.records]
    stored = ctx.add(
        StoredPreview(
            user_id=ctx.actor.user_id,
            conversation=ctx.caller.conversation,
            intent=intent.name,
            arguments=arguments,
            row_versions=ctx.versions.before,
            shown=reply.model_dump(mode="json", include={"blocks"}),
            subjects=subjects,
            ai_run_id=ctx.caller.ai_run_id,
            expires_at=datetime.now(UTC) + PREVIEW_LIFETIME,
        )
    )
    ctx.audit("access", subjects, "Previewed")
    reply.blocks.append(Confirmation(id=stored.public_id, label=intent.title, expires_at=stored.expires_at))
    if ctx.actor.kind is not ActorKind.USER:
        reply.blocks.append(Link(label=f"For {ctx.actor.name} to confirm", path=confirmation_page(stored.public_id)))
    return reply


def _remember_for_undo(ctx: Context, intent: Write[Any], result: Result) -> list[Action]:
    """A change that cannot be undone is remembered too, so that "undo" does not reach past it to an older one."""
    if intent.name == UNDO:
        return []
    reversal = ctx.reversals[-1] if intent.undo and ctx.reversals else None
    step = ctx.add(
        UndoStep(
            user_id=ctx.actor.user_id,
            conversation=ctx.caller.conversation,
            intent=intent.name,
            arguments=reversal and reversal.model_dump(mode="json"),
            row_versions=ctx.versions.after(ctx.session) if reversal else {},
            subjects=[record.code for record in records_in(result)],
        )
    )
    return [action("Undo", UNDO, step=str(step.public_id))] if reversal else []
