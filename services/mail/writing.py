"""Writing to candidates, in a person's own words or a template's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import select

from services.application.dto import ApplicationView
from services.application.service import applicants_named, select_applications, the_one_meant, view_applications
from services.candidate_access.dto import Link
from services.kernel.access import ActorKind
from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.dto import CandidateName
from services.kernel.errors import Conflict, Invalid
from services.kernel.permissions import Permission
from services.mail.dto import LINK, Announcement, Attachment, Draft, LeftOut, Mailing, SendMessage
from services.mail.models import COMPANY, Message, MessageRow, TemplateVersion
from services.mail.queueing import by_their_clock, queue, require_someone
from services.mail.templates import ENDINGS, template_named
from services.mail.wording import check, code_in, fill_in, first_name, variables_in
from services.requisition.service import find_job

Recipient = tuple[CandidateName, ApplicationView | None]
TOLD = ("waiting", "sending", "sent", "unknown", "captured")


@dataclass(frozen=True)
class Wording:
    subject: str | None
    body: str
    template: TemplateVersion | None = None

    @property
    def label(self) -> str | None:
        return f"{self.template.name}, version {self.template.version_no}" if self.template else None


@command(Permission.SEND_MAIL)
def send_message(ctx: Context, args: SendMessage) -> Mailing:
    """Write to one candidate or several, in your own words or from a template, now or at a stated time."""
    recipients, left_out = _recipients(ctx, args)
    wording = _wording(ctx, args)
    is_ending = bool(wording.template and wording.template.name in ENDINGS)
    if is_ending:
        _require_rejected(recipients)
    drafts = draft_for(ctx, recipients, wording)
    if is_ending:
        drafts = _tell_once(ctx, drafts, left_out)
    if len(drafts) == 1 and not wording.subject:
        drafts = [_as_an_answer(ctx, drafts[0])]
    send_at = by_their_clock(ctx, drafts, args.send_at) if args.by_their_clock and args.send_at else args.send_at
    mailing, recall = queue(ctx, drafts, send_at, left_out=left_out, template=wording.label)
    ctx.undo_with(recall)
    return require_someone(mailing)


def draft_for(ctx: Context, recipients: Sequence[Recipient], wording: Wording) -> list[Draft]:
    ours = {"company": ctx.session.scalars(select(COMPANY.c.name)).one(), "sender_name": ctx.actor.name}
    needs_a_job = "job_title" in variables_in(f"{wording.subject} {wording.body}")
    template, drafts = wording.template, []
    for person, application in recipients:
        if needs_a_job and not application:
            raise Conflict(f"That text names the job, and {person} has applied to none that you work on.")
        values = ours | {"first_name": first_name(person.name), "full_name": person.name}
        values["job_title"] = application.job.title if application else ""
        usual = "Your application for {{ job_title }}" if application else "A message from {{ company }}"
        drafts.append(
            Draft(
                candidate=person,
                job=application.job if application else None,
                application_id=application.pk if application else None,
                is_rejection=bool(application and application.status == "rejected"),
                subject=" ".join(fill_in(wording.subject or usual, values).split()),
                body=fill_in(wording.body, values),
                sender=template.sender if template else None,
                reply_to=template.reply_to if template else None,
                template_version_id=template.id if template else None,
            )
        )
    return drafts


def letter_to(
    ctx: Context,
    application: ApplicationView,
    subject: str,
    text: str,
    *,
    link: Link | None = None,
    attachments: Sequence[Attachment] = (),
    holds_pay: bool = False,
    announces: Announcement | None = None,
) -> Draft:
    """Another module's words, between a greeting and a signature."""
    assert LINK in text or not link, "Write LINK in the text where the link goes."
    signature = [ctx.actor.name] * (ctx.actor.kind is ActorKind.USER) + [*ctx.session.scalars(select(COMPANY.c.name))]
    return Draft(
        candidate=application.candidate,
        job=application.job,
        application_id=application.pk,
        is_rejection=application.status == "rejected",
        subject=" ".join(subject.split()),
        body="\n".join([f"Hello {first_name(application.candidate.name)},", "", text, "", "Kind regards,", *signature]),
        link_id=link.id if link else None,
        attachments=attachments,
        holds_pay=holds_pay,
        announces=announces,
    )


