"""Pools and saved searches that are called by their name alone."""

from sqlalchemy import ColumnElement, column, func, select, table, union_all

from assistant.words.marking import POLITE
from assistant.words.message import Kind, Message
from services.kernel.context import Context
from services.kernel.permissions import Permission

_GROUPS = [table(name, column("name"), column("deleted_at"), schema="app") for name in ("talent_pool", "saved_segment")]
_WHERE_A_POOL_STANDS = (
    rf"^{POLITE}(?:(?:add|put|stick|save|keep|remove|take|drop|pull) [^,;:]*?\b(?:to|into|in|from|out of|off)"
    r"|who(?:'?s| is| are| do we have) (?:in|on)|show(?: me)?|open|run|list) (?:the |my |our )?"
    r"([^,;:?!\"]{2,60}?)(?<!pool)(?<!list)(?<!bench)(?=\s*(?:[,;:?!]|\.?$)| (?:please|pls|because|too)\b)"
)


def end_of_a_pool_name(ctx: Context, message: Message) -> int | None:
    """A stage, a person, or a job by its one-word nickname or its title, wins over a pool of the same name."""
    found = message.find(_WHERE_A_POOL_STANDS)
    if not found or found.end() > len(message.head) or not ctx.actor.can(Permission.USE_POOLS):
        return None
    name = message.typed(found.span(1)).lower()
    records = [each for kind in (Kind.JOB, Kind.CANDIDATE) for each in message.within(found.span(1), kind)]
    labels = [label.split(" (")[0].lower() for each in records for label in each.options.values()]
    if name in labels or (labels and " " not in name) or name in map(str.lower, message.stages):
        return None
    return found.end(1) if ctx.session.scalar(select(_is_a_group(name))) else None


def _is_a_group(name: str) -> ColumnElement[bool]:
    named = (select(1).where(func.lower(each.c.name) == name, each.c.deleted_at.is_(None)) for each in _GROUPS)
    return union_all(*named).exists()
