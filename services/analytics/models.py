from datetime import datetime, time
from uuid import UUID

from sqlalchemy import ARRAY, BigInteger
from sqlalchemy.orm import Mapped, mapped_column

from services.kernel.downloads import Download
from services.kernel.orm import Json, Row, by_database


class StoredExport(Download):
    __tablename__ = "report_export"

    arguments: Mapped[Json]
    application_ids: Mapped[list[int] | None] = mapped_column(ARRAY(BigInteger))


class Schedule(Row):
    __tablename__ = "report_schedule"

    public_id: Mapped[UUID] = by_database()
    user_id: Mapped[int]
    created_by_user_id: Mapped[int]
    report: Mapped[str]
    filters: Mapped[Json]
    every: Mapped[str]
    day: Mapped[int]
    at: Mapped[time]
    sent_by: Mapped[str]
    next_at: Mapped[datetime | None]
