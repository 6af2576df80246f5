from datetime import datetime
from uuid import UUID

from sqlalchemy.orm import Mapped

from services.kernel.orm import Row, by_database


class Webhook(Row):
    __tablename__ = "webhook"

    code: Mapped[str] = by_database()
    url: Mapped[str]
    host: Mapped[str]
    events: Mapped[list[str]]
    with_terms: Mapped[bool]
    secret: Mapped[str]
    removed_at: Mapped[datetime | None]


class Delivery(Row):
    __tablename__ = "webhook_delivery"

    public_id: Mapped[UUID] = by_database()
    webhook_id: Mapped[int]
    type: Mapped[str]
    job_id: Mapped[int | None]
    job_application_id: Mapped[int | None]
    stage_id: Mapped[int | None]
    status: Mapped[str | None]
    occurred_at: Mapped[datetime] = by_database()
    state: Mapped[str] = by_database()
    attempts: Mapped[int] = by_database()
    due_at: Mapped[datetime] = by_database()
    tried_at: Mapped[datetime | None]
    problem: Mapped[str | None]
