"""Keeping to Teams' rate limits, across processes."""

from collections.abc import Sequence

from sqlalchemy import Engine, text

from db.engine import aside

Limits = Sequence[tuple[int, int]]
"""At most so many sends, in so many seconds."""

# A little under Microsoft's 7, 8, 60 and 50, which leaves room for typing indicators.
CONVERSATION_LIMITS: Limits = ((6, 1), (7, 2), (50, 30))
TENANT_LIMITS: Limits = ((40, 1),)

_TAKE = text("SELECT app.take_teams_slot(:names, CAST(:sends AS integer[]), CAST(:seconds AS integer[]))")


def take_slot(engine: Engine, conversation_id: str) -> float:
    """Counts one send and returns 0, or returns how many seconds to wait before asking again."""
    named = {f"conversation {conversation_id}": CONVERSATION_LIMITS, "tenant": TENANT_LIMITS}
    rows = [(name, *limit) for name, limits in named.items() for limit in limits]
    columns = {key: [row[index] for row in rows] for index, key in enumerate(("names", "sends", "seconds"))}
    with aside(engine).connect() as connection:
        return float(connection.execute(_TAKE, columns).scalar_one())
