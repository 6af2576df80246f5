"""Changes to a job that depend on what it says now, whether it is saved or still a preview."""

import re
from contextlib import suppress
from decimal import Decimal
from typing import Any

from assistant.request import Request
from intents.forms import validate
from intents.registry import INTENTS
from services.config.dto import bundled_vocabulary
from services.kernel.context import Caller
from services.kernel.errors import Refusal
from services.requisition.dto import AskedQuestion, DraftJob, Requirement, Terms
from services.requisition.service import amended, among, with_answers_asked, with_questions_changed

DRAFT, EDIT = "job.draft", "job.edit"


def is_for_the_draft(request: Request) -> bool:
    names_a_job = "job" in request.arguments or any(doubt.field == "job" for doubt in request.doubts)
    return request.intent in (EDIT, "job.submit") and not names_a_job


def amended_draft(draft: Request, edit: Request) -> Request:
    """The previewed draft, with an edit worked into it. Raises Invalid for one that does not fit."""
    edit = _with_priorities_kept(_parsed(draft.arguments.get("requirements", [])), edit)
    changes = dict(edit.arguments)
    added, removed = (_parsed(changes.pop(name, [])) for name in ("add_requirements", "remove_requirements"))
    asked, unasked = changes.pop("add_questions", []), changes.pop("remove_questions", [])
    cleared = changes.pop("clear", [])
    arguments = {name: value for name, value in draft.arguments.items() if name not in cleared} | changes
    current = _parsed(arguments.get("requirements", []))
    added += _reweighed(current, edit.reweighed)
    if added or removed or asked or unasked:
        terms = Terms.model_construct(
            requirements=amended(current, added, removed, bundled_vocabulary()),
            questions=_questions(arguments.get("questions", [])),
        )
        terms = with_questions_changed(with_answers_asked(terms), _questions(asked), unasked)
        arguments["requirements"] = [each.as_phrase() for each in terms.requirements or []]
        arguments["questions"] = [each.as_phrase() for each in terms.questions or []]
    return edit.model_copy(update={"intent": DRAFT, "arguments": arguments, "reweighed": {}, "is_exact": False})


def with_weights(caller: Caller, edit: Request) -> Request:
    """Its factors become weights, and its swaps keep their priority. Raises Invalid if the job lacks what it names."""
    intent, terms = INTENTS[EDIT], None
    assert intent.current
    # The dispatcher gives the refusal, and records it.
    with suppress(Refusal), caller.transaction(EDIT) as ctx:
        terms = intent.current(ctx.under(intent.permission), edit.arguments["job"])
    if terms is None:
        return edit
    current = _parsed(terms["requirements"])
    edit, changed = _with_priorities_kept(current, edit), _reweighed(current, edit.reweighed)
    phrases = [f"{each}, weight {each.importance.normalize():f}" for each in changed]
    arguments = edit.arguments | {"add_requirements": [*edit.arguments.get("add_requirements", ()), *phrases]}
    return edit.model_copy(update={"arguments": arguments, "reweighed": {}})


def _with_priorities_kept(current: list[Requirement], edit: Request) -> Request:
    """What replaces a must-have is one, unless it says otherwise."""

    def kept(phrase: str) -> str:
        replaced = _parsed([edit.successors[phrase]]) if phrase in edit.successors else []
        was_needed = any(among(current, each, bundled_vocabulary()).must_have for each in replaced)
        is_unsaid = not re.search(r"(?i)\b(?:nice|optional|must)\b", phrase)
        return f"{phrase}, must have" if was_needed and is_unsaid else phrase

    if not edit.successors:
        return edit
    added = list(map(kept, edit.arguments.get("add_requirements", ())))
    return edit.model_copy(update={"arguments": edit.arguments | {"add_requirements": added}, "successors": {}})


def _reweighed(current: list[Requirement], factors: dict[str, float]) -> list[Requirement]:
    def named(phrase: str) -> list[Requirement]:
        return [among(current, each, bundled_vocabulary()) for each in _parsed([phrase])]

    changed = []
    for words, factor in factors.items():
        phrase, _, than = words.partition("\n")
        for each in named(phrase):
            base = named(than)[0] if than else each
            changed.append(each.model_copy(update={"weight": round(base.importance * Decimal(factor), 4)}))
    return changed


def _questions(questions: list[Any]) -> list[AskedQuestion]:
    return validate(DraftJob, {"questions": questions}).questions or []


def _parsed(requirements: list[Any]) -> list[Requirement]:
    return validate(DraftJob, {"requirements": requirements}).requirements or []
