from collections.abc import Iterator

from intents.blocks import Action, Link, Row, Text, action
from intents.mailing import MAIL_PAGE, about_route, mailing_blocks, new_words, state_of, steps_for_message, whom
from intents.registry import Confirm, Drawn, Read, Write
from intents.wording import Viewer, counted, facts, heading, lead, note, shown_of, table, warning
from services.mail.dto import Mailing, Messages, MessageView, Stopped, TemplateChange, Templates, TemplateView
from services.mail.service import (
    cancel_messages,
    current_template,
    edit_template,
    list_messages,
    list_templates,
    recall_messages,
    resend_messages,
    send_message,
)

_EXCERPT = 300
_COUNTED = {
    "waiting": ("mail is waiting", "mails are waiting"),
    "problems": ("mail needs a decision", "mails need a decision"),
    "replies": ("reply", "replies"),
    "sent": ("mail has gone", "mails have gone"),
    "to_me": ("mail to you", "mails to you"),
}


def _messages(found: Messages, viewer: Viewer) -> Drawn:
    yield lead(_summary(found, viewer))
    if len(found.messages) == found.total == 1:
        yield from _whole(found.messages[0], viewer)
    else:
        rows = (_row(each, viewer, names_them=not found.candidate) for each in found.messages)
        yield table(["Candidate", "Subject", "State", "When"], rows, found.offset + 1)
    if not found.candidate and not found.show and (troubled := found.outbox.needs_attention):
        yield warning(f"{counted(troubled, *_COUNTED['problems'])}.")
    yield about_route(found.route) if any(each.state in ("waiting", "captured") for each in found.messages) else None
    yield Link(
        label="Open the mail page", path=MAIL_PAGE + (f"?candidate={found.candidate.id}" if found.candidate else "")
    )


def _summary(found: Messages, viewer: Viewer) -> str:
    on = f" for {found.job}" if found.job else ""
    count = counted(found.total, *_COUNTED.get(found.show or "", ("mail", "mails")))
    shown = shown_of(len(found.messages), found.total, found.offset)
    person, sent, reply = found.candidate, found.last_sent_at, found.last_reply_at
    if not person:
        return f"{count}{on}.{shown}"
    if found.show not in (None, "replies"):
        return f"{person}{on}: {count}.{shown}"
    if reply and (not sent or reply > sent):
        return f"{person} replied on {viewer.time(reply)}.{shown}"
    if sent:
        return f"No reply from {person} has reached TalentFlow since our mail of {viewer.time(sent)}.{shown}"
    return f"No mail is known to have gone to {person}{on}, and none has come from them.{shown}"


def _row(message: MessageView, viewer: Viewer, *, names_them: bool) -> Row:
    words = " ".join((message.problem or new_words(message)).split())
    return Row(
        cells=[
            str(message.candidate or "") if names_them else "",
            "(erased)" if message.subject is None else message.subject or "(no subject)",
            state_of(message),
            viewer.time(message.at),
        ],
        detail=words[:_EXCERPT] + "…" * (len(words) > _EXCERPT) or None,
        action=action("Read", "message.list", message=str(message.id)) if message.candidate else None,
    )


def _whole(message: MessageView, viewer: Viewer) -> Drawn:
    party = f"{message.candidate}, {message.address}" if message.candidate and message.address else message.address
    yield facts(
        {
            "From" if message.is_incoming else "To": party or message.candidate,
            "Job": message.job,
            "Subject": message.subject,
            "State": f"{state_of(message)}, {'due ' * (message.state == 'waiting')}{viewer.time(message.at)}",
            "Attached": ", ".join(message.attachments),
            "Written by": message.author_name,
            "Automatic": message.allowed_by and f"as {message.allowed_by} confirmed",
            "Template": message.template and f"{message.template}, version {message.template_version}",
        }
    )
    yield warning(message.problem) if message.problem else None
    yield Text(text=new_words(message), tone="quote") if message.body else None


def _after_messages(found: Messages) -> Iterator[Action]:
    steps = (
        list(steps_for_message(found.messages[0])) if found.messages and (found.candidate or found.total == 1) else []
    )
    yield from steps
    if found.candidate and not any(step.intent == "message.send" for step in steps):
        yield action("Write", "message.send", candidate=found.candidate.code, job=found.job and found.job.code)
    elif not found.candidate and found.outbox.needs_attention and found.show != "problems":
        yield action("What needs a decision", "message.list", show="problems")
    elif found.show == "problems" and sum(each.state != "unknown" for each in found.messages) > 1:
        yield action("Send them again", "message.resend", job=found.job and found.job.code)


