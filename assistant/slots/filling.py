"""Fills an intent's arguments from a message, then from the conversation."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from assistant.focus import Focus
from assistant.request import Doubt, Request
from assistant.slots import (
    administration,
    agenda,
    applications,
    assessments,
    audit,
    channels,
    cover,
    duplicates,
    erasure,
    evidence,
    interviews,
    invitations,
    jobs,
    mail,
    moving_in,
    notifications,
    offers,
    outbound,
    ownership,
    people,
    pipelines,
    pools,
    postings,
    privacy,
    reports,
    scorecards,
    scores,
    search,
    sourcing,
    tasks,
    triage,
)
from assistant.slots.generic import read_fields
from assistant.slots.sheet import Readers, Sheet
from assistant.words.cues import has_an_aside, hides_a_request
from assistant.words.jobs import ANY_JOB
from assistant.words.lexicon import Lexicon
from assistant.words.mail import NOT_TELLING
from assistant.words.marking import JOB_NOUN
from assistant.words.message import READ, Kind, Message
from assistant.words.reading import mark_stages
from assistant.words.spelling import fold
from intents.catalogue.everyday import ShowHelp
from intents.forms import slot_of
from intents.registry import INTENTS, Confirm, Read
from services.application.dto import ListApplications, OneApplication, Selection, ShowPipeline
from services.kernel.access import Actor
from services.kernel.dto import Input, Paged, Slot


def _read_topic(sheet: Sheet) -> None:
    sheet.put_phrase("about", r"\b(?:help(?: me)?(?: with| on)?|how (?:do|can|does|to)(?: i)?) (?!me\b|this\b)(\w+)")


# What `read_fields` cannot work out from an input model. Each runs, in this order, for the models derived from its own.
READERS: Readers = [
    *interviews.READERS,
    *invitations.READERS,
    *scorecards.READERS,
    *assessments.READERS,
    *offers.READERS,
    *triage.READERS,
    *tasks.READERS,
    *agenda.READERS,
    *cover.READERS,
    *reports.READERS,
    *administration.READERS,
    *postings.READERS,
    *sourcing.READERS,
    *outbound.READERS,
    *moving_in.READERS,
    *privacy.READERS,
    *erasure.READERS,
    *evidence.READERS,
    *audit.READERS,
    *mail.READERS,
    *applications.READERS,
    *people.READERS,
    *search.READERS,
    *pools.READERS,
    *duplicates.READERS,
    *scores.READERS,
    *jobs.READERS,
    *channels.READERS,
    *notifications.READERS,
    *pipelines.READERS,
    *ownership.READERS,
    (ShowHelp, _read_topic),
]
_WHO = ("candidate", "candidates", "matching")
_OF_A_JOB = (ListApplications, ShowPipeline)
"""With no job named, these are about the one last spoken of."""
_DENIAL = r"(?<=.)\b(?:not?|never|without|except|\w+n't)\b"
"""Left over, one of these may reverse whatever was read beside it."""
_REFUSED = (
    r"\b(?:not|without|except|excluding|outside|other than|apart from)(?: (?:in|at|with|for|by|from|of))?(?: the)? "
    rf"{READ}+"
)
_IT = r"\bits?\b(?! (?:takes?|taking|took|going|possible|worth|dep\w+|team))"
_EVERY_JOB = (
    r"\b(?:(?:all|every|any|each)(?: of)?(?: my| our| the| open)* "
    r"(?:jobs?|roles?|reqs?|pipelines)|across|overall|anywhere)\b"
)


def fill(
    name: str, message: Message, actor: Actor, focus: Focus, lexicon: Lexicon, given: dict[str, Any] | None = None
) -> Request:
    """With `given`, the message amends those arguments."""
    intent = INTENTS[name]
    sheet = Sheet(intent, message.part(), actor, focus, lexicon, given or {})
    is_for_every_job = intent.input_model in _OF_A_JOB and sheet.message.take(_EVERY_JOB)
    if any(slot_of(field) is Slot.STAGE for field in intent.input_model.model_fields.values()) or _selects(sheet):
        mark_stages(sheet.message)
    for reader in _readers_of(intent.input_model):
        reader(sheet)
    read_fields(sheet)
    if isinstance(intent, Read) and issubclass(intent.input_model, Paged) and (refused := sheet.message.find(_REFUSED)):
        # The list has no such filter. Read as it stands, it would be the opposite of what was asked.
        rest = message.part()
        rest.blank(*refused.span())
        request = fill(name, rest, actor, focus, lexicon, given)
        return request.model_copy(update={"unread": [*request.unread, message.typed(refused.span())]})
    unread = _unread(sheet)
    sheet.is_exact &= bool(sheet.given) or not (sheet.message.find(_DENIAL) or has_an_aside(message, sheet.message))
    if sheet.given:
        _amend(sheet)
    if is_for_every_job:
        sheet.arguments.pop("job", None)
    if sheet.arguments != sheet.given or not sheet.given:
        _fill_from_focus(sheet, is_for_every_job=bool(is_for_every_job))
    is_list, may_hide_a_request = issubclass(intent.input_model, Paged), hides_a_request(message)
    sheet.is_exact &= name == "candidate.note" or not may_hide_a_request
    return Request(
        intent=name,
        arguments={key: value for key, value in sheet.arguments.items() if value != [] or _is_doubted(sheet, key)},
        is_exact=sheet.is_exact and not unread and not sheet.message.has_unread_tail,
        may_hide_a_request=may_hide_a_request,
        doubts=sheet.doubts,
        reweighed=sheet.reweighed,
        successors=sheet.successors,
        chain_change=sheet.chain_change,
        unread=unread if is_list or not isinstance(intent, Read) else [],
    )


def lacks(request: Request) -> bool:
    """Whether it will have to ask for something, whatever state the records are in."""
    model = INTENTS[request.intent].input_model
    required = {name for name, field in model.model_fields.items() if field.is_required()} - request.arguments.keys()
    if "matching" in request.arguments:
        required |= {"job"} - request.arguments.keys()
    if INTENTS[request.intent].current and len(request.arguments) < 2 and not request.reweighed:
        return True  # An edit that names only its record.
    return bool(request.doubts or required or (issubclass(model, Selection) and not request.arguments.keys() & _WHO))


def _selects(sheet: Sheet) -> bool:
    return issubclass(sheet.intent.input_model, Selection)


def _ends(sheet: Sheet) -> bool:
    """A stage named there only says where they are. In any other change it may be where they should go."""
    return _selects(sheet) and isinstance(sheet.intent, Confirm)


def _is_doubted(sheet: Sheet, name: str) -> bool:
    return any(doubt.field == name for doubt in sheet.doubts)


def _unread(sheet: Sheet) -> list[str]:
    message = sheet.message
    # However usual its words, a wish for no mail that nothing has met must be owned up to.
    no_mail = message.take(rf"(?<=[,;] )(?:but )?{NOT_TELLING}")
    spans = [no_mail.span()] if no_mail else []
    spans += [(each.start, each.end) for each in message.unread() if each.kind is not Kind.STAGE or not _ends(sheet)]
    for word in message.words():
        parts = [fold(word[0] + "'")] if "-" not in word[0] else list(map(fold, word[0].split("-")))
        parts = [message.corrections.get(part, part) for part in parts]
        if word[0].isdigit() or not all(sheet.lexicon.belongs_with(part, sheet.intent.name) for part in parts):
            spans.append(word.span())
    return [message.typed(span) for span in sorted(spans)]


def _amend(sheet: Sheet) -> None:
    kept = {name: value for name, value in sheet.given.items() if name != "offset"}
    if any(map(sheet.has, _WHO)):
        replaced = (*_WHO, "job") if sheet.has("candidate") or sheet.has("candidates") else _WHO
        kept = {name: value for name, value in kept.items() if name not in replaced}
    sheet.arguments = kept | sheet.arguments


def _assume_candidate(sheet: Sheet) -> None:
    """With nobody named, it is whoever was last spoken of. That is only a guess."""
    message, people = sheet.message, sheet.focus.people
    names_someone = any(each.kind in (Kind.CANDIDATE, Kind.USER) for each in message.mentions)
    if len(unknown := _unknown_words(sheet)) == 1:
        question = f"I can't find anyone called “{unknown[0]}”. Which candidate do you mean?"
        sheet.doubts.append(Doubt(field="candidate", question=question))
    elif len(people) == 1 and not unknown and not names_someone:
        sheet.put("candidate", people[0].code)
        sheet.is_exact = False


def _assume_job(sheet: Sheet) -> None:
    """A job that was named but not found must not quietly become the job last spoken of."""
    message = sheet.message
    named = message.find(rf"\b(?:the|for|on|to) ((?:(?!the )[\w-]+ ){{1,3}}?)(?:{JOB_NOUN}|pipeline)\b")
    words = named[1].split() if named else []
    if not any(sheet.lexicon.is_everyday(word) or word.lower() in ANY_JOB for word in words) and words:
        missing = " ".join(words)
    else:
        preceded = (
            word for word in _unknown_words(sheet) if message.find(rf"\b(?:for|on) (?:\w+ )?{re.escape(word)}\W*$")
        )
        missing = next(preceded, "")
    if missing:
        sheet.doubts.append(Doubt(field="job", question=f"I can't find a job like “{missing}”. Which job do you mean?"))
    else:
        sheet.put("job", sheet.focus.job)
        sheet.is_exact &= not sheet.focus.is_job_in_passing


def _fill_from_focus(sheet: Sheet, *, is_for_every_job: bool) -> None:
    focus, model, arguments = sheet.focus, sheet.intent.input_model, sheet.arguments
    required = {name for name, field in model.model_fields.items() if field.is_required()}
    if ("candidate" in required or _selects(sheet)) and not any(map(sheet.has, _WHO)):
        _assume_candidate(sheet)
    is_one_item = "item" in required or sheet.message.find(r"\b(?:it|that|this)\b(?! week| month| morning)")
    if "item" in model.model_fields and not sheet.has("item") and is_one_item:
        sheet.put("item", focus.item)
        sheet.is_exact &= "item" not in required or not _unknown_words(sheet)
    if "job" not in model.model_fields or sheet.has("job") or is_for_every_job:
        return
    if "job" in required or "matching" in arguments or model in _OF_A_JOB:
        _assume_job(sheet)
    elif _is_about_the_job_in_focus(sheet):
        sheet.put("job", focus.job)
    elif _selects(sheet) or model is OneApplication:
        jobs_of = {focus.job_of(code) for code in arguments.get("candidates") or [arguments.get("candidate", "")]}
        sheet.put("job", jobs_of.pop() if len(jobs_of) == 1 else None)


def _is_about_the_job_in_focus(sheet: Sheet) -> bool:
    """ "Where is it advertised?" asks about one job, although it could be asked of all."""
    is_about_a_job = sheet.focus.job and not sheet.focus.is_job_in_passing and not any(map(sheet.has, _WHO))
    return bool(is_about_a_job and isinstance(sheet.intent, Read) and sheet.message.find(_IT))


def _unknown_words(sheet: Sheet) -> list[str]:
    is_known = sheet.lexicon.__contains__
    unknown = (word for word in sheet.message.words() if not is_known(fold(word[0] + "'")))
    unknown = (word for word in unknown if not all(is_known(fold(part)) for part in word[0].split("-")))
    unknown = (word for word in unknown if fold(word[0]) not in sheet.message.corrections)
    return [sheet.message.typed(word.span()) for word in unknown if not word[0].isdigit()]


@cache
def _readers_of(input_model: type[Input]) -> list[Callable[[Sheet], None]]:
    return [reader for model, reader in READERS if issubclass(input_model, model)]
