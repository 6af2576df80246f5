from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Any, ClassVar, Literal
from uuid import UUID

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, StringConstraints, WithJsonSchema

from services.application.dto import ApplicationView, Consequence, OneApplication, Selection, Transition
from services.kernel.dto import (
    CandidateName,
    CandidateRef,
    Cleared,
    Day,
    Input,
    JobName,
    JobRef,
    Line,
    Needs,
    Page,
    Paged,
    Pk,
    Remark,
    Result,
    Slot,
    Untrusted,
)
from services.kernel.permissions import Permission
from services.mail.dto import Mailing
from services.offer.money import FIGURE, PER_YEAR, SCALES, SHARED_SIGNS, SIGNS, exactly, written
from services.requisition.dto import Approvals, Chain, SubmissionView

__all__ = ["FIGURE", "SCALES", "SHARED_SIGNS", "SIGNS", "exactly"]

STANDARD = "standard"
Period = Literal["year", "month", "week", "day", "hour"]
ApprovalState = Literal["draft", "awaiting_approval", "sent_back", "approved"]
State = Literal[
    ApprovalState, "issued", "negotiating", "accepted", "declined", "expired", "rescinded", "reneged", "cancelled"
]
Reply = Literal["accepted", "declined", "negotiating", "reneged"]
WITH_THE_CANDIDATE = ("issued", "negotiating", "expired")
"""They hold it, and have not said yes or no."""


def _as_words(value: Any) -> Any:
    """A number means just what it says, while words may leave off the thousands."""
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal):
        return value
    amount = Decimal(str(value))
    if not amount.is_finite() or not 0 <= amount < 10**12 or amount != round(amount, 3):
        raise ValueError("must be a positive amount, with at most twelve digits and three decimal places")
    return exactly(amount)


Amount = Annotated[
    str,
    StringConstraints(min_length=1, max_length=40),
    BeforeValidator(_as_words),
    WithJsonSchema({"anyOf": [{"type": "number"}, {"type": "string"}]}),
]
Currency = Annotated[str, StringConstraints(pattern=r"^[A-Za-z]{3}$", to_upper=True)]
Reason = Annotated[Remark, Slot.REASON]
TemplateName = Annotated[Line, AfterValidator(str.lower)]
VersionNo = Annotated[int, Field(ge=1, le=1_000_000)]
_Pay = Needs(Permission.SEE_PAY)


class OneOffer(Input):
    candidate: CandidateRef | None = None
    """Needed unless only one offer could be meant."""
    job: JobRef | None = None
    """Needed only if they have an offer for more than one."""


class Terms(OneApplication):
    base: Amount | None = None
    """Base pay, such as 95000, 95k or 95.000 €. In a revision, +5k or +3% adds to it."""
    currency: Currency | None = None
    """A code such as GBP. By default, that of the job's salary."""
    period: Period | None = None
    """What the base pay is for. By default, a year."""
    bonus: Amount | None = None
    """The yearly target: a share of base pay such as 10%, or an amount."""
    sign_on: Amount | None = None
    """A one-off bonus for joining."""
    equity: Line | None = None
    """Such as 4,000 options over four years."""
    other: Annotated[list[Line], Field(max_length=20)] = []
    """Anything else, one a line, such as Relocation: 3,000."""
    start_date: Day | None = None
    expires_on: Day | None = None
    """The last day for their answer. By default, a week after it is issued."""
    conditions: Remark | None = None
    """Such as references, or the right to work. The letter states them."""
    reason: Reason | None = None
    """For the approvers. The candidate never sees it."""

    @property
    def other_lines(self) -> list[str]:
        return self.other


class DraftOffer(Terms):
    pass


class ReviseOffer(Terms):
    """What is left out stays as it is."""

    add_other: Annotated[list[Line], Field(max_length=20)] = []
    """To add to what else it has, or to change one of those."""
    extend_days: Annotated[int, Field(ge=1, le=180)] | None = None
    """In place of a new last day."""
    clear: Cleared = []

    @property
    def other_lines(self) -> list[str]:
        return self.other + self.add_other


