from datetime import datetime
from decimal import Decimal
from uuid import UUID

from sqlalchemy.orm import Mapped

from services.kernel.orm import Row, by_database


class _Posting(Row):
    __abstract__ = True

    public_id: Mapped[UUID] = by_database()
    key: Mapped[str]
    job_id: Mapped[int]
    job_version_id: Mapped[int]
    destination: Mapped[str]
    board: Mapped[str | None]
    must_have: Mapped[list[str]]
    nice_to_have: Mapped[list[str]]
    shows_pay: Mapped[bool]
    published_at: Mapped[datetime] = by_database()
    ended_at: Mapped[datetime | None]


class Posting(_Posting):
    __tablename__ = "job_posting"

    ended_as: Mapped[str | None]


class AdvertRow(_Posting):
    __tablename__ = "v_advert"

    job_public_id: Mapped[UUID]
    first_published_at: Mapped[datetime]
    state: Mapped[str]
    version_no: Mapped[int]
    title: Mapped[str]
    description: Mapped[str | None]
    location: Mapped[str | None]
    employment_type: Mapped[str | None]
    department: Mapped[str | None]
    brand: Mapped[str | None]
    salary_min: Mapped[Decimal | None]
    salary_max: Mapped[Decimal | None]
    currency: Mapped[str | None]
