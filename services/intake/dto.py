import base64
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import BeforeValidator, Field, WithJsonSchema

from services.application.dto import ApplicationView
from services.candidate.dto import Details, Phone, Profile
from services.files.dto import FileView
from services.intake.reading import Reading as Reading
from services.kernel.dto import (
    MAX_ROWS,
    CandidateName,
    CandidateRef,
    Email,
    Input,
    IntakeRef,
    JobName,
    JobRef,
    Line,
    Named,
    Page,
    Paged,
    Prose,
    Remark,
    Result,
    Untrusted,
)

AI_NOTICE = (
    "Software, which includes AI, reads your CV and compares it and your answers with what the job asks for. That "
    "helps our recruiters choose the order in which they read applications. It never turns anyone down: a person "
    "makes every decision."
)
MAX_FILE_BYTES = 25 * 2**20
MAX_UPLOAD_BYTES = 200 * 2**20
"""All the files of one request, as sent."""
MAX_FILES = 2000
"""In one request, after unpacking."""

State = Literal["reading", "needs_review", "new_candidate", "existing_candidate", "discarded", "set_aside"]


def _from_base64(value: Any) -> Any:
    return base64.b64decode("".join(value.split()), validate=True) if isinstance(value, str) else value


class UploadedFile(Input):
    filename: Annotated[str, Field(max_length=1000)]
    content: Annotated[
        bytes, BeforeValidator(_from_base64), WithJsonSchema({"type": "string", "contentEncoding": "base64"})
    ]


class UploadFiles(Input):
    files: Annotated[list[UploadedFile], Field(min_length=1, max_length=MAX_FILES)]
    """CVs as PDF, Word, RTF, ODT, HTML, text or scans, or zips and .eml files that hold them."""
    job: JobRef | None = None
    """The job that they are applying to."""


class Sender(Input):
    name: str
    address: str


class Envelope(Input):
    """What a mail says about itself. A stranger wrote all of it."""

    kind: Literal["reply", "bounce", "auto_reply"] = "reply"
    """A reply is any mail that a person wrote, whether or not it answers another."""
    is_report: bool = False
    """From a mail server, about a mail of ours, which it may hold."""
    message_id: str | None = None
    date: str = ""
    subject: str = ""
    sender: Sender | None = None
    is_sender_confirmed: bool | None = False
    """The receiving server's verdict, or None if it left none."""
    earlier_senders: list[Sender] = []
    """Those whom it forwards or quotes, or, by its Reply-To, is sent for."""
    refers_to: list[str] = []
    failed_recipients: list[str] = []
    text: str = ""


class Enclosure(Input):
    """How a file came by mail."""

    envelope: Envelope
    """Of the outermost mail."""
    senders: list[Sender]
    subjects: list[str]
    """Both from the outermost mail inward."""
    numbers: list[str]
    """What may be phone numbers in the mails' text."""
    digest: str
    is_document: bool
    """Otherwise the file is the mail itself."""
    problem: str | None = None


class KeptFile(Input):
    filename: str
    stored_file_id: int
    mail: Enclosure | None = None
    original_file_id: int | None = None


class RefusedFile(Result):
    filename: Annotated[str, Untrusted()]
    problem: str


class ReceiveFiles(Input):
    files: list[KeptFile]
    refused: list[RefusedFile]
    job: JobRef | None


class Answer(Input):
    question: Remark
    """Its wording."""
    value: Prose


class Consent(Input):
    purpose: Literal["application", "talent_pool"] = "application"
    wording: Prose
    """Exactly as it was shown. It is kept for good, so it must not name the applicant."""


class Typed(Input):
    """What an outsider said of themselves, or of the person whom they put forward."""

    name: Line
    email: Email | None = None
    phone: Phone | None = None
    location: Line | None = None
    answers: Annotated[list[Answer], Field(max_length=200)] = []
    message: Prose | None = None
    """A covering note. It is kept with their answers."""
    external_reference: Line | None = None
    """The sender's own id for it. The same one from the same source and `via` is a repeat."""


class Submission(Typed):
    source: Line
    """A key of `ref.source_channel`."""
    via: Line | None = None
    """Which board, agency, event or colleague. It is shown with the source and kept for good."""
    job_id: int | None = None
    posting_id: int | None = None
    """The advert that they read. Whoever applies through one is acknowledged."""
    referrer_id: int | None = None
    cv: UploadedFile | None = None
    consents: list[Consent] = []
    is_verified: bool = False
    """It is certain that it comes from this person, so it may change their record."""
    follows_intake_id: int | None = None
    """It is only a new CV, for the application that this item became."""


@dataclass(frozen=True)
class Submitted:
    intake_id: int
    is_repeat: bool


