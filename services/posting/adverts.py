"""What the public may read. These check no permission."""

from uuid import UUID

from sqlalchemy import ColumnElement, select

from services.kernel.context import Context
from services.posting.dto import Advert, Destination
from services.posting.models import AdvertRow


def live_adverts(ctx: Context, *destinations: Destination, job_id: int | None = None) -> list[Advert]:
    """Newest first."""
    live = select(AdvertRow).where(AdvertRow.state == "live", AdvertRow.destination.in_(destinations))
    live = live.filter_by(job_id=job_id) if job_id else live
    return list(map(Advert.model_validate, ctx.all(live.order_by(AdvertRow.first_published_at.desc(), AdvertRow.id))))


def advert_at(ctx: Context, key: str) -> Advert | None:
    """The latest with this key, whatever its state."""
    return _latest(ctx, AdvertRow.key == key) if key.isalnum() else None


def advert_as_read(ctx: Context, posting: UUID | int) -> Advert | None:
    """One wording, whatever has become of it."""
    return _latest(ctx, AdvertRow.public_id == posting if isinstance(posting, UUID) else AdvertRow.id == posting)


def _latest(ctx: Context, which: ColumnElement[bool]) -> Advert | None:
    row = ctx.first(select(AdvertRow).where(which).order_by(AdvertRow.id.desc()))
    return Advert.model_validate(row) if row else None
