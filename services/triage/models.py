from datetime import datetime

from sqlalchemy import ARRAY, BigInteger
from sqlalchemy.orm import Mapped, mapped_column

from services.kernel.orm import Base, Json, Row


class _Answer(Row):
    __abstract__ = True

    job_application_id: Mapped[int]
    user_id: Mapped[int]
    answer: Mapped[str | None]
    comment: Mapped[str | None]
    answered_at: Mapped[datetime | None]


class _Request(_Answer):
    __abstract__ = True

    stage_id: Mapped[int]
    asked_by_user_id: Mapped[int | None]
    asked_at: Mapped[datetime | None]
    note: Mapped[str | None]


class Verdict(_Request):
    __tablename__ = "verdict"

    is_opinion: Mapped[bool]


class OpinionRow(_Request):
    __tablename__ = "v_opinion"

    job_id: Mapped[int]
    candidate_id: Mapped[int]
    status_key: Mapped[str]
    user_name: Mapped[str]
    asked_by: Mapped[str | None]


class OwedOpinion(Row):
    __tablename__ = "v_opinion_owed"

    user_id: Mapped[int]
    job_application_id: Mapped[int]
    job_id: Mapped[int]
    candidate_id: Mapped[int]


class StandingVerdict(_Answer):
    __tablename__ = "v_standing_verdict"

    job_id: Mapped[int]
    is_opinion: Mapped[bool]


class Place(Base):
    __tablename__ = "triage_place"

    user_id: Mapped[int] = mapped_column(primary_key=True)
    queue: Mapped[Json]
    on_screen: Mapped[list[int]] = mapped_column(ARRAY(BigInteger))
    seen_at: Mapped[datetime]


class TransferLink(Row):
    __tablename__ = "application_transfer"

    from_application_id: Mapped[int]
    to_application_id: Mapped[int]
