"""One turn: read it, record the reading, act, and save the conversation."""

import re
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

from assistant.agent.service import Agent
from assistant.classifier.service import Classifier
from assistant.conversation.acting import Performer
from assistant.conversation.dialogue import Dialogue
from assistant.conversation.plan import Plan, Say, Settle, Step
from assistant.conversation.referring import refer, referral_with_file
from assistant.conversation.requests import Interpreter
from assistant.conversation.state import Option, Question, State
from assistant.conversation.store import load_history, load_state, save_turn
from assistant.focus import CODE, Seen
from assistant.request import Request
from assistant.turn import Turn
from assistant.words.message import Kind, Message
from assistant.words.names import MOST_OPTIONS
from assistant.words.reading import read_message
from intents import dispatcher
from intents.blocks import Action
from intents.reply import Reply
from intents.wording import note
from services.ai_orchestration.dto import AiRun, Capability
from services.ai_orchestration.service import record_run
from services.candidate.service import find_candidate
from services.identity.service import require_standing
from services.kernel.context import Caller, Context
from services.kernel.dto import Named
from services.kernel.errors import Refusal
from services.kernel.permissions import Permission
from services.requisition.service import find_job

UPLOAD = "intake.upload"
_FOCUS_SHOWN = 12
_AFTER_HOST = re.compile(r"(?<![\w.-])((?:[\w-]+\.)+[\w-]+(?::\d+)?)[/?][^\s<>\"“”]+")


