from sqlalchemy.orm import Mapped

from services.kernel.orm import Row


class JobAssignment(Row):
    __tablename__ = "job_assignment"

    job_id: Mapped[int]
    user_id: Mapped[int]
    role_key: Mapped[str]
