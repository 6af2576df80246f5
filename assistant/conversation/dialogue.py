"""What is pending comes first: a preview, a question, the last change, the last list. Then new requests."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial, reduce

from assistant.conversation.answers import answer, wants_free_text
from assistant.conversation.bookings import amend_booking, cancel_booking
from assistant.conversation.drafts import DRAFT, EDIT, amended_draft, is_for_the_draft
from assistant.conversation.offers import about_the_offer
from assistant.conversation.plan import Plan, Say, Settle, Step
from assistant.conversation.requests import Interpreter
from assistant.conversation.state import Change, Option, Preview, Question, State
from assistant.conversation.tasks import about_the_task
from assistant.conversation.triage import read_verdicts
from assistant.focus import Focus
from assistant.request import Doubt, Request
from assistant.slots.reports import only_narrows_a_report
from assistant.slots.search import changes_the_search
from assistant.words import cues, mail
from assistant.words.message import Kind, Mention, Message, pattern
from intents.registry import INTENTS
from services.analytics.dto import Filters
from services.kernel.errors import Invalid

YES_WITHIN = timedelta(minutes=5)
_DROPPED = "Dropped. Nothing changed."
_SHOWS = {Kind.CANDIDATE: "candidate.show", Kind.JOB: "job.show", Kind.ITEM: "intake.list"}
_QUEUE_MAIL = ("message.send", "message.resend")
_OFFER_TERMS = ("offer.draft", "offer.revise", "offer.issue")
_CORRECTS = r"^\W*(?:no|nope|oops|sorry|wait|actually|wrong|not|i meant)\b"
_PUT_BACK = (
    r"^\W*(?:(?:no|oops|sorry|wait|actually|please)\W+)*(?:put|move) {candidate} back(?: where {candidate} was)?\W*$"
)
_ANOTHER_END = rf"{cues.LEAD}(?:(?:i'?m|i am|i'?ll be|\w+ is) back(?: on)?|(?:make it |extend it )?(?:until|till)) "
_RANK_THEM = (
    rf"{cues.LEAD}(?:(?:rank {{candidate}})(?: by score)?|(?:sort|order)(?: {{candidate}})? by score){cues.END}"
)
_SAME_AGAIN = r"\b(?:same|too|as well|also)\b"
_BUILDS_ON = r"^\W*(?:and|plus)\b|\b(?:also|too|as well|on top)\b"
_FOLLOWS_UP = (
    r"^\W*(?:ok\W*|okay\W*)?(?:and|(?:what|how) about|same|now|only|just|no\b"
    r"|i meant|for|in|under|over|above|below|since)\b|\b(?:instead|too|only)\W*$"
)


@dataclass
class Dialogue:
    state: State
    interpreter: Interpreter

    def plan(self, message: Message) -> Plan:
        self.state.focus.point(message)
        verdicts = partial(read_verdicts, self.state, self.interpreter.actor)
        for reading in (
            self._answer,
            verdicts,
            partial(amend_booking, self.state, self.interpreter),
            partial(cancel_booking, self.state),
            self._about_mail,
            self._settlement,
            partial(about_the_task, self.interpreter),
            self._correction,
            self._follow_up,
            partial(about_the_offer, self.interpreter),
        ):
            if steps := reading(message):
                return steps if isinstance(steps, Plan) else Plan(steps)
        plan = self.interpreter.plan(message)
        if not plan.requests:
            self.state.focus.overhear(message)
        return _with_the_usual_mail(plan)

    def _answer(self, message: Message) -> list[Step] | None:
        question = self.state.question
        if question and not question.request and self.state.preview and message.find(f"{cues.NO}|{cues.YES}$"):
            return None
        if question and message.find(cues.NO):
            self.state.queued = []
            return [Say(_DROPPED)]
        if question and wants_free_text(question) and (retraction := message.find(cues.RETRACTS)):
            return self._instead(question, message, message.part(retraction.end()))
        request = question and answer(question, message, self.interpreter)
        return [request] if request else None

    def _instead(self, question: Question, message: Message, rest: Message) -> list[Step]:
        """After "oops" the request is dropped, unless what follows names someone else for it or is a request itself."""
        asked, self.state.queued = question.request, []
        assert asked
        spared = message.take(r"\b(?:not|wrong) {candidate}")
        others = {each.value for each in message.unread(Kind.CANDIDATE)} - {asked.arguments.get("candidate")}
        if others and cues.is_fragment(message if spared else rest):
            meant = self.interpreter.fill(asked.intent, message, asked.arguments)
            return [meant.model_copy(update={"is_exact": False})]
        is_new = cues.starts_as_request(rest) and not cues.starts_negated(rest)
        return [Say(_DROPPED), *(self.interpreter.plan(rest).steps if is_new else ())]

    def _about_mail(self, message: Message) -> list[Step] | None:
        """Here alone a "don't" asks for something to be done, because mail that is left alone goes out."""
        preview, change = self.state.preview, self.state.change
        is_stop = message.find(mail.STOPS_IT)
        if preview and preview.request.intent == "application.reject" and message.find(mail.AMENDS_THE_MAIL):
            named = {each.value for each in message.unread(Kind.CANDIDATE) if not each.is_pointer}
            is_about_it = preview.is_latest and named <= {preview.request.arguments.get("candidate")}
            return self._amendment(preview, message) if is_about_it else None
        if preview and preview.is_latest:
            is_mail = preview.request.intent in _QUEUE_MAIL
            if is_mail and message.find(mail.AMENDS_THE_MAIL) and message.unread(Kind.DAY, Kind.TIME, Kind.DURATION):
                return self._amendment(preview, message)
            return [Settle("cancel", preview.id)] if is_mail and is_stop else None
        has_queued = bool(
            change
            and (change.request.intent in _QUEUE_MAIL or change.request.arguments.get("mail") in ("now", "later"))
        )
        # After a rejection, "cancel that" means the rejection, and undoing it stops its mail too.
        is_undo = change and change.request.intent not in _QUEUE_MAIL and message.find(r"\bcancel\b")
        if not is_stop and (is_undo or not (has_queued and message.find(mail.STOPS_WRITING))):
            return None
        request = self.interpreter.fill("message.cancel", message)
        return [request.model_copy(update={"is_exact": has_queued, "unread": []})]

    def _settlement(self, message: Message) -> Plan | list[Step] | None:
        preview, yes = self.state.preview, message.find(cues.YES)
        rest = message.part(yes.end()) if yes else message
        is_plain_yes = yes and not any(map(str.isalnum, rest.text))
        if preview is None:
            if is_plain_yes and "?" not in rest.text:
                done = f"That is already done. {self.state.change.told} " if self.state.change else ""
                return [Say(f"{done}Nothing is waiting for a yes, so I have changed nothing.")]
            is_plain_no = message.find(cues.NO) and not (
                self.state.change and message.find(r"\b(?:cancel|scrap) that\b")
            )
            return [Say("Nothing is waiting, so there is nothing to cancel.")] if is_plain_no else None
        if is_plain_yes:
            return [Settle("review", preview.id) if "?" in rest.text else _yes(preview)]
        if message.find(cues.NO) or _retracts(message, preview):
            return [Settle("cancel", preview.id)]
        if (
            yes
            and (then := rest.find(r"^(?:and|then|also)\b(?:,? (?:then|also))?\s*"))
            and cues.starts_as_request(rest)
        ):
            if preview.request.intent == DRAFT:
                self.state.focus.job = None
            plan = self.interpreter.plan(rest.part(then.end()))
            if not cues.mood_of(rest) or cues.mood_of(rest) == "question":
                plan.steps.insert(0, _yes(preview))
                plan.wants_model = False
                return plan
        if preview.request.intent == DRAFT and (steps := self._about_the_draft(preview, rest)):
            return steps
        if preview.is_latest and (steps := self._with_one_swap(preview, rest)):
            return steps
        if yes and self._restates(preview, rest):
            return [_yes(preview)]
        is_qualified = yes and not (cues.starts_as_request(rest) and yes[0].lower().startswith(("ok", "go")))
        if (
            is_qualified
            or rest.find(cues.AMENDS)
            or (preview.is_latest and cues.is_fragment(rest) and rest.find(_CORRECTS + r"|\binstead\b|^make it\b"))
        ):
            return self._amendment(preview, rest)
        return None

    def _about_the_draft(self, preview: Preview, message: Message) -> list[Step] | None:
        """A job that is only previewed has no code, so an edit amends the preview and anything else waits for it."""
        if self.state.focus.job or not message.text:
            return None
        requests = self.interpreter.plan(message).requests
        is_unclaimed = not requests or (requests[0].intent != EDIT and not message.unread(*_SHOWS))
        if is_unclaimed and not cues.mood_of(message):
            edit = self.interpreter.fill(EDIT, message)
            requests = [edit] if edit.arguments and not edit.unread else requests
        if not requests or not all(map(is_for_the_draft, requests)):
            return None
        draft, edits = preview.request, [each for each in requests if each.intent == EDIT]
        later = [each for each in requests if each.intent != EDIT]
        if not edits:
            return [Say("The draft is not saved yet."), Settle("review", preview.id), *later]
        try:
            return [Settle("replace", preview.id), reduce(amended_draft, edits, draft), *later]
        except Invalid as problem:
            return [Say(str(problem)), Settle("review", preview.id)]

    def _with_one_swap(self, preview: Preview, message: Message) -> list[Step] | None:
        """ "Change Monday to Friday" is about the words of a mail if they have a Monday, or else about its time."""
        swap = message.find(rf"{cues.LEAD}(?:change|replace|swap) (.+?) (?:to|with|for) (.+?){cues.END}")
        if not swap:
            return None
        old, new = (message.typed(swap.span(group)).strip('"“”') for group in (1, 2))
        text = preview.request.arguments.get("text") or ""
        if preview.request.intent == "message.send" and re.fullmatch(r"(?i)(?:the )?subject(?: line)?", old):
            return [Settle("replace", preview.id), preview.request.answered("subject", new)]
        if (changed := re.sub(rf"(?i)(?<!\w){re.escape(old)}(?!\w)", lambda _: new, text)) != text:
            reworded = preview.request.answered("text", changed)
            return [Settle("replace", preview.id), reworded.model_copy(update={"is_exact": False})]
        if preview.request.intent in _OFFER_TERMS and not message.unread(Kind.CANDIDATE, Kind.JOB):
            return self._amendment(preview, message)
        is_of_a_time = pattern(r"{day}|{time}").fullmatch(swap[1])
        return self._amendment(preview, message.part(swap.start(2))) if is_of_a_time else None

    def _restates(self, preview: Preview, message: Message) -> bool:
        """As in "yes, reject him"."""
        plan = self.interpreter.plan(message) if message.find(r"^(?!but\b)\w") else Plan([])
        return len(plan.steps) == 1 and any(
            (said.intent, said.is_exact, said.doubts) == (preview.request.intent, True, [])
            and all(
                preview.request.arguments.get(name) == value for name, value in said.arguments.items() if name != "job"
            )
            and not message.unread(Kind.JOB)
            for said in plan.requests
        )

    def _amendment(self, preview: Preview, message: Message) -> list[Step]:
        before = preview.request
        amended = self.interpreter.fill(before.intent, message, before.arguments)
        if amended.arguments == before.arguments and not amended.doubts and not amended.chain_change:
            said = Say(f"I can't make that change (“{message.text.strip()[:200]}”), so I have not gone ahead.")
            return [said, Settle("review", preview.id)]
        amended.is_exact = False
        return [Settle("replace", preview.id), amended]

    def _correction(self, message: Message) -> list[Step] | None:
        """Such as "no, the other Sam", "I meant Assessment" or "actually not him", straight after a change."""
        change = self.state.change
        if change and change.request.intent == "application.move" and message.find(_PUT_BACK):
            return _taking_back(change, message.unread(Kind.CANDIDATE))
        if change and change.request.intent == "assignment.cover" and message.find(_ANOTHER_END):
            whose = {"absent": change.request.arguments.get("absent"), "first_day": None}
            return [self.interpreter.fill(change.request.intent, message, whose)]
        if change is None or not (message.find(_CORRECTS) or message.find(_SAME_AGAIN)):
            return None
        request = change.request
        other = message.take(r"\b(?:the )?other {candidate}|\bwrong {candidate}")
        if other or any("other" in message.typed(each).lower() for each in message.unread(Kind.CANDIDATE)):
            return _for_the_other(change, message)
        if not cues.is_fragment(message):
            return None
        if not message.find(_CORRECTS):
            again = self.interpreter.fill(request.intent, message, request.arguments)
            return [again.model_copy(update={"is_exact": False})]
        if (spared := message.take(r"\bnot {candidate}")) and not message.unread(Kind.CANDIDATE):
            return _taking_back(change, message.within(spared.span(), Kind.CANDIDATE))
        meant = self.interpreter.fill(request.intent, message, request.arguments)
        is_different = meant.doubts or meant.arguments != request.arguments
        return [change.undo, meant] if change.undo and is_different else None

    def _follow_up(self, message: Message) -> list[Step] | None:
        if message.find(cues.MORE):
            return [self.state.more or Say("There is no more to show.")]
        if re.fullmatch(r"\d{1,3}\W*", message.text):
            return [_row(self.state.focus, int(re.sub(r"\D", "", message.text)))]
        last = self.state.last_read
        if last and last.intent == "candidate.search" and changes_the_search(message, last.arguments):
            return [self.interpreter.fill(last.intent, message, last.arguments)]
        if last and last.intent == "application.list" and message.find(_RANK_THEM):
            return [last.model_copy(update={"arguments": last.arguments | {"order": "best", "offset": 0}})]
        if last and last.intent == "score.preview" and (supposed := self._supposed_as_well(last, message)):
            return [supposed]
        if last and issubclass(INTENTS[last.intent].input_model, Filters) and only_narrows_a_report(message):
            return [self.interpreter.fill(last.intent, message, last.arguments)]
        if last and message.find(_FOLLOWS_UP) and cues.is_fragment(message):
            request = self.interpreter.fill(last.intent, message, last.arguments)
            return [request] if request.doubts or request.arguments != last.arguments else None
        return None

    def _supposed_as_well(self, last: Request, message: Message) -> Request | None:
        """A second "what if" builds on the first only if it says so. Otherwise it starts from the job as it is."""
        if not message.find(_BUILDS_ON) or message.find(r"\binstead\b(?! of)"):
            return None
        request = next(iter(self.interpreter.plan(message).requests), None)
        if not request or request.intent != last.intent or request.arguments.get("job") != last.arguments.get("job"):
            return None
        for name in ("add_requirements", "remove_requirements"):
            if both := [*last.arguments.get(name, ()), *request.arguments.get(name, ())]:
                request.arguments[name] = both
        return request


def _with_the_usual_mail(plan: Plan) -> Plan:
    """One person's rejection is previewed with a mail that waits, so that nobody is left untold by oversight."""
    for request in plan.requests:
        if request.intent == "application.reject" and not request.arguments.keys() & {"candidates", "matching"}:
            request.arguments.setdefault("mail", "later")
    return plan


