from sqlalchemy.orm import Mapped

from services.kernel.orm import Row, in_schema


class PipelineStage(Row):
    __tablename__ = "pipeline_stage"
    __table_args__ = in_schema("ref")

    key: Mapped[str]
    label: Mapped[str]
    order_index: Mapped[int]
    is_terminal: Mapped[bool]
