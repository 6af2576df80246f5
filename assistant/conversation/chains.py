"""Changes to an approval chain that depend on who is in it now."""

from contextlib import suppress

from assistant.request import ChainChange, Request
from intents.registry import INTENTS
from services.kernel.context import Caller
from services.kernel.errors import Invalid, Refusal
from services.requisition.dto import Chain
from services.requisition.service import chains as chains_of


def with_whole_chain(caller: Caller, request: Request, change: ChainChange) -> Request:
    """Raises Invalid if it counts on someone who is not in the chain."""
    steps = _present_steps(caller, request)
    if steps is None:
        return request
    if missing := [name for name in (*change.remove, change.beside) if name and name not in steps]:
        raise Invalid("steps", f"{missing[0]} is not in the chain, which is: {', then '.join(steps)}.")
    steps = [name for name in steps if name not in (*change.remove, *change.add)]
    at = (
        steps.index(change.beside) + (not change.is_before)
        if change.beside in steps
        else len(steps) * (not change.is_before)
    )
    steps[at:at] = change.add
    if not steps:
        raise Invalid("steps", "That would leave nobody to approve. Add someone else first.")
    return request.model_copy(update={"arguments": request.arguments | {"steps": steps}, "chain_change": None})


def _present_steps(caller: Caller, request: Request) -> list[str] | None:
    if not caller.actor.can(INTENTS[request.intent].permission):
        return None  # The dispatcher gives the refusal, and records it.
    if "steps" in request.arguments:
        return list(request.arguments["steps"])
    chains: list[Chain] = []
    with suppress(Refusal), caller.transaction(request.intent) as ctx:
        chains = chains_of(ctx, request.arguments.get("subject", "job"))
    by_department = {(chain.department or "").casefold(): chain.steps for chain in chains}
    return by_department.get(request.arguments.get("department", "").casefold()) or by_department.get("")
