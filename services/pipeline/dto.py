from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from services.kernel.dto import Input, JobName, JobRef, Line, Result
from services.pipeline.plan import KINDS, Rule, Stage, StageKind, StagePlan, name_key

__all__ = ["KINDS", "Rule", "Stage", "StageKind", "StagePlan", "name_key"]

MAX_STAGES = 20
Switch = Literal["allowed", "forbidden"]
Lines = Annotated[
    list[Line],
    Field(max_length=MAX_STAGES),
    BeforeValidator(lambda value: value.splitlines() if isinstance(value, str) else value),
]


class ShowStages(Input):
    job: JobRef | None = None
    template: Line | None = None
    """With neither a job nor a template, every template."""


class ConfigurePipeline(Input):
    """The changes are made in the order of these arguments."""

    job: JobRef | None = None
    """Left out, a template is changed, and with it every job that follows it."""
    template: Line | None = None
    """With a job, the template that it should use. Without, the one to change: by default, the company's default."""
    stages: Lines = []
    """Every stage in order, one a line. A new one may give its kind, as in "Trial day (assessment)"."""
    remove: Line | None = None
    """A stage to remove."""
    stage: Line | None = None
    """A stage to rename, to put before or after another, or to give another kind."""
    rename_to: Line | None = None
    add: Line | None = None
    """The name of a new stage."""
    before: Line | None = None
    after: Line | None = None
    kind: Literal["applied", "screening", "assessment", "interview", "offer"] | None = None
    """What the stage counts as when jobs are compared. Left out, a new stage's name or place decides."""
    skipping: Switch | None = None
    going_back: Switch | None = None
    rule: Literal["require", "allow", "forbid", "drop"] | None = None
    """Require one stage before another, allow or forbid one move, or drop the rules on those two stages."""
    from_stage: Line | None = None
    to_stage: Line | None = None
    move_to: Lines = []
    """Where the applicants of removed stages go: one stage, or a line such as "Assessment > Interview" for each."""
    save_as: Line | None = None
    """Keep the result as a new template of this name."""
    make_default: bool = False
    """New jobs will start with this template."""
    delete_template: bool = False
    """The jobs that follow it keep its stages as their own."""


class TemplateView(Result):
    name: str
    is_default: bool
    plan: StagePlan
    jobs: int
    """How many of the jobs that you can see follow it."""


class Stages(Result):
    job: JobName | None = None
    template: str | None = None
    """For a job, the one that it follows."""
    plan: StagePlan | None = None
    templates: list[TemplateView] = []


class JobState(Input):
    id: int
    pipeline_id: int
    template_id: int | None


class TemplateState(Input):
    id: int
    pipeline_id: int
    is_default: bool
    is_deleted: bool


class PipelineStates(Input):
    """What an undo puts back."""

    jobs: list[JobState] = []
    templates: list[TemplateState] = []


@dataclass
class Reconfigured:
    job: JobName | None
    template: str | None
    plan: StagePlan
    changes: list[str]
    before: dict[int, StagePlan]
    """By job, for those whose stages or rules have changed."""
    undo: PipelineStates
