"""What a visitor to the careers site finds. Staff who are signed in also find the internal adverts."""

import re
from datetime import UTC, datetime, timedelta
from uuid import UUID
from weakref import WeakKeyDictionary

from anyascii import anyascii
from sqlalchemy import Engine, select

from services.careers.dto import Notices, Opening, Openings, Search
from services.identity.service import CompanyRow
from services.intake.dto import AI_NOTICE
from services.kernel.context import Context
from services.posting.dto import OWN_SITE, Advert
from services.posting.service import advert_as_read, advert_at, live_adverts
from services.requisition.dto import Question
from services.requisition.service import questions_of

_MOST_WORDS = 12
_GRACE = timedelta(days=1)
_QUESTIONS: WeakKeyDictionary[Engine, dict[int, list[Question]]] = WeakKeyDictionary()
_COMPANY = select(CompanyRow.__table__.c.name)


def find_openings(ctx: Context, search: Search, *, is_staff: bool) -> Openings:
    """Each word must begin a word of the advert. Those with all of them in the title come first."""
    adverts = live_adverts(ctx, *(OWN_SITE if is_staff else ("careers_site",)))
    wanted = _words(search.words)[:_MOST_WORDS]
    found = [
        each
        for each in adverts
        if search.location in ("", each.location) and search.department in ("", each.department)
        if not wanted or _has_all(wanted, _searchable(each))
    ]
    return Openings(
        found=sorted(found, key=lambda each: not _has_all(wanted, each.title)),
        total=len(adverts),
        locations=sorted({each.location for each in adverts if each.location}),
        departments=sorted({each.department for each in adverts if each.department}),
    )


def opening_at(ctx: Context, slug: str, *, is_staff: bool, as_read: UUID | None = None) -> Opening | None:
    """With `as_read`, in the words that someone had before them, though they have been replaced since."""
    advert = advert_at(ctx, slug.rpartition("-")[2])  # Only the key counts, so a link outlives a change of title.
    if advert is None or (advert.destination == "internal" and not is_staff):
        return None
    earlier = advert_as_read(ctx, as_read) if as_read and as_read != advert.public_id else None
    if earlier and (earlier.key, earlier.destination) == (advert.key, advert.destination):
        advert = earlier.model_copy(update={"state": advert.state, "ended_at": advert.ended_at})
    was_begun = as_read == advert.public_id and (not advert.ended_at or datetime.now(UTC) < advert.ended_at + _GRACE)
    own = [] if advert.destination in OWN_SITE else live_adverts(ctx, "careers_site", job_id=advert.job_id)
    company = ctx.session.scalars(_COMPANY).one()
    asked, is_open = _questions(ctx, advert.job_version_id), advert.state == "live" or was_begun
    return Opening(advert, asked, notices_of(company), [*own, advert][0].path, is_open)


def notices_of(company: str) -> Notices:
    return Notices(
        ai=f"{AI_NOTICE} To ask how it was used, or to be assessed in another way, reply to the mail that we send you.",
        application=f"I agree that {company} may keep and use my details, CV and answers to consider me for this job.",
        talent_pool=f"{company} may also keep them to tell me about other jobs.",
    )


def _questions(ctx: Context, version_id: int) -> list[Question]:
    """An approved version never changes, and every form that is sent needs them."""
    known = _QUESTIONS.setdefault(ctx.caller.runtime.engine, {})
    if version_id not in known:
        known[version_id] = questions_of(ctx, version_id)
    return known[version_id]


def _searchable(advert: Advert) -> str:
    about = advert.title, advert.location, advert.department, advert.brand, advert.employment_type, advert.description
    return " ".join(filter(None, (*about, *advert.must_have, *advert.nice_to_have)))


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9][a-z0-9+#]*", anyascii(text).lower())


def _has_all(wanted: list[str], text: str) -> bool:
    spaced = " " + " ".join(_words(text))
    return all(f" {word.removesuffix('s') if len(word) > 4 else word}" in spaced for word in wanted)
