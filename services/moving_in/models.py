from datetime import datetime
from uuid import UUID

from sqlalchemy.orm import Mapped

from services.kernel.orm import Json, Row, by_database, in_schema


class StagedSheet(Row):
    __tablename__ = "import_sheet"
    __table_args__ = in_schema("staging")

    public_id: Mapped[UUID] = by_database()
    user_id: Mapped[int]
    filename: Mapped[str]
    raw_intake_id: Mapped[int | None]
    content: Mapped[bytes]
    cvs: Mapped[Json]
    """Stored files by their names."""
    created_at: Mapped[datetime] = by_database()


class Batch(Row):
    __tablename__ = "import_batch"

    code: Mapped[str] = by_database()
    filename: Mapped[str]
    headings: Mapped[list[str]]
    row_count: Mapped[int]
    state: Mapped[str] = by_database()
    confirmed_by_user_id: Mapped[int] = by_database()
    reversed_by_user_id: Mapped[int | None]
    created_at: Mapped[datetime] = by_database()
