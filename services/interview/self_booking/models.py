from datetime import datetime

from sqlalchemy.orm import Mapped

from services.kernel.orm import Json, Row, by_database


class _Invite(Row):
    __abstract__ = True

    job_application_id: Mapped[int]
    organiser_user_id: Mapped[int]
    closes_at: Mapped[datetime]
    none_suited_at: Mapped[datetime | None]


class Invite(_Invite):
    __tablename__ = "booking_invite"

    plan: Mapped[Json]
    period: Mapped[Json]
    times_chosen: Mapped[int] = by_database()
    is_closed: Mapped[bool] = by_database()


class InviteRow(_Invite):
    __tablename__ = "v_booking_invite"

    candidate_id: Mapped[int]
    job_id: Mapped[int]
    status: Mapped[str]
    is_live: Mapped[bool]
    has_booked: Mapped[bool]
