"""While a time is being settled, a bare "3pm" or "with Lee instead" is about that booking."""

from assistant.conversation.plan import Settle, Step
from assistant.conversation.requests import Interpreter
from assistant.conversation.state import State
from assistant.request import Request
from assistant.slots.interviews import only_amends_a_booking
from assistant.words.marking import POLITE
from assistant.words.message import Message
from services.interview.dto import Window

FIND, SCHEDULE, RESCHEDULE = "interview.find_slots", "interview.schedule", "interview.reschedule"


def cancel_booking(state: State, message: Message) -> list[Step] | None:
    """Straight after a booking, "cancel it" means the interview."""
    made = state.change.request if state.change else None
    is_said = message.find(
        rf"^\W*(?:(?:no|wait|oops|sorry)\W+)*{POLITE}(?:cancel|scrap) (?:it|that)(?: please| pls)?\W*$"
    )
    if not (made and made.intent in (SCHEDULE, RESCHEDULE) and is_said):
        return None
    which = {name: made.arguments[name] for name in ("candidate", "job", "interview") if name in made.arguments}
    return [Request(intent="interview.cancel", arguments=which)]


def amend_booking(state: State, interpreter: Interpreter, message: Message) -> list[Step] | None:
    preview = state.preview if state.preview and state.preview.is_latest else None
    waiting = preview.request if preview else state.question and state.question.request
    is_waiting = waiting and waiting.intent in (SCHEDULE, RESCHEDULE)
    searched = state.focus.slots_for
    if not (is_waiting or searched is not None) or not only_amends_a_booking(message, interpreter.actor):
        return None
    if waiting and is_waiting:
        amended = interpreter.fill(waiting.intent, message, waiting.arguments).model_copy(update={"unread": []})
        if amended.arguments == waiting.arguments and not amended.doubts:
            return None
        return [Settle("replace", preview.id), amended] if preview else [amended]
    given = {name: value for name, value in (searched or {}).items() if name != "most"} or {"offset": 0}
    booking = interpreter.fill(SCHEDULE, message, given)
    if ":" not in (booking.arguments.get("start") or ""):
        return [interpreter.fill(FIND, message, given).model_copy(update={"unread": []})]
    if given.get("first_day") != given.get("last_day"):
        booking.arguments = {
            k: v for k, v in booking.arguments.items() if k == "time_zone" or k not in Window.model_fields
        }
    return [booking.model_copy(update={"unread": []})]
