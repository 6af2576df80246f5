"""Codes typed without their letters: "pause 1002". A figure may be anything, so each is only a guess."""

from collections.abc import Sequence

from assistant.words.company import JobLabel
from assistant.words.lexicon import Lexicon
from assistant.words.message import Kind, Mention, Message, pattern
from assistant.words.spelling import neighbours
from services.candidate.service import people_named
from services.kernel.context import Context

# Years and round figures are left alone.
_FIGURE = r"(?<![\w.,+/-])(?!(?:19|20)\d\d\b|\d*[05]0\b)\d{4,7}\b(?![.,/-]\d)"
_MOST = 5


def mark_bare_jobs(message: Message, jobs: Sequence[JobLabel]) -> None:
    for code, span in _figures(message, "JOB") if not message.unread(Kind.JOB) else ():
        if any(job.code == code for job in jobs):
            message.mark(Mention(Kind.JOB, *span, {code: code}, is_guess=True))


def mark_bare_candidates(ctx: Context, message: Message, lexicon: Lexicon) -> None:
    """Beside a person's name or a "her", a figure is their pay or their postcode."""
    for code, span in _figures(message, "CAN") if not message.unread(Kind.CANDIDATE) else ():
        before, after = neighbours(message, *span)
        if lexicon.odds("{candidate}", before, "5", after) > 1 and people_named(ctx, [], among=[code], limit=1):
            message.mark(Mention(Kind.CANDIDATE, *span, {code: code}, is_guess=True))


def _figures(message: Message, letters: str) -> list[tuple[str, tuple[int, int]]]:
    return [(f"{letters}-{found[0]}", found.span()) for found in pattern(_FIGURE).finditer(message.head)][:_MOST]
