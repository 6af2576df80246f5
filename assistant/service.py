import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any
from uuid import uuid4

from assistant.agent.service import Agent
from assistant.classifier.service import Classifier, load_classifier
from assistant.conversation.dialogue import Dialogue
from assistant.conversation.exchange import Exchange, references
from assistant.conversation.requests import Interpreter
from assistant.conversation.state import State
from assistant.conversation.store import forget_old_conversations
from assistant.turn import Turn, Understanding
from assistant.turnstile import Turnstile
from assistant.words import cues
from assistant.words.marking import marked
from assistant.words.reading import read_message
from intents.reply import Reply
from services.ai_orchestration.service import EMBEDDING_MODEL, is_downloaded
from services.kernel.context import Caller, Runtime
from services.kernel.queue import Task
from services.kernel.settings import Settings

TASKS: list[Task[...]] = [forget_old_conversations]

_UNSTORABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\u200b\ufeff]")


class Assistant:
    """One for each process. It keeps no state of its own, and is safe to call from several threads."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._agent = Agent(runtime)
        self._turnstile = Turnstile(places=3, seconds=0.25)

    def warm_up(self) -> None:
        """Loads the models, and compiles the longest patterns, now rather than on the first message."""
        message = marked("good morning, everyone")
        self._classifier().rank(message)
        for cue in (cues.mood_of, cues.clauses, cues.closing_command, cues.hides_a_request):
            cue(message)

    def respond(self, caller: Caller, turn: Turn, on_text: Callable[[str], None] | None = None) -> Reply:
        """`on_text` gets a language model's words as they come. The reply holds them all again."""
        caller = replace(caller, conversation=turn.conversation or uuid4())
        action = turn.action and turn.action.model_copy(update=_storable(dict(turn.action)))
        turn = turn.model_copy(update={"text": _storable(turn.text).strip(), "action": action})
        with self._turnstile.place():
            return Exchange(caller, turn, self._classifier, self._agent).reply(on_text)

    def understand(self, caller: Caller, text: str) -> Understanding:
        """As the first message of a conversation. Nothing is done, and nothing is recorded."""
        classifier, state = self._classifier(), State()
        with caller.transaction("assistant.understand", by_key=True) as ctx:
            message = read_message(ctx, _storable(text).strip() or "help", classifier.lexicon, in_mind=[], files={})
        plan = Dialogue(state, Interpreter(classifier, caller.actor, state.focus)).plan(message)
        intent = next((request.intent for request in plan.requests), plan.best_guess)
        alternatives = [name for name in plan.likely if name != intent][:3]
        return Understanding(intent=intent, alternatives=alternatives, references=references(message), would=plan.would)

    def _classifier(self) -> Classifier:
        return load_classifier(self._runtime.settings.cache)


def diagnose(settings: Settings) -> tuple[bool, str]:
    classifier = load_classifier(settings.cache)
    learnt = f"trained on {len(classifier.model.labels):,} sentences"
    if is_downloaded(settings.cache):
        return True, f"by wording and by meaning ({EMBEDDING_MODEL}), {learnt}"
    return False, f"by wording alone, {learnt}, because {EMBEDDING_MODEL} could not be downloaded from Hugging Face"


def _storable(value: Any) -> Any:
    """Without control characters and lone surrogates, which PostgreSQL cannot hold."""
    match value:
        case str():
            return _UNSTORABLE.sub("", value)
        case list():
            return [_storable(item) for item in value]
        case dict():
            return {_storable(key): _storable(item) for key, item in value.items()}
    return value
