from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from services.kernel.orm import Base, Row, by_database


class Assignment(Row):
    __abstract__ = True

    user_id: Mapped[int]
    role_key: Mapped[str]
    valid_from: Mapped[datetime] = by_database()
    valid_to: Mapped[datetime | None]


class JobAssignment(Assignment):
    __tablename__ = "job_assignment"

    job_id: Mapped[int]


class ApplicationAssignment(Assignment):
    __tablename__ = "job_application_assignment"

    job_application_id: Mapped[int]


class ApplicationOwner(Row):
    __tablename__ = "v_application_owner"

    job_id: Mapped[int]
    user_id: Mapped[int | None]


class AssignmentRow(Base):
    """Of a job, or with `job_application_id` of one of its applications."""

    __tablename__ = "v_assignment"

    job_id: Mapped[int] = mapped_column(primary_key=True)
    job_application_id: Mapped[int | None] = mapped_column(primary_key=True, nullable=True)
    user_id: Mapped[int] = mapped_column(primary_key=True)
    role_key: Mapped[str] = mapped_column(primary_key=True)
    valid_from: Mapped[datetime] = mapped_column(primary_key=True)
    valid_to: Mapped[datetime | None]
    is_live: Mapped[bool]
    """Its job is not closed, and its application has not ended."""
    assigned_by: Mapped[str | None]
    reason: Mapped[str | None]


class Cover(Row):
    __tablename__ = "cover"

    absent_user_id: Mapped[int]
    covering_user_id: Mapped[int]
    starts_at: Mapped[datetime]
    ends_at: Mapped[datetime]
    arranged_by_user_id: Mapped[int] = by_database()
