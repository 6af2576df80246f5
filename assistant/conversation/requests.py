"""Reading a message as one or more new requests."""

from dataclasses import dataclass
from typing import Any

from assistant.classifier.model import Ranking
from assistant.classifier.service import CANNOT, OFF_TOPIC, REMARK, THANKS, Classifier
from assistant.conversation.plan import Plan, Say
from assistant.conversation.state import Option
from assistant.focus import Focus, Seen
from assistant.request import Request
from assistant.slots.filling import fill, lacks
from assistant.turn import Would
from assistant.words.cues import Mood, clauses, mood_of
from assistant.words.message import Kind, Message
from intents.registry import INTENTS, Confirm, Read, Write
from services.kernel.access import Actor

_SURE_TO_READ, _SURE_TO_PREVIEW, _SURE_TO_WRITE = 0.35, 0.5, 0.85
_MOST_CLAUSES = 5
_LIKELY = 10
_NOT_AN_INSTRUCTION: dict[Mood | None, str] = {
    "negation": "Understood. I have changed nothing.",
    "condition": "I don't act on an if or a maybe, so I have changed nothing. Tell me when you have decided.",
    "question": "That reads as a question, so I have changed nothing.",
    "report": "That reads as someone else's view, so I have changed nothing.",
    None: "I have changed nothing, because that did not read as an instruction.",
}


