from datetime import datetime

from sqlalchemy import Integer, func
from sqlalchemy.orm import Mapped, mapped_column

from services.kernel.orm import Base, Row, by_database


class ChannelConnection(Row):
    __tablename__ = "channel_connection"

    kind: Mapped[str]
    address: Mapped[str]
    credential_ref: Mapped[str]
    state: Mapped[str]
    since: Mapped[datetime]
    changed_at: Mapped[datetime] = mapped_column(default=func.now(), onupdate=func.now())


class Position(Base):
    __tablename__ = "channel_position"

    connection_id: Mapped[int] = mapped_column(primary_key=True)
    cursor: Mapped[str | None]
    since: Mapped[datetime]
    not_before: Mapped[datetime | None]


class InboundItem(Row):
    __tablename__ = "inbound_item"

    connection_id: Mapped[int]
    external_id: Mapped[str]
    received_at: Mapped[datetime]
    state: Mapped[str] = by_database()
    attempts: Mapped[int] = mapped_column(Integer, default=0)
    not_before: Mapped[datetime | None]
    problem: Mapped[str | None]


class IngestionRun(Row):
    __tablename__ = "ingestion_run"

    connection_id: Mapped[int]
    started_at: Mapped[datetime] = by_database()
    outcome: Mapped[str] = by_database()
    taken: Mapped[int] = mapped_column(Integer, default=0)
    failures: Mapped[int] = mapped_column(Integer, default=0)
    was_resync: Mapped[bool] = mapped_column(default=False)
    problem: Mapped[str | None]
