from sqlalchemy.orm import Mapped

from services.kernel.orm import Json, Row


class Notification(Row):
    __tablename__ = "notification"

    user_id: Mapped[int]
    kind: Mapped[str]
    job_id: Mapped[int | None]
    text: Mapped[str]
    intent: Mapped[str]
    arguments: Mapped[Json]
