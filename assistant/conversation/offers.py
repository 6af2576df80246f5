"""While the talk is of an offer, "it" is that offer: "approve it" is not about its job, nor "send it" about a mail."""

from assistant.conversation.plan import Step
from assistant.conversation.requests import Interpreter
from assistant.request import Request
from assistant.words.cues import END, IT, LEAD, mood_of
from assistant.words.message import Kind, Message
from intents.registry import INTENTS

_SUM = r"(?:{money}|\d)"
_AND_SUBMIT = rf"(?<=\S),? (?:and then|and|then) (?:submit(?: it)?(?: for approval)?|send it for approval){END}"
_REQUESTS = {
    "offer.send_back": rf"(?:send|bounce|kick|push) {IT} back\b",
    "offer.submit": rf"(?:(?:re)?submit(?: {IT})?|(?:send|put) {IT}(?: up| in| off)?(?= for| to {{user}}))"
    rf"(?: to {{user}})?(?: for (?:approval|sign[- ]?off))?{END}|get {IT} (?:approved|signed off){END}",
    "offer.approve": rf"(?:approved?(?: {IT})?|sign {IT} off){END}",
    "offer.issue": rf"(?:(?:re)?send|issue|release|e?-?mail)(?: {{candidate}})?(?: {IT})?(?: out| over| off)?"
    rf"(?: to {{candidate}})?{END}",
    "offer.rescind": rf"(?:rescind|retract|pull|withdraw) {IT}\b",
    "offer.revise": rf"(?:(?:go|come|move)(?: up| down)? to|meet (?:{{candidate}} )?at"
    rf"|(?:make|bump|raise|up|increase|lower|drop|take|change|revise|put) {IT}(?: up| down)?(?: to| by)?) {_SUM}"
    rf"|(?:add|throw in|plus)(?: an?| another)? {_SUM}|(?:extend|give {{candidate}} until) (?:{IT}\b|{{day}})"
    r"|(?:add|include|throw in) [^,;.]* (?:to|in) (?:the|this|{candidate}) (?:offer|package)\b"
    r"|give {candidate} (?:another (?:week|{duration})|{duration} more)"
    r"|(?:drop|remove|scrap|lose) the (?:sign(?:ing)?[- ]?on|signing|bonus|equity|relocation|conditions?)\b",
}


def about_the_offer(interpreter: Interpreter, message: Message) -> list[Step] | None:
    if (then := message.find(_AND_SUBMIT)) and (steps := _with_submission(interpreter, message.part(0, then.start()))):
        return steps
    if not interpreter.focus.is_on_an_offer or message.unread(Kind.JOB) or mood_of(message):
        return None
    for intent, words in _REQUESTS.items():
        if intent in INTENTS and message.find(f"{LEAD}(?:{words})"):
            return [interpreter.fill(intent, message)]
    return None


def _with_submission(interpreter: Interpreter, first: Message) -> list[Step] | None:
    match about_the_offer(interpreter, first) or interpreter.plan(first).steps:
        case [Request(intent="offer.draft" | "offer.revise", arguments={"candidate": _}) as terms]:
            whom = {name: value for name, value in terms.arguments.items() if name in ("candidate", "job")}
            return [terms, Request(intent="offer.submit", arguments=whom)]
    return None
