from datetime import datetime
from decimal import Decimal
from uuid import UUID

from sqlalchemy.orm import Mapped, mapped_column

from services.kernel.orm import Base, Json, Row, by_database, in_schema


class ModelVersion(Row):
    __tablename__ = "model_version"
    __table_args__ = in_schema("ai")

    name: Mapped[str]
    version: Mapped[str]


class PromptVersion(Row):
    __tablename__ = "prompt_version"
    __table_args__ = in_schema("ai")

    capability_key: Mapped[str]
    version: Mapped[str]
    template: Mapped[str]


class _RunColumns(Row):
    __abstract__ = True
    __table_args__ = in_schema("ai")

    public_id: Mapped[UUID] = by_database()
    capability_key: Mapped[str]
    subjects: Mapped[list[str]]
    status: Mapped[str]
    summary: Mapped[str]
    latency_ms: Mapped[int]
    input_tokens: Mapped[int | None]
    output_tokens: Mapped[int | None]
    cost_amount: Mapped[Decimal | None]
    cost_currency_code: Mapped[str | None]


class Run(_RunColumns):
    __tablename__ = "run"

    model_version_id: Mapped[int]
    prompt_version_id: Mapped[int | None]


class RunContent(Base):
    __tablename__ = "run_content"
    __table_args__ = in_schema("ai")

    run_id: Mapped[int] = mapped_column(primary_key=True)
    input: Mapped[Json | None]
    output: Mapped[Json | None]


class RunRow(_RunColumns):
    __tablename__ = "v_run"

    created_at: Mapped[datetime]
    capability: Mapped[str]
    model: Mapped[str]
    model_version: Mapped[str]
    prompt_version: Mapped[str | None]
    user_id: Mapped[int | None]
    user_name: Mapped[str | None]
    request_id: Mapped[UUID | None]


class RunVerdict(Row):
    __tablename__ = "run_verdict"
    __table_args__ = in_schema("ai")

    run_id: Mapped[int]
    verdict: Mapped[str | None]


class CapabilitySwitch(Row):
    __tablename__ = "capability_switch"
    __table_args__ = in_schema("ai")

    capability_key: Mapped[str]
    is_on: Mapped[bool]
