"""Forms, derived from input models, and the way back from what was typed into one."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import date
from decimal import Decimal
from enum import Enum
from functools import lru_cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin
from urllib.parse import urlencode

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo

from intents.blocks import Form, FormField, Link
from intents.registry import Intent
from services.audit.service import note_form_opened
from services.kernel.access import Actor
from services.kernel.command import Args
from services.kernel.context import Caller, Context
from services.kernel.dto import Slot
from services.kernel.errors import Invalid, Refusal
from services.requisition.dto import AskedQuestion, Requirement

JOB_FORM = "/requisition"
OWN_FORMS: dict[str, Callable[[Context, Mapping[str, Any], Invalid | None], Form | None]] = {}
"""By intent, forms whose fields depend on the record. A field named `ratings.Python` fills one key of `ratings`."""
OWN_PAGES: dict[str, Callable[[Mapping[str, Any]], str | None]] = {}
"""By intent, the address of a form that has a page of its own, given the arguments so far."""
IN_WORDS: dict[tuple[str, str], Callable[[str, str, Actor], str]] = {}
"""By intent and field, what reads words such as "Friday at 3" that came by a form or from a program."""

_LONGEST_ADDRESS = 8_000
_QUESTIONS: dict[str, str] = {
    Slot.CANDIDATE: "Which candidate?",
    Slot.JOB: "Which job?",
    Slot.INTAKE: "Which inbox item?",
    Slot.USER: "Which colleague? Give their work e-mail address.",
    Slot.PROSE: "What should it say?",
    "files": "Which files? Drop them here, or choose them.",
    "query": "What should I search for?",
}
_NAME_AND_CODE = re.compile(r"\((CAN-\d+)\)$")
_LABELS = {"dmy": "Day first", "mdy": "Month first"}
STARTED_FROM = "_started_from"
_FIRST = ("item", "candidate", "user", "job", "files", "panel", "start")


def form_for(intent: Intent[Any], arguments: Mapping[str, Any], problem: Invalid | None = None) -> Form:
    fields = [
        FormField(
            name=name,
            label="Colleague" if name == "user" else label_of(name),
            kind=kind,
            required=field.is_required(),
            value=_as_typed(arguments.get(name, None if field.is_required() else field.default)),
            help=field.description and _in_plain_words(field.description),
            options={value: label_of(value) for value in _choices(field)},
            error=_error(name, arguments, problem),
        )
        for name, field in intent.input_model.model_fields.items()
        if (kind := _kind(name, field))
    ]
    main = {name: place for place, name in enumerate(intent.main_fields.split())}
    for field in fields:
        is_minor = field.name not in main if main else field.name == "excluding_sources"
        field.is_seldom_needed = is_minor and not (field.value or field.error or field.required)
    fields.sort(key=lambda field: (field.name not in _FIRST, not field.required))
    fields.sort(key=lambda field: (not field.error, field.is_seldom_needed, main.get(field.name, len(main))))
    unshown = intent.input_model.model_fields.keys() - {field.name for field in fields}
    carried = {name: value for name, value in arguments.items() if name in unshown}
    return Form(intent=intent.name, title=intent.title, fields=fields, carried=carried)


def filled_form(caller: Caller, intent: Intent[Any], given: Mapping[str, Any], problem: Invalid | None = None) -> Form:
    """An edit's form starts from the record as it is, once the arguments say which record."""
    if intent.name in OWN_FORMS:
        with suppress(Refusal), caller.transaction(intent.name) as ctx:
            if own := OWN_FORMS[intent.name](ctx.under(intent.permission), given, problem):
                note_form_opened(ctx, given.get("candidate"))
                return own
    required = (name for name, field in intent.input_model.model_fields.items() if field.is_required())
    named = given.get(next(required, ""))
    if intent.current and isinstance(named, str) and named.isprintable():
        with suppress(Refusal), caller.transaction(intent.name) as ctx:
            current = intent.current(ctx.under(intent.permission), named)
            note_form_opened(ctx, given.get("candidate"))
            form = form_for(intent, current | dict(given), problem if problem and problem.field in given else None)
            form.carried[STARTED_FROM] = read_form(intent, {name: _as_typed(value) for name, value in current.items()})
            return form
    return form_for(intent, given, problem)


def link_to_form(intent: Intent[Any], given: Mapping[str, Any]) -> Link | None:
    """For an intent whose form has a page of its own, filled in with what has been given so far."""
    if intent.name in OWN_PAGES and (path := OWN_PAGES[intent.name](given)):
        return Link(label="Open the form", path=path)
    if intent.name != "job.draft" and not (intent.name == "job.edit" and given.get("job")):
        return None
    typed = {name: _as_typed(value) for name, value in given.items() if name in intent.input_model.model_fields}
    query = urlencode({name: value for name, value in typed.items() if value})
    return Link(label="Open the form", path=f"{JOB_FORM}?{query}") if len(query) < _LONGEST_ADDRESS else None


def read_form(intent: Intent[Any], typed: Mapping[str, Any]) -> dict[str, Any]:
    """An empty field is one left out. Anything but a string, such as a carried argument, passes unchanged."""
    arguments = {STARTED_FROM: typed[STARTED_FROM]} if STARTED_FROM in typed else {}
    for name, field in intent.input_model.model_fields.items():
        value = typed.get(name)
        if isinstance(value, str):
            lines = [line.strip() for line in value.splitlines()]
            value = list(filter(None, lines)) if _kind(name, field) == "lines" else "\n".join(lines).strip()
        if isinstance(value, str) and slot_of(field) is Slot.CANDIDATE and (named := _NAME_AND_CODE.search(value)):
            value = named[1]
        if dict in _parts(field.annotation):
            value = _entries(name, typed) or value
        if value not in (None, "", []):
            arguments[name] = value
    return arguments


