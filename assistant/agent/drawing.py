"""One reply out of the model's prose and the replies of the intents that it called."""

from uuid import UUID

from intents.blocks import Block, Choice, Link, Text
from intents.catalogue.models import verdicts_on
from intents.links import confirmation_page
from intents.registry import INTENTS, Confirm, Read
from intents.reply import Reply
from intents.wording import note

_PRESSING = ("needs_confirmation", "needs_input", "answered", "refused")


def combined(prose: str, replies: list[Reply], run: UUID) -> Reply:
    """It takes its outcome, intent, data and arguments from the last of the replies that most need the person."""
    source = "chose this answer" if replies else "wrote this without showing any record"
    replies = list(map(_without_shortcut, replies)) or [Reply(outcome="answered", blocks=[])]
    main = min(reversed(replies), key=lambda reply: (_PRESSING.index(reply.outcome), reply.intent is None))
    previews = [reply for reply in replies if reply.confirmation]
    blocks: list[Block] = [Text(text=prose)] if prose else []
    for reply in sorted(replies, key=lambda reply: reply is main and reply.outcome.startswith("needs")):
        blocks += [block for block in reply.blocks if _is_kept(block, reply, is_main=reply is main)]
    if len(previews) > 1:
        blocks.append(note("Each of these has its own button. A plain yes confirms only the last."))
    if not previews:
        blocks.append(note(f"A language model {source}. Nothing was changed."))
    blocks.append(Choice(options=list(verdicts_on(run))))
    # The main reply's records come first, because "the second one" counts them.
    in_order = sorted(replies, key=lambda reply: reply is not main)
    records = {record.code: record for reply in in_order for record in reply.records}
    return main.model_copy(update={"blocks": blocks, "records": list(records.values())})


def _without_shortcut(reply: Reply) -> Reply:
    """Answering a Write's question by button or form would run the model's other arguments with no preview."""
    intent = INTENTS.get(reply.intent or "")
    if reply.outcome != "needs_input" or isinstance(intent, Read | Confirm):
        return reply
    question, *rest = reply.blocks
    options = [option.label for block in rest if isinstance(block, Choice) for option in block.options]
    blocks = [question, *([Text(text=f"It could be: {', '.join(options)}.")] if options else [])]
    return reply.model_copy(update={"blocks": blocks, "intent": None, "arguments": {}, "asks_for": None})


def _is_kept(block: Block, reply: Reply, *, is_main: bool) -> bool:
    if isinstance(block, Choice):
        return is_main or block.answers_question
    # The person is here, and needs no link to the preview that they are looking at.
    return not (
        isinstance(block, Link) and reply.confirmation and block.path == confirmation_page(reply.confirmation.id)
    )
