"""Reading a message as one or more new requests."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from assistant.classifier.model import Guess, Ranking
from assistant.classifier.service import CANNOT, Classifier
from assistant.conversation.drafts import DRAFT, EDIT
from assistant.conversation.plan import Plan, Say, Step
from assistant.conversation.state import Option
from assistant.focus import Focus
from assistant.request import Request
from assistant.slots.filling import fill
from assistant.slots.pools import pool_left
from assistant.slots.reports import periods_compared
from assistant.words.cues import (
    Mood,
    clauses,
    closing_command,
    dictates_a_mail,
    gives_a_command,
    holds_a_negative,
    intents_of_its_verb,
    is_a_boolean_query,
    is_asked_otherwise,
    mood_of,
    phrases,
    starts_as_request,
    starts_negated,
)
from assistant.words.message import Kind, Message, pattern
from intents.examples import OFF_TOPIC, REMARK, THANKS
from intents.forms import slot_of
from intents.registry import INTENTS, Confirm, Read, Write
from services.analytics.dto import Filters
from services.kernel.access import Actor
from services.kernel.dto import Slot

_SURE_TO_READ, _SURE_TO_PREVIEW, _SURE_TO_WRITE = 0.35, 0.5, 0.85
_SURE_OF_A_PHRASE = 0.8
_WEIGHT_OF_A_VERB = 5
_RISK_OF_UNAVAILABLE, _RISK_OF_OFF_TOPIC = 0.25, 0.18
_MOST_CLAUSES, _MOST_PHRASES = 5, 3
_LIKELY = 10
_PIPELINE, _REFER, _TRANSFER = "pipeline.configure", "referral.submit", "application.transfer"
_RECORDS = (Kind.CANDIDATE, Kind.JOB, Kind.ITEM, Kind.USER)
# "We are not going ahead with her" is how people ask for these.
_GIVEN_AS_A_NO = (
    "consent.record",
    "application.reject",
    "application.withdraw",
    "user.revoke",
    "duplicate.dismiss",
    "scoring.configure",
    "pipeline.configure",
    "notification.configure",
    "message.cancel",
    "score.review",
    "scorecard.submit",
    "scorecard.amend",
    "assessment.record",
    "assessment.cancel",
    "interview.no_show",
    "offer.respond",
    "availability.set",
)
_CHASES = ("approval.remind", "scorecard.remind")
"""What somebody has not done says which of these "give her a nudge" is."""
_SHORTHAND = 3
"""Words, beside names and values, in a message such as "Dana to Interview pls" or "Dana's new number is …"."""
_NOT_AN_INSTRUCTION: dict[Mood | None, str] = {
    "negation": "Understood. I have changed nothing.",
    "condition": "I don't act on an if or a maybe, so I have changed nothing. Tell me when you have decided.",
    "question": "That reads as a question, so I have changed nothing.",
    "report": "That reads as someone else's view, so I have changed nothing.",
    "talk": "That reads as a remark, so I have changed nothing.",
    None: "I have changed nothing, because that did not read as an instruction.",
}


@dataclass
class Interpreter:
    classifier: Classifier
    actor: Actor
    focus: Focus

    def plan(self, message: Message) -> Plan:
        parts, mood = clauses(message), mood_of(message)
        is_compound = len(parts) > 1 and (starts_as_request(parts[0]) or _are_about_different_people(parts))
        if is_compound and len(parts) <= _MOST_CLAUSES and (several := self._several(message, parts, mood)):
            return several
        if not is_compound and 2 < len(parts) <= _MOST_CLAUSES and (several := self._after_a_remark(message, parts)):
            return several
        plan = self._single(message, mood)
        if not plan.requests and (plan.status == "unsure" or mood):
            plan = self._from_closing_command(message, plan) or self._from_one_phrase(message, mood, plan) or plan
        # What looked like two requests, but was read as one, must not run unseen.
        for request in plan.requests if is_compound else ():
            request.is_exact = False
        return plan

    def fill(self, intent: str, message: Message, given: dict[str, Any] | None = None) -> Request:
        return fill(intent, message, self.actor, self.focus, self.classifier.lexicon, given)

    def _after_a_remark(self, message: Message, parts: list[Message]) -> Plan | None:
        """In "spoke to Dana. Reject, and add to the pool" the remark says whom both requests are for."""
        named = {each.value for each in parts[0].unread(Kind.CANDIDATE)}
        if len(named) != 1 or None in named or mood_of(message) not in (None, "talk"):
            return None
        reader = replace(self, focus=self.focus.model_copy(deep=True))
        reader.focus.hear(parts[0])
        return reader._several(message, parts[1:], None)

    def _several(self, message: Message, parts: list[Message], mood: Mood | None) -> Plan | None:
        """None unless each part stands as a request of its own."""
        reader = replace(self, focus=self.focus.model_copy(deep=True))
        plans = []
        for part in parts:
            reader.focus.point(part)
            # "If she fails, reject her" and "don't move Dana and reject Lee" both reach over the joint.
            plans.append(reader._single(part, mood_of(part) or (mood if mood != "question" else None)))
            reader.focus.hear(part)
            if any(request.intent == DRAFT for request in plans[-1].requests):
                reader.focus.job = None
        requests = [request for plan in plans for request in plan.requests]
        if not requests or not all(plan.requests or plan.status == "failed" for plan in plans):
            return None
        # In "remove Screening and move them to Interview" the move belongs to the removal.
        if requests[0].intent == _PIPELINE and "move_to" in (whole := self.fill(_PIPELINE, message)).arguments:
            return Plan([whole], likely=plans[0].likely)
        # What follows a referral's first sentence gives the person's address and why they would do.
        if requests[0].intent == _REFER and not requests[0].arguments.keys() & {"email", "phone", "candidate"}:
            return Plan([self.fill(_REFER, message).model_copy(update={"is_exact": False})], likely=plans[0].likely)
        # "Take her off this job and put her on that one" is one transfer, which neither half is.
        if _could_be_one_transfer(parts) and self.classifier.rank(message).guesses[0].label == _TRANSFER:
            return None
        is_one_intent = len(requests) == len(plans) and len({request.intent for request in requests}) == 1
        is_one_edit = requests[0].intent == EDIT and any(plan.status == "failed" for plan in plans)
        if is_one_edit and not (edit := self.fill(EDIT, message)).unread:
            return Plan([edit.model_copy(update={"is_exact": False})], likely=plans[0].likely)
        if is_one_intent and not _are_about_different_records(parts):
            return None
        likely = dict.fromkeys([*(request.intent for request in requests), *plans[0].likely])
        return Plan([step for plan in plans for step in plan.steps], likely=list(likely), wants_model=True)

    def _single(self, message: Message, mood: Mood | None) -> Plan:
        message, ranking = self._rank(message)
        if not mood and dictates_a_mail(message):
            return Plan([self.fill("message.send", message)], likely=["message.send"])
        if is_a_boolean_query(message):
            return Plan([self.fill("candidate.search", message)], likely=["candidate.search"])
        ranking = self._rank_without_reason(message, ranking) or _led_by_its_verb(message, ranking)
        best, intent = ranking.guesses[0], INTENTS.get(ranking.guesses[0].label)
        names_a_record = any(each.options or each.nearest for each in message.unread(*_RECORDS))
        is_stray = ranking.is_stray and not names_a_record and best.probability < _SURE_TO_WRITE
        if best.label == THANKS and not is_stray:
            return Plan([Say("You're welcome.")])
        if is_stray or (best.label == OFF_TOPIC and (best.probability > _SURE_TO_READ or not names_a_record)):
            return self._stray(message, ranking)
        if best.label.startswith(CANNOT) and best.probability > _SURE_TO_READ:
            text = f"I can't {best.label.removeprefix(CANNOT)} yet, so I have changed nothing."
            say = Say(text, "not_understood", self._options(message, ranking, at_least=0.1))
            return Plan([say], "failed", _likely(ranking), wants_model=best.probability < _SURE_TO_WRITE)
        is_meant = not mood or _is_a_remark_to_keep(message, mood, ranking) or self._is_asked_so(message, best)
        if best.label == REMARK or (isinstance(intent, Write) and not is_meant):
            return self._not_an_instruction(message, mood, ranking)
        if intent is None or not _is_sure_enough(ranking) or _may_be_a_remark(message, best):
            return self._unsure(message, ranking)
        # No list of cues is complete, so writing at once takes positive signs of a command.
        is_plain = gives_a_command(message) or message.body_at is not None or len(list(message.words())) <= _SHORTHAND
        is_plain &= not is_asked_otherwise(message, best.label)
        self.focus.narrow(message, best.label)
        is_a_report = isinstance(intent, Read) and issubclass(intent.input_model, Filters)
        if is_a_report and (each_period := periods_compared(message)):
            return Plan([self.fill(best.label, each) for each in each_period], likely=_likely(ranking))
        request = self.fill(best.label, message)
        request.is_exact &= is_plain and best.probability >= _SURE_TO_WRITE and not ranking.is_stray and not mood
        steps: list[Step] = [request]
        if best.label == "pool.add" and (left := pool_left(message)):
            who = {name: value for name, value in request.arguments.items() if name in ("candidate", "candidates")}
            steps += [Request(intent="pool.remove", arguments=who | {"pool": left}, is_exact=False)] if who else []
        return Plan(steps, likely=_likely(ranking), wants_model=ranking.is_stray or best.probability < _SURE_TO_PREVIEW)

    def _is_asked_so(self, message: Message, guess: Guess) -> bool:
        """Whether all that speaks against it is wording that the intent's own examples have."""
        is_usual = partial(self.classifier.lexicon.is_said_for, guess.label)
        return guess.probability >= _SURE_TO_WRITE and bool(mood_of(message)) and not mood_of(message, is_usual)

    def _rank(self, message: Message) -> tuple[Message, Ranking]:
        """A word that only might be a name is tried both ways, and the clearer reading wins."""
        people = [each for each in message.unread(Kind.CANDIDATE) if each.end <= len(message.head)]
        doubtful = [each for each in people if each.is_also_a_word]
        ranking = self.classifier.rank(message)
        if not doubtful:
            return message, ranking
        plain = message.part()
        for mention in doubtful:
            plain.unmark(mention)
        other = self.classifier.rank(plain)
        if other.guesses[0].label != ranking.guesses[0].label:
            return (
                (plain, other) if other.guesses[0].probability > ranking.guesses[0].probability else (message, ranking)
            )
        return message, ranking

    def _rank_without_reason(self, message: Message, whole: Ranking) -> Ranking | None:
        """A reason may be about anything: "reject Dana, she wants a bigger offer" is not about offers."""
        first, *others = phrases(message)
        if not others or _takes_a_reason(whole) or not (starts_as_request(first) and first.unread(Kind.CANDIDATE)):
            return None
        ranking = self.classifier.rank(first)
        return ranking if _takes_a_reason(ranking) and ranking.guesses[0].probability >= _SURE_OF_A_PHRASE else None

    def _from_closing_command(self, message: Message, whole: Plan) -> Plan | None:
        """The command alone must point the same way, or "don't reject her, give her time" would be a rejection."""
        if (command := closing_command(message)) is None:
            return None
        best, alone = self.classifier.rank(message).guesses[0], self.classifier.rank(command).guesses
        if best.probability >= _SURE_TO_PREVIEW and best.label in (*_CHASES, *(each.label for each in alone[:2])):
            label = best.label
        elif alone[0].probability >= _SURE_OF_A_PHRASE and alone[0].label in whole.likely[:3]:
            label = alone[0].label
        else:
            return None
        if not isinstance(INTENTS.get(label), Write):
            return None
        # Whoever the command names is the one that it is for, whatever was said of others before it.
        is_complete = any(each.options and not each.is_pointer for each in command.unread(Kind.CANDIDATE))
        request = self.fill(label, command if is_complete else message).model_copy(update={"is_exact": False})
        return Plan([request], likely=list(dict.fromkeys([label, *whole.likely])), wants_model=True)

    def _from_one_phrase(self, message: Message, mood: Mood | None, whole: Plan) -> Plan | None:
        """People wrap a request in its circumstances: "she is on the line, give me her details"."""
        # On its own a bare name asks for a profile, but not as part of something longer.
        parts = [part for part in phrases(message) if part.text != message.text and len(list(part.words())) > 1]
        for part in sorted(parts, key=starts_as_request)[::-1][:_MOST_PHRASES]:
            guess = self.classifier.rank(part).guesses[0]
            is_read = isinstance(INTENTS.get(guess.label), Read) and guess.label != "help.show"
            is_write = isinstance(INTENTS.get(guess.label), Write) and not mood and guess.label in whole.likely[:3]
            is_write &= starts_as_request(part) or self.classifier.rank(message).guesses[0].label != REMARK
            if (
                guess.probability >= _SURE_OF_A_PHRASE
                and (is_read or is_write)
                and not _may_be_a_remark(message, guess)
            ):
                stands_alone = is_read and any(each.options for each in part.unread(*_RECORDS))
                request = self.fill(guess.label, part if stands_alone else message)
                request.is_exact = False
                return Plan([request], likely=list(dict.fromkeys([guess.label, *whole.likely])), wants_model=True)
        return None

    def _unsure(self, message: Message, ranking: Ranking) -> Plan:
        say = Say("I am not sure what you mean. Is it one of these?", "not_understood", self._options(message, ranking))
        return Plan([say], "unsure", _likely(ranking), wants_model=True)

    def _stray(self, message: Message, ranking: Ranking) -> Plan:
        text = "I did not understand that. I help with jobs, candidates and their applications."
        options = [
            each for each in self._options(message, ranking, at_least=0.15) if each.request.intent != "help.show"
        ]
        options.append(_option(Request(intent="help.show")))
        return Plan([Say(text, "not_understood", options)], "failed", _likely(ranking), wants_model=True)

    def _not_an_instruction(self, message: Message, mood: Mood | None, ranking: Ranking) -> Plan:
        if mood == "negation" and (starts_negated(message) or not closing_command(message)):
            return Plan([Say(_NOT_AN_INSTRUCTION[mood])], likely=_likely(ranking))
        if mood == "negation":
            return self._unsure(message, ranking)  # "She hasn't signed, give her a poke" does ask for something.
        options = self._options(message, ranking, at_least=0.05)
        if message.unread(Kind.CANDIDATE) and not any(option.request.intent == "candidate.show" for option in options):
            options = [*options[:2], _option(self.fill("candidate.show", message))]
        say = Say(_NOT_AN_INSTRUCTION[mood], "not_understood", options)
        return Plan([say], "unsure", _likely(ranking), wants_model=mood in (None, "question", "talk"))

    def _options(self, message: Message, ranking: Ranking, at_least: float = 0) -> list[Option]:
        """The three likeliest that this person may ask for. Picking a write leads to its preview."""
        names = (guess.label for guess in ranking.guesses if guess.probability >= at_least and guess.label in INTENTS)
        allowed = [name for name in names if self.actor.can(INTENTS[name].permission)][:3]
        return [_option(self.fill(name, message)) for name in allowed]


