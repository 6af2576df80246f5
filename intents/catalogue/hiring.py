from collections.abc import Iterator

from intents.blocks import Action, Row, action
from intents.catalogue.applications import transition_blocks
from intents.registry import Confirm, Drawn
from intents.wording import Viewer, counted, facts, heading, note, table, warning
from services.application.dto import FILLED
from services.application.service import restore_positions
from services.kernel.dto import naming
from services.offer.dto import Hired, WrapUp
from services.offer.service import hire


def _hired(done: Hired, viewer: Viewer) -> Drawn:
    yield facts({"Start date": done.start_date and f"{done.start_date:%-d %B %Y}"})
    if done.without_offer and viewer.is_preview:
        yield warning(f"No accepted offer is on record for {', '.join(map(str, done.without_offer[:10]))}.")
    yield from transition_blocks(done, viewer)
    for other in done.elsewhere[:10]:
        yield note(f"{other.candidate} stays active for {other.job}, in {other.stage}.")
    for job in done.wrap_up:
        seats = f"{job.hired:,} of the {job.vacancies:,} vacancies" if job.vacancies > 1 else "the one vacancy"
        rest = f"{counted(job.active, 'other applicant is', 'other applicants are')} still active"
        live = f" Its advert is still live on {' and '.join(job.adverts)}." if job.adverts else ""
        yield note(f"That fills {seats} of {job.job}. {rest}, and the job stays open.{live}")
        if job.is_filled and not viewer.is_preview:
            yield heading("To wrap up")
            yield table(["Step"], (Row(cells=[words], action=step) for words, step in _steps(job)))
            yield note("Each shows you a preview first.")


def _steps(left: WrapUp) -> Iterator[tuple[str, Action]]:
    job = left.job.code
    if left.offers:
        yield f"Settle {counted(left.offers, 'other open offer')}", action("Offers", "offer.list", job=job)
    if left.active:
        telling = {"matching": {}, "reason": FILLED, "mail": "now", "template": "position filled"}
        others = counted(left.active, "other applicant")
        yield f"Tell {others} that it is filled", action("Tell the rest", "application.reject", job=job, **telling)
    if left.interviews:
        yield (
            f"Cancel {counted(left.interviews, 'interview')}",
            action("Cancel interviews", "interview.cancel", job=job),
        )
    closing = f"Close the job as filled{', which takes its advert down' if left.adverts else ''}"
    yield closing, action("Close the job", "job.close", job=job, outcome="filled")


Confirm(
    "application.hire",
    hire,
    undo=restore_positions,
    title="Hire",
    example="mark Dana as hired",
    ask=lambda done: f"Hire {done.who_on_what}?",
    done=lambda done: f"Hired {done.who_on_what}.",
    show=_hired,
    next_steps=lambda done: [
        action(
            f"Withdraw from {other.job.code}", "application.withdraw", **naming(other), reason="Hired for another job"
        )
        for other in done.elsewhere[:3]
        if len(done.changes) == 1
    ],
)
