from datetime import datetime
from typing import Any

from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Mapped, mapped_column

from services.kernel.orm import Base, Json, Row, by_database


class TemplateVersion(Row):
    __tablename__ = "scorecard_template_version"

    job_id: Mapped[int]
    version_no: Mapped[int]
    criteria: Mapped[list[Any]] = mapped_column(JSONB)
    follows_job: Mapped[bool]
    created_by_user_id: Mapped[int | None]
    created_at: Mapped[datetime] = by_database()


class _Scorecard(Row):
    __abstract__ = True

    job_application_id: Mapped[int]
    user_id: Mapped[int]
    interview_id: Mapped[int | None]
    amends_id: Mapped[int | None]
    recommendation: Mapped[str | None]
    ratings: Mapped[Json]
    created_at: Mapped[datetime] = by_database()


class Scorecard(_Scorecard):
    __tablename__ = "scorecard"

    template_version_id: Mapped[int]


class ScorecardRow(_Scorecard):
    __tablename__ = "v_scorecard"

    candidate_id: Mapped[int]
    user_name: Mapped[str]
    user_email: Mapped[str]
    interview_title: Mapped[str | None]
    notes: Mapped[str | None]
    comments: Mapped[Json | None]
    version_no: Mapped[int]
    criteria: Mapped[list[Any]] = mapped_column(JSONB)


class Words(Row):
    __tablename__ = "scorecard_words"

    notes: Mapped[str | None]
    comments: Mapped[Json]


class Draft(Row):
    __tablename__ = "scorecard_draft"

    job_application_id: Mapped[int]
    user_id: Mapped[int]
    content: Mapped[Json]
    saved_at: Mapped[datetime] = by_database()


class Reminder(Row):
    __tablename__ = "scorecard_reminder"

    job_application_id: Mapped[int]
    user_id: Mapped[int]


class Seat(Base):
    """A place on a panel that has no scorecard yet."""

    __abstract__ = True

    user_id: Mapped[int] = mapped_column(primary_key=True)
    job_application_id: Mapped[int] = mapped_column(primary_key=True)
    since: Mapped[datetime] = mapped_column(primary_key=True)
    user_name: Mapped[str]
    user_email: Mapped[str]
    candidate_id: Mapped[int]
    job_id: Mapped[int]
    interview_id: Mapped[int | None]
    title: Mapped[str | None]
    starts_at: Mapped[datetime | None]
    is_active: Mapped[bool]
    reminded_at: Mapped[datetime | None]


class Awaited(Seat):
    __tablename__ = "v_scorecard_awaited"


class Owed(Seat):
    """Its interview is over or has no booked time, and the application is still active."""

    __tablename__ = "v_scorecard_owed"
