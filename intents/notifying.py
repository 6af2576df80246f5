"""Notifications as one message, for a chat or a mail."""

from intents import dispatcher
from intents.blocks import Action, Block, Choice, Row, Table, Text, action
from intents.catalogue.notifications import PAGE, button_of, named
from intents.presenting import buttons
from intents.registry import INTENTS, Read
from intents.wording import counted, lead, note
from services.kernel.context import Caller
from services.notifications.dto import Batch, NotificationView

_MOST_LISTED = 20
_LONGEST_TEXT = 600
# What these point to is shown at once, so that it can be acted on there.
_SHOWN_IN_FULL = ("approval_needed", "strong_applicants", "task_assigned", "task_due", "agenda", "report")


def as_blocks(recipient: Caller, batch: Batch) -> list[Block]:
    """With the rights that the recipient has now."""
    settings = action("Settings", "notification.settings")
    first, listed = batch.notifications[0], batch.notifications[:_MOST_LISTED]
    if len(batch.notifications) == 1 and not batch.is_digest:
        opening = Choice(options=list(filter(None, [_permitted(recipient, button_of(first)), settings])))
        return [lead(named(first)), *(_details(recipient, first) or [opening])]
    rows = [Row(cells=[named(each)], action=_permitted(recipient, button_of(each))) for each in listed]
    return [
        lead(_headline(batch) + "."),
        Table(columns=["Notification"], rows=rows),
        *map(note, _more(batch)),
        Choice(options=[action("All notifications", "notification.list"), settings]),
    ]


def as_mail(batch: Batch, base_url: str) -> tuple[str, str]:
    """The subject and the text. A mail can be forwarded, so it holds only the notices, which name no candidate."""
    lines = [*(f"- {each.text}" for each in batch.notifications[:_MOST_LISTED]), *_more(batch)]
    footer = f"Open them, or change what you are sent: {base_url}{PAGE}"
    return f"TalentFlow: {_headline(batch).lower()}", "\n".join([*lines, "", footer])


def _details(recipient: Caller, notification: NotificationView) -> list[Block]:
    is_shown = notification.kind in _SHOWN_IN_FULL or notification.intent == "offer.show"
    if not is_shown or not isinstance(INTENTS.get(notification.intent), Read):
        return []
    reply = dispatcher.run(recipient, notification.intent, notification.arguments)
    return [_brief(block) for block in reply.blocks[1:]] if reply.outcome == "answered" else []


def _brief(block: Block) -> Block:
    """Rows lose their numbers, as "the second one" goes on meaning the list that the person last asked for."""
    if isinstance(block, Table):
        return block.model_copy(update={"numbered_from": None})
    if isinstance(block, Text) and len(block.text) > _LONGEST_TEXT:
        return block.model_copy(update={"text": block.text[:_LONGEST_TEXT] + "…"})
    return block


def _permitted(recipient: Caller, button: Action | None) -> Action | None:
    return button if button and buttons(recipient, [button]) else None


def _headline(batch: Batch) -> str:
    news = counted(len(batch.notifications), "new notification")
    return f"Your daily digest, with {news}" if batch.is_digest else news


def _more(batch: Batch) -> list[str]:
    rest = len(batch.notifications) - _MOST_LISTED
    return [f"And {rest:,} more."] if rest > 0 else []
