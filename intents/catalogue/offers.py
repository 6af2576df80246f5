from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import intents.catalogue.offer_settings  # noqa: F401  (declares its intents)
from intents.blocks import Action, Link, Row, Table, Text, action
from intents.forms import OWN_PAGES
from intents.job_terms import steps_table, takers
from intents.mailing import mailing_blocks
from intents.offer_terms import (
    OFFERS,
    answer_given,
    band_block,
    band_range,
    deadline,
    differences,
    in_reporting_currency,
    letter_file,
    next_steps,
    offer_form,
    offer_page,
    standing,
    terms_of,
)
from intents.registry import Confirm, Drawn, Read, Write
from intents.wording import Viewer, counted, facts, heading, lead, note, shown_of, table, warning
from services.kernel.dto import naming
from services.offer.dto import (
    WITH_THE_CANDIDATE,
    OfferIssued,
    Offers,
    OfferSaved,
    OfferSettled,
    OfferShown,
    OfferView,
    Terms,
    VersionView,
    exactly,
)
from services.offer.service import (
    approve_offer,
    current_offer,
    draft_offer,
    fetch_fonts,
    issue_offer,
    list_offers,
    record_answer,
    rescind_offer,
    restore_offer,
    revise_offer,
    send_offer_back,
    show_offer,
    submit_offer,
)

_LISTED = {
    "all": "{}",
    "out": "{} with candidates",
    "awaiting_approval": "{} waiting for approval",
    "sent_back": "{} sent back",
    "negotiating": "{} being negotiated",
}


def offers_table(offers: Iterable[OfferView], viewer: Viewer, numbered_from: int | None = None) -> Table | None:
    rows = (
        Row(
            cells=[str(each.candidate), str(each.job), each.latest.pay, standing(each)],
            detail=_next_date(each, viewer),
            action=action("Review" if each.is_my_turn else "Show", "offer.show", offer=str(each.id)),
        )
        for each in offers
    )
    return table(["Candidate", "Job", "Base pay", "Where it stands"], rows, numbered_from)


def _next_date(offer: OfferView, viewer: Viewer) -> str | None:
    if offer.state == "accepted" and offer.start_date:
        return f"Start date: {offer.start_date:%-d %B %Y}."
    return f"Their answer is due by {due}." if offer.issued_version_no and (due := deadline(offer, viewer)) else None


def _to(offer: OfferView) -> str:
    return f"the offer to {offer.candidate} for {offer.job}"


def _version(offer: OfferView) -> str:
    return f"version {offer.version_no} of {_to(offer)}"


def _terms(offer: OfferView, version: VersionView, viewer: Viewer) -> Drawn:
    extra = {"For reports": in_reporting_currency(version), "Answer due": deadline(offer, viewer)}
    yield facts({**terms_of(offer, version), **extra})
    yield band_block(version.band)


def _latest(offer: OfferView, viewer: Viewer) -> Drawn:
    """What has changed, if anything has, and then the whole of it."""
    if offer.earlier:
        yield differences(offer.earlier, offer.latest)
    yield from _terms(offer, offer.latest, viewer)
    submission = offer.latest.submission
    yield facts({"Reason": (submission and submission.reason) or offer.latest.reason})


def _shown(found: OfferShown, viewer: Viewer) -> Drawn:
    if not (offer := found.offer):
        yield lead(f"{found.candidate} has no offer for {found.job}.")
        yield note(f"The yearly band is {band_range(found.band)}.") if found.band and not found.asking else None
    else:
        version = offer.version(found.version_no or offer.version_no)
        yield lead(f"Version {version.version_no} of {_to(offer)}: {version.pay}. {standing(offer)}.")
        yield from _latest(offer, viewer) if version is offer.latest else _terms(offer, version, viewer)
        yield steps_table(version.submission, viewer) if version.submission else None
        yield from _their_answer(offer, viewer)
    if found.asking:
        subject = f"At {found.asking} it would be"
        yield band_block(found.band, subject) or note(f"The job has no band to compare {found.asking} with.")
        yield note("I have changed nothing.")
    if offer:
        yield letter_file(offer, offer.version(found.version_no or offer.version_no))
        yield Link(label="Open the offer", path=offer_page(offer))


def _their_answer(offer: OfferView, viewer: Viewer) -> Drawn:
    if answer := offer.answer:
        yield facts({"Their answer": answer_given(answer, viewer), "Signed as": answer.signed_name})
        yield Text(text=answer.note, tone="quote") if answer.note else None