def _row(focus: Focus, number: int) -> Step:
    if not 0 <= (index := number - focus.listed_from) < len(focus.listed):
        return Say(f"There is no row or choice numbered {number}.", "not_understood")
    seen = focus.listed[index]
    return Request(intent=_SHOWS[seen.kind], arguments={seen.kind.value: seen.code})


def _yes(preview: Preview) -> Settle:
    """Confirming what has expired does nothing but preview it afresh."""
    now = datetime.now(UTC)
    is_prompt = preview.is_latest and now - preview.shown_at < YES_WITHIN
    return Settle("confirm" if is_prompt or now > preview.expires_at + timedelta(seconds=1) else "review", preview.id)


def _retracts(message: Message, preview: Preview) -> bool:
    if message.find(r"^\W*(?:no\W+)?undo(?: that| it)?\W*$"):
        return preview.is_latest
    named = {each.value for each in message.unread(Kind.CANDIDATE)}
    is_about_it = named == {preview.request.arguments.get("candidate")} or (preview.is_latest and not named)
    # At the preview of a merge, "keep Tom" says which record stays.
    spares = "duplicate" not in preview.request.arguments and message.find(
        r"^\W*(?:\w+,? )?(?:keep|leave|not) {candidate}\W*$"
    )
    return is_about_it and (cues.mood_of(message) == "negation" or bool(spares))


