"""A pipeline as a value: its stages in order, and which moves its rules allow."""

from collections.abc import Collection
from typing import Literal, get_args

from services.config.dto import key_of
from services.kernel.dto import Pk, Result
from services.kernel.errors import Invalid

StageKind = Literal["applied", "screening", "assessment", "interview", "offer", "hired"]
KINDS: tuple[StageKind, ...] = get_args(StageKind)


def name_key(name: str) -> str:
    """Case, spaces and punctuation do not tell two names apart."""
    return key_of(name).replace("_", "")


class Stage(Result):
    pk: Pk = 0
    """Zero until it is stored."""
    label: str
    kind: StageKind
    """What it counts as when jobs are compared."""

    @property
    def is_terminal(self) -> bool:
        return self.kind == "hired"


class Rule(Result):
    kind: Literal["require", "allow", "forbid"]
    from_stage: str
    to_stage: str

    def __str__(self) -> str:
        if self.kind == "require":
            return f"{self.from_stage} is required before {self.to_stage}"
        return f"{self.from_stage} to {self.to_stage} is {'allowed' if self.kind == 'allow' else 'forbidden'}"


class StagePlan(Result):
    pk: Pk = 0
    stages: list[Stage]
    may_skip: bool = True
    may_go_back: bool = True
    rules: list[Rule] = []

    @property
    def labels(self) -> list[str]:
        return [stage.label for stage in self.stages]

    def find(self, name: str) -> Stage | None:
        key = name_key(name)
        return next((stage for stage in self.stages if name_key(stage.label) == key), None)

    def named(self, name: str, field: str, of: object = "This pipeline") -> Stage:
        if stage := self.find(name):
            return stage
        raise Invalid(field, f"{of} has no stage called {name}.", {label: label for label in self.labels})

    def with_id(self, stage_id: int) -> Stage | None:
        return next((stage for stage in self.stages if stage.pk == stage_id), None)

    def place(self, label: str) -> int:
        return self.labels.index(label)

    def after(self, stage: Stage) -> Stage:
        return self.stages[self.place(stage.label) + 1]

    def nearest_to(self, kind: StageKind) -> Stage:
        """Where to put someone whose stage has gone: the first of its kind, or else the last of an earlier kind."""
        earlier = [stage for stage in self.stages if KINDS.index(stage.kind) < KINDS.index(kind)]
        return next((stage for stage in self.stages if stage.kind == kind), earlier[-1] if earlier else self.stages[0])

    def objection(self, source: Stage, target: Stage, passed: Collection[int] | None = None) -> str | None:
        """The rule that forbids a move. `passed` is where they have been; without it, no stage is required."""
        start, end = self.place(source.label), self.place(target.label)
        for rule in self.rules:
            # Jumping over the later stage does not escape what it requires.
            if rule.kind == "require" and passed is not None and start < self.place(rule.to_stage) <= end:
                required = self.stages[self.place(rule.from_stage)]
                if required.pk not in (source.pk, *passed):
                    return str(rule)
        for rule in self.rules:
            if rule.kind != "require" and (rule.from_stage, rule.to_stage) == (source.label, target.label):
                return str(rule) if rule.kind == "forbid" else None
        if end < start and not self.may_go_back:
            return "going back is forbidden"
        return "skipping a stage is forbidden" if end > start + 1 and not self.may_skip else None

    def moves_from(self, source: Stage, passed: Collection[int] | None = None) -> list[Stage]:
        others = (stage for stage in self.stages if stage.label != source.label and not source.is_terminal)
        return [stage for stage in others if not self.objection(source, stage, passed)]
