from datetime import datetime
from typing import Annotated

from sqlalchemy import column, select, table

from intents.blocks import Row
from intents.registry import INTENTS, Drawn, Read
from intents.wording import Viewer, counted, lead, note, shown_of
from intents.wording import table as drawn_table
from services.ai_orchestration.dto import Capability
from services.audit.dto import LogFilter
from services.audit.service import log_conditions
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.dto import Page, Result, Untrusted
from services.kernel.permissions import Permission

_RUN = table(
    "v_run",
    *map(column, ("id", "created_at", "capability_key", "status", "subjects", "user_id", "user_name")),
    schema="ai",
)
_CONTENT = table("run_content", *map(column, ("run_id", "input", "output")), schema="ai")
_SHOWN = 300


class Miss(Result):
    text: Annotated[str, Untrusted()]
    was_declined: bool
    """Otherwise the assistant was unsure, and offered choices."""
    likely: list[str]
    user_name: str
    created_at: datetime


class Misses(Page):
    misses: list[Miss]


@query(Permission.MANAGE_SETTINGS)
def list_misses(ctx: Context, args: LogFilter) -> Misses:
    """List the messages of the last 30 days that the assistant was unsure of or could not help with."""
    run = _RUN.c
    missed = (
        select(_RUN, _CONTENT)
        .join_from(_RUN, _CONTENT, _CONTENT.c.run_id == run.id)
        .where(run.capability_key == Capability.INTENT_CLASSIFICATION.value, run.status != "succeeded")
        .where(*log_conditions(ctx, args, run.subjects, run.user_id, run.created_at))
    )
    misses = [
        Miss(
            text=row.input["text"][:_SHOWN],
            was_declined=row.status == "failed",
            likely=row.output["likely"],
            user_name=row.user_name,
            created_at=row.created_at,
        )
        for row in ctx.session.execute(missed.order_by(run.created_at.desc()).offset(args.offset).limit(args.limit))
    ]
    return Misses(misses=misses, total=ctx.count(missed), offset=args.offset)


def _misses(found: Misses, viewer: Viewer) -> Drawn:
    shown = shown_of(len(found.misses), found.total, found.offset)
    yield lead(
        f"{counted(found.total, 'message')} not understood, newest first.{shown}" if found.total else "No misses."
    )
    rows = (
        Row(
            cells=[
                f"“{miss.text}”",
                "Declined" if miss.was_declined else "Unsure",
                miss.user_name,
                viewer.time(miss.created_at),
            ],
            detail="Nearest: " + ", ".join(INTENTS[name].title for name in miss.likely if name in INTENTS),
        )
        for miss in found.misses
    )
    yield drawn_table(["Message", "Outcome", "From", "When"], rows)
    yield note("The text of messages is kept for 30 days.")


Read(
    "assistant.misses",
    list_misses,
    title="See what was not understood",
    example="what did you not understand this week?",
    show=_misses,
)
