"""What time does to offers. It expires them and reminds people; it never ends an application."""

from collections.abc import Callable

from sqlalchemy import ColumnElement, column, func, select, table

from services.candidate_access.service import current_link
from services.kernel.context import Caller, Context
from services.kernel.queue import task
from services.mail.dto import LINK
from services.mail.service import follow_up, letter_to
from services.offer.issuing import TOPIC
from services.offer.models import Offer
from services.offer.own_page import deadline_of
from services.offer.reading import view_offer
from services.offer.telling import WAITING_DAYS, tell, tell_its_people
from services.requisition.service import turns_at

_JOB = table("job", column("id"), column("status_key"), schema="app")


@task("maintenance", cron="*/10 * * * *")
def watch_offers(caller: Caller) -> None:
    is_out = Offer.status_key.in_(("issued", "negotiating"))
    _for_each(caller, "offer.expire", is_out & (Offer.expires_at <= func.now()), _expire)
    _for_each(caller, "offer.remind", is_out & (Offer.remind_at <= func.now()), _remind)
    _for_each(caller, "offer.remind", Offer.waiting_step_id.is_not(None) & (Offer.chase_at <= func.now()), _chase)


def _for_each(caller: Caller, action: str, is_due: ColumnElement[bool], do: Callable[[Context, Offer], None]) -> None:
    with caller.transaction(action) as ctx:
        for offer in ctx.all(select(Offer).where(is_due).with_for_update(key_share=True, skip_locked=True)):
            do(ctx, offer)


def _expire(ctx: Context, offer: Offer) -> None:
    offer.status_key, offer.remind_at = "expired", None
    tell_its_people(ctx, offer.id, "offer_news", "has expired with no answer. The application is still active.")


def _remind(ctx: Context, row: Offer) -> None:
    """Someone who is negotiating, has a revision on its way, or whose job is not open, is not hurried."""
    row.remind_at = None
    offer, link, is_reminded = view_offer(ctx, row.id), current_link(ctx, "offer", row.id), False
    is_job_open = ctx.count(select(_JOB).filter_by(id=offer.job.pk, status_key="open"))
    if link and is_job_open and offer.state == offer.approval == "issued":
        text = (
            f"Our offer for the position of {offer.job.title} is open until {deadline_of(ctx, offer)}. "
            f"You can read it and answer here:\n\n{LINK}\n\nIf you need more time, please reply to this mail."
        )
        draft = letter_to(ctx, offer.application, f"A reminder of your offer: {offer.job.title}", text, link=link)
        is_reminded = follow_up(ctx, draft, TOPIC, row.id)
    news = f"expires within two days. The candidate has {'' if is_reminded else 'not '}been reminded."
    tell_its_people(ctx, row.id, "offer_news", news)


def _chase(ctx: Context, offer: Offer) -> None:
    """Once for each step."""
    offer.chase_at = None
    for turn in turns_at(ctx, [offer.waiting_step_id or 0]).values():
        tell(ctx, offer, "approval_needed", f"has waited {WAITING_DAYS} days for your approval.", *turn.takers())
        who = " or ".join(turn.takers().values()) or "a step that nobody can take"
        tell(ctx, offer, "offer_news", f"has waited {WAITING_DAYS} days for {who}.", turn.step.submitted_by_user_id)
