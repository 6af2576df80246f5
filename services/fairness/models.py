from datetime import datetime
from decimal import Decimal
from uuid import UUID

from sqlalchemy.orm import Mapped

from services.kernel.orm import Row, by_database


class EvaluationRun(Row):
    __tablename__ = "evaluation_run"

    scoring_config_version_id: Mapped[int]
    cvs: Mapped[int]
    swaps: Mapped[int]
    failures: Mapped[list[str]]
    has_passed: Mapped[bool] = by_database()
    created_at: Mapped[datetime] = by_database()


class _DatasetColumns(Row):
    __abstract__ = True

    public_id: Mapped[UUID] = by_database()
    name: Mapped[str]
    file_sha256: Mapped[str]
    scores_from: Mapped[str | None]
    selection_from: Mapped[str | None]
    median: Mapped[Decimal | None]
    job_id: Mapped[int | None]
    job_version_no: Mapped[int | None]
    scoring_config_version_id: Mapped[int | None]
    created_at: Mapped[datetime] = by_database()


class Dataset(_DatasetColumns):
    __tablename__ = "evaluation_dataset"


class DatasetRow(_DatasetColumns):
    __tablename__ = "v_evaluation_dataset"

    created_by: Mapped[str]
    configuration: Mapped[str | None]


class Metric(Row):
    __tablename__ = "evaluation_metric"

    evaluation_dataset_id: Mapped[int]
    sex: Mapped[str | None]
    race: Mapped[str | None]
    applicants: Mapped[int]
    decided: Mapped[int]
    selected: Mapped[int]
    scored: Mapped[int]
    above_median: Mapped[int]
