from datetime import datetime, time, timedelta
from uuid import UUID

from sqlalchemy import ARRAY, BigInteger, ColumnElement, DateTime, column, func, table
from sqlalchemy.orm import Mapped, mapped_column

from services.kernel.orm import Row, by_database

APPLICATION = table("job_application", column("id"), column("candidate_id"), column("status_key"), schema="app")


class PanelMember(Row):
    """Someone who is on a panel whether or not a time is booked."""

    __tablename__ = "panel_member"

    job_application_id: Mapped[int]
    user_id: Mapped[int]


class _Interview(Row):
    __abstract__ = True

    public_id: Mapped[UUID] = by_database()
    job_application_id: Mapped[int]
    loop_id: Mapped[UUID | None]
    title: Mapped[str]
    mode: Mapped[str]
    location: Mapped[str | None]
    starts_at: Mapped[datetime]
    ends_at: Mapped[datetime]
    scheduling_timezone: Mapped[str]
    candidate_timezone: Mapped[str]
    missed_by: Mapped[str | None]
    revision: Mapped[int] = by_database()
    organiser_user_id: Mapped[int]


class Interview(_Interview):
    __tablename__ = "interview"

    local_start_wall: Mapped[datetime] = mapped_column(DateTime(timezone=False))
    status_key: Mapped[str] = by_database()


class InterviewRow(_Interview):
    __tablename__ = "v_interview"

    status: Mapped[str]
    candidate_id: Mapped[int]
    candidate_public_id: Mapped[UUID]
    candidate_code: Mapped[str]
    candidate_name: Mapped[str]
    job_id: Mapped[int]
    job_public_id: Mapped[UUID]
    job_code: Mapped[str]
    job_title: Mapped[str]
    panel_user_ids: Mapped[list[int]] = mapped_column(ARRAY(BigInteger))

    @classmethod
    def is_upcoming(cls) -> ColumnElement[bool]:
        """Or under way. No interview lasts a day, and that bound lets the index do the work."""
        return (cls.status == "scheduled") & (cls.starts_at > func.now() - timedelta(days=1))


class Participant(Row):
    __tablename__ = "interview_participant"

    interview_id: Mapped[int]
    user_id: Mapped[int]
    starts_at: Mapped[datetime]
    ends_at: Mapped[datetime]
    status_key: Mapped[str] = by_database()


class WorkingHours(Row):
    __tablename__ = "working_hours"

    user_id: Mapped[int]
    timezone: Mapped[str]
    weekday: Mapped[int]
    local_start_time: Mapped[time]
    local_end_time: Mapped[time]


class TimeOff(Row):
    __tablename__ = "time_off"

    user_id: Mapped[int]
    starts_at: Mapped[datetime]
    ends_at: Mapped[datetime]