def own_words(ctx: Context, application: ApplicationView, text: str) -> str:
    """What someone typed for a letter, checked and with its variables filled in."""
    check("text", text, is_template=False)
    return draft_for(ctx, [(application.candidate, application)], Wording(None, text))[0].body


def _recipients(ctx: Context, args: SendMessage) -> tuple[list[Recipient], list[LeftOut]]:
    if args.matching or (args.candidate and args.candidates) or not (args.candidate or args.candidates):
        selected = select_applications(ctx, args, [args.status or "active"])
        changed = view_applications(ctx, selected.skipped)
        left_out = [LeftOut(candidate=each.candidate, why="changed after the preview") for each in changed]
        left_out += [LeftOut(candidate=each, why="left out as you asked") for each in selected.excluded]
        # Someone who has applied again since is not one of "the rejected".
        found = view_applications(ctx, [row.id for row in selected.rows])
        superseded = _superseded(ctx, found) if args.status not in (None, "active") else set()
        left_out += [LeftOut(candidate=each.candidate, why="applied again") for each in found if each.pk in superseded]
        return [(each.candidate, each) for each in found if each.pk not in superseded], left_out
    job = find_job(ctx, args.job) if args.job else None
    excluded = {person.pk: person for person, _ in applicants_named(ctx, args.excluding)}
    named = {
        person.pk: (person, the_one_meant(person, job, theirs, [args.status or "active"]) if theirs or job else None)
        for person, theirs in applicants_named(ctx, [args.candidate] if args.candidate else args.candidates)
        if person.pk not in excluded
    }
    return list(named.values()), [LeftOut(candidate=each, why="left out as you asked") for each in excluded.values()]


def _superseded(ctx: Context, applications: list[ApplicationView]) -> set[int]:
    theirs = {person.pk: found for person, found in applicants_named(ctx, {a.candidate.code for a in applications})}
    return {
        each.pk
        for each in applications
        if any(
            other.job.pk == each.job.pk and other.attempt_no > each.attempt_no for other in theirs[each.candidate.pk]
        )
    }


def _wording(ctx: Context, args: SendMessage) -> Wording:
    if args.text and args.template:
        raise Invalid("template", "Give your own words or a template, not both.")
    if args.subject:
        check("subject", args.subject, is_template=False)
    if args.template:
        template = template_named(ctx, args.template)
        return Wording(args.subject or template.subject, template.body, template)
    if not args.text:
        raise Invalid("text", "What should it say? Give the words as they should read them, or name a template.")
    check("text", args.text, is_template=False)
    return Wording(args.subject, "\n".join(args.text.splitlines()))


def _require_rejected(recipients: Sequence[Recipient]) -> None:
    for person, application in recipients:
        if not application or application.status != "rejected":
            raise Conflict(f"{person} has not been rejected. Reject them first, and you can send that mail with it.")


def _tell_once(ctx: Context, drafts: list[Draft], left_out: list[LeftOut]) -> list[Draft]:
    """Of several, those who have had the news are left out. For one person it is the writer's choice."""
    theirs = Message.job_application_id.in_([draft.application_id for draft in drafts])
    had = select(Message.job_application_id).where(theirs, Message.is_rejection, Message.state.in_(TOLD))
    told = set(ctx.session.scalars(had))
    if len(drafts) == 1:
        return [replace(drafts[0], caution="They have been written to since they were rejected.")] if told else drafts
    left_out += [
        LeftOut(candidate=each.candidate, why="already told") for each in drafts if each.application_id in told
    ]
    return [each for each in drafts if each.application_id not in told]


def _as_an_answer(ctx: Context, draft: Draft) -> Draft:
    """If theirs is the last word, ours goes into the same conversation in their mail program."""
    thread = select(MessageRow).filter_by(candidate_id=draft.candidate.pk, job_id=draft.job.pk if draft.job else None)
    thread = thread.where(MessageRow.state.in_([*TOLD, "received"]))
    last = ctx.first(thread.order_by(MessageRow.id.desc()))
    if not last or last.state != "received" or not last.subject or code_in(last.subject):
        return draft
    return replace(draft, subject=f"Re: {re.sub(r'(?i)^(re: *)+', '', last.subject)}", answers_id=last.id)
