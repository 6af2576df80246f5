from datetime import datetime
from uuid import UUID

from sqlalchemy.orm import Mapped

from services.kernel.orm import Json, Row, by_database


class _StoredCall(Row):
    __abstract__ = True

    public_id: Mapped[UUID] = by_database()
    user_id: Mapped[int]
    conversation: Mapped[UUID | None]
    intent: Mapped[str]
    row_versions: Mapped[Json]
    subjects: Mapped[list[str]]
    created_at: Mapped[datetime] = by_database()


class StoredPreview(_StoredCall):
    __tablename__ = "confirmation"

    arguments: Mapped[Json]
    shown: Mapped[Json]
    ai_run_id: Mapped[int | None]
    state: Mapped[str] = by_database()
    expires_at: Mapped[datetime]


class UndoStep(_StoredCall):
    __tablename__ = "undo_step"

    arguments: Mapped[Json | None]
    is_undone: Mapped[bool] = by_database()