class ShowOffer(OneOffer):
    offer: UUID | None = None
    """In place of the candidate."""
    version: VersionNo | None = None
    asking: Amount | None = None
    """Base pay that they ask for, or that you think of offering, to see where it would stand in the band."""


class ReadLetter(ShowOffer):
    template: TemplateName | None = None


class SubmitOffer(OneOffer):
    reason: Reason | None = None
    """For the approvers."""


class ApproveOffer(OneOffer):
    reason: Reason | None = None


class SendOfferBack(OneOffer):
    reason: Reason | None = None
    """Required: what should change."""


class IssueOffer(OneOffer):
    expires_on: Day | None = None
    """The last day for their answer. By default, a week from now."""
    template: TemplateName | None = None
    """The name of the letter. By default the one that they last had, or the standard one."""


class RecordAnswer(OneOffer):
    answer: Reply
    start_date: Day | None = None
    """With an acceptance, the day that you have agreed."""
    reason: Reason | None = None
    """What they said, or why."""
    version: VersionNo | None = None
    """The version that they answered. It must be the one that was issued last."""


class RescindOffer(OneOffer):
    reason: Reason | None = None
    """Required once it has been issued. The candidate never sees it."""


class ListOffers(Paged):
    candidate: CandidateRef | None = None
    job: JobRef | None = None
    status: Literal[State, "open", "out", "all"] | None = None
    """Out means with the candidate. By default those that are open, or all of one candidate's."""
    expires_by: Day | None = None
    starts_from: Day | None = None
    starts_by: Day | None = None
    """With either, by default those that were accepted, in the order in which they start."""
    mine: bool = False


class Hire(Selection):
    start_date: Day | None = None
    """Recorded on their offer."""


class RestoreOffer(Input):
    offer_id: int
    latest_version_id: int | None
    """None for an offer that did not exist."""
    waiting_step_id: int | None = None
    expires_at: datetime | None = None
    remind_at: datetime | None = None
    status_key: str = "cancelled"


class Money(Result):
    amount: Decimal
    currency: str

    def __str__(self) -> str:
        return written(self.amount, self.currency)


class Band(Result):
    """Where a year's base pay stands in the job's salary range."""

    min: Money | None
    max: Money | None
    annual: Money | None
    """In the band's currency. None if no rate converts it."""

    @property
    def is_outside(self) -> bool:
        pay, low, high = self.annual, self.min, self.max
        return bool(pay and ((low and pay.amount < low.amount) or (high and pay.amount > high.amount)))


class PartView(Result):
    label: str
    amount: Money | None

    def __str__(self) -> str:
        return f"{self.label}: {self.amount}" if self.amount else self.label


class VersionView(Result):
    version_no: int
    base: Money
    period: Period
    bonus_percent: Decimal | None
    bonus: Money | None
    sign_on: Money | None
    equity: str | None
    other: list[PartView]
    start_date: date | None
    conditions: str | None
    reason: str | None
    band: Band | None
    reporting: Money | None
    """A year's base pay in the reporting currency, at the rate of `rate_date`."""
    rate_date: date | None
    created_by: str
    created_at: datetime
    issued_at: datetime | None
    submission: SubmissionView | None

    @property
    def annual(self) -> Money:
        return Money(amount=self.base.amount * PER_YEAR[self.period], currency=self.base.currency)

    @property
    def pay(self) -> str:
        return f"{self.base} {'an' if self.period == 'hour' else 'a'} {self.period}"

    def stated(self) -> dict[str, str]:
        """Each term that it has, in the words of the letter."""
        share = self.bonus_percent and f"{self.bonus_percent.normalize():f}% of base pay"
        terms = {
            "Base pay": self.pay,
            "Target bonus": share or (self.bonus and f"{self.bonus} a year"),
            "Sign-on bonus": self.sign_on,
            "Equity": self.equity,
            "Also": "; ".join(map(str, self.other)),
            "Start date": self.start_date and f"{self.start_date:%-d %B %Y}",
            "Conditions": self.conditions,
        }
        return {label: str(value) for label, value in terms.items() if value}


