from enum import Enum, StrEnum


class Permission(Enum):
    """Each value completes the sentence "Your role does not let you …"."""

    USE = "use TalentFlow"
    READ_JOBS = "see jobs"
    EDIT_JOBS = "draft or edit jobs"
    APPROVE_JOBS = "approve jobs"
    READ_CANDIDATES = "see candidates"
    EDIT_CANDIDATES = "add or change candidates"
    READ_NOTES = "read notes or history"
    WRITE_NOTES = "write notes"
    READ_PIPELINE = "see a job's applicants"
    MANAGE_APPLICATIONS = "add, move or reinstate applications"
    DECIDE = "reject, withdraw or hire"
    WORK_INBOX = "work the inbox"
    SEE_SCORES = "see scores"
    SEE_PAY = "see pay"
    READ_AUDIT = "read the audit trail or AI runs"
    MANAGE_USERS = "manage people's access"
    MANAGE_SETTINGS = "change the company's settings"


class Role(StrEnum):
    RECRUITER = "recruiter"
    HR_ADMINISTRATOR = "hr_administrator"
    HIRING_MANAGER = "hiring_manager"
    DEPARTMENT_HEAD = "department_head"
    INTERVIEWER = "interviewer"
    COMPLIANCE = "compliance"
    EXECUTIVE = "executive"

    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize().replace("Hr ", "HR ")


_INTERVIEWER = {Permission.USE, Permission.READ_JOBS, Permission.READ_CANDIDATES}
_READER = _INTERVIEWER | {Permission.READ_PIPELINE, Permission.READ_NOTES, Permission.SEE_SCORES}
_MANAGER = _READER | {Permission.EDIT_JOBS, Permission.WRITE_NOTES, Permission.SEE_PAY}
_RECRUITER = _MANAGER | {
    Permission.EDIT_CANDIDATES,
    Permission.MANAGE_APPLICATIONS,
    Permission.DECIDE,
    Permission.WORK_INBOX,
}

ROLE_PERMISSIONS: dict[Role, set[Permission]] = {
    Role.RECRUITER: _RECRUITER,
    Role.HR_ADMINISTRATOR: _RECRUITER | {Permission.READ_AUDIT, Permission.MANAGE_USERS, Permission.MANAGE_SETTINGS},
    Role.HIRING_MANAGER: _MANAGER,
    Role.DEPARTMENT_HEAD: _MANAGER | {Permission.APPROVE_JOBS},
    Role.INTERVIEWER: _INTERVIEWER,
    Role.COMPLIANCE: _READER | {Permission.READ_AUDIT},
    Role.EXECUTIVE: {Permission.USE},
}
