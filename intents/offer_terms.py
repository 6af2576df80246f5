"""How replies and pages put an offer's terms, its place in the band and where it stands."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

from intents.blocks import Action, Block, File, Row, Table, action
from intents.job_terms import takers
from intents.wording import Viewer, note, table, warning
from services.kernel.dto import naming
from services.offer.dto import WITH_THE_CANDIDATE, AnswerView, Band, OfferView, VersionView

OFFERS = "/offers"
OFFER_FORM = f"{OFFERS}/new"
_APPROVAL = {"draft": "Draft", "sent_back": "Sent back", "approved": "Approved, not yet issued"}


def offer_page(offer: OfferView) -> str:
    return f"{OFFERS}/{offer.id}"


def offer_form(given: dict[str, Any]) -> str:
    return f"{OFFER_FORM}?{urlencode(given, doseq=True)}"


def letter_file(offer: OfferView, version: VersionView, template: str | None = None) -> File:
    query = urlencode({"version": version.version_no} | ({"template": template} if template else {}))
    name = "Offer letter.pdf" if version.issued_at else "Offer letter (draft).pdf"
    path = f"{offer_page(offer)}/letter.pdf?{query}"
    return File(filename=name, media_type="application/pdf", byte_size=None, path=path)


def standing(offer: OfferView) -> str:
    if offer.is_open and not offer.issued_version_no:
        return _approval(offer)
    state = "Hired" if offer.is_open and offer.application.status == "hired" else offer.state.capitalize()
    if offer.is_open and offer.approval != "issued":
        progress = _approval(offer)
        return f"{state}; version {offer.version_no}: {progress[0].lower()}{progress[1:]}"
    return state


def milestones(offer: OfferView) -> dict[str, bool]:
    """Of the latest version."""
    is_issued = offer.approval == "issued"
    return {
        "Drafted": True,
        "Approved": is_issued or offer.approval == "approved",
        "Issued": is_issued,
        "Accepted": is_issued and offer.state == "accepted",
        "Hired": offer.is_open and offer.application.status == "hired",
    }


def terms_of(offer: OfferView, version: VersionView) -> dict[str, str]:
    """With the start date that was agreed since."""
    return (version.model_copy(update={"start_date": offer.start_date}) if version is offer.held else version).stated()


def answer_given(answer: AnswerView, viewer: Viewer) -> str:
    how = "on their own page" if answer.is_their_own else "as a recruiter recorded it"
    return f"{answer.answer.capitalize()}, {viewer.time(answer.created_at)}, {how}"


def band_range(band: Band) -> str:
    if band.min and band.max:
        return f"{band.min} to {str(band.max).removeprefix(band.max.currency + ' ')}"
    return f"from {band.min}" if band.min else f"up to {band.max}"


def place_in(band: Band | None) -> str | None:
    if band is None:
        return None
    pay, low, high, named = band.annual, band.min, band.max, f"the yearly band ({band_range(band)})"
    if pay is None:
        return f"Not comparable: no exchange rate leads to the currency of {named}"
    for end, side, sign in ((high, "above", 1), (low, "below", -1)):
        if end and (gap := (pay.amount - end.amount) * sign) > 0:
            share = f" ({gap / end.amount:.1%})".replace(".0%", "%") if end.amount else ""
            return f"{pay.model_copy(update={'amount': gap})}{share} {side} {named}"
        if end and gap == 0:
            return f"At the {'top' if side == 'above' else 'bottom'} of {named}"
    return f"{fraction_of(band):.0%} of the way up {named}" if low and high else f"Within {named}"


def fraction_of(band: Band) -> float | None:
    if not (band.annual and band.min and band.max) or band.min == band.max:
        return None
    return float((band.annual.amount - band.min.amount) / (band.max.amount - band.min.amount))


def band_block(band: Band | None, subject: str = "That is") -> Block | None:
    if not (place := place_in(band)) or band is None:
        return None
    words = f"{subject} {place[0].lower() if place[1].islower() else place[0]}{place[1:]}."
    return warning(words) if band.is_outside else note(words)


def in_reporting_currency(version: VersionView) -> str | None:
    if version.reporting and version.rate_date:
        return f"{version.reporting} a year, at the rate of {version.rate_date:%-d %b %Y}"
    return f"{version.annual} a year, full time" if version.period != "year" else None


def differences(before: VersionView, after: VersionView) -> Table | None:
    was, now = before.stated(), after.stated()
    rows = (
        Row(cells=[label, f"{was.get(label, 'none')} → {now.get(label, 'none')}"])
        for label in now | was
        if was.get(label) != now.get(label)
    )
    return table(["Term", f"Version {before.version_no} → {after.version_no}"], rows)


def deadline(offer: OfferView, viewer: Viewer) -> str | None:
    is_running = offer.is_open and offer.state != "accepted"
    return viewer.time(offer.expires_at) if offer.expires_at and is_running else None


def next_steps(offer: OfferView) -> Iterator[Action]:
    """The likeliest first."""
    whom = naming(offer)
    is_active = offer.application.status == "active"
    if offer.is_my_turn:
        yield action("Approve", "offer.approve", **whom)
        yield action("Send back", "offer.send_back", **whom)
    elif offer.approval == "awaiting_approval":
        yield action("Remind the approver", "approval.remind", **whom)
    if offer.is_open and offer.approval == "draft":
        yield action("Submit for approval", "offer.submit", **whom)
    if offer.is_open and offer.approval == "approved":
        yield action("Issue", "offer.issue", **whom)
    if offer.state == "accepted" and is_active:
        yield action("Hire", "application.hire", **whom)
    if offer.state in WITH_THE_CANDIDATE:
        if offer.state == "expired" and offer.approval == "issued":
            yield action("Send it again", "offer.issue", **whom)
        yield action("They accepted", "offer.respond", **whom, answer="accepted")
        yield action("They declined", "offer.respond", **whom, answer="declined")
    if offer.state in ("declined", "reneged") and is_active:
        yield action("Record their withdrawal", "application.withdraw", **whom, reason=f"Offer {offer.state}")
    if offer.state == "rescinded" and is_active:
        yield action("Write to them", "message.send", **whom)
        yield action("Reject", "application.reject", **whom)
    if is_active:
        yield action("Revise" if offer.is_open else "Offer again", "offer.revise", **whom)


def _approval(offer: OfferView) -> str:
    submission = offer.latest.submission
    if offer.approval == "awaiting_approval" and submission:
        return f"Waiting for {takers(submission.last_reached)}"
    return _APPROVAL[offer.approval]
