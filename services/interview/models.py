from sqlalchemy.orm import Mapped

from services.kernel.orm import Row


class PanelMember(Row):
    __tablename__ = "panel_member"

    job_application_id: Mapped[int]
    user_id: Mapped[int]
