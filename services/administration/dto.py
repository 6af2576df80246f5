from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from services.ai_orchestration.dto import CapabilityStatus
from services.config.service import ListName
from services.identity.dto import Company, StaffMember
from services.intake.dto import UploadedFile
from services.kernel.dto import Input, Line, Result
from services.kernel.permissions import Role
from services.requisition.dto import Chain

Section = Literal["users", "vocabularies", "approval_chains", "branding", "ai"]
Colour = Annotated[str, StringConstraints(pattern=r"^#?([0-9a-fA-F]{3}){1,2}$")]


class ShowSettings(Input):
    section: Section | None = None
    """Left out, a line on each."""


class ListEntry(Result):
    label: str
    is_retired: bool
    cooling_off_days: int | None = None


class Settings(Result):
    section: Section | None
    company: Company
    users: list[StaffMember] = []
    roles_that_see_scores: list[Role] = []
    vocabularies: dict[ListName, list[ListEntry]] = {}
    skills: int = 0
    job_chains: list[Chain] = []
    offer_chains: list[Chain] = []
    ai: list[CapabilityStatus] = []


class EditVocabulary(Input):
    vocabulary: Literal["department", "brand", "source", "rejection_reason", "skill"]
    name: Line
    """The entry to add or to change."""
    rename_to: Line | None = None
    retire: bool = False
    """It is no longer offered, and records that have it keep it. Adding it again restores it."""
    cooling_off_days: Annotated[int, Field(ge=0, le=3650)] | None = None
    """For a rejection reason: how long until applying to that job again needs no override."""
    also_called: Annotated[list[Line], Field(max_length=50)] = []
    """For a skill: its other names."""


class RestoreEntry(Input):
    vocabulary: ListName
    key: str
    entry: ListEntry


class VocabularyChange(Result):
    vocabulary: str
    before: ListEntry | None
    after: ListEntry
    also_called: list[str] = []

    def audit_detail(self) -> str:
        return f"{self.vocabulary}: {self.after.label}"


class EditBranding(Input):
    name: Line | None = None
    """The company's name, as candidates read it."""
    colour: Colour | None = None
    """Such as #0f766e. It is darkened or lightened as far as text on it needs."""
    files: Annotated[list[UploadedFile], Field(max_length=1)] = []
    """A logo, as PNG, JPEG or WebP."""
    remove_logo: bool = False
    usual_colour: bool = False


class Branding(Input):
    name: str
    colour: str | None
    logo: str | None
    """A PNG in base64."""


class PreparedBranding(EditBranding):
    logo: str | None = None
