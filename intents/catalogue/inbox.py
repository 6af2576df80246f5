from collections.abc import Iterator

from intents.blocks import Action, File, Link, Row, Text, action
from intents.links import INBOX, intake_file, intake_mail
from intents.registry import Confirm, Drawn, Read, Write
from intents.scored import Provenance
from intents.wording import Viewer, counted, facts, lead, note, points, shown_of, table, warning
from services.intake.dto import Inbox, IntakeItem, Items, MailView, Receipt, ReceiveFiles, UploadFiles
from services.intake.service import (
    discard_intake,
    keep_files,
    list_intake,
    receive_files,
    resolve_intake,
    retry_intake,
)
from services.kernel.context import Caller
from services.moving_in.service import divert_spreadsheet, is_spreadsheet

STATES = {
    "reading": "Being read",
    "needs_review": "Needs review",
    "new_candidate": "New candidate",
    "existing_candidate": "Known candidate",
    "discarded": "Discarded",
    "set_aside": "No application",
}


def outcome_of(item: IntakeItem) -> str:
    """What became of it, or why nothing did."""
    if item.candidate is None:
        return item.problem or ""
    score = item.application and points(item.application.score)
    outcome = str(item.candidate) + (f", score {score}" if score else "")
    if item.is_cover_letter:
        return f"{outcome}; kept as a cover letter"
    return outcome + ("; another file is their current CV" if item.file and not item.is_current_cv else "")


def _inbox(inbox: Inbox, viewer: Viewer) -> Drawn:
    if inbox.total == 1 and inbox.items:
        yield from _item(inbox, viewer)
    else:
        shown = shown_of(len(inbox.items), inbox.total, inbox.offset)
        yield lead(
            f"{counted(inbox.total, 'item')} in the inbox.{shown}"
            if inbox.total
            else "Nothing is waiting in the inbox."
        )
        yield from _item_table(inbox.items, viewer, inbox.offset + 1)
    yield Link(label="Open the inbox", path=INBOX)


def _item(inbox: Inbox, viewer: Viewer) -> Drawn:
    [item], read, mail = inbox.items, inbox.read, inbox.mail
    scored = _provenance([item], viewer)
    yield lead(f"{item}: {STATES[item.state].lower()}.")
    yield warning(item.problem) if item.problem else None
    yield facts(
        {
            "Job": item.job,
            "Received": viewer.time(item.received_at),
            "Source": inbox.source,
            "From": _sender(mail) if mail else inbox.applicant or item.submitted_by,
            "Subject": mail and mail.subject,
            "Uploaded by": mail and item.submitted_by,
            "Became": item.candidate and outcome_of(item),
            "Name in the CV": read and read.name,
            "Contact in the CV": read and ", ".join([*read.emails, *read.phones]),
            "May be": inbox.likely_candidate,
        }
    )
    yield from map(note, filter(None, [_detail(item, scored), scored.note, *inbox.issues]))
    yield File(**item.file.model_dump(), path=intake_file(item)) if item.file and not item.is_quarantined else None
    if mail:
        yield Text(text=mail.excerpt, tone="quote") if mail.excerpt else None
        if mail.original and item.file and mail.original.sha256 != item.file.sha256 and not item.is_quarantined:
            yield File(**mail.original.model_dump(), path=intake_mail(item))


def _sender(mail: MailView) -> str:
    return f"{mail.sender or 'No address'}{'' if mail.is_sender_confirmed else ' (not verified, so it may be forged)'}"


def _provenance(items: list[IntakeItem], viewer: Viewer) -> Provenance:
    return Provenance([item.application for item in items if item.application], viewer)


def _detail(item: IntakeItem, scored: Provenance) -> str:
    return scored.detail(item.application) if item.application else ""


def _item_table(items: list[IntakeItem], viewer: Viewer, numbered_from: int = 1) -> Drawn:
    scored = _provenance(items, viewer)
    rows = (
        Row(
            cells=[str(item), str(item.job or ""), STATES[item.state]],
            detail=". ".join(filter(None, [outcome_of(item), _detail(item, scored)])),
            action=action("Show", "intake.list", item=item.code),
        )
        for item in items
    )
    yield table(["File", "Job", "State"], rows, numbered_from)
    yield note(scored.note) if scored.note else None


