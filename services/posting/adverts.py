"""What the public may read. These check no permission."""

from uuid import UUID

from sqlalchemy import Executable, bindparam, select

from services.kernel.context import Context
from services.posting.dto import Advert, Destination
from services.posting.models import AdvertRow

# Built once, as every visit runs one.
_LATEST = select(AdvertRow.__table__).order_by(AdvertRow.__table__.c.id.desc()).limit(1)
_BY_KEY, _BY_PUBLIC_ID, _BY_ID = (
    _LATEST.filter_by(**{name: bindparam("value")}) for name in ("key", "public_id", "id")
)


def live_adverts(ctx: Context, *destinations: Destination, job_id: int | None = None) -> list[Advert]:
    """Newest first."""
    live = select(AdvertRow).where(AdvertRow.state == "live", AdvertRow.destination.in_(destinations))
    live = live.filter_by(job_id=job_id) if job_id else live
    return list(map(Advert.model_validate, ctx.all(live.order_by(AdvertRow.first_published_at.desc(), AdvertRow.id))))


def advert_at(ctx: Context, key: str) -> Advert | None:
    """The latest with this key, whatever its state."""
    return _one(ctx, _BY_KEY, key) if key.isalnum() else None


def advert_as_read(ctx: Context, posting: UUID | int) -> Advert | None:
    """One wording, whatever has become of it."""
    return _one(ctx, _BY_PUBLIC_ID if isinstance(posting, UUID) else _BY_ID, posting)


def _one(ctx: Context, query: Executable, value: object) -> Advert | None:
    row = ctx.session.execute(query, {"value": value}).mappings().first()
    return Advert.model_validate(dict(row)) if row else None
