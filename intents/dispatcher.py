"""Every way in ends here. The dispatcher owns the transaction, and answers with a reply whatever happens."""

from collections.abc import Mapping
from typing import Any

import intents.catalogue  # noqa: F401  (declares every intent)
from intents.forms import only_changes, validate, with_words_read
from intents.presenting import buttons, next_page, refusal_reply, reply_with
from intents.registry import INTENTS, Intent, Write
from intents.reply import Reply
from intents.wording import Viewer
from intents.writing import write_or_preview
from services.kernel.context import Caller
from services.kernel.detours import Rerouted
from services.kernel.dto import Input
from services.kernel.errors import NotFound, Refusal
from services.kernel.metrics import count_intent


def run(caller: Caller, name: str, arguments: Mapping[str, Any], *, preview: bool = False) -> Reply:
    """`preview` is for a request that may not be what the person meant: a model's, or one half understood."""
    reply = _answer(caller, name, arguments, preview=preview)
    count_intent(reply.intent or "unknown", reply.outcome)
    return reply


def _answer(caller: Caller, name: str, arguments: Mapping[str, Any], *, preview: bool) -> Reply:
    arguments = only_changes(arguments)
    try:
        intent = permitted(caller, name)
        args = validate(intent.input_model, with_words_read(intent, arguments, caller.actor))
        return perform(caller, intent, intent.prepare(caller, args) if intent.prepare else args, preview=preview)
    except Rerouted as other:
        return _answer(caller, other.intent, other.arguments, preview=preview)
    except Refusal as refusal:
        return refusal_reply(caller, name if name in INTENTS else None, arguments, refusal)


def perform(caller: Caller, intent: Intent[Any], args: Input, *, preview: bool) -> Reply:
    with caller.transaction(intent.name, by_key=intent.command.by_key) as ctx:
        if isinstance(intent, Write):
            return write_or_preview(ctx, intent, args, preview=preview)
        result = intent.command(ctx, args)
    steps = buttons(caller, [*next_page(intent, args, result), *intent.next_steps(result)])
    return reply_with(caller, intent, args, result, "answered", [*intent.show(result, Viewer(caller.actor)), steps])


def permitted(caller: Caller, name: str) -> Intent[Any]:
    """Checked before the arguments are, so that nobody is asked to fill in a form that they could not send."""
    if name not in INTENTS:
        raise NotFound(f"There is no intent called {name!r}.")
    if not caller.actor.can(INTENTS[name].permission):
        with caller.transaction(name) as ctx:
            ctx.actor.require(INTENTS[name].permission)
    return INTENTS[name]
