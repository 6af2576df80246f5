from datetime import datetime
from uuid import UUID

from sqlalchemy.orm import Mapped, column_property, mapped_column

from services.kernel.orm import Row, by_database, in_schema


class CompanyRow(Row):
    __tablename__ = "company"

    name: Mapped[str]
    is_demo: Mapped[bool]
    colour: Mapped[str | None]
    logo: Mapped[bytes | None] = mapped_column(deferred=True)
    has_logo: Mapped[bool] = column_property(logo.is_not(None))


class User(Row):
    __tablename__ = "app_user"

    public_id: Mapped[UUID] = by_database()
    email: Mapped[str]
    name: Mapped[str]
    time_zone: Mapped[str] = by_database()
    date_order: Mapped[str] = by_database()
    entra_tenant_id: Mapped[UUID | None]
    entra_object_id: Mapped[UUID | None]


class RoleRow(Row):
    __tablename__ = "role"
    __table_args__ = in_schema("ref")

    key: Mapped[str]
    sees_scores: Mapped[bool]


class _Scoped(Row):
    __abstract__ = True

    user_id: Mapped[int]
    role_key: Mapped[str]
    business_unit_id: Mapped[int | None]
    department_id: Mapped[int | None]
    job_id: Mapped[int | None]


class RoleGrant(_Scoped):
    __tablename__ = "role_grant"

    revoked_at: Mapped[datetime | None]


class LiveGrant(_Scoped):
    __tablename__ = "v_grant"

    scope: Mapped[str | None]
    is_company_wide: Mapped[bool]


class Credential(Row):
    __tablename__ = "credential"

    user_id: Mapped[int]
    kind: Mapped[str]
    secret_hash: Mapped[bytes]
    expires_at: Mapped[datetime]
    revoked_at: Mapped[datetime | None]
