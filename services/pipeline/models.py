from sqlalchemy.orm import Mapped, mapped_column

from services.kernel.orm import Base, Row, in_schema


class PipelineStage(Row):
    __tablename__ = "pipeline_stage"
    __table_args__ = in_schema("ref")

    label: Mapped[str]
    kind: Mapped[str]


class Pipeline(Row):
    __tablename__ = "pipeline"

    may_skip: Mapped[bool]
    may_go_back: Mapped[bool]


class _Step(Base):
    __abstract__ = True

    pipeline_id: Mapped[int] = mapped_column(primary_key=True)
    stage_id: Mapped[int] = mapped_column(primary_key=True)
    position: Mapped[int]
    label: Mapped[str]


class Step(_Step):
    __tablename__ = "pipeline_step"


class StepRow(_Step):
    __tablename__ = "v_pipeline_step"

    kind: Mapped[str]


class TransitionRule(Base):
    __tablename__ = "transition_rule"

    pipeline_id: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[str] = mapped_column(primary_key=True)
    from_stage_id: Mapped[int] = mapped_column(primary_key=True)
    to_stage_id: Mapped[int] = mapped_column(primary_key=True)


class Template(Row):
    __tablename__ = "pipeline_template"

    name: Mapped[str]
    pipeline_id: Mapped[int]
    is_default: Mapped[bool]
    is_deleted: Mapped[bool]


class JobPipeline(Row):
    __tablename__ = "job_pipeline"

    job_id: Mapped[int]
    pipeline_id: Mapped[int]
    template_id: Mapped[int | None]