class Exchange:
    def __init__(self, caller: Caller, turn: Turn, classifier: Callable[[], Classifier], agent: Agent) -> None:
        self._caller, self._turn, self._classifier, self._agent = caller, turn, classifier, agent
        self._state = State()
        self._message: Message | None = None

    def reply(self, on_text: Callable[[str], None] | None) -> Reply:
        turn = self._turn
        is_typed = bool(turn.text.strip()) and not (turn.confirm or turn.cancel or (turn.action and not turn.files))
        classifier = self._classifier() if is_typed else None
        with self._caller.transaction("assistant.understand", by_key=True) as ctx:
            self._state = load_state(ctx)
            self._see_page(ctx)
            plan = self._understand(ctx, classifier) if classifier else Plan([self._pressed()])
        performer = Performer(self._caller, self._state)
        if turn.files:
            reply = self._upload(performer)
        elif plan.wants_model and (answer := self._ask_model(plan, on_text)):
            performer.begin_turn()
            reply = performer.observe(answer)
        else:
            reply = performer.carry_out(plan.steps)
        # A confirmation pressed elsewhere belongs to the conversation that made its preview.
        reply.conversation = turn.conversation or reply.conversation or self._caller.conversation
        if reply.conversation == self._caller.conversation:
            self._save(reply)
        return reply

    def _understand(self, ctx: Context, classifier: Classifier) -> Plan:
        started, state = time.perf_counter(), self._state
        self._message = read_message(ctx, self._turn.text, classifier.lexicon, state.focus.in_mind, state.focus.files)
        if self._turn.files:
            return Plan([])
        plan = Dialogue(state, Interpreter(classifier, ctx.actor, state.focus)).plan(self._message)
        run = AiRun(
            Capability.INTENT_CLASSIFICATION,
            model=classifier.name,
            model_version=classifier.version,
            status=plan.status,
            summary=_summary(plan),
            seconds=time.perf_counter() - started,
            subjects=references(self._message),
            input={"text": _to_keep(self._turn.text, [*(each.intent for each in plan.requests), *plan.likely[:3]])},
            output={"likely": plan.likely[:3]},
        )
        self._caller = replace(self._caller, ai_run_id=record_run(ctx, run))
        return plan

    def _pressed(self) -> Step:
        turn = self._turn
        if turn.confirm:
            return Settle("confirm", turn.confirm)
        if turn.cancel:
            return Settle("cancel", turn.cancel)
        return self._request_behind(turn.action) if turn.action else Request(intent="help.show")

    def _request_behind(self, button: Action) -> Request:
        """An answer to our question keeps what was still in doubt about the request."""
        pressed = Request(intent=button.intent, arguments=button.arguments)
        options = (option.request for option in (self._state.question or Question()).options)
        return next(
            (each for each in options if (each.intent, each.arguments) == (pressed.intent, pressed.arguments)), pressed
        )

    def _see_page(self, ctx: Context) -> None:
        """Moving to another page changes the subject. Staying on one does not undo what was said since."""
        page, focus = self._turn.context, self._state.focus
        if page == self._state.page:
            return
        self._state.page = page
        job = page.job and _find(ctx, page.job, is_job=True)
        focus.job = job.code if job else focus.job
        if page.candidate:
            person = _find(ctx, page.candidate, is_job=False)
            focus.attend_to(
                [Seen(code=person.code, label=str(person), job=job.code if job else None)] if person else []
            )

    def _upload(self, performer: Performer) -> Reply:
        if referral := referral_with_file(self._turn, self._message, self._caller.actor, self._state, self._classifier):
            return refer(performer, referral, self._turn)
        asked = (self._state.question or Question()).request
        waiting = asked.arguments.get("job") if asked and asked.intent == UPLOAD else None
        named = [each for each in self._message.unread(Kind.JOB) if not each.is_pointer] if self._message else []
        jobs = {code: label for mention in named for code, label in mention.options.items()}
        if len(jobs) > 1 and self._caller.actor.can(Permission.WORK_INBOX):
            options = [
                Option(label=label, request=Request(intent=UPLOAD, arguments={"job": code}))
                for code, label in jobs.items()
            ]
            text = "That could be more than one job, so I have not taken the files. Pick one, then send them again."
            return performer.carry_out([Say(text, "needs_input", options[:MOST_OPTIONS])])
        pressed = self._turn.action.arguments.get("job") if self._turn.action else None
        is_pointed_at = self._message and self._message.unread(Kind.JOB)
        job = (
            next(iter(jobs), None)
            or pressed
            or waiting
            or self._turn.context.job
            or (self._state.focus.job if is_pointed_at else None)
        )
        performer.begin_turn()
        reply = dispatcher.run(self._caller, UPLOAD, {"files": self._turn.files, "job": job})
        if not job and reply.outcome == "done":
            reply.blocks.insert(
                1,
                note("No job was named, so they become candidates who have not applied to anything."),
            )
        return performer.observe(reply)

    def _ask_model(self, plan: Plan, on_text: Callable[[str], None] | None) -> Reply | None:
        if not self._agent.is_available(self._caller):
            return None
        assert self._message
        with self._caller.transaction("assistant.recall") as ctx:
            history = load_history(ctx)
            codes = dict.fromkeys([*references(self._message), *self._state.focus.codes])
            found = [_find(ctx, code, is_job=code.startswith("JOB")) for code in list(codes)[:_FOCUS_SHOWN]]
        in_focus = list(filter(None, found))
        answer = self._agent.respond(self._caller, self._turn.text, history, in_focus, plan.likely, on_text)
        require_standing(self._caller)
        return answer

    def _save(self, reply: Reply) -> None:
        message = self._message
        codes = [record.code for record in reply.records]
        summary = " ".join([reply.intent or "no intent", reply.outcome, *codes[:_FOCUS_SHOWN]])
        # A note's text stays out of the history, which a language model may be shown.
        words = "" if message is None or reply.intent == "candidate.note" else message.text[: message.body_at]
        words = _to_keep(words, [reply.intent or ""])
        named = sorted({*codes, *(references(message) if message else ())})
        save_turn(self._caller, self._state, words, summary, named)


def references(message: Message) -> list[str]:
    mentions = (each for each in message.mentions if not each.is_group and len(each.options) <= MOST_OPTIONS)
    return list(dict.fromkeys(code for each in mentions for code in each.options if CODE.fullmatch(code)))


def _to_keep(text: str, intents: Iterable[str]) -> str:
    """A webhook's address may hold a key, so only its host is remembered."""
    is_about_one = "hook" in text.lower() or any(name.startswith("webhook.") for name in intents)
    return _AFTER_HOST.sub(r"\1/…", text) if is_about_one else text


def _summary(plan: Plan) -> str:
    if plan.requests:
        return "Read as " + ", ".join(request.intent for request in plan.requests)
    if settled := next((step for step in plan.steps if isinstance(step, Settle)), None):
        return f"Read as an answer to a preview: {settled.how}"
    return {"succeeded": "Read as asking for nothing", "unsure": "Not sure", "failed": "Not something that it can do"}[
        plan.status
    ]


def _find(ctx: Context, reference: str, *, is_job: bool) -> Named | None:
    with suppress(Refusal):
        if is_job:
            return find_job(ctx.under(Permission.READ_JOBS), reference)
        return find_candidate(ctx.under(Permission.READ_CANDIDATES), reference)
    return None
