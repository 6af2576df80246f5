from datetime import datetime

from sqlalchemy import ColumnElement, func
from sqlalchemy.orm import Mapped

from services.candidate_access.dto import Link
from services.kernel.orm import Row


class Access(Row):
    __tablename__ = "candidate_access"

    scope: Mapped[str]
    subject_id: Mapped[int]
    job_application_id: Mapped[int | None]
    expires_at: Mapped[datetime]
    consumed_at: Mapped[datetime | None]
    revoked_at: Mapped[datetime | None]

    @classmethod
    def is_open(cls) -> ColumnElement[bool]:
        return cls.revoked_at.is_(None) & (cls.expires_at > func.now())

    def as_link(self) -> Link:
        return Link(self.id, self.scope, self.subject_id, self.job_application_id, self.expires_at, self.consumed_at)


class Token(Row):
    __tablename__ = "candidate_access_token"

    candidate_access_id: Mapped[int]
    token_hash: Mapped[bytes]