def _queued(mailing: Mailing) -> str:
    return f"The mail to {whom(mailing)} is in the outbox."


def _after_queueing(mailing: Mailing) -> Iterator[Action]:
    yield action("Outbox", "message.list", show="waiting")


def _stopped(stopped: Stopped) -> str:
    first, *others = stopped.messages
    if others:
        return counted(len(stopped.messages), "mail")
    return f"the mail to {first.candidate}" + (f" about {first.job}" if first.job else "")


def _stopped_list(stopped: Stopped, viewer: Viewer) -> Drawn:
    rows = (Row(cells=[str(each.candidate), each.subject or "", each.author_name or ""]) for each in stopped.messages)
    yield table(["Candidate", "Subject", "Written by"], rows, 1 if len(stopped.messages) > 1 else None)
    yield warning(f"{stopped.too_late:,} more had already left.") if stopped.too_late else None


def _is_dismissal(stopped: Stopped) -> bool:
    return stopped.messages[0].state != "cancelled"


def _templates(found: Templates, viewer: Viewer) -> Drawn:
    if found.is_one:
        [one] = found.templates
        yield lead(f"The template “{one.name}”, version {one.version_no} of {viewer.day(one.created_at)}.")
        yield warning("It is retired.") if one.is_retired else None
        yield from _template(one)
        return
    yield lead(f"{counted(len(found.templates), 'mail template')}.")
    rows = (
        Row(
            cells=[each.name, each.subject, str(each.version_no)],
            action=action("Read", "template.list", template=each.name),
        )
        for each in found.templates
    )
    yield table(["Template", "Subject", "Version"], rows)


def _template(template: TemplateView) -> Drawn:
    yield facts({"Subject": template.subject, "From": template.sender, "Replies to": template.reply_to})
    yield Text(text=template.body, tone="quote")


def _template_change(change: TemplateChange, viewer: Viewer) -> Drawn:
    yield from _template(change.template)
    if viewer.is_preview and change.before:
        yield heading(f"In place of version {change.before.version_no}")
        yield from _template(change.before)
        yield note("Mail that is already waiting keeps its words.")


def _edit(change: TemplateChange, retire: str, save: str) -> str:
    new = change.template
    return (
        f"{retire} the template “{new.name}”" if new.is_retired else f"{save} version {new.version_no} of “{new.name}”"
    )


Confirm(
    "message.send",
    send_message,
    undo=recall_messages,
    title="Send mail",
    example="email Dana: could you send us your portfolio?",
    ask=lambda mailing: f"Send this to {whom(mailing)}?",
    done=_queued,
    show=mailing_blocks,
    next_steps=_after_queueing,
    main_fields="candidate job subject send_at text",
)
Read(
    "message.list",
    list_messages,
    title="Read mail",
    example="has Dana replied?",
    show=_messages,
    next_steps=_after_messages,
)
Write(
    "message.cancel",
    cancel_messages,
    reversed_by="message.resend",
    title="Stop mail",
    example="cancel the email to Dana",
    ask=lambda stopped: f"{'Dismiss' if _is_dismissal(stopped) else 'Stop'} {_stopped(stopped)}?",
    done=lambda stopped: (
        f"Dismissed {_stopped(stopped)}." if _is_dismissal(stopped) else f"Stopped {_stopped(stopped)} before it left."
    ),
    show=_stopped_list,
    next_steps=lambda stopped: steps_for_message(stopped.messages[0]) if len(stopped.messages) == 1 else (),
    preview_when=lambda stopped: len(stopped.messages) > 1,
)
Confirm(
    "message.resend",
    resend_messages,
    undo=recall_messages,
    title="Send mail again",
    example="resend the email to Dana",
    ask=lambda mailing: f"Send this to {whom(mailing)} after all?",
    done=_queued,
    show=mailing_blocks,
    next_steps=_after_queueing,
)
Read(
    "template.list",
    list_templates,
    title="Show mail templates",
    example="show the rejection template",
    show=_templates,
    next_steps=lambda found: [
        action("Edit", "template.edit", template=each.name) for each in found.templates if found.is_one
    ],
)
Confirm(
    "template.edit",
    edit_template,
    current=current_template,
    title="Edit a mail template",
    example="edit the rejection template",
    ask=lambda change: f"{_edit(change, 'Retire', 'Save')}?",
    done=lambda change: f"{_edit(change, 'Retired', 'Saved')}.",
    show=_template_change,
)