def _after_inbox(inbox: Inbox) -> Iterator[Action]:
    if inbox.total != 1 or not inbox.items:
        yield action("Show all recent", "intake.list", show="all")
    elif (item := inbox.items[0]).is_quarantined:
        yield from [action("Discard", "intake.discard", item=item.code)] * (item.state == "needs_review")
    elif item.state == "needs_review" and item.file and is_spreadsheet(item.file.filename):
        yield action("Import", "intake.import", item=item.code)
        yield action("Discard", "intake.discard", item=item.code)
    elif item.state == "needs_review":
        if known := inbox.likely_candidate:
            yield action(f"It is {known.name}", "intake.resolve", item=item.code, candidate=known.code)
        yield action("Resolve", "intake.resolve", item=item.code)
        yield action("Read again", "intake.retry", item=item.code)
        yield action("Discard", "intake.discard", item=item.code)
    elif item.candidate:
        yield action("Show the candidate", "candidate.show", candidate=item.candidate.code)
        if inbox.read and not item.is_current_cv:
            label = "It is their CV" if item.is_cover_letter else "Use as their CV"
            yield action(label, "intake.resolve", item=item.code, make_current=True)
        if item.file:
            yield action("Read again", "intake.retry", item=item.code)


def _keep_or_import(caller: Caller, args: UploadFiles) -> ReceiveFiles:
    divert_spreadsheet(caller, args)
    return keep_files(caller, args)


def _files(receipt: Receipt) -> str:
    new = sum(not arrival.is_repeat for arrival in receipt.arrivals)
    return counted(new, "new file") + (f" for {receipt.job}" if receipt.job else "")


def _receipt(receipt: Receipt, viewer: Viewer) -> Drawn:
    rows = [
        Row(
            cells=[
                each.filename,
                "" if viewer.is_preview else each.item.code,
                "Already received" if each.is_repeat else STATES[each.item.state],
            ],
            detail=outcome_of(each.item),
        )
        for each in receipt.arrivals
    ]
    rows += [Row(cells=[each.filename, "", "Refused"], detail=each.problem) for each in receipt.refused]
    yield table(["File", "Item", "State"], rows, 1)


def _after_upload(receipt: Receipt) -> Iterator[Action]:
    if receipt.job:
        yield action("Top applicants", "application.list", job=receipt.job.code)
    yield action("How did they go?", "intake.list", show="all", job=receipt.job and receipt.job.code)


def _which(items: Items) -> str:
    if not items.items:
        return "every CV that an older version read"
    return str(items.items[0]) if len(items.items) == 1 else counted(len(items.items), "inbox item")


def _for_whom(items: Items) -> str:
    [item] = items.items
    return f" for {item.application.job}" if item.application else ""


Write(
    "intake.upload",
    receive_files,
    prepare=_keep_or_import,
    title="Upload CVs",
    example="upload CVs for JOB-1001",
    ask=lambda receipt: f"Take in {_files(receipt)}?",
    done=lambda receipt: f"Received {_files(receipt)}.",
    show=_receipt,
    next_steps=_after_upload,
)
Read(
    "intake.list",
    list_intake,
    title="Show the inbox",
    example="what is in the inbox?",
    show=_inbox,
    next_steps=_after_inbox,
)
Write(
    "intake.resolve",
    resolve_intake,
    title="Resolve an inbox item",
    example="IN-7001 is Dana Reyes, dana@example.org",
    ask=lambda items: (
        f"File {_which(items)} under {items.items[0].candidate and items.items[0].candidate.name}{_for_whom(items)}?"
    ),
    done=lambda items: f"Filed {_which(items)} under {outcome_of(items.items[0])}{_for_whom(items)}.",
    show=lambda items, viewer: [note(items.reason) if items.reason else None],
    next_steps=lambda items: [action("Inbox", "intake.list")],
    preview_when=lambda items: items.reason is not None,
)
Write(
    "intake.retry",
    retry_intake,
    title="Read a file again",
    example="retry IN-7001",
    ask=lambda items: f"Read {_which(items)} again?",
    done=lambda items: f"Sent {_which(items)} to be read again.",
    show=lambda items, viewer: _item_table(items.items, viewer) if items.items else [note(items.reason or "")],
    next_steps=lambda items: [action("Inbox", "intake.list")],
    preview_when=lambda items: len(items.items) != 1,
)
Confirm(
    "intake.discard",
    discard_intake,
    title="Discard an inbox item",
    example="discard IN-7001",
    ask=lambda items: f"Discard {_which(items)}? The file is kept, but it leaves the inbox.",
    done=lambda items: f"Discarded {_which(items)}.",
    show=lambda items, viewer: [facts({"Problem": items.items[0].problem, "Reason": items.reason})],
    next_steps=lambda items: [action("Inbox", "intake.list")],
)
