from datetime import datetime

from sqlalchemy.orm import Mapped

from services.kernel.orm import Row, by_database


class Agency(Row):
    __tablename__ = "agency"

    name: Mapped[str]
    name_key: Mapped[str] = by_database()
    contact_email: Mapped[str]
    created_by_user_id: Mapped[int] = by_database()
    withdrawn_at: Mapped[datetime | None]


class AgencyJob(Row):
    __tablename__ = "agency_job"

    agency_id: Mapped[int]
    job_id: Mapped[int]
    ended_at: Mapped[datetime | None]


class SourceForm(Row):
    __tablename__ = "source_form"

    key: Mapped[str]
    kind: Mapped[str]
    name: Mapped[str]
    name_key: Mapped[str] = by_database()
    job_id: Mapped[int | None]
    pool: Mapped[str | None]
    created_by_user_id: Mapped[int] = by_database()
    closed_at: Mapped[datetime | None]


class _Attribution(Row):
    __abstract__ = True

    agency_id: Mapped[int | None]
    source_form_id: Mapped[int | None]
    contact: Mapped[str | None]
    referrer: Mapped[str | None]


class Attribution(_Attribution):
    __tablename__ = "attribution"


class AttributionRow(_Attribution):
    __tablename__ = "v_attribution"

    referrer_user_id: Mapped[int | None]
    reference_code: Mapped[str]
    channel_key: Mapped[str]
    via: Mapped[str | None]
    job_id: Mapped[int | None]
    received_at: Mapped[datetime]
    state: Mapped[str]
    name: Mapped[str | None]
    candidate_id: Mapped[int | None]
    job_application_id: Mapped[int | None]
    progress: Mapped[str]


class FirstClaim(Row):
    __tablename__ = "v_first_claim"

    first_id: Mapped[int]
    first_at: Mapped[datetime]
    first_source: Mapped[str]
    known_since: Mapped[datetime | None]
