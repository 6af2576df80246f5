from datetime import date, datetime
from decimal import Decimal
from uuid import UUID

from pgvector.sqlalchemy import HALFVEC
from sqlalchemy import column, table
from sqlalchemy.dialects.postgresql import TSVECTOR
from sqlalchemy.orm import Mapped, mapped_column

from services.candidate.dto import CandidateSummary
from services.kernel.dto import CandidateName
from services.kernel.orm import Base, Json, Row


class Entry(Base):
    __tablename__ = "candidate_search_index"

    candidate_id: Mapped[int] = mapped_column(primary_key=True)
    parse_attempt_id: Mapped[int | None]
    experience_months: Mapped[int | None]
    last_seen_on: Mapped[date]
    summary: Mapped[str] = mapped_column(TSVECTOR)
    document: Mapped[str] = mapped_column(TSVECTOR)


class Person(Row):
    __tablename__ = "v_search_person"

    public_id: Mapped[UUID]
    reference_code: Mapped[str]
    display_name: Mapped[str]
    name_normalised: Mapped[str]
    title: Mapped[str | None]
    employer: Mapped[str | None]
    location: Mapped[str | None]
    experience_months: Mapped[int | None]
    parse_attempt_id: Mapped[int | None]
    skills: Mapped[list[str]]

    def summary(self) -> CandidateSummary:
        return CandidateSummary(
            candidate=CandidateName(pk=self.id, id=self.public_id, code=self.reference_code, name=self.display_name),
            title=self.title,
            employer=self.employer,
            location=self.location,
            experience_months=self.experience_months,
        )


class Cv(Base):
    __tablename__ = "v_search_cv"

    candidate_id: Mapped[int] = mapped_column(primary_key=True)
    parse_attempt_id: Mapped[int]
    text: Mapped[str | None]
    profile: Mapped[Json | None]
    embedded_with: Mapped[str | None]


class Applied(Row):
    __tablename__ = "v_search_application"

    candidate_id: Mapped[int]
    job_id: Mapped[int]
    job_code: Mapped[str]
    job_title: Mapped[str]
    status: Mapped[str]
    stage: Mapped[str]
    score: Mapped[Decimal | None]
    applied_at: Mapped[datetime]
    ended_at: Mapped[datetime | None]


class Ranking(Row):
    __tablename__ = "search_ranking"

    version_no: Mapped[int]
    name: Mapped[int]
    title: Mapped[int]
    skills: Mapped[int]
    cv: Mapped[int]
    meaning: Mapped[int]
    recency: Mapped[int]
    score: Mapped[int]


class EmbeddedCv(Base):
    __tablename__ = "embedded_cv"

    parse_attempt_id: Mapped[int] = mapped_column(primary_key=True)
    ai_run_id: Mapped[int]
    model: Mapped[str]


class Passage(Base):
    __tablename__ = "cv_passage"

    parse_attempt_id: Mapped[int] = mapped_column(primary_key=True)
    vector_id: Mapped[int] = mapped_column(primary_key=True)
    starts_at: Mapped[int]
    ends_at: Mapped[int]


VECTOR = table("passage_vector", column("id"), column("model"), column("embedding", HALFVEC()), schema="app")
IDENTIFIER = table("v_search_identifier", *map(column, ("candidate_id", "kind", "value")), schema="app")
FACET = table("v_search_facet", *map(column, ("candidate_id", "facet", "value")), schema="app")
LABEL = table("v_candidate_label", *map(column, ("candidate_id", "kind", "label", "label_key")), schema="app")
