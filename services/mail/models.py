from datetime import datetime
from uuid import UUID

from sqlalchemy import column, table
from sqlalchemy.orm import Mapped

from services.kernel.orm import Row, by_database

APPLICATION = table("job_application", column("id"), column("candidate_id"), column("status_key"), schema="app")
CANDIDATE = table("candidate", column("id"), column("location_text"), schema="app")
OWNER = table("v_application_owner", column("id"), column("user_id"), schema="app")
STAFF = table("app_user", column("id"), column("email"), schema="app")
GRANT = table("v_grant", column("user_id"), schema="app")
FILE = table("stored_file", column("id"), column("sha256"), column("media_type"), column("threat"), schema="app")
COMPANY = table("company", column("name"), column("is_demo"), schema="app")


class TemplateVersion(Row):
    __tablename__ = "mail_template_version"

    name: Mapped[str]
    version_no: Mapped[int]
    subject: Mapped[str]
    body: Mapped[str]
    sender: Mapped[str | None]
    reply_to: Mapped[str | None]
    is_retired: Mapped[bool]
    created_at: Mapped[datetime] = by_database()


class _Message(Row):
    __abstract__ = True

    public_id: Mapped[UUID] = by_database()
    candidate_id: Mapped[int | None]
    job_id: Mapped[int | None]
    job_application_id: Mapped[int | None]
    staff_user_id: Mapped[int | None]
    author_user_id: Mapped[int | None]
    template_version_id: Mapped[int | None]
    candidate_access_id: Mapped[int | None]
    announces_policy_id: Mapped[int | None]
    under_policy_id: Mapped[int | None]
    holds_pay: Mapped[bool] = by_database()
    is_rejection: Mapped[bool] = by_database()
    state: Mapped[str] = by_database()
    is_dealt_with: Mapped[bool] = by_database()
    due_at: Mapped[datetime] = by_database()
    changed_at: Mapped[datetime] = by_database()
    created_at: Mapped[datetime] = by_database()


class _Words(Row):
    __abstract__ = True

    address: Mapped[str]
    sender: Mapped[str | None]
    reply_to: Mapped[str | None]
    subject: Mapped[str]
    body: Mapped[str]
    problem: Mapped[str | None]


class Message(_Message):
    __tablename__ = "mail_message"

    raw_intake_id: Mapped[int | None]
    answers_id: Mapped[int | None]
    message_id: Mapped[str | None]
    transport: Mapped[str | None]
    reference: Mapped[str | None]
    attempts: Mapped[int] = by_database()
    expires_at: Mapped[datetime] = by_database()
    handed_over_at: Mapped[datetime | None]


class Content(_Words):
    __tablename__ = "mail_content"

    their_id: Mapped[str | None]


class MessageRow(_Message, _Words):
    __tablename__ = "v_mail"

    template: Mapped[str | None]
    template_version: Mapped[int | None]
    author_name: Mapped[str | None]
    allowed_by: Mapped[str | None]
    attachments: Mapped[list[str]]


class Attached(Row):
    __tablename__ = "mail_attachment"

    mail_message_id: Mapped[int]
    filename: Mapped[str]
    media_type: Mapped[str]
    content: Mapped[bytes]


class Policy(Row):
    __tablename__ = "mail_policy"

    topic: Mapped[str]
    subject_id: Mapped[int | None]
    job_application_id: Mapped[int | None]
    job_id: Mapped[int | None]
    announced: Mapped[str]
    confirmation_id: Mapped[int | None] = by_database()
    confirmed_by: Mapped[int] = by_database()
    ended_at: Mapped[datetime | None]


class Secret(Row):
    __tablename__ = "mail_secret"

    secret: Mapped[str]


class RouteRow(Row):
    __tablename__ = "mail_route"

    transport: Mapped[str | None]
    sender: Mapped[str | None]
    paused_until: Mapped[datetime | None]


class AddressRow(Row):
    __tablename__ = "v_mail_address"

    candidate_id: Mapped[int]
    address: Mapped[str]
    is_identifying: Mapped[bool]
    has_bounced: Mapped[bool]