def _led_by_its_verb(message: Message, ranking: Ranking) -> Ranking:
    """Its subject can outweigh its verb: "tick off the consent task" is not about consent.

    A close runner-up that is asked for with that verb changes places with a best guess that never is.
    """
    best, fitting = ranking.guesses[0], intents_of_its_verb(message)
    if best.label in fitting or best.label not in INTENTS or not starts_as_request(message):
        return ranking
    rival = next((guess for guess in ranking.guesses if guess.label in fitting), None)
    if rival is None or rival.probability * _WEIGHT_OF_A_VERB < best.probability:
        return ranking
    others = (guess for guess in ranking.guesses if guess not in (best, rival))
    swapped = Guess(rival.label, best.probability), Guess(best.label, rival.probability)
    return replace(ranking, guesses=[*swapped, *others])


def _may_be_a_remark(message: Message, guess: Guess) -> bool:
    """With no verb of command, even a preview needs a sure reading, with no "not"."""
    if not isinstance(INTENTS.get(guess.label), Write) or gives_a_command(message):
        return False
    is_negated = holds_a_negative(message) and guess.label not in _GIVEN_AS_A_NO
    return guess.probability < _SURE_TO_WRITE or is_negated


def _is_sure_enough(ranking: Ranking) -> bool:
    best = ranking.guesses[0]
    if any(guess.label == OFF_TOPIC and guess.probability > _RISK_OF_OFF_TOPIC for guess in ranking.guesses):
        return False
    if isinstance(INTENTS[best.label], Read):
        return best.probability >= _SURE_TO_READ
    unavailable = sum(guess.probability for guess in ranking.guesses if guess.label.startswith(CANNOT))
    return best.probability >= _SURE_TO_PREVIEW and unavailable < _RISK_OF_UNAVAILABLE


