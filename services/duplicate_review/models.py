from datetime import datetime
from decimal import Decimal
from typing import Any

from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Mapped, mapped_column

from services.kernel.orm import Base, Json, Row, by_database


class MatchingConfig(Row):
    __tablename__ = "matching_config_version"

    version_no: Mapped[int]
    flag_from: Mapped[Decimal]
    most_sharers: Mapped[int]
    weights: Mapped[Json]


class StoredPair(Row):
    __tablename__ = "duplicate_candidate_pair"

    candidate_a_id: Mapped[int]
    candidate_b_id: Mapped[int]
    match_score: Mapped[Decimal]
    signals: Mapped[list[Any]] = mapped_column(JSONB)
    detector_name: Mapped[str]
    detector_version: Mapped[str]
    matching_config_version_id: Mapped[int]
    state: Mapped[str] = by_database()
    reviewed_by_user_id: Mapped[int | None]
    reviewed_at: Mapped[datetime | None]
    note: Mapped[str | None]


class PairRow(Base):
    __tablename__ = "v_duplicate"

    candidate_id: Mapped[int] = mapped_column(primary_key=True)
    other_id: Mapped[int] = mapped_column(primary_key=True)
    pair_id: Mapped[int]
    state: Mapped[str]
    match_score: Mapped[Decimal]
    signals: Mapped[list[Any]] = mapped_column(JSONB)
    detected_at: Mapped[datetime]
    reviewed_by: Mapped[str | None]
    note: Mapped[str | None]


class Check(Base):
    __tablename__ = "duplicate_check"

    candidate_id: Mapped[int] = mapped_column(primary_key=True)
    matching_config_version_id: Mapped[int | None]
    detector_version: Mapped[str | None]


class StoredMerge(Row):
    __tablename__ = "candidate_merge"

    surviving_candidate_id: Mapped[int]
    merged_candidate_id: Mapped[int]
    performed_at: Mapped[datetime]
    reversed_at: Mapped[datetime | None]
