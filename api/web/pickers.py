"""On a page, nobody has to know a job's code, a colleague's address or a candidate's code."""

import re
from contextlib import suppress
from typing import Any

from api.web.visit import Visit
from intents.blocks import Block, Form, FormField
from intents.forms import slot_of
from intents.presenting import refusal_reply
from intents.registry import INTENTS, Intent
from intents.reply import Reply
from services.audit.service import note_form_opened
from services.candidate.service import find_candidate, name_words_among, people_named, tell_apart
from services.identity.service import staff
from services.kernel.dto import MAX_ROWS, Slot
from services.kernel.errors import Invalid, Refusal
from services.kernel.permissions import Permission
from services.requisition.dto import Jobs

_MOST_WORDS, _MOST_OFFERED = 6, 10


def with_pickers(visit: Visit, blocks: list[Block]) -> list[Block]:
    fields = _fields_for(Slot.JOB, blocks)
    if fields and (found := visit.read_if_allowed(Jobs, "job.list", limit=MAX_ROWS)) and found.total <= MAX_ROWS:
        options = {each.job.code: str(each.job) for each in found.jobs}
        for field in fields:
            field.kind, field.options = "select", ({field.value: field.value} if field.value else {}) | options
            field.help = None if field.help and "JOB-" in field.help else field.help
    if fields := _fields_for(Slot.USER, blocks):
        with visit.caller.transaction("form.colleagues") as ctx:
            names = {member.email: member.name for member in staff(ctx)}
        for field in fields:
            field.options = names
    for field in _fields_for(Slot.CANDIDATE, blocks):
        field.help = None if field.help and "CAN-" in field.help else field.help
        field.value = field.value and _with_name(visit, field.value)
    return blocks


def with_names_read(visit: Visit, intent: Intent[Any], arguments: dict[str, Any]) -> dict[str, Any] | Reply:
    """A candidate's name becomes their code. One that several have is asked about, and one that nobody has is left."""
    for name, field in intent.input_model.model_fields.items():
        typed = arguments.get(name)
        if slot_of(field) is not Slot.CANDIDATE or not isinstance(typed, str) or re.search(r"\d", typed):
            continue
        people = _called(visit, typed) if visit.may(intent.name) and typed.isprintable() else {}
        if len(people) > 1:
            return refusal_reply(visit.caller, intent.name, arguments, Invalid(name, f"Which “{typed}”?", people))
        arguments = arguments | {name: next(iter(people), typed)}
    return arguments


def _called(visit: Visit, name: str) -> dict[str, str]:
    words = set(re.findall(r"[\w'’-]+", name)[:_MOST_WORDS])
    with visit.caller.transaction("form.candidates") as ctx:
        spellings = name_words_among(ctx, words)
        if not words or spellings.keys() != words:
            return {}
        return tell_apart(ctx, people_named(ctx, [[each] for each in spellings.values()], limit=_MOST_OFFERED))


def _with_name(visit: Visit, code: str) -> str:
    if re.fullmatch(r"[\w-]+", code):
        with suppress(Refusal), visit.caller.transaction("form.candidates") as ctx:
            person = find_candidate(ctx.under(Permission.READ_CANDIDATES), code)
            note_form_opened(ctx, person.code)
            return str(person)
    return code


def _fields_for(slot: Slot, blocks: list[Block]) -> list[FormField]:
    return [
        field
        for form in blocks
        if isinstance(form, Form)
        for field in form.fields
        if (declared := INTENTS[form.intent].input_model.model_fields.get(field.name)) and slot_of(declared) is slot
    ]