def _is_a_remark_to_keep(message: Message, mood: Mood, ranking: Ranking) -> bool:
    """In "fyi, she can't move before May" the negation belongs to the note, but not in "she needs no note yet"."""
    is_asked_for = starts_as_request(message) and mood != "report"
    is_about_noting = pattern(r"\b(?:notes?|comments?)\b").search(message.head) and not is_asked_for
    if mood in ("question", "talk") or starts_negated(message) or is_about_noting:
        return False
    best = ranking.guesses[0]
    fields = INTENTS[best.label].input_model.model_fields.values() if best.label in INTENTS else ()
    return best.probability >= _SURE_TO_WRITE and any(
        each.is_required() and slot_of(each) is Slot.PROSE for each in fields
    )


def _takes_a_reason(ranking: Ranking) -> bool:
    intent = INTENTS.get(ranking.guesses[0].label)
    return isinstance(intent, Confirm) and "reason" in intent.input_model.model_fields


def _likely(ranking: Ranking) -> list[str]:
    return [guess.label for guess in ranking.guesses if guess.label in INTENTS][:_LIKELY]


def _option(request: Request) -> Option:
    return Option(label=INTENTS[request.intent].title, request=request.model_copy(update={"is_exact": False}))


def _could_be_one_transfer(parts: list[Message]) -> bool:
    is_off_and_on = len(parts) == 2 and parts[0].find(r"\b(?:off|out of|from) {job}$") and parts[1].unread(Kind.JOB)
    return bool(is_off_and_on) and not _are_about_different_people(parts)


def _are_about_different_people(parts: list[Message]) -> bool:
    named = [{code for each in part.unread(Kind.CANDIDATE) for code in each.options} for part in parts]
    return all(named) and len(set().union(*named)) == sum(map(len, named))


def _are_about_different_records(parts: list[Message]) -> bool:
    named = [frozenset(code for each in part.unread(*_RECORDS) for code in each.options) for part in parts]
    return all(named) and len(set(named)) == len(parts)
