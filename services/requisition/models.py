from datetime import datetime
from decimal import Decimal

from sqlalchemy import ARRAY, BigInteger, ColumnElement
from sqlalchemy.orm import Mapped, mapped_column

from services.kernel.access import Subject
from services.kernel.orm import Record, Row, by_database


class Job(Record):
    __tablename__ = "job"
    subject = Subject.JOB

    status_key: Mapped[str] = by_database()
    closed_as: Mapped[str | None] = by_database()
    business_unit_id: Mapped[int | None]
    department_id: Mapped[int | None]
    current_version_id: Mapped[int | None] = by_database()
    created_by_user_id: Mapped[int] = by_database()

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

    edited_by_user_id: Mapped[int | None]
    waiting_step_id: Mapped[int | None]
    remind_at: Mapped[datetime | None]


class JobVersion(_Content):
    __tablename__ = "job_version"

    version_no: Mapped[int]
    change_reason: Mapped[str]
    submission_id: Mapped[int]
    created_at: Mapped[datetime] = by_database()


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
    closed_as: Mapped[str | None]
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


class _Step(Row):
    __abstract__ = True

    step_no: Mapped[int]
    role_key: Mapped[str | None]
    user_id: Mapped[int | None]


class ChainStep(_Step):
    __tablename__ = "approval_chain_step"

    subject: Mapped[str]
    department_id: Mapped[int | None]


class ChainStepRow(_Step):
    __tablename__ = "v_approval_chain_step"

    subject: Mapped[str]
    department_id: Mapped[int | None]
    department: Mapped[str | None]
    user_name: Mapped[str | None]


class Submission(Row):
    __tablename__ = "job_submission"

    job_id: Mapped[int]
    content_hash: Mapped[bytes | None]
    offer_version_id: Mapped[int | None]
    reason: Mapped[str | None]


class Step(_Step):
    __tablename__ = "approval_step"

    submission_id: Mapped[int]


class Decision(Row):
    __tablename__ = "approval_decision"

    step_id: Mapped[int]
    decision: Mapped[str]
    note: Mapped[str | None]
    for_user_id: Mapped[int | None]
    content_hash: Mapped[bytes | None]


class StepRow(_Step):
    __tablename__ = "v_approval_step"

    user_name: Mapped[str | None]
    submission_id: Mapped[int]
    job_id: Mapped[int]
    offer_version_id: Mapped[int | None]
    barred_user_ids: Mapped[list[int]] = mapped_column(ARRAY(BigInteger))
    reason: Mapped[str | None]
    submitted_at: Mapped[datetime]
    submitted_by_user_id: Mapped[int]
    submitted_by: Mapped[str]
    decision: Mapped[str | None]
    note: Mapped[str | None]
    decided_at: Mapped[datetime | None]
    decided_by_user_id: Mapped[int | None]
    decided_by: Mapped[str | None]


class StatusChangeRow(Row):
    __tablename__ = "v_job_status_change"

    job_id: Mapped[int]
    status_key: Mapped[str]
    valid_from: Mapped[datetime]
    changed_by: Mapped[str | None]
    reason: Mapped[str | None]


class ActiveApplication(Row):
    __tablename__ = "v_active_application"

    job_id: Mapped[int]
