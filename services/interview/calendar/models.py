from datetime import datetime
from uuid import UUID

from sqlalchemy.orm import Mapped

from services.kernel.orm import Json, Row, by_database


class Entry(Row):
    """It has its interview's id."""

    __tablename__ = "interview_calendar"

    booking_invite_id: Mapped[int | None]
    due_at: Mapped[datetime | None]
    leased_until: Mapped[datetime | None]
    attempts: Mapped[int] = by_database()
    problem: Mapped[str | None]
    is_by_candidate: Mapped[bool] = by_database()
    event_key: Mapped[UUID | None]
    mailbox: Mapped[str | None]
    event_id: Mapped[str | None]
    join_url: Mapped[str | None]
    told: Mapped[Json] = by_database()
    sequence: Mapped[int] = by_database()
    candidate_mail_id: Mapped[int | None]
    candidate_knows: Mapped[bool] = by_database()
    candidate_reminded: Mapped[datetime | None]
    panel_reminded: Mapped[datetime | None]

    @property
    def mailed_user_ids(self) -> set[int]:
        return {int(key) for key in self.told if key.isdigit()}
