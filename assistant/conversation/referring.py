"""A CV that is dropped with a referral belongs to the referral, and is no upload."""

from collections.abc import Callable

from assistant.classifier.service import Classifier
from assistant.conversation.acting import Performer
from assistant.conversation.state import State
from assistant.request import Request
from assistant.slots.filling import fill
from assistant.turn import Turn
from assistant.words.message import Message, pattern
from intents import dispatcher
from intents.reply import Reply
from services.kernel.access import Actor
from services.kernel.permissions import Permission

REFER = "referral.submit"
_REFERRING = r"\b(?:refer(?:s|red|ring|ral)?|recommend(?:s|ed|ing)?)\b"


def referral_with_file(
    turn: Turn, message: Message | None, actor: Actor, state: State, classifier: Callable[[], Classifier]
) -> Request | None:
    """It may also answer a question about a referral, as a file that was not taken is sent again."""
    if turn.action and turn.action.intent == REFER:
        return Request(intent=REFER, arguments=turn.action.arguments)
    asked = state.question.request if state.question else None
    given = asked.arguments if asked and asked.intent == REFER else None
    is_said = len(turn.files) == 1 and pattern(_REFERRING).search(turn.text)
    if not (is_said or given is not None) or not actor.can(Permission.REFER):
        return None
    request = fill(
        REFER, message or Message(turn.text), actor, state.focus, classifier().lexicon, None if is_said else given
    )
    if state.question and state.question.field == "job" and given is not None and "job" not in request.arguments:
        request.arguments = given | {"job": turn.text}
    picked = turn.action.arguments.get("job") if turn.action else None
    request.arguments = ({"job": picked} if picked else {}) | (given or {}) | request.arguments
    return request


def refer(performer: Performer, request: Request, turn: Turn) -> Reply:
    if request.doubts:
        return performer.carry_out([request])
    performer.begin_turn()
    return performer.observe(dispatcher.run(performer.caller, REFER, request.arguments | {"files": turn.files}))
