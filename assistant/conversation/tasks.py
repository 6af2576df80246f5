"""Straight after a task, "it" is that task: "move that to Friday" is not about an interview."""

from zoneinfo import ZoneInfo

from assistant.conversation.plan import Step
from assistant.conversation.requests import Interpreter
from assistant.words.cues import END, IT, LEAD, mood_of
from assistant.words.message import Kind, Message

_WHEN = r"(?:(?:to|until|till|by|for|on|at|in|an?) )*(?:{day}|{time}|{duration}|next\b)"
_REQUESTS = {
    "task.snooze": rf"(?:move|push|snooze|postpone|bump|shift|change|make|reschedule) {IT}(?: back| out)? {_WHEN}"
    rf"|snooze {IT}{END}",
    "task.complete": rf"(?:(?:mark|tick) {IT}(?: as)? (?:done|off|completed?)|(?:close|complete) {IT}"
    rf"|(?:that'?s|it'?s|{IT} is) done){END}",
    "task.reassign": rf"(?:give|hand|pass|assign|reassign|delegate) {IT}(?: over)? to {{user}}",
}


def about_the_task(interpreter: Interpreter, message: Message) -> list[Step] | None:
    if not interpreter.focus.task or message.unread(Kind.JOB, Kind.CANDIDATE) or mood_of(message):
        return None
    intent = next((intent for intent, words in _REQUESTS.items() if message.find(f"{LEAD}(?:{words})")), None)
    if intent is None:
        return None
    code, due_at = interpreter.focus.task
    request = interpreter.fill(intent, message).answered("task", code)
    if due_at and (until := request.arguments.get("until")) and not message.unread(Kind.DURATION):
        # "Make it 3pm" keeps the day, and "move it to Friday" the hour.
        day, _, hour = until.partition("T")
        was = due_at.astimezone(ZoneInfo(interpreter.actor.time_zone))
        day = day if message.unread(Kind.DAY) else max(day, was.date().isoformat())
        request = request.answered("until", f"{day}T{was:%H:%M}" if hour == "00:00" else f"{day}T{hour}")
    return [request]
