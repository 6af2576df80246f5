"""Reading a message as the answer to our question."""

import re

from assistant.conversation.requests import Interpreter
from assistant.conversation.state import Option, Question
from assistant.focus import ordinal
from assistant.request import Request
from assistant.slots.moments import as_moment, when_in
from assistant.words import cues
from assistant.words.marking import ORDINALS
from assistant.words.message import Kind, Message, pattern
from assistant.words.spelling import fold
from intents.forms import slot_of
from intents.registry import INTENTS
from services.kernel.dto import Slot

_PLACE = (
    r"^\W*(?:(?:ok|okay|yes|let'?s|i'?ll|book|take|pick|use|do|go (?:with|for))\b\W*)*(?:the |number |option |no\.? ?)?"
    rf"(?:\d\d?(?:st|nd|rd|th)?|{'|'.join(ORDINALS)}|last|former|latter|(?:late|earlie)(?:r|st))"
    r"(?: one| option| slot| time)?(?: please| pls| then| works| is fine)?\W*$"
)
_BOOKS_SOMEONE = r"^\W*(?:(?:ok|okay|please)\W+)*(?:book|put|schedule|give) {candidate} (?:in(?:to)? |for |on |at )*"
_FILLER = "the one in on at for from to please pls i mean meant its it is who whos job role stage"
_RECORDS = (Slot.CANDIDATE, Slot.JOB, Slot.INTAKE, Slot.USER)
_NEVER_AS_TYPED = ("start", "interview", "booked_for", "panel", "add", "first_day", "last_day", "weekdays")
_LEAD_IN = r"^(?:because|(?:the )?reason(?: is)?:?|it'?s(?: called)?|it is|call it)\s+"


def answer(question: Question, message: Message, interpreter: Interpreter) -> Request | None:
    """None if the message is about something else."""
    if option := _chosen(question.options, message):
        return option.request
    if question.request is None or question.field is None:
        return None
    request, name = question.request, question.field
    field = INTENTS[request.intent].input_model.model_fields.get(name)
    if field is None or name == "files":
        return None
    if name == "interview" and (when := when_in(message.text, interpreter.actor)) and cues.is_fragment(message):
        return request.answered("booked_for", as_moment(when.day, when.at))
    slot = slot_of(field)
    if slot is Slot.PROSE:
        return request.answered(name, message.text.strip())
    if request.arguments.keys() & {"candidates", "matching"} and message.find(cues.AMENDS):
        return interpreter.fill(request.intent, message, request.arguments)
    if _is_new_request(message, request, interpreter) or message.find(cues.YES + "$"):
        return None
    if slot in _RECORDS and isinstance(request.arguments.get(name), list):
        named = [each.value for each in message.unread(Kind.CANDIDATE)]
        is_usable = named and all(named)
        return request.answered(name, [*request.arguments[name], *named]) if is_usable else None
    if wants_free_text(question):
        if name.endswith("reason") and message.find(rf"{cues.LEAD}(?:make|change|move) {cues.IT}\b"):
            return None
        return request.answered(name, pattern(_LEAD_IN).sub("", message.text.strip()))
    is_wordy = len({fold(word[0]) for word in message.words()} - _words(_FILLER)) > 1 and not cues.is_fragment(message)
    if slot in _RECORDS and is_wordy:
        return None
    read = interpreter.fill(request.intent, message, request.arguments or {"offset": 0})
    if read.doubts or read.arguments != request.arguments:
        read.doubts += [doubt for doubt in request.doubts if doubt.field != name]
        read.is_exact &= request.is_exact
        return read
    is_about_a_record = any(each.options for each in message.unread(Kind.JOB, Kind.ITEM))
    if slot in _RECORDS or name in _NEVER_AS_TYPED or (is_about_a_record and interpreter.plan(message).requests):
        return None
    return _as_typed(request, name, message)


def wants_free_text(question: Question) -> bool:
    """Then any words would do as its answer."""
    name = question.field or ""
    field = INTENTS[question.request.intent].input_model.model_fields.get(name) if question.request else None
    is_named_so = name.endswith("reason") or name in ("title", "name", "query")
    return field is not None and (is_named_so or slot_of(field) in (Slot.REASON, Slot.PROSE))


def _chosen(options: list[Option], message: Message) -> Option | None:
    text = message.text.lower()
    if options and all(option.request.arguments.keys() & {"start", "interview"} for option in options):
        text = re.sub(r"\bearlie(?:r|st)\b", "first", re.sub(r"\blate(?:r|st)\b", "last", text))  # They are in order.
    if options and all("start" in option.request.arguments for option in options):
        booked = {option.request.arguments.get("candidate") for option in options}
        if (whom := message.find(_BOOKS_SOMEONE)) and {each.value for each in message.unread(Kind.CANDIDATE)} == booked:
            text = text[whom.end() :]
    if pattern(_PLACE).match(text) and (place := ordinal(text)) is not None:
        return options[place - 1] if options and place <= len(options) else None
    if len(options) == 1 and message.find(cues.YES + "$"):
        return options[0]
    said = _words(text) - _words(_FILLER)
    fitting = [option for option in options if said and said <= _words(_own_label(option))]
    if not fitting and cues.is_fragment(message):
        labels = {label.split(" (")[0] for job in message.unread(Kind.JOB) for label in job.options.values()}
        fitting = [option for option in options if any(label in option.label for label in labels)]
    return fitting[0] if len(fitting) == 1 else None


def _own_label(option: Option) -> str:
    """A time's label goes on to give it in other people's zones, which is not what the reader types."""
    return option.label.partition(" (")[0] if "start" in option.request.arguments else option.label


def _is_new_request(message: Message, asked: Request, interpreter: Interpreter) -> bool:
    if message.find(r"\?\s*$|^\W*(?:who|what|why|how|which|where)\b|^\W*(?:help|undo|more|thanks|thank you)\W*$"):
        return True
    if message.find(r"^\W*(?:(?:actually|wait|no)\W+)*(?:do ?n'?t|do not|hold o|(?:keep|leave) {candidate})"):
        return True
    if asked.intent.startswith("report.") and len(message.text.split()) > 3:
        plan = interpreter.plan(message)
        if not plan.wants_model and any(each.intent.startswith("report.") for each in plan.requests):
            return True
    # "Has no licence" is a reason, although it starts like a question.
    is_question = cues.mood_of(message) == "question"
    if not cues.starts_as_request(message) or (is_question and not message.unread(Kind.CANDIDATE, Kind.JOB)):
        return False
    is_sure = (plan := interpreter.plan(message)).status != "unsure" and plan.likely
    return bool(is_sure and (plan.likely[0] != asked.intent or message.unread(Kind.CANDIDATE, Kind.JOB, Kind.ITEM)))


def _as_typed(request: Request, name: str, message: Message) -> Request | None:
    """A short answer is passed on as it is, and the service says if it will not do."""
    text = message.text.strip()
    if len(text.split()) > 8 or any(each.options for each in message.unread(Kind.CANDIDATE)):
        return None
    value = [part.strip() for part in re.split(r",|\band\b", text)] if name.endswith("requirements") else text
    return request.answered(name, value).model_copy(update={"is_exact": False})


def _words(text: str) -> set[str]:
    return set(map(fold, re.findall(r"[\w'’]+", text))) - {""}
