from datetime import datetime
from uuid import UUID

from sqlalchemy.orm import Mapped

from services.kernel.orm import Json, Row, by_database


class Notification(Row):
    __tablename__ = "notification"

    public_id: Mapped[UUID] = by_database()
    user_id: Mapped[int]
    kind: Mapped[str]
    job_id: Mapped[int | None]
    text: Mapped[str]
    intent: Mapped[str]
    arguments: Mapped[Json]
    created_at: Mapped[datetime] = by_database()
    read_at: Mapped[datetime | None]