def _after_showing(found: OfferShown) -> Iterator[Action]:
    whom = naming(found)
    offer, asking = found.offer, found.asking
    if asking and found.is_active:
        if offer and offer.state in WITH_THE_CANDIDATE:
            yield action(
                "Note that they ask", "offer.respond", **whom, answer="negotiating", reason=f"Asks for {asking}"
            )
        label, intent = ("Revise to", "offer.revise") if offer else ("Draft at", "offer.draft")
        yield action(f"{label} {asking}", intent, **whom, base=exactly(asking.amount), currency=asking.currency)
    elif offer:
        yield from next_steps(offer)
    elif found.is_active:
        yield action("Draft an offer", "offer.draft", **whom)


def _listing(found: Offers, viewer: Viewer) -> Drawn:
    wording = _LISTED.get(found.status)
    noun = "offer" if wording else f"{found.status} offer"
    how_many = (wording or "{}").format(counted(found.total, noun) if found.total else f"No {noun}s")
    ends = {"from": found.starts_from, "up to": found.starts_by}
    if days := " ".join(f"{word} {day:%-d %b %Y}" for word, day in ends.items() if day):
        how_many += f" with a start date {days}"
    yield lead(f"{how_many}.{shown_of(len(found.offers), found.total, found.offset)}")
    yield offers_table(found.offers, viewer, found.offset + 1)
    yield Link(label="Open the offers", path=OFFERS)


def _saved(offer: OfferSaved, viewer: Viewer) -> Drawn:
    if not offer.is_new_version:
        yield facts({"Answer due": deadline(offer, viewer)})
        unsaid = "Their page shows the new deadline, but they get no mail. Issuing it again sends a letter that has it."
        yield note(unsaid) if offer.issued_version_no else None
        return
    yield from _latest(offer, viewer)
    again = " again" * (offer.version_no > 1)
    held = f" Until then they hold version {offer.issued_version_no}." if offer.issued_version_no else ""
    yield note(f"It needs approval{again} before it can be issued.{held}")
    yield None if viewer.is_preview else Link(label="Open the offer", path=offer_page(offer))


def _after_saving(offer: OfferSaved) -> Iterator[Action]:
    yield from next_steps(offer)
    if offer.application.stage_kind != "offer" and offer.version_no == 1 and offer.is_new_version:
        whom = naming(offer)
        yield action("Move to Offer", "application.move", **whom, stage="Offer")


def _revision(offer: OfferSaved, *verbs: str) -> str:
    draft, change = verbs
    return f"{draft} {_version(offer)}" if offer.is_new_version else f"{change} the deadline of {_to(offer)}"


def _with(offer: OfferView) -> str:
    assert offer.latest.submission
    return takers(offer.latest.submission.last_reached)


def _in_the_chain(offer: OfferView, viewer: Viewer) -> Drawn:
    yield from _latest(offer, viewer)
    submission = offer.latest.submission
    yield steps_table(submission, viewer) if submission and not viewer.is_preview else None


def _ask_approval(offer: OfferView) -> str:
    onward = "That does not send it." if offer.approval == "approved" else f"It then goes to {_with(offer)}."
    return f"Approve {_version(offer)}? {onward}"


def _approved(offer: OfferView) -> str:
    assert offer.latest.submission
    if offer.approval != "approved":
        return f"Your approval of {_version(offer)} is recorded. It is now with {_with(offer)}."
    return f"Approved {_version(offer)}. It is not issued yet; {offer.latest.submission.submitted_by} has been told."


def _sent_back(offer: OfferView, viewer: Viewer) -> Drawn:
    assert offer.latest.submission
    yield facts({"Reason": offer.latest.submission.last_reached.note})
    yield note("Once it is submitted again, its approval starts from the first step.")


def _issued(offer: OfferIssued, viewer: Viewer) -> Drawn:
    yield warning(offer.caution) if offer.caution and viewer.is_preview else None
    yield facts({"Base pay": offer.latest.pay, "Answer due": deadline(offer, viewer), "Letter": offer.template})
    if offer.replaces:
        yield note(f"Version {offer.replaces} can {'then ' * viewer.is_preview}no longer be accepted.")
    if viewer.is_preview:
        yield heading("The letter")
        yield Text(text=offer.letter or "", tone="quote")
    shown = offer.latest.model_copy(update={"issued_at": None}) if viewer.is_preview else offer.latest
    yield letter_file(offer, shown, offer.template.rpartition(",")[0] if viewer.is_preview else None)
    yield from mailing_blocks(offer.mailing, viewer, lists_recipients=False)
    yield None if offer.mailing.letters else warning("You will have to give them the letter yourself.")


def _answer(offer: OfferSettled) -> str:
    did = {"negotiating": "is negotiating", "reneged": "has reneged on"}.get(offer.state, f"has {offer.state}")
    did = "is negotiating" if offer.state == "expired" else did
    return f"{offer.candidate} {did} version {offer.issued_version_no} of the offer for {offer.job}"


