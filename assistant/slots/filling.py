"""Fills an intent's arguments from a message, then from the conversation."""

from collections.abc import Callable
from typing import Any

from assistant.focus import Focus
from assistant.request import Doubt, Request
from assistant.slots import applications, jobs, people
from assistant.slots.generic import read_fields
from assistant.slots.sheet import Sheet
from assistant.words.cues import hides_a_request
from assistant.words.lexicon import Lexicon
from assistant.words.message import Kind, Message
from assistant.words.reading import mark_stages
from assistant.words.spelling import fold
from intents.catalogue.everyday import ShowHelp
from intents.forms import slot_of
from intents.registry import INTENTS, Read
from services.application.dto import ListApplications, MoveApplications, Selection, ShowPipeline
from services.candidate.dto import Details, SearchCandidates, UpdateCandidate
from services.identity.dto import GrantRole, RevokeRole
from services.intake.dto import AddCandidate, ResolveIntake
from services.kernel.access import Actor
from services.kernel.dto import Input, Paged, Slot
from services.requisition.dto import DraftJob, EditJob, ListJobs


def _read_topic(sheet: Sheet) -> None:
    sheet.put_phrase("about", r"\b(?:help(?: me)?(?: with| on)?|how (?:do|can|does|to)(?: i)?) (?!me\b|this\b)(\w+)")


# What `read_fields` cannot work out from an input model. Each runs, in this order, for the models derived from its own.
READERS: list[tuple[type[Input], Callable[[Sheet], None]]] = [
    (ListApplications, applications.read_criteria),
    (Selection, applications.read_selection),
    (MoveApplications, applications.read_destination),
    (Details, people.read_details),
    (UpdateCandidate, people.read_rename),
    (AddCandidate, people.read_new_name),
    (ResolveIntake, people.read_owner),
    (SearchCandidates, people.read_query),
    (GrantRole, people.read_scope),
    (GrantRole, people.read_new_colleague),
    (RevokeRole, people.read_scope),
    (DraftJob, jobs.read_draft),
    (EditJob, jobs.read_edit),
    (ListJobs, jobs.read_job_filter),
    (ShowHelp, _read_topic),
]
_WHO = ("candidate", "candidates", "matching")
_EVERY_JOB = r"\b(?:(?:all|every|any|each)(?: of)?(?: my| our| the| open)* (?:jobs?|roles?|reqs?|pipelines)|across|overall|anywhere)\b"


def fill(
    name: str, message: Message, actor: Actor, focus: Focus, lexicon: Lexicon, given: dict[str, Any] | None = None
) -> Request:
    """With `given`, the message amends those arguments."""
    intent = INTENTS[name]
    sheet = Sheet(intent, message.part(), actor, focus, lexicon, given or {})
    is_for_every_job = sheet.message.take(_EVERY_JOB)
    if any(slot_of(field) is Slot.STAGE for field in intent.input_model.model_fields.values()) or _selects(sheet):
        mark_stages(sheet.message)
    for model, reader in READERS:
        if issubclass(intent.input_model, model):
            reader(sheet)
    read_fields(sheet)
    unread = _unread(sheet)
    if sheet.given:
        _amend(sheet)
    if is_for_every_job:
        sheet.arguments.pop("job", None)
    if sheet.arguments != sheet.given or not sheet.given:
        _fill_from_focus(sheet, is_for_every_job=bool(is_for_every_job))
    is_list = issubclass(intent.input_model, Paged)
    return Request(
        intent=name,
        arguments={key: value for key, value in sheet.arguments.items() if value != [] or _is_doubted(sheet, key)},
        is_exact=sheet.is_exact and not unread and not sheet.message.has_unread_tail and not hides_a_request(message),
        doubts=sheet.doubts,
        unread=unread if is_list or not isinstance(intent, Read) else [],
    )


def lacks(request: Request) -> bool:
    """Whether it will have to ask for something, whatever state the records are in."""
    model = INTENTS[request.intent].input_model
    required = {name for name, field in model.model_fields.items() if field.is_required()} - request.arguments.keys()
    return bool(request.doubts or required or (issubclass(model, Selection) and not request.arguments.keys() & _WHO))


def _selects(sheet: Sheet) -> bool:
    return issubclass(sheet.intent.input_model, Selection)


def _is_doubted(sheet: Sheet, name: str) -> bool:
    return any(doubt.field == name for doubt in sheet.doubts)


def _unread(sheet: Sheet) -> list[str]:
    message = sheet.message
    spans = [(each.start, each.end) for each in message.unread() if each.kind is not Kind.STAGE or not _selects(sheet)]
    for word in message.words():
        parts = [fold(word[0] + "'")] if "-" not in word[0] else list(map(fold, word[0].split("-")))
        if word[0].isdigit() or not all(sheet.lexicon.belongs_with(part, sheet.intent.name) for part in parts):
            spans.append(word.span())
    return [message.typed(span) for span in sorted(spans)]


def _amend(sheet: Sheet) -> None:
    kept = {name: value for name, value in sheet.given.items() if name != "offset"}
    if any(map(sheet.has, _WHO)):
        replaced = (*_WHO, "job") if sheet.has("candidate") or sheet.has("candidates") else _WHO
        kept = {name: value for name, value in kept.items() if name not in replaced}
    sheet.arguments = kept | sheet.arguments


def _fill_from_focus(sheet: Sheet, *, is_for_every_job: bool) -> None:
    focus, model, arguments = sheet.focus, sheet.intent.input_model, sheet.arguments
    required = {name for name, field in model.model_fields.items() if field.is_required()}
    strangers = [word for word in sheet.message.words() if fold(word[0] + "'") not in sheet.lexicon]
    if ("candidate" in required or _selects(sheet)) and not any(map(sheet.has, _WHO)):
        if len(focus.people) == 1 and not strangers and not sheet.message.unread(Kind.USER):
            sheet.put("candidate", focus.people[0].code)
        elif len(strangers) == 1:
            question = (
                f"I can't find anyone called “{sheet.message.typed(strangers[0].span())}”. Which candidate do you mean?"
            )
            sheet.doubts.append(Doubt(field="candidate", question=question))
    if "item" in model.model_fields and not sheet.has("item") and not strangers:
        if "item" in required or sheet.message.find(r"\b(?:it|that|this)\b(?! week| month)"):
            sheet.put("item", focus.item)
    if "job" not in model.model_fields or sheet.has("job") or is_for_every_job:
        return
    if "job" in required or "matching" in arguments or model in (ListApplications, ShowPipeline):
        # "The nurse job" that matched nothing must not quietly become the job last spoken of.
        if not strangers:
            sheet.put("job", focus.job)
        elif sheet.message.find(
            rf"\b(?:for|on|to|the) (?:\w+ )?{strangers[-1][0]}\b|{strangers[-1][0]} (?:job|role|pipeline|applicants)"
        ):
            question = f"I can't find a job like “{sheet.message.typed(strangers[-1].span())}”. Which job do you mean?"
            sheet.doubts.append(Doubt(field="job", question=question))
    elif _selects(sheet) or sheet.intent.name == "score.explain":
        jobs_of = {focus.job_of(code) for code in arguments.get("candidates") or [arguments.get("candidate", "")]}
        sheet.put("job", jobs_of.pop() if len(jobs_of) == 1 else None)