@dataclass
class Interpreter:
    classifier: Classifier
    actor: Actor
    focus: Focus

    def plan(self, message: Message) -> Plan:
        parts = clauses(message)
        if 1 < len(parts) <= _MOST_CLAUSES and (several := self._several(message, parts)):
            return several
        plan = self._single(message, mood_of(message))
        # What looked like two requests but was read as one must not run unseen.
        for request in plan.requests if len(parts) > _MOST_CLAUSES else ():
            request.is_exact = False
        return plan

    def fill(self, intent: str, message: Message, given: dict[str, Any] | None = None) -> Request:
        return fill(intent, message, self.actor, self.focus, self.classifier.lexicon, given)

    def _several(self, message: Message, parts: list[Message]) -> Plan | None:
        """None unless each part stands as a request of its own."""
        mood = mood_of(message)
        interpreter = Interpreter(self.classifier, self.actor, self.focus.model_copy(deep=True))
        plans = []
        for part in parts:
            _repoint(interpreter.focus, part)
            # "If she fails, reject her" and "don't move X and reject Y" both reach over the comma.
            plans.append(plan := interpreter._single(part, mood_of(part) or (mood if mood != "question" else None)))
            named = [each for each in part.unread(Kind.CANDIDATE) if each.value]
            if named:
                interpreter.focus.attend_to(
                    [Seen(code=each.value or "", label=each.options[each.value or ""]) for each in named]
                )
            interpreter.focus.job = next((each.value for each in part.unread(Kind.JOB)), interpreter.focus.job)
            if plan.status == "unsure" or not (plan.requests or plan.status == "failed") or not plan.likely:
                return None
        requests = [request for plan in plans for request in plan.requests]
        is_one_request = len({request.intent for request in requests}) == 1 and len(requests) == len(plans)
        if not requests or (
            is_one_request and not all(part.unread(Kind.CANDIDATE, Kind.ITEM, Kind.USER) for part in parts[1:])
        ):
            return None
        if (
            is_one_request
            and len({str(request.arguments.get("candidate")) for request in requests}) == 1
            and "candidate" in requests[0].arguments
        ):
            return None
        likely = [*(request.intent for request in requests), *plans[0].likely]
        steps = [step for plan in plans for step in plan.steps]
        return Plan(steps, likely=list(dict.fromkeys(likely)), wants_model=True)

    def _single(self, message: Message, mood: Mood | None) -> Plan:
        ranking = self.classifier.rank(message)
        best = ranking.guesses[0]
        likely = [guess.label for guess in ranking.guesses if guess.label in INTENTS][:_LIKELY]
        intent = INTENTS.get(best.label)
        if best.label == THANKS and not ranking.is_stray:
            return Plan([Say("You're welcome.")])
        if best.label in (OFF_TOPIC, THANKS) or (
            ranking.is_stray and not _names_a_record(message) and best.probability < _SURE_TO_WRITE
        ):
            return self._stray(message, ranking, likely)
        if best.label.startswith(CANNOT):
            options = self._options(message, ranking, at_least=0.1)
            text = f"I can't {best.label.removeprefix(CANNOT)} yet, so I have changed nothing."
            return Plan(
                [Say(text, "not_understood", options)],
                "failed",
                likely,
                wants_model=best.probability < _SURE_TO_PREVIEW,
            )
        if best.label == REMARK or (mood and isinstance(intent, Write)):
            return self._not_an_instruction(message, mood, ranking, likely)
        if best.probability < (_SURE_TO_READ if isinstance(intent, Read) else _SURE_TO_PREVIEW):
            return self._unsure(message, ranking, likely)
        request = self.fill(best.label, message)
        request.is_exact &= best.probability >= _SURE_TO_WRITE and not ranking.is_stray
        return Plan([request], likely=likely, wants_model=ranking.is_stray or best.probability < _SURE_TO_PREVIEW)

    def _stray(self, message: Message, ranking: Ranking, likely: list[str]) -> Plan:
        text = "I did not understand that. I help with jobs, candidates and their applications."
        options = [
            *self._options(message, ranking, at_least=0.15),
            _option(Request(intent="help.show"), "What can you do?"),
        ]
        return Plan([Say(text, "not_understood", options)], "failed", likely, wants_model=True)

    def _unsure(self, message: Message, ranking: Ranking, likely: list[str]) -> Plan:
        say = Say("I am not sure what you mean. Is it one of these?", "not_understood", self._options(message, ranking))
        return Plan([say], "unsure", likely, wants_model=True)

    def _not_an_instruction(self, message: Message, mood: Mood | None, ranking: Ranking, likely: list[str]) -> Plan:
        if mood == "negation":
            return Plan([Say(_NOT_AN_INSTRUCTION[mood])], likely=likely)
        options = self._options(message, ranking, at_least=0.05)
        if message.unread(Kind.CANDIDATE) and not any(option.request.intent == "candidate.show" for option in options):
            options = [*options[:2], _option(self.fill("candidate.show", message))]
        return Plan(
            [Say(_NOT_AN_INSTRUCTION[mood], "not_understood", options)],
            "unsure",
            likely,
            wants_model=mood == "question",
        )

    def _options(self, message: Message, ranking: Ranking, at_least: float = 0) -> list[Option]:
        """The three likeliest that this person may ask for. Picking a write leads to its preview."""
        names = (guess.label for guess in ranking.guesses if guess.probability >= at_least and guess.label in INTENTS)
        allowed = [name for name in names if self.actor.can(INTENTS[name].permission)][:3]
        return [_option(self.fill(name, message)) for name in allowed]


def would(plan: Plan) -> Would:
    """What the plan's first step comes to, before any check of permission or of a record's state."""
    match step := plan.steps[0]:
        case Say():
            return "ask" if plan.status == "unsure" else "decline"
        case Request() if lacks(step):
            return "ask"
        case Request() if isinstance(intent := INTENTS[step.intent], Write):
            is_several = step.arguments.keys() & {"candidates", "matching"} or step.arguments.get("stage") == "Hired"
            return "preview" if isinstance(intent, Confirm) or is_several or not step.is_exact else "write"
    return "answer"


def _option(request: Request, label: str | None = None) -> Option:
    return Option(label=label or INTENTS[request.intent].title, request=request.model_copy(update={"is_exact": False}))


def _names_a_record(message: Message) -> bool:
    return any(each.options for each in message.unread(Kind.CANDIDATE, Kind.JOB, Kind.ITEM))


def _repoint(focus: Focus, part: Message) -> None:
    """In "move Dana on and open her CV", "her" is no longer an echo within its own part."""
    for mention in part.mentions:
        mention.is_echo = False
    focus.point(part)