class AnswerView(Result):
    answer: Reply
    created_at: datetime
    is_their_own: bool
    """Given on their page."""
    signed_name: Annotated[str | None, Untrusted()]
    note: Annotated[str | None, Untrusted()]


class OfferView(Result):
    is_about_an_offer: ClassVar[bool] = True

    pk: Pk = 0
    id: UUID
    candidate: CandidateName
    job: JobName
    application: ApplicationView
    state: State
    approval: Literal[ApprovalState, "issued"]
    """Of the latest version."""
    is_open: bool
    is_my_turn: bool
    """To approve it."""
    version_no: int
    """The latest."""
    issued_version_no: int | None
    """The one that the candidate holds."""
    expires_at: datetime | None
    start_date: date | None
    versions: Annotated[list[VersionView] | None, _Pay]
    answer: Annotated[AnswerView | None, _Pay]

    def version(self, number: int) -> VersionView:
        return next(each for each in self.versions or () if each.version_no == number)

    @property
    def latest(self) -> VersionView:
        return self.version(self.version_no)

    @property
    def held(self) -> VersionView:
        """The terms that the candidate has or, if they have none yet, the latest."""
        return self.version(self.issued_version_no or self.version_no)

    @property
    def earlier(self) -> VersionView | None:
        """What a latest version that is not yet issued replaces."""
        if self.issued_version_no:
            return None if self.approval == "issued" else self.held
        return self.version(self.version_no - 1) if self.version_no > 1 else None

    def audit_detail(self) -> str:
        return f"Version {self.version_no}: {self.state.replace('_', ' ')}"


class OfferShown(Result):
    is_about_an_offer: ClassVar[bool] = True

    candidate: CandidateName
    job: JobName
    is_active: bool
    """Their application is."""
    offer: OfferView | None
    version_no: int | None
    """If one was asked for."""
    asking: Annotated[Money | None, _Pay]
    band: Annotated[Band | None, _Pay]
    """The job's, with what they are asking."""


class OfferSaved(OfferView):
    is_new_version: bool
    moves_deadline: bool = False


class OfferIssued(OfferView):
    letter: Annotated[str | None, _Pay]
    template: str
    mailing: Mailing
    replaces: int | None
    """The version that can no longer be accepted."""
    caution: str | None


class OfferSettled(OfferView):
    reason: Annotated[str | None, _Pay] = None
    consequences: list[Consequence]


class Offers(Page):
    offers: list[OfferView]
    status: str
    starts_from: date | None = None
    starts_by: date | None = None


class AllApprovals(Approvals):
    offers_waiting_on_me: list[OfferView]
    offers_submitted_by_me: list[OfferView]
    offers_stuck: list[OfferView]
    offer_chains: list[Chain]

    @property
    def is_about_an_offer(self) -> bool:
        return bool(self.offers_waiting_on_me) and not self.waiting_on_me


class WrapUp(Result):
    """What is left of a job after a hire."""

    job: JobName
    vacancies: int
    hired: int
    active: int
    interviews: int
    offers: int
    adverts: list[str]
    """Where it is still advertised."""

    @property
    def is_filled(self) -> bool:
        return self.hired >= self.vacancies


class Hired(Transition):
    wrap_up: list[WrapUp]
    start_date: date | None
    without_offer: list[CandidateName]
    elsewhere: list[ApplicationView]
    """Their applications to other jobs, which stay active."""


class LetterFile(Result):
    candidate: CandidateName
    job: JobName
    filename: str
    content: Annotated[bytes | None, _Pay]


class OwnOffer(BaseModel):
    """All that the candidate's page may show."""

    name: str
    job_title: str
    state: State
    version_no: int
    terms: dict[str, str]
    letter: str
    deadline: str
    contact: str
    answered_on: str | None


class OwnAnswer(Input):
    version: VersionNo
    answer: Literal["accepted", "declined", "negotiating"]
    name: Line | None = None
    note: Remark | None = None
