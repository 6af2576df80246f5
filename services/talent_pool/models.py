from datetime import datetime

from sqlalchemy.orm import Mapped

from services.kernel.orm import Json, Row, by_database


class Endable(Row):
    __abstract__ = True

    created_at: Mapped[datetime] = by_database()
    deleted_at: Mapped[datetime | None]


class Tag(Endable):
    __tablename__ = "candidate_tag"

    candidate_id: Mapped[int]
    label: Mapped[str]
    label_key: Mapped[str] = by_database()


class Membership(Endable):
    __tablename__ = "talent_pool_membership"

    talent_pool_id: Mapped[int]
    candidate_id: Mapped[int]
    reason: Mapped[str | None]
    added_by_user_id: Mapped[int] = by_database()


class Group(Endable):
    """Pools and saved searches share one set of names, so that a name never needs its kind."""

    __abstract__ = True

    name: Mapped[str]
    name_key: Mapped[str] = by_database()
    created_by_user_id: Mapped[int] = by_database()


class Pool(Group):
    __tablename__ = "talent_pool"


class Segment(Group):
    __tablename__ = "saved_segment"

    criteria: Mapped[Json]
