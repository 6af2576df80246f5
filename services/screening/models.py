from datetime import datetime

from sqlalchemy.orm import Mapped

from services.kernel.orm import Row, by_database


class _Columns(Row):
    __abstract__ = True

    job_application_id: Mapped[int]
    question: Mapped[str]
    is_about_pay: Mapped[bool]
    value: Mapped[str | None]
    created_at: Mapped[datetime] = by_database()


class AnswerRow(_Columns):
    __tablename__ = "application_answer"


class CurrentAnswer(_Columns):
    __tablename__ = "v_answer"