def _for_the_other(change: Change, message: Message) -> list[Step] | None:
    done_for = change.request.arguments.get("candidate")
    named = {
        code: label
        for each in message.mentions
        if each.kind is Kind.CANDIDATE and not each.is_pointer
        for code, label in each.options.items()
    }
    others = {
        code: label
        for code, label in (named or {code: code for code in change.request.namesakes}).items()
        if code != done_for
    }
    if change.undo is None or done_for is None:
        return None
    kept = {name: value for name, value in change.request.arguments.items() if name not in ("candidate", "job")}
    request = Request(intent=change.request.intent, arguments=kept, namesakes=[done_for])
    if len(others) == 1:
        return [change.undo, request.answered("candidate", next(iter(others)))]
    request.doubts.append(Doubt(field="candidate", question="Which candidate did you mean?", options=others))
    return [change.undo, request]


def _taking_back(change: Change, spared: list[Mention]) -> list[Step] | None:
    if len(change.people) < 2:
        is_about_it = change.request.arguments.get("candidate") in spared[0].options
        return [change.undo] if change.undo and is_about_it else None
    options = {code: label for code, label in spared[0].options.items() if code in change.people}
    requests = {code: _put_back(change, code) for code in options}
    if len(requests) == 1:
        return list(requests.values())
    choices = [Option(label=options[code], request=request) for code, request in requests.items()]
    return [Say("Who should go back?", "needs_input", choices)] if choices else None


def _put_back(change: Change, candidate: str) -> Request:
    """A move is undone, because moving them back would start their days in that stage again."""
    if change.undo and change.request.intent == "application.move":
        return change.undo.answered("only", candidate)
    job = {name: value for name, value in change.request.arguments.items() if name == "job"}
    return Request(intent="application.reinstate", arguments={"candidate": candidate} | job)
