from datetime import datetime

from sqlalchemy.orm import Mapped

from services.kernel.orm import Row, by_database


class Assignment(Row):
    __abstract__ = True

    user_id: Mapped[int]
    role_key: Mapped[str]
    valid_from: Mapped[datetime] = by_database()
    valid_to: Mapped[datetime | None]


class JobAssignment(Assignment):
    __tablename__ = "job_assignment"

    job_id: Mapped[int]


class ApplicationAssignment(Assignment):
    __tablename__ = "job_application_assignment"

    job_application_id: Mapped[int]


class ApplicationOwner(Row):
    __tablename__ = "v_application_owner"

    job_id: Mapped[int]
    user_id: Mapped[int | None]
