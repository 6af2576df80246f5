from datetime import datetime
from decimal import Decimal
from uuid import UUID

from sqlalchemy.orm import Mapped

from services.kernel.orm import Row, by_database


class TemplateVersion(Row):
    __tablename__ = "assessment_template_version"

    name: Mapped[str]
    version_no: Mapped[int]
    brief: Mapped[str]
    days: Mapped[int]
    out_of: Mapped[Decimal | None]
    is_retired: Mapped[bool]


class _Assessment(Row):
    __abstract__ = True

    public_id: Mapped[UUID] = by_database()
    job_application_id: Mapped[int]
    name: Mapped[str]
    brief: Mapped[str | None]
    state: Mapped[str]
    due_at: Mapped[datetime | None]
    time_zone: Mapped[str]
    handed_in_at: Mapped[datetime | None]
    answer: Mapped[str | None]
    result: Mapped[str | None]
    score: Mapped[Decimal | None]
    out_of: Mapped[Decimal | None]
    notes: Mapped[str | None]
    recorded_at: Mapped[datetime | None]
    created_by_user_id: Mapped[int] = by_database()


class Assessment(_Assessment):
    __tablename__ = "assessment"

    template_version_id: Mapped[int | None]
    remind_at: Mapped[datetime | None]
    recorded_by_user_id: Mapped[int | None]


class AssessmentRow(_Assessment):
    """It has expired as soon as its deadline has passed, whether or not the worker has noticed."""

    __tablename__ = "v_assessment"

    candidate_id: Mapped[int]
    job_id: Mapped[int]
    version_no: Mapped[int | None]
    recorded_by: Mapped[str | None]


class _Work(Row):
    __abstract__ = True

    public_id: Mapped[UUID] = by_database()
    assessment_id: Mapped[int]
    filename: Mapped[str]


class Work(_Work):
    __tablename__ = "assessment_file"

    stored_file_id: Mapped[int]


class WorkRow(_Work):
    __tablename__ = "v_assessment_file"

    sha256: Mapped[str]
    media_type: Mapped[str]
    byte_size: Mapped[int]