@dataclass(frozen=True)
class SubmissionState:
    typed: Typed
    received_at: datetime
    job_id: int | None
    posting_id: int | None
    candidate_id: int | None
    application_id: int | None
    follows_intake_id: int | None
    is_verified: bool
    withdrawal_asked_at: datetime | None


@dataclass(frozen=True)
class FormReceived:
    """A submission with no file to read."""

    intake_id: int


@dataclass(frozen=True)
class SubmissionFiled:
    intake_id: int
    candidate_id: int
    application_id: int | None


@dataclass(frozen=True)
class SubmissionHeld:
    """It gives a known person's address, and waits until they or a recruiter confirm it."""

    intake_id: int
    candidate_id: int


class ListIntake(Paged):
    item: IntakeRef | None = None
    job: JobRef | None = None
    show: Literal["waiting", "needs_review", "all"] = "waiting"
    """Waiting items are those being read and those that need review."""
    limit: int = Field(20, ge=1, le=MAX_ROWS)


class FollowUp(Input):
    items: Annotated[list[UUID], Field(max_length=MAX_FILES)]


class OneItem(Input):
    item: IntakeRef


class ResolveIntake(Details, OneItem):
    """Give what the CV lacked, or say whose CV it is."""

    candidate: CandidateRef | None = None
    """To add the file to an existing candidate, their code, such as CAN-5001."""
    job: JobRef | None = None
    without_job: bool = False
    """File it with no application, whatever job it came for."""
    override_reason: Remark | None = None
    """Why they may apply again before the cooling-off period ends."""
    make_current: bool = False
    """For a file that is already filed under a candidate: use it as their CV."""


class RetryIntake(Input):
    item: IntakeRef | None = None
    """Left out, everything that needs review."""
    candidate: CandidateRef | None = None
    """Instead, this person's current CV."""
    outdated: bool = False
    """Instead, every filed CV that an older version of TalentFlow read. For administrators, after an upgrade."""


class DiscardIntake(OneItem):
    reason: Remark | None = None


class AddCandidate(Details):
    name: Line
    job: JobRef | None = None
    """A job to put them forward for."""
    source: Line | None = None
    """How they came to you: one of the company's sources, such as Walk-in."""


class CreateApplication(Input):
    candidate: CandidateRef
    job: JobRef
    override_reason: Remark | None = None
    """Why they may apply again before the cooling-off period ends."""


class MailView(Result):
    sender: Annotated[str | None, Untrusted()]
    is_sender_confirmed: bool
    subject: Annotated[str, Untrusted()]
    excerpt: Annotated[str, Untrusted()]
    original: FileView | None
    """A delivery report's is kept but not shown, because it may return a colleague's sign-in link."""


class IntakeItem(Named):
    file: FileView | None
    received_at: datetime
    submitted_by: str | None
    state: State
    problem: str | None
    job: JobName | None
    candidate: CandidateName | None
    application: ApplicationView | None
    is_current_cv: bool
    is_cover_letter: bool
    is_quarantined: bool
    """The virus scanner found something in its file."""

    def __str__(self) -> str:
        return f"{self.file.filename} ({self.code})" if self.file else self.code


class Arrival(Result):
    filename: Annotated[str, Untrusted()]
    item: IntakeItem
    is_repeat: bool
    """The same file came before, so nothing changed."""


class Receipt(Result):
    job: JobName | None
    arrivals: list[Arrival]
    refused: list[RefusedFile]

    def audit_detail(self) -> str:
        return f"{sum(not arrival.is_repeat for arrival in self.arrivals)} new of {len(self.arrivals)} files"


class Inbox(Page):
    items: list[IntakeItem]
    read: Annotated[Profile | None, Untrusted()] = None
    """For a single item: what its CV says."""
    issues: list[str] = []
    likely_candidate: CandidateName | None = None
    mail: MailView | None = None
    """For a single item: the e-mail that it came in."""
    source: str | None = None
    applicant: Annotated[str | None, Untrusted()] = None
    """For a single item from a form: the name and contact details that were typed."""


class Items(Result):
    items: list[IntakeItem]
    reason: str | None = None

    def audit_detail(self) -> str | None:
        return self.reason


class Entry(Result):
    candidate: CandidateName
    application: ApplicationView | None
    override_reason: str | None = None

    def audit_detail(self) -> str | None:
        return self.override_reason and f"Cooling-off period overridden: {self.override_reason}"


@dataclass(frozen=True)
class FileReceived:
    intake_id: int
    again: bool = False
    """It is already filed under a candidate."""
    sender_id: int | None = None


@dataclass
class MailArrived:
    intake_id: int
    envelope: Envelope
    is_sender_confirmed: bool
    is_threaded: bool = False
    """Set by the handler that puts it on a timeline."""


@dataclass(frozen=True)
class RereadingRequested:
    """Of every filed CV that another version of the parser read."""


@dataclass(frozen=True)
class FileToRead:
    sha256: str
    subjects: list[str]
