"""A download that one person has asked for, and that only they can fetch, for a day."""

from datetime import datetime
from typing import TypeVar
from uuid import UUID

from sqlalchemy import func, select
from sqlalchemy.orm import Mapped

from services.kernel.access import ActorKind
from services.kernel.context import Context
from services.kernel.errors import NotFound
from services.kernel.orm import Row, by_database, id_or_code


class Download(Row):
    __abstract__ = True

    public_id: Mapped[UUID] = by_database()
    user_id: Mapped[int]
    expires_at: Mapped[datetime]


AnyDownload = TypeVar("AnyDownload", bound=Download)


def own_download(ctx: Context, model: type[AnyDownload], id: str) -> AnyDownload:
    if isinstance(key := id_or_code(id), UUID) and ctx.actor.kind is ActorKind.USER:
        own = select(model).filter_by(public_id=key, user_id=ctx.actor.user_id)
        if stored := ctx.first(own.where(model.expires_at > func.now())):
            return stored
    raise NotFound("There is no such export. Each is for the person who asked for it, and lasts a day.")
