"""Keeping to Teams' rate limits, across processes."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Engine, text

Limits = Sequence[tuple[int, int]]
"""At most so many sends, in so many seconds."""

# A little under Microsoft's 7, 8, 60 and 50, which leaves room for typing indicators.
CONVERSATION_LIMITS: Limits = ((6, 1), (7, 2), (50, 30))
TENANT_LIMITS: Limits = ((40, 1),)
_REMEMBERED = 50

_LOCK = text("""
    INSERT INTO app.teams_pace AS pace VALUES (:name, '{}')
    ON CONFLICT (name) DO UPDATE SET sent_at = pace.sent_at RETURNING sent_at, clock_timestamp()
""")
_COUNT = text(f"""
    UPDATE app.teams_pace SET sent_at = (clock_timestamp() || sent_at)[1:{_REMEMBERED}] WHERE name = ANY (:names)
""")


def take_slot(engine: Engine, conversation_id: str) -> float:
    """Counts one send and returns 0, or returns how many seconds to wait before asking again."""
    limits = {f"conversation {conversation_id}": CONVERSATION_LIMITS, "tenant": TENANT_LIMITS}
    with engine.begin() as connection:
        wait = max(wait_for(limits[name], *connection.execute(_LOCK, {"name": name}).one()) for name in limits)
        if not wait:
            connection.execute(_COUNT, {"names": list(limits)})
    return wait


def wait_for(limits: Limits, newest_first: Sequence[datetime], now: datetime) -> float:
    reached = ((newest_first[most - 1], seconds) for most, seconds in limits if len(newest_first) >= most)
    return max([0, *(seconds - (now - oldest).total_seconds() for oldest, seconds in reached)])
