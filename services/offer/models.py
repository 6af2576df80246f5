from datetime import date, datetime
from decimal import Decimal
from uuid import UUID

from sqlalchemy import column, table
from sqlalchemy.orm import Mapped, mapped_column

from services.kernel.orm import Row, by_database

COMPANY = table("company", column("name"), schema="app")
USER = table("app_user", column("id"), column("name"), column("time_zone"), schema="app")


class _Offer(Row):
    __abstract__ = True

    public_id: Mapped[UUID] = by_database()
    job_application_id: Mapped[int]
    status_key: Mapped[str] = by_database()
    is_open: Mapped[bool] = by_database()
    latest_version_id: Mapped[int | None] = by_database()
    issued_version_id: Mapped[int | None] = by_database()
    waiting_step_id: Mapped[int | None] = by_database()
    expires_at: Mapped[datetime | None]


class Offer(_Offer):
    __tablename__ = "offer"

    chase_at: Mapped[datetime | None] = by_database()
    remind_at: Mapped[datetime | None] = by_database()
    agreed_start_on: Mapped[date | None] = by_database()


class OfferRow(_Offer):
    __tablename__ = "v_offer"

    candidate_id: Mapped[int]
    job_id: Mapped[int]
    application_status: Mapped[str]
    state: Mapped[str]
    approval: Mapped[str]
    owner_id: Mapped[int | None]
    drafted_by_user_id: Mapped[int]
    submitted_by_user_id: Mapped[int | None]
    status_since: Mapped[datetime]
    start_on: Mapped[date | None]


class _Version(Row):
    __abstract__ = True

    offer_id: Mapped[int]
    version_no: Mapped[int]
    currency_code: Mapped[str]
    base_amount: Mapped[Decimal]
    period: Mapped[str]
    bonus_percent: Mapped[Decimal | None]
    bonus_amount: Mapped[Decimal | None]
    sign_on_amount: Mapped[Decimal | None]
    start_on: Mapped[date | None]
    equity: Mapped[str | None]
    conditions: Mapped[str | None]
    reason: Mapped[str | None]


class Version(_Version):
    __tablename__ = "offer_version"

    job_version_id: Mapped[int]


class VersionRow(_Version):
    __tablename__ = "v_offer_version"

    annual_amount: Mapped[Decimal]
    reporting_amount: Mapped[Decimal | None]
    reporting_currency_code: Mapped[str | None]
    rate_date: Mapped[date | None]
    band_min: Mapped[Decimal | None]
    band_max: Mapped[Decimal | None]
    band_currency_code: Mapped[str | None]
    created_by: Mapped[str]
    created_at: Mapped[datetime]
    issued_at: Mapped[datetime | None]


class Part(Row):
    __tablename__ = "offer_part"

    offer_version_id: Mapped[int]
    label: Mapped[str | None]
    amount: Mapped[Decimal | None]
    currency_code: Mapped[str | None]


class Letter(Row):
    __tablename__ = "offer_letter"

    offer_version_id: Mapped[int]
    template_version_id: Mapped[int]
    body: Mapped[str | None]
    pdf: Mapped[bytes | None] = mapped_column(deferred=True)
    issued_by_user_id: Mapped[int] = by_database()


class Answer(Row):
    __tablename__ = "offer_answer"

    offer_version_id: Mapped[int]
    answer: Mapped[str]
    signed_name: Mapped[str | None]
    note: Mapped[str | None]
    is_presumed: Mapped[bool]
    recorded_by_user_id: Mapped[int | None] = by_database()
    created_at: Mapped[datetime] = by_database()


class TemplateVersion(Row):
    __tablename__ = "offer_template_version"

    name: Mapped[str]
    version_no: Mapped[int]
    body: Mapped[str]


class Rate(Row):
    __tablename__ = "fx_rate"

    base_currency_code: Mapped[str]
    quote_currency_code: Mapped[str]
    rate: Mapped[Decimal]
    as_of_date: Mapped[date]
    source: Mapped[str]


class ReportingCurrency(Row):
    __tablename__ = "reporting_currency"

    currency_code: Mapped[str]
