from datetime import datetime, time
from uuid import UUID

from sqlalchemy.orm import Mapped

from services.kernel.orm import Json, Row, by_database


class Notification(Row):
    __tablename__ = "notification"

    public_id: Mapped[UUID] = by_database()
    user_id: Mapped[int]
    kind: Mapped[str]
    job_id: Mapped[int | None]
    about: Mapped[str | None]
    text: Mapped[str]
    intent: Mapped[str]
    arguments: Mapped[Json]
    count: Mapped[int]
    created_at: Mapped[datetime] = by_database()
    read_at: Mapped[datetime | None]
    due_at: Mapped[datetime | None] = by_database()
    attempts: Mapped[int] = by_database()
    sent_by: Mapped[str | None]


class Preference(Row):
    __tablename__ = "notification_preference"

    user_id: Mapped[int]
    modes: Mapped[Json]
    digest_at: Mapped[time]
    agenda_at: Mapped[time | None]
    quiet_from: Mapped[time | None]
    quiet_until: Mapped[time | None]
    quiet_weekends: Mapped[bool]
    time_zone: Mapped[str | None]