def only_changes(arguments: Mapping[str, Any]) -> Mapping[str, Any]:
    """An edit's form sends every field. Those left as they were must not overwrite what a colleague has since saved."""
    before = arguments.get(STARTED_FROM)
    if not isinstance(before, dict):
        return arguments
    changed = {name: value for name, value in arguments.items() if name != STARTED_FROM and value != before.get(name)}
    emptied = [name for name in before if name not in arguments]
    return changed | ({"clear": emptied} if emptied else {})


def with_words_read(intent: Intent[Any], arguments: Mapping[str, Any], actor: Actor) -> Mapping[str, Any]:
    return {
        name: read(name, value, actor)
        if isinstance(value, str) and (read := IN_WORDS.get((intent.name, name)))
        else value
        for name, value in arguments.items()
    }


def validate(model: type[Args], arguments: Mapping[str, Any]) -> Args:
    try:
        return model.model_validate(arguments)
    except ValidationError as errors:
        error = errors.errors(include_url=False)[0]
    name = str(error["loc"][0]) if error["loc"] else ""
    field, cause = model.model_fields.get(name), error["msg"].removeprefix("Value error, ")
    options = {value: label_of(value) for value in _choices(field)} if field else {}
    if error["type"] == "extra_forbidden" and not field:
        raise Invalid("", f"There is no argument called {name!r}. The arguments are: {', '.join(model.model_fields)}.")
    if field and error["type"] == "missing" and len(error["loc"]) == 1:
        question = _QUESTIONS.get(slot_of(field) or name, f"What is the {label_of(name).lower()}?")
        raise Invalid(name, question, options)
    if error["type"] == "string_pattern_mismatch":
        cause = f"{error['input']!r} is not in the right form"
    where = " ".join(
        str(part + 1) if isinstance(part, int) else part for part in error["loc"][:3] if "[" not in str(part)
    )
    raise Invalid(name, f"{label_of(where)}: {cause}." if where else f"{cause}.", options)


@lru_cache(maxsize=4096)
def slot_of(field: FieldInfo) -> Slot | None:
    """For a list, what each item holds."""
    return next((part for part in _parts(field.rebuild_annotation()) if isinstance(part, Slot)), None)


def label_of(name: str) -> str:
    words = _LABELS.get(name) or name.replace("_", " ").capitalize()
    return words.replace("Hr ", "HR ").replace("Cv ", "CV ")


def _in_plain_words(description: str) -> str:
    """Another argument is called by its label."""
    return re.sub(r"`(\w+)`", lambda name: f"“{label_of(name[1])}”", description)


def _entries(name: str, typed: Mapping[str, Any]) -> dict[str, Any]:
    prefix = f"{name}."
    given = {key.removeprefix(prefix): str(value or "") for key, value in typed.items() if key.startswith(prefix)}
    return {key: "\n".join(value.strip().splitlines()) for key, value in given.items() if value.strip()}


def _error(name: str, arguments: Mapping[str, Any], problem: Invalid | None) -> str | None:
    """The question for a missing argument already stands above the form."""
    if problem is None or problem.field != name:
        return None
    return str(problem) if name in arguments else "This is needed."


def _kind(name: str, field: FieldInfo) -> Any:
    """None for what a form does not show: paging, mappings, and selections of several records."""
    parts = list(_parts(field.annotation))
    has_model = any(isinstance(part, type) and issubclass(part, BaseModel) for part in parts)
    if name in ("limit", "offset", "clear", "suggestion"):
        return None
    if list in parts:
        return None if slot_of(field) else "files" if name == "files" else "lines"
    if has_model or dict in parts:
        return None
    if _choices(field):
        return "select"
    if slot_of(field) is Slot.PROSE:
        return "prose"
    kinds = {bool: "checkbox", int: "number", float: "number", Decimal: "number", date: "date"}
    return next((kind for python_type, kind in kinds.items() if python_type in parts), "text")


def _choices(field: FieldInfo) -> list[str]:
    choices: list[str] = []
    for part in _parts(field.annotation):
        if get_origin(part) is Literal:
            choices += get_args(part)
        elif isinstance(part, type) and issubclass(part, Enum):
            choices += [member.value for member in part]
    return choices


def _parts(annotation: Any) -> Iterator[Any]:
    """The types and marks inside unions, lists and annotations."""
    origin = get_origin(annotation)
    if origin in (list, dict):
        yield origin
    if origin in (Annotated, Union, UnionType, list):
        for argument in get_args(annotation):
            yield from _parts(argument)
    elif annotation is not NoneType:
        yield annotation


def _as_typed(value: Any) -> str:
    match value:
        case None | False:
            return ""
        case True:
            return "true"
        case list():
            return "\n".join(filter(None, map(_as_line, value)))
    return str(value)


def _as_line(item: Any) -> str:
    """A requirement or a question that has already been read goes back to being a phrase."""
    if isinstance(item, dict):
        with suppress(ValidationError):
            return (AskedQuestion if "wording" in item else Requirement).model_validate(item).as_phrase()
    return item if isinstance(item, str) else ""
