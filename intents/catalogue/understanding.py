from intents.blocks import Row
from intents.registry import INTENTS, Drawn, Read
from intents.wording import Viewer, counted, lead, note, shown_of, table
from services.ai_orchestration.dto import Misses
from services.ai_orchestration.service import list_misses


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
    yield table(["Message", "Outcome", "From", "When"], rows)
    yield note("The text of messages is kept for 30 days.")


Read(
    "assistant.misses",
    list_misses,
    title="See what was not understood",
    example="what did you not understand this week?",
    show=_misses,
)
