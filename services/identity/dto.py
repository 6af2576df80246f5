from enum import StrEnum
from typing import Literal, Self
from uuid import UUID

from pydantic import BaseModel, model_validator

from services.kernel.dto import Input, JobRef, Line, Result, UserRef
from services.kernel.permissions import Role


class CredentialKind(StrEnum):
    PERSONAL = "personal"
    AGENT = "agent"
    SIGN_IN = "sign_in"
    MAILED_LINK = "mailed_link"
    SESSION = "session"
    WIDGET = "widget"


class EntraAccount(BaseModel):
    """The claims of a verified ID token, under Microsoft's names."""

    tid: UUID
    oid: UUID
    email: str | None = None
    xms_edov: bool = False
    """Whether the account's own tenant has proved that it owns the address's domain."""
    acct: int | None = None
    """0 for a member of the tenant, 1 for a guest."""
    idp: str | None = None
    """Who checked the password, if not the issuer."""

    @property
    def verified_address(self) -> str | None:
        is_member = self.acct == 0 and (self.idp is None or str(self.tid) in self.idp.split("/"))
        # ASCII only, because lower-casing turns the Kelvin sign into a k.
        return self.email.lower() if is_member and self.xms_edov and self.email and self.email.isascii() else None


class Company(Result):
    name: str
    is_demo: bool
    colour: str | None = None
    has_logo: bool = False


class _InScope(Input):
    user: UserRef
    """Their work e-mail address."""
    brand: Line | None = None
    department: Line | None = None
    job: JobRef | None = None

    @model_validator(mode="after")
    def _one_scope(self) -> Self:
        if len([scope for scope in (self.brand, self.department, self.job) if scope]) > 1:
            raise ValueError("Give at most one of brand, department and job")
        return self


class GrantRole(_InScope):
    """With no brand, department or job, the role covers the whole company."""

    role: Role
    name: Line | None = None
    """Needed for someone who is new to TalentFlow."""
    time_zone: Line | None = None
    """Such as Europe/London."""
    date_order: Literal["dmy", "mdy"] | None = None
    """Whether they write the day or the month first."""
    entra_tenant_id: UUID | None = None
    entra_object_id: UUID | None = None
    """Their id in Microsoft Entra, by which Teams and single sign-on know them."""


class RevokeRole(_InScope):
    role: Role | None = None
    """Left out, every role goes."""


class HeldRole(Result):
    role: Role
    scope: str | None

    def __str__(self) -> str:
        whole = "own interviews" if self.role is Role.INTERVIEWER else "whole company"
        return f"{self.role.label} ({self.scope or whole})"


class StaffMember(Result):
    name: str
    email: str
    time_zone: str
    entra_object_id: UUID | None
    roles: list[HeldRole]

    def __str__(self) -> str:
        return f"{self.name} ({self.email})"


class AccessChange(Result):
    user: StaffMember
    changed: list[HeldRole]

    def audit_detail(self) -> str:
        return f"{self.user.email}: {', '.join(map(str, self.changed))}"
