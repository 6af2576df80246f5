"""Notifications go to a person's own chat with the bot, or by mail if they have none."""

import logging
import time
from datetime import timedelta

import httpx

from channels.teams.activity import Address
from channels.teams.cards import cards_for, message_with
from channels.teams.framework import Refused, TryLater
from channels.teams.sending import Sender, backoff
from channels.teams.settings import load_teams_settings
from channels.teams.turns import Outgoing
from intents.notifying import as_blocks, as_mail
from services.identity.service import caller_by_id
from services.kernel.access import ActorKind
from services.kernel.context import Caller
from services.kernel.errors import Unauthenticated
from services.mail.service import can_send_mail, mail_staff
from services.notifications.dto import Batch, Route
from services.notifications.service import claim_batch, due_batch, put_back, send_nothing_to

MOST_ATTEMPTS = 10
SUMMARY = "TalentFlow has news for you"
# The next round begins after ten, and carries on.
_SECONDS_FOR_A_ROUND = 8
_ACTION = "notification.send"

log = logging.getLogger(__name__)


async def notify_each(system: Caller, user_ids: list[int]) -> None:
    """It blocks on the database, so it needs an event loop of its own."""
    settings, deadline = load_teams_settings(), time.monotonic() + _SECONDS_FOR_A_ROUND
    async with httpx.AsyncClient() as http:
        sender = Sender(system.runtime.engine, settings, http) if settings else None
        for user_id in user_ids:
            try:
                await _notify(caller_by_id(system.runtime, user_id).acting_as(ActorKind.SYSTEM), sender)
            except Unauthenticated:
                with system.transaction(_ACTION) as ctx:
                    send_nothing_to(ctx, user_id)
            except Exception:
                log.exception("Could not notify user %s", user_id)
            if time.monotonic() > deadline:
                return


async def _notify(recipient: Caller, sender: Sender | None) -> None:
    with recipient.transaction(_ACTION) as ctx:
        batch = due_batch(ctx)
    if batch is None:
        return
    chat = sender.chats.of(recipient.actor.user_id) if sender and batch.attempts < MOST_ATTEMPTS else None
    if sender and chat and await _by_teams(recipient, batch, sender, chat):
        return
    # Claimed and queued in one transaction, and the outbox sends it once.
    with recipient.transaction(_ACTION) as ctx:
        route: Route | None = "mail" if can_send_mail(ctx) else None
        if claim_batch(ctx, batch, route) and route and ctx.actor.user_id:
            mail_staff(ctx, ctx.actor.user_id, *as_mail(batch, recipient.runtime.settings.base_url))


async def _by_teams(recipient: Caller, batch: Batch, sender: Sender, chat: Address) -> bool:
    """False if Teams refuses it. Teams cannot tell whether a message arrived, so one in doubt is not sent again."""
    try:
        await sender.wait_for_slot(chat)
    except TryLater:
        return True
    card = cards_for(as_blocks(recipient, batch), recipient.runtime.settings.base_url)[0]
    with recipient.transaction(_ACTION) as ctx:
        if not claim_batch(ctx, batch, "teams"):
            return True
    try:
        await sender.send(Outgoing(to=chat, message=message_with(card, SUMMARY)))
    except (Refused, TryLater) as error:
        log.warning("A notification may not have reached Teams. %s", error)
        wait = backoff(batch.attempts, error.after) if isinstance(error, TryLater) else 0
        if isinstance(error, Refused) or not error.may_have_arrived:
            with recipient.transaction(_ACTION) as ctx:
                put_back(ctx, batch, timedelta(seconds=wait))
        return isinstance(error, TryLater)
    return True
