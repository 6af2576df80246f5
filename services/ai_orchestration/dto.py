from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from enum import StrEnum
from typing import Any, Literal
from uuid import UUID

from pydantic import Field

from services.audit.dto import LogFilter
from services.kernel.dto import Page, Result

RunStatus = Literal["succeeded", "unsure", "failed"]


class Capability(StrEnum):
    CV_FIELD_EXTRACTION = "cv_field_extraction"
    REQUIREMENT_SUGGESTION = "requirement_suggestion"
    INTENT_CLASSIFICATION = "intent_classification"


@dataclass(frozen=True)
class AiRun:
    """One finished AI step. Only `input` and `output` may hold personal text, because only they can be erased."""

    capability: Capability
    model: str
    model_version: str
    status: RunStatus
    summary: str
    seconds: float
    subjects: list[str] = field(default_factory=list)
    input: dict[str, Any] | None = None
    output: dict[str, Any] | None = None
    prompt: str | None = None
    """The template, before anything is filled in."""
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: Decimal | None = None


class ListRuns(LogFilter):
    capability: Capability | None = None
    status: RunStatus | None = None


class RunView(Result):
    id: UUID = Field(validation_alias="public_id")
    created_at: datetime
    capability_key: Capability
    capability: str
    model: str
    model_version: str
    prompt_version: str | None
    user_name: str | None
    subjects: list[str]
    status: RunStatus
    summary: str
    latency_ms: int
    input_tokens: int | None
    output_tokens: int | None
    cost_amount: Decimal | None
    cost_currency_code: str | None


class Runs(Page):
    runs: list[RunView]
    by_capability: dict[str, int]
