from datetime import datetime

from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Mapped, mapped_column

from services.kernel.access import Subject
from services.kernel.orm import Base, Json, Record, Row, by_database


class _Intake(Record):
    __abstract__ = True
    subject = Subject.INTAKE

    channel_key: Mapped[str]
    job_id: Mapped[int | None]
    submitted_by_user_id: Mapped[int | None] = by_database()
    state: Mapped[str] = by_database()
    problem: Mapped[str | None]


class RawIntake(_Intake):
    __tablename__ = "raw_intake"

    payload_sha256: Mapped[bytes]
    via: Mapped[str | None]


class IntakeRow(_Intake):
    __tablename__ = "v_intake"

    received_at: Mapped[datetime]
    is_current_cv: Mapped[bool]
    subjects: Mapped[list[str]]
    submitted_by: Mapped[str | None]
    filename: Mapped[str | None]
    stored_file_id: Mapped[int | None]
    sha256: Mapped[str | None]
    media_type: Mapped[str | None]
    byte_size: Mapped[int | None]
    scan_status: Mapped[str | None]
    is_cover_letter: Mapped[bool]
    parse_attempt_id: Mapped[int | None]
    parser_version: Mapped[str | None]
    candidate_id: Mapped[int | None]
    job_application_id: Mapped[int | None]


class Payload(Base):
    __tablename__ = "raw_intake_payload"

    raw_intake_id: Mapped[int] = mapped_column(primary_key=True)
    payload: Mapped[Json]


class SubmissionRow(Base):
    __tablename__ = "submission"

    raw_intake_id: Mapped[int] = mapped_column(primary_key=True)
    job_posting_id: Mapped[int | None]
    referrer_user_id: Mapped[int | None]
    follows_intake_id: Mapped[int | None]
    verified_at: Mapped[datetime | None]
    withdrawal_asked_at: Mapped[datetime | None]


class Attachment(Base):
    __tablename__ = "raw_intake_attachment"

    raw_intake_id: Mapped[int] = mapped_column(primary_key=True)
    stored_file_id: Mapped[int]
    filename: Mapped[str]


class _Mail(Base):
    __abstract__ = True

    raw_intake_id: Mapped[int] = mapped_column(primary_key=True)
    subject: Mapped[str]
    excerpt: Mapped[str]
    sender: Mapped[str | None]
    is_sender_confirmed: Mapped[bool]
    is_report: Mapped[bool]


class IntakeMail(_Mail):
    __tablename__ = "raw_intake_mail"

    original_file_id: Mapped[int]
    senders: Mapped[list[Json]] = mapped_column(JSONB)
    numbers: Mapped[list[str]]
    job_problem: Mapped[str | None]


class MailRow(_Mail):
    __tablename__ = "v_intake_mail"

    sha256: Mapped[str]
    byte_size: Mapped[int]


class ParseAttempt(Row):
    __tablename__ = "intake_parse_attempt"

    raw_intake_id: Mapped[int]
    ai_run_id: Mapped[int]
    second_ai_run_id: Mapped[int | None]
    status: Mapped[str]


class ParseContent(Base):
    __tablename__ = "intake_parse_content"

    parse_attempt_id: Mapped[int] = mapped_column(primary_key=True)
    text: Mapped[str]
    profile: Mapped[Json]
    issues: Mapped[list[str]]
    is_cover_letter: Mapped[bool]
    findings: Mapped[list[Json]] = mapped_column(JSONB)


class Resolution(Row):
    __tablename__ = "intake_resolution"

    raw_intake_id: Mapped[int]
    resolution_kind: Mapped[str]
    decision_mode: Mapped[str]
    decided_by_user_id: Mapped[int | None]
    candidate_id: Mapped[int | None]
    job_application_id: Mapped[int | None]
    auto_create_evidence: Mapped[list[str] | None]
