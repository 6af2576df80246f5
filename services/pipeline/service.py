from sqlalchemy import select

from services.config.service import key_of
from services.kernel.context import Context
from services.kernel.errors import Invalid
from services.pipeline.dto import Stage
from services.pipeline.models import PipelineStage


def stages(ctx: Context) -> list[Stage]:
    return [Stage.model_validate(row) for row in ctx.all(select(PipelineStage).order_by(PipelineStage.order_index))]


def stage_named(stages: list[Stage], name: str) -> Stage:
    for stage in stages:
        if key_of(name) in (stage.key, key_of(stage.label)):
            return stage
    raise Invalid("stage", f"There is no stage called {name}.", {stage.label: stage.label for stage in stages})