def _consequences(offer: OfferSettled, viewer: Viewer) -> Drawn:
    for each in offer.consequences:
        yield warning(each.will) if viewer.is_preview else note(each.did)


def _answered(offer: OfferSettled, viewer: Viewer) -> Drawn:
    start = offer.start_date and offer.state == "accepted" and f"{offer.start_date:%-d %B %Y}"
    yield facts({"Base pay": offer.held.pay, "Start date": start or None, "Note": offer.answer and offer.answer.note})
    yield from _consequences(offer, viewer)
    if offer.application.status == "active" and offer.state == "accepted":
        yield note("They are not hired until you confirm that too. You can mark them hired next.")
    elif offer.application.status == "active" and not offer.is_open:
        yield note("Their application stays active until you end it or offer again.")


def _rescinded(offer: OfferSettled, viewer: Viewer) -> Drawn:
    answer = offer.answer and offer.answer.answer.capitalize()
    yield facts({"Base pay": offer.held.pay, "Their answer": answer, "Reason": offer.reason})
    yield from _consequences(offer, viewer)
    if offer.issued_version_no:
        yield warning("Their link stops working, but TalentFlow sends them no message, so tell them yourself.")
    yield note("Their application stays active.")


def _form(given: Mapping[str, Any]) -> str | None:
    typed = {name: value for name, value in given.items() if name in Terms.model_fields and value}
    return offer_form(typed) if "candidate" in typed else None


OWN_PAGES["offer.draft"] = OWN_PAGES["offer.revise"] = _form

Read(
    "offer.show",
    show_offer,
    title="Show an offer",
    example="what did we offer Dana?",
    show=_shown,
    next_steps=_after_showing,
)
Read("offer.list", list_offers, title="List offers", example="which offers expire this week?", show=_listing)
Write(
    "offer.draft",
    draft_offer,
    undo=restore_offer,
    title="Draft an offer",
    example="offer Dana 62k with a 10% bonus, starting 3 May",
    ask=lambda offer: f"Draft an offer to {offer.candidate} for {offer.job}?",
    done=lambda offer: f"Drafted an offer to {offer.candidate} for {offer.job}.",
    show=_saved,
    next_steps=_after_saving,
)
Write(
    "offer.revise",
    revise_offer,
    undo=restore_offer,
    current=current_offer,
    title="Revise an offer",
    example="raise Dana's offer to 65k and add a 2k sign-on bonus",
    ask=lambda offer: _revision(offer, "Draft", "Change") + "?",
    done=lambda offer: _revision(offer, "Drafted", "Changed") + ".",
    show=_saved,
    next_steps=_after_saving,
    preview_when=lambda offer: offer.issued_version_no is not None and offer.moves_deadline,
)
Write(
    "offer.submit",
    submit_offer,
    undo=restore_offer,
    title="Submit an offer for approval",
    example="submit Dana's offer for approval",
    ask=lambda offer: f"Submit {_version(offer)} to {_with(offer)}?",
    done=lambda offer: f"Submitted {_version(offer)}. It is with {_with(offer)}.",
    show=_in_the_chain,
)
Confirm(
    "offer.approve",
    approve_offer,
    title="Approve an offer",
    example="approve Dana's offer",
    ask=_ask_approval,
    done=_approved,
    show=_in_the_chain,
    next_steps=lambda offer: [*next_steps(offer), action("What else is waiting?", "approval.list")],
)
Write(
    "offer.send_back",
    send_offer_back,
    title="Send an offer back",
    example="send Dana's offer back because it is over budget",
    ask=lambda offer: f"Send back {_version(offer)}?",
    done=lambda offer: f"Sent back {_version(offer)}.",
    show=_sent_back,
    next_steps=lambda _: [action("What else is waiting?", "approval.list")],
)
Confirm(
    "offer.issue",
    issue_offer,
    prepare=fetch_fonts,
    title="Issue an offer",
    example="send Dana the offer",
    ask=lambda offer: f"Issue {_version(offer)}?",
    done=lambda offer: f"Issued {_version(offer)}.",
    show=_issued,
)
Confirm(
    "offer.respond",
    record_answer,
    title="Record an answer to an offer",
    example="Dana has accepted, and starts on 3 May",
    ask=lambda offer: f"Record that {_answer(offer)}?",
    done=lambda offer: f"Recorded that {_answer(offer)}.",
    show=_answered,
    next_steps=next_steps,
)
Confirm(
    "offer.rescind",
    rescind_offer,
    title="Rescind an offer",
    example="rescind Dana's offer because the references did not check out",
    ask=lambda offer: f"{'Rescind' if offer.issued_version_no else 'Discard'} {_to(offer)}?",
    done=lambda offer: f"{'Rescinded' if offer.issued_version_no else 'Discarded'} {_to(offer)}.",
    show=_rescinded,
    next_steps=next_steps,
)
