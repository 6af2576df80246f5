"""From a command's result, or its refusal, to a reply."""

from collections.abc import Iterable, Mapping
from typing import Any

from intents.blocks import Action, Block, Choice, Table
from intents.forms import filled_form, link_to_form
from intents.registry import INTENTS, Drawn, Intent, Write
from intents.reply import Outcome, Reply
from intents.wording import Viewer, lead
from services.kernel.access import ActorKind
from services.kernel.context import Caller
from services.kernel.detours import Detour, Unfinished
from services.kernel.dto import Input, Result
from services.kernel.errors import Invalid, Refusal
from services.kernel.results import records_in


def reply_with(
    caller: Caller, intent: Intent[Any], args: Input, result: Result, outcome: Outcome, blocks: Drawn
) -> Reply:
    return Reply(
        conversation=caller.conversation,
        intent=intent.name,
        outcome=outcome,
        blocks=[_without_forbidden_actions(caller, block) for block in blocks if block],
        data=result,
        arguments=args.model_dump(mode="json", exclude_defaults=True),
        records=records_in(result),
    )


def buttons(caller: Caller, actions: Iterable[Action]) -> Choice | None:
    allowed = [action for action in actions if _may_press(caller, action)]
    return Choice(options=allowed) if allowed else None


def next_page(intent: Intent[Any], args: Input, result: Result) -> list[Action]:
    offset = getattr(args, "offset", 0) + getattr(args, "limit", 0)
    if not offset or not (getattr(result, "has_more", False) or getattr(result, "total", 0) > offset):
        return []
    arguments = args.model_dump(mode="json", exclude_defaults=True) | {"offset": offset}
    return [Action(label="More", intent=intent.name, arguments=arguments)]


def refusal_reply(caller: Caller, name: str | None, arguments: Mapping[str, Any], refusal: Refusal) -> Reply:
    """A wrong or missing argument is asked for, with what was already given kept."""
    blocks: list[Block] = [lead(str(refusal))]
    # A file's content is too big to carry around, and a browser cannot be handed one back.
    given = {key: value for key, value in arguments.items() if key != "files"}
    if isinstance(refusal, Unfinished) and caller.actor.kind is ActorKind.USER:
        intent = INTENTS.get(name or "")
        drawn = (
            intent.so_far(refusal.so_far, Viewer(caller.actor, is_preview=True)) if isinstance(intent, Write) else ()
        )
        blocks += filter(None, drawn)
    if isinstance(refusal, Invalid) and name in INTENTS:
        options = [
            Action(label=label, intent=name, arguments=given | {refusal.field: value})
            for value, label in refusal.options.items()
        ]
        blocks.append(
            Choice(options=options, answers_question=True)
            if options
            else filled_form(caller, INTENTS[name], given, refusal)
        )
        blocks += filter(None, [link_to_form(INTENTS[name], given)])
    if isinstance(refusal, Detour):
        instead = Action(label=refusal.label, intent=refusal.intent, arguments=refusal.arguments)
        blocks += [Choice(options=[instead], answers_question=True)] if _may_press(caller, instead) else []
    return Reply(
        conversation=caller.conversation,
        intent=name,
        outcome="needs_input" if isinstance(refusal, Invalid) else "refused",
        blocks=blocks,
        status=refusal.status,
        arguments=given,
        asks_for=refusal.field if isinstance(refusal, Invalid) else None,
        records=records_in(refusal.so_far) if isinstance(refusal, Unfinished) else [],
    )


def _without_forbidden_actions(caller: Caller, block: Block) -> Block:
    for row in block.rows if isinstance(block, Table) else ():
        if row.action and not _may_press(caller, row.action):
            row.action = None
    return block


def _may_press(caller: Caller, action: Action) -> bool:
    return caller.actor.can(INTENTS[action.intent].permission)
