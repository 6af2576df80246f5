"""Changes to a job that depend on what it says now, whether it is saved or still a preview."""

from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

from assistant.request import Request
from intents.forms import validate
from intents.registry import INTENTS
from services.config.dto import bundled_vocabulary
from services.kernel.context import Caller
from services.kernel.errors import Invalid, Refusal
from services.requisition.dto import DraftJob, Requirement

DRAFT, EDIT = "job.draft", "job.edit"


def is_for_the_draft(request: Request) -> bool:
    names_a_job = "job" in request.arguments or any(doubt.field == "job" for doubt in request.doubts)
    return request.intent in (EDIT, "job.submit") and not names_a_job


def amended_draft(draft: Request, edit: Request) -> Request:
    """The previewed draft, with an edit worked into it. Raises Invalid for one that does not fit."""
    changes = dict(edit.arguments)
    added, removed = (_parsed(changes.pop(name, [])) for name in ("add_requirements", "remove_requirements"))
    cleared = changes.pop("clear", [])
    arguments = {name: value for name, value in draft.arguments.items() if name not in cleared} | changes
    current = _parsed(arguments.get("requirements", []))
    added += _reweighed(current, edit.reweighed)
    dropped = [_among(current, each) for each in removed]
    kept = {_identity(each): each for each in current if each not in dropped}
    for each in added:
        said = each.model_dump(exclude_unset=True, exclude_none=True)
        kept[_identity(each)] = kept.get(_identity(each), each).model_copy(update=said)
    if added or removed:
        arguments["requirements"] = [each.as_phrase() for each in kept.values()]
    return edit.model_copy(update={"intent": DRAFT, "arguments": arguments, "reweighed": {}, "is_exact": False})


def with_weights(caller: Caller, edit: Request) -> Request:
    """Its factors become weights. Raises Invalid if the job lacks one of the requirements."""
    intent, terms = INTENTS[EDIT], None
    assert intent.current
    # The dispatcher gives the refusal, and records it.
    with suppress(Refusal), caller.transaction(EDIT) as ctx:
        terms = intent.current(ctx.under(intent.permission), edit.arguments["job"])
    if terms is None:
        return edit
    phrases = [each.as_phrase() for each in _reweighed(_parsed(terms["requirements"]), edit.reweighed)]
    arguments = edit.arguments | {"add_requirements": [*edit.arguments.get("add_requirements", ()), *phrases]}
    return edit.model_copy(update={"arguments": arguments, "reweighed": {}})


def _reweighed(current: Sequence[Requirement], factors: dict[str, float]) -> list[Requirement]:
    found = ((_among(current, each), factor) for phrase, factor in factors.items() for each in _parsed([phrase]))
    return [each.model_copy(update={"weight": each.importance * Decimal(factor)}) for each, factor in found]


def _among(current: Sequence[Requirement], wanted: Requirement) -> Requirement:
    for each in current:
        if _identity(each) == _identity(wanted):
            return each
    raise Invalid("requirements", f"The job does not ask for {wanted}.")


def _identity(requirement: Requirement) -> tuple[str, str]:
    known = bundled_vocabulary().get(requirement.term or "")
    return requirement.kind, (known.label if known else requirement.term or "").casefold()


def _parsed(requirements: list[Any]) -> list[Requirement]:
    return validate(DraftJob, {"requirements": requirements}).requirements or []
