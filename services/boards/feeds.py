"""What each feed lists. Anyone may read them."""

from sqlalchemy import select

from services.boards.dto import Feed
from services.boards.settings import board_key, board_settings
from services.identity.service import CompanyRow
from services.kernel.context import Context
from services.posting.dto import Advert
from services.posting.service import advert_at, live_adverts
from services.requisition.dto import Question
from services.requisition.service import questions_of


def feed_for(ctx: Context, board: str | None) -> Feed:
    """With no board, the careers site's public adverts."""
    settings = board_settings()
    if board is None:
        adverts = live_adverts(ctx, "careers_site")
    else:
        adverts = [each for each in live_adverts(ctx, "indeed", "linkedin", "other_board") if is_on(each, board)]
    asking = adverts if board == "indeed" and settings.takes_indeed_apply else []
    return Feed(
        company=ctx.session.scalar(select(CompanyRow.name)) or "",
        base_url=ctx.caller.runtime.settings.base_url,
        settings=settings,
        adverts=adverts,
        with_questions={each.key for each in asking if questions_of(ctx, each.job_version_id)},
    )


def indeed_questions(ctx: Context, key: str) -> list[Question] | None:
    advert = advert_at(ctx, key)
    if not (advert and advert.destination == "indeed" and advert.state == "live"):
        return None
    return questions_of(ctx, advert.job_version_id)


def is_on(advert: Advert, board: str) -> bool:
    return advert.destination not in ("careers_site", "internal") and board_key(advert.place) == board_key(board)
