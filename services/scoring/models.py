from datetime import date, datetime
from decimal import Decimal
from uuid import UUID

from sqlalchemy.orm import Mapped, mapped_column

from services.kernel.orm import Base, Json, Row, by_database


class ConfigVersion(Row):
    __tablename__ = "scoring_config_version"

    version_no: Mapped[int]
    strong_from: Mapped[Decimal]
    partial_from: Mapped[Decimal]
    listed_credit: Mapped[Decimal]
    recent_years: Mapped[int]
    stale_credit: Mapped[Decimal]


class _ResultColumns(Row):
    __abstract__ = True

    public_id: Mapped[UUID] = by_database()
    job_application_id: Mapped[int]
    job_version_id: Mapped[int]
    scoring_config_version_id: Mapped[int]
    vocabulary_version_id: Mapped[int]
    parse_attempt_id: Mapped[int]
    present_on: Mapped[date]
    algorithm_code_version: Mapped[str]
    input_fingerprint: Mapped[bytes]
    overall_score: Mapped[Decimal]
    band: Mapped[str]
    created_at: Mapped[datetime] = by_database()
    is_current: Mapped[bool] = by_database()


class AtsResult(_ResultColumns):
    __tablename__ = "ats_result"


class Scored(_ResultColumns):
    """A result beside the CV that it read. The CV is gone once the person is erased."""

    __tablename__ = "v_scored"

    job_version_no: Mapped[int]
    filename: Mapped[str]
    text: Mapped[str | None]
    profile: Mapped[Json | None]


class CriterionRow(Base):
    __tablename__ = "ats_result_criterion"

    ats_result_id: Mapped[int] = mapped_column(primary_key=True)
    job_requirement_id: Mapped[int] = mapped_column(primary_key=True)
    finding: Mapped[str]
    months: Mapped[int | None]
    normalised_score: Mapped[Decimal]
    weight_applied: Mapped[Decimal]
    contribution: Mapped[Decimal]
    evidence_start: Mapped[int | None]
    evidence_end: Mapped[int | None]


class Scorable(Row):
    __tablename__ = "v_scorable"

    job_id: Mapped[int]
    candidate_id: Mapped[int]
    document_id: Mapped[int]
    parse_attempt_id: Mapped[int]
    received_on: Mapped[date]
    text: Mapped[str]
    profile: Mapped[Json]
