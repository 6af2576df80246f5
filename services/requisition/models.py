from datetime import datetime
from decimal import Decimal

from sqlalchemy import ColumnElement
from sqlalchemy.orm import Mapped

from services.kernel.access import Subject
from services.kernel.orm import Record, Row, by_database


class Job(Record):
    __tablename__ = "job"
    subject = Subject.JOB

    status_key: Mapped[str] = by_database()
    business_unit_id: Mapped[int | None]
    department_id: Mapped[int | None]
    current_version_id: Mapped[int | None] = by_database()

    @classmethod
    def is_live(cls) -> ColumnElement[bool]:
        return cls.status_key != "discarded"


class _Content(Row):
    __abstract__ = True

    job_id: Mapped[int]
    title: Mapped[str]
    description: Mapped[str | None]
    location: Mapped[str | None]
    employment_type_key: Mapped[str | None]
    vacancies: Mapped[int]
    salary_min_amount: Mapped[Decimal | None]
    salary_max_amount: Mapped[Decimal | None]
    salary_currency_code: Mapped[str | None]
    content_hash: Mapped[bytes]


class JobDraft(_Content):
    __tablename__ = "job_draft"

    submitted_at: Mapped[datetime | None]
    submitted_by_user_id: Mapped[int | None]
    change_reason: Mapped[str | None]


class JobVersion(_Content):
    __tablename__ = "job_version"

    version_no: Mapped[int]
    change_reason: Mapped[str]


class _Requirement(Row):
    __abstract__ = True

    kind: Mapped[str]
    term: Mapped[str | None]
    threshold: Mapped[str | None]
    years: Mapped[Decimal | None]
    is_mandatory: Mapped[bool]
    importance: Mapped[Decimal]
    display_order: Mapped[int]


class DraftRequirement(_Requirement):
    __tablename__ = "draft_requirement"

    job_draft_id: Mapped[int]


class JobRequirement(_Requirement):
    __tablename__ = "job_requirement"

    job_version_id: Mapped[int]
    weight: Mapped[Decimal]


class _Question(Row):
    __abstract__ = True

    wording: Mapped[str]
    kind: Mapped[str]
    options: Mapped[list[str]]
    required: Mapped[bool]
    is_about_pay: Mapped[bool]
    display_order: Mapped[int]


class DraftQuestion(_Question):
    __tablename__ = "draft_question"

    job_draft_id: Mapped[int]


class JobQuestion(_Question):
    __tablename__ = "job_question"

    job_version_id: Mapped[int]


class JobRow(Record):
    __tablename__ = "v_job"
    subject = Subject.JOB

    status_key: Mapped[str]
    current_version_id: Mapped[int | None]
    title: Mapped[str]
    location: Mapped[str | None]
    version_no: Mapped[int | None]
    awaits_approval: Mapped[bool]
    has_draft: Mapped[bool]
    department: Mapped[str | None]
    brand: Mapped[str | None]
    owner_id: Mapped[int | None]
    owner: Mapped[str | None]


class ActiveApplication(Row):
    __tablename__ = "v_active_application"

    job_id: Mapped[int]
