"""Carrying out a plan through the dispatcher, and remembering where that leaves the conversation."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from assistant.conversation.chains import with_whole_chain
from assistant.conversation.drafts import DRAFT, with_weights
from assistant.conversation.plan import Say, Settle, Step
from assistant.conversation.state import Change, Option, Preview, Question, State
from assistant.conversation.triage import follow_card
from assistant.request import Doubt, Request
from intents import confirmations, dispatcher
from intents.blocks import Action, Block, Choice, Confirmation, Form
from intents.forms import form_for
from intents.registry import INTENTS, Read
from intents.reply import Reply
from intents.wording import lead, note, warning
from intents.writing import UNDO
from services.application.dto import Transition
from services.identity.service import administrators
from services.kernel.context import Caller
from services.kernel.errors import Forbidden, Invalid
from services.requisition.dto import JobView, ShowJob

_WAITING = ("needs_input", "needs_confirmation")
_MOST_TO_ASK = 3
_ONLY_TEXT = "I kept the last part as text and did not act on it. Was it a request? Then send it on its own."
_STANDS_ALONE = {"task.create": {"title"}, "pool.add": {"candidate", "pool"}}
"""With the arguments that let each run without a question."""


@dataclass
class Performer:
    caller: Caller
    state: State

    def carry_out(self, steps: Sequence[Step]) -> Reply:
        """Stops at a request that is refused or has to wait. Those after a waiting one run once it is through."""
        resumes = self._resumes(steps)
        # After "yes, and close the job", what was waiting for the yes comes before what is new.
        split = 1 if isinstance(steps[0], Settle) and steps[0].how == "confirm" else len(steps)
        todo = [*steps[:split], *(self.state.queued if resumes else ()), *steps[split:]]
        interrupted = self.state.preview if self.state.preview and self.state.preview.is_latest else None
        self.begin_turn()
        replies: list[Reply] = []
        while todo:
            step = todo.pop(0)
            if (reply := self._perform(_after(replies, step))) is None:
                continue
            replies.append(reply)
            if reply.outcome in (*_WAITING, "refused") and not isinstance(step, Say):
                if reply.confirmation:
                    replies[-1:-1] = self._at_once(todo)
                self._put_off(todo, reply)
                break
        if (
            interrupted
            and self.state.preview is interrupted
            and replies[-1].intent
            and replies[-1].outcome == "answered"
        ):
            title = INTENTS[interrupted.request.intent].title.lower()
            replies[-1].blocks.append(note(f"Still waiting for your yes or no: {title}."))
        self.state.focus.look_back(replies, is_new=not isinstance(steps[0], Settle))
        return _joined(replies)

    def begin_turn(self) -> None:
        state = self.state
        state.question, state.change = None, None
        if state.preview:
            state.preview.is_latest = False
        else:
            state.queued = []

    def observe(self, reply: Reply, request: Request | None = None) -> Reply:
        state = self.state
        if reply.outcome == "refused":
            state.question = _offered(reply) or state.question
            state.focus.turn_to(request.arguments if request else {})
            return reply
        state.focus.observe(reply)
        follow_card(state, reply)
        if reply.intent is None:
            return reply
        request = (request or Request(intent=reply.intent)).model_copy(
            update={"intent": reply.intent, "arguments": confirmations.as_asked(reply.arguments), "unread": []}
        )
        if reply.intent == DRAFT and reply.outcome in _WAITING:
            state.focus.job = None  # "It" is now the job that does not exist yet.
        if shown := reply.confirmation:
            state.preview = Preview(
                id=shown.id, request=request, shown_at=datetime.now(UTC), expires_at=shown.expires_at
            )
        elif reply.outcome == "needs_input":
            options = [_option(each, request) for each in _buttons(reply, answers=True)]
            state.question = Question(request=request, field=reply.asks_for, options=options)
        elif reply.outcome == "done":
            changes = reply.data.changes if isinstance(reply.data, Transition) else []
            people = [change.application.candidate.code for change in changes]
            undo = next((_request(each) for each in _buttons(reply) if each.intent == UNDO), None)
            state.change = Change(request=request, undo=undo, people=people, told=str(reply.blocks[0]))
            state.last_read = None
        elif isinstance(INTENTS.get(reply.intent), Read):
            state.last_read = request
            state.question = _offered(reply) or state.question
            state.more = next((_request(each) for each in _buttons(reply) if each.label == "More"), None)
        return reply

    def _resumes(self, steps: Sequence[Step]) -> bool:
        first, question = steps[0], self.state.question
        if isinstance(first, Settle):
            return first.how != "cancel" and self.state.preview is not None and self.state.preview.id == first.preview
        return isinstance(first, Request) and bool(
            question and question.request and question.request.intent == first.intent
        )

    def _perform(self, step: Step) -> Reply | None:
        match step:
            case Say():
                self.state.question = Question(options=step.options) if step.options else self.state.question
                return Reply(outcome=step.outcome, blocks=[lead(step.text), *_choice(step.options)])
            case Settle():
                return self._settle(step)
        if step.doubts and self.caller.actor.can(INTENTS[step.intent].permission):
            return self._ask(step, step.doubts[0])
        try:
            if (step.reweighed or step.successors) and "job" in step.arguments:
                step = with_weights(self.caller, step)
            if step.chain_change:
                step = with_whole_chain(self.caller, step, step.chain_change)
        except Invalid as problem:
            return Reply(intent=step.intent, outcome="refused", blocks=[lead(str(problem))])
        reply = dispatcher.run(self.caller, step.intent, step.arguments, preview=not step.is_exact)
        if reply.status == Forbidden.status and not self.caller.actor.can(INTENTS[step.intent].permission):
            reply.blocks += self._whom_to_ask()
        if step.may_hide_a_request and reply.outcome in ("done", "needs_confirmation"):
            reply.blocks.insert(1, warning(_ONLY_TEXT))
        if step.unread and reply.outcome in ("answered", "needs_confirmation"):
            unread = f"I made no use of “{' '.join(step.unread)[:200]}”."
            reply.blocks.insert(1, warning(unread) if reply.confirmation else note(unread))
        return self.observe(reply, step)

    def _whom_to_ask(self) -> list[Block]:
        names = administrators(self.caller.runtime)[:_MOST_TO_ASK] if self.caller.actor.grants else []
        return [note(f"Ask {' or '.join(names)}.")] if names else []

    def _settle(self, step: Settle) -> Reply | None:
        pending = self.state.preview if self.state.preview and self.state.preview.id == step.preview else None
        if pending:
            self.state.preview, self.state.queued = None, []
        if step.how == "replace":
            confirmations.cancel(self.caller, step.preview, "replaced")
            return None
        if step.how == "cancel":
            return confirmations.cancel(self.caller, step.preview)
        is_stale = pending and confirmations.rests_on_outside(pending.request.intent)
        show_again = confirmations.renew if is_stale else confirmations.review
        reply = (confirmations.confirm if step.how == "confirm" else show_again)(self.caller, step.preview)
        if step.how == "review" and reply.confirmation:
            reply.blocks.insert(0, note("Here it is again, so that you confirm the right thing."))
        return self.observe(reply, pending.request if pending else None)

    def _ask(self, request: Request, doubt: Doubt) -> Reply:
        options = [
            Option(label=label, request=request.answered(doubt.field, value)) for value, label in doubt.options.items()
        ]
        self.state.question = Question(request=request, field=doubt.field, options=options)
        self.state.focus.lose(doubt.field)
        form = form_for(INTENTS[request.intent], request.arguments)
        # A form must not let a bulk action go ahead without the exception that was asked for.
        forms = [form] if not options and doubt.field in {field.name for field in form.fields} else []
        blocks = [lead(doubt.question), *_choice(options), *forms]
        return Reply(
            intent=request.intent,
            outcome="needs_input",
            blocks=blocks,
            arguments=request.arguments,
            asks_for=doubt.field,
        )

    def _at_once(self, todo: list[Step]) -> list[Reply]:
        """Those that need not wait for a preview. They go unobserved, so that a yes still means the preview."""
        requests = (step for step in todo if isinstance(step, Request) and step.intent in _STANDS_ALONE)
        complete = (each for each in requests if _STANDS_ALONE[each.intent] <= each.arguments.keys())
        ready = [each for each in complete if each.is_exact and not each.doubts]
        for request in ready:
            todo.remove(request)
        return [dispatcher.run(self.caller, request.intent, request.arguments) for request in ready]

    def _put_off(self, steps: Sequence[Step], reply: Reply) -> None:
        requests = [step for step in steps if isinstance(step, Request)]
        self.state.queued = requests if reply.outcome in _WAITING else []
        notes = [note(step.text) for step in steps if isinstance(step, Say)]
        if requests:
            titles = ", ".join(INTENTS[request.intent].title.lower() for request in requests)
            notes.append(note(f"After this: {titles}." if self.state.queued else f"So I stopped before: {titles}."))
        at = next(
            (index for index, block in enumerate(reply.blocks) if isinstance(block, Confirmation | Choice | Form)),
            len(reply.blocks),
        )
        reply.blocks[at:at] = notes


def _after(replies: Sequence[Reply], step: Step) -> Step:
    """In "draft a job and submit it", the job has a code only once it has been drafted."""
    drafted = [reply.data.job.code for reply in replies if reply.outcome == "done" and isinstance(reply.data, JobView)]
    if not drafted or not isinstance(step, Request):
        return step
    if issubclass(INTENTS[step.intent].input_model, ShowJob) and "job" not in step.arguments and not step.doubts:
        return step.answered("job", drafted[-1])
    return step


def _joined(replies: Sequence[Reply]) -> Reply:
    """The last request's reply, with what the others said before it. Of their buttons only Undo is kept."""
    main = next((reply for reply in reversed(replies) if reply.intent), replies[-1])
    blocks: list[Block] = []
    for reply in replies:
        undo = [each for each in _buttons(reply) if each.intent == UNDO]
        kept = [
            block for block in reply.blocks if reply is main or not isinstance(block, Choice) or block.answers_question
        ]
        blocks += [*kept, *([Choice(options=undo)] if undo and reply is not main else [])]
    records = {record.code: record for reply in replies for record in reply.records}
    return main.model_copy(update={"blocks": blocks, "records": list(records.values())})


def _buttons(reply: Reply, *, answers: bool = False) -> list[Action]:
    choices = (block for block in reply.blocks if isinstance(block, Choice) and block.answers_question == answers)
    return [option for choice in choices for option in choice.options]


def _offered(reply: Reply) -> Question | None:
    """An answer or a refusal may end with numbered things to do, which the next message can pick from."""
    options = [Option(label=each.label, request=_request(each)) for each in _buttons(reply, answers=True)]
    return Question(options=options) if options else None


def _choice(options: Sequence[Option]) -> list[Block]:
    buttons = [option.request.button(option.label) for option in options]
    return [Choice(options=buttons, answers_question=True)] if buttons else []


def _request(button: Action) -> Request:
    return Request(intent=button.intent, arguments=button.arguments)


def _option(button: Action, asked: Request) -> Option:
    return Option(label=button.label, request=asked.model_copy(update={"arguments": button.arguments}))
