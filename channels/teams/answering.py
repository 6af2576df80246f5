"""From an activity that is known to come from our tenant's Teams, to what should be said."""

import logging
from dataclasses import dataclass, field
from datetime import timedelta
from uuid import UUID, uuid5

import httpx
from starlette.concurrency import run_in_threadpool

from assistant.service import Assistant
from assistant.turn import MAX_MESSAGE_LENGTH, Turn
from channels.teams import notices
from channels.teams.activity import Activity
from channels.teams.buttons import Press
from channels.teams.claims import claim, release
from channels.teams.downloads import download
from channels.teams.settings import TeamsSettings
from intents import confirmations
from intents.blocks import Block
from intents.reply import Reply
from intents.wording import lead, warning
from services.identity.service import caller_by_directory_id
from services.kernel.context import Caller, Runtime
from services.kernel.errors import Refusal, TooLarge, Unauthenticated

_BUTTON_SPENT_FOR = timedelta(days=365)

log = logging.getLogger(__name__)


@dataclass
class Answer:
    blocks: list[Block] = field(default_factory=list)
    replaces_card: bool = False
    notice: str = notices.ANSWERED
    """Shown for a moment beside a pressed button."""
    preview: tuple[Caller, UUID] | None = None

    def withdraw(self) -> None:
        """For when it did not all arrive: a typed yes must not confirm what nobody saw."""
        if self.preview:
            confirmations.cancel(*self.preview)


@dataclass(frozen=True)
class Answerer:
    runtime: Runtime
    assistant: Assistant
    settings: TeamsSettings
    http: httpx.AsyncClient

    async def answer(self, activity: Activity) -> Answer:
        if not activity.is_personal:
            return Answer(
                [] if activity.is_card_action else [lead(notices.TALK_PRIVATELY)], notice=notices.TALK_PRIVATELY
            )
        try:
            caller = await run_in_threadpool(self._caller, activity)
            if activity.is_installation:
                return Answer(notices.welcome(caller.actor.name))
            if activity.is_card_action or activity.value:
                return await run_in_threadpool(self._press, caller, activity)
            return await self._message(caller, activity)
        except Unauthenticated:
            return Answer(notices.stranger(activity.sender.aad_object_id))
        except Refusal as refusal:
            return Answer([lead(str(refusal))])
        except Exception:
            log.exception("A turn in Teams failed")
            return Answer([lead(notices.FAILED)])

    def _caller(self, activity: Activity) -> Caller:
        if activity.sender.aad_object_id is None:
            raise Unauthenticated("The sender has no directory id.")
        return caller_by_directory_id(self.runtime, self.settings.tenant_id, activity.sender.aad_object_id)

    async def _message(self, caller: Caller, activity: Activity) -> Answer:
        words = activity.words
        if len(words) > MAX_MESSAGE_LENGTH:
            raise TooLarge(f"That message is over {MAX_MESSAGE_LENGTH:,} characters. Shorten it, or send it as a file.")
        files, problems = await download(self.http, activity.files, self.settings.file_origin)
        if activity.has_pasted_picture:
            problems.append(notices.PASTED_PICTURE)
        warnings: list[Block] = [warning(problem) for problem in problems]
        # The words were about the files, and might mean something else without them.
        if problems and not files and (activity.files or not words):
            return Answer(warnings)
        answer = _answer_with(
            caller, await run_in_threadpool(self._respond, caller, activity, Turn(text=words, files=files))
        )
        answer.blocks[:0] = warnings
        return answer

    def _press(self, caller: Caller, activity: Activity) -> Answer:
        press = Press.read(activity.button_data)
        if press is None:
            return Answer([lead(notices.UNKNOWN_BUTTON)])
        button = ("button", caller.actor.user_id, press.key)
        if press.key and not claim(self.runtime, button, _BUTTON_SPENT_FOR):
            return Answer(notice=notices.ALREADY_PRESSED)
        reply = self._respond(caller, activity, press.as_turn())
        answer = _answer_with(caller, reply)
        answer.replaces_card = press.replaces_card and reply.outcome != "refused"
        # A button that only led to a question or a preview, and is still there, may be pressed again.
        if press.key and reply.outcome != "done" and not answer.replaces_card:
            release(self.runtime, button)
        return answer

    def _respond(self, caller: Caller, activity: Activity, turn: Turn) -> Reply:
        turn.conversation = uuid5(self.settings.tenant_id, f"{caller.actor.user_id} {activity.conversation.id}")
        return self.assistant.respond(caller, turn)


def _answer_with(caller: Caller, reply: Reply) -> Answer:
    return Answer(list(reply.blocks), preview=(caller, reply.confirmation.id) if reply.confirmation else None)
