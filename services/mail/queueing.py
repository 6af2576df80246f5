"""The one place where mail to candidates enters the outbox."""

import hashlib
from collections.abc import Collection, Sequence
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import bindparam, select, text

from services.config.service import zone_of_place
from services.consent.dto import ASKED_FOR_SILENCE
from services.consent.service import not_to_be_contacted
from services.kernel.context import Context
from services.kernel.errors import Changed, Conflict, Invalid
from services.kernel.permissions import Permission
from services.kernel.statements import among
from services.mail.attachments import attach
from services.mail.courier import courier
from services.mail.dto import CANCELLABLE_FOR, Draft, LeftOut, Letter, Mailing, Recall
from services.mail.mime import on_the_wire
from services.mail.models import CANDIDATE, AddressRow, Content, Message
from services.mail.policies import announce, policy_for
from services.mail.route import route
from services.mail.wording import code_in

_STALE_AFTER = timedelta(hours=24)
_FURTHEST_AHEAD = timedelta(days=90)
_NO_ADDRESS = "no usable e-mail address"
_WORST_FIRST = (
    select(AddressRow)
    .where(among(AddressRow.candidate_id))
    .order_by(AddressRow.has_bounced.desc(), AddressRow.is_identifying, AddressRow.id.desc())
)
_HOME = select(CANDIDATE.c.location_text).where(CANDIDATE.c.id == bindparam("id"))
_NEW_IDS = text(
    "SELECT nextval(pg_get_serial_sequence('app.mail_message', 'id')) FROM generate_series(1, CAST(:count AS int))"
)


def queue(
    ctx: Context,
    drafts: Sequence[Draft],
    send_at: datetime | None,
    *,
    left_out: Sequence[LeftOut] = (),
    template: str | None = None,
) -> tuple[Mailing, Recall]:
    """Those who cannot be written to are left out, and named in the result."""
    ctx.actor.require(Permission.SEND_MAIL)
    due_at, way = _due_at(ctx, send_at), route(ctx)
    people = {draft.candidate.pk for draft in drafts}
    why_not = dict.fromkeys(not_to_be_contacted(ctx, people), ASKED_FOR_SILENCE)
    addresses = _on_record(ctx, people - why_not.keys())
    addressed = [(draft, _letter(draft, to)) for draft in drafts if (to := addresses.get(draft.candidate.pk))]
    _require_as_previewed(ctx, addressed)
    unreachable = (draft.candidate for draft in drafts if draft.candidate.pk not in addresses)
    mailing = Mailing(
        letters=[letter for _, letter in addressed],
        left_out=[*left_out, *(LeftOut(candidate=each, why=why_not.get(each.pk, _NO_ADDRESS)) for each in unreachable)],
        template=template,
        due_at=due_at,
        is_scheduled=send_at is not None,
        their_time_zone=_zone_of(ctx, *people) if send_at and len(people) == 1 else None,
        route=way,
    )
    return mailing, Recall(ids=_store(ctx, addressed, due_at, ctx.actor.user_id))


def follow_up(ctx: Context, draft: Draft, topic: str, subject_id: int | None) -> bool:
    """Mail that nobody previews. Says whether it was queued: it needs a policy that covers it, and an address."""
    return queue_follow_up(ctx, draft, topic, subject_id) is not None


def queue_follow_up(
    ctx: Context, draft: Draft, topic: str, subject_id: int | None, wait: timedelta = timedelta()
) -> int | None:
    """Returns the mail's id. One that waits counts as written by whoever confirmed it, so that they can stop it."""
    policy = policy_for(ctx, topic, subject_id)
    to = _addresses(ctx, {draft.candidate.pk}, draft.address).get(draft.candidate.pk)
    if not policy or not to or draft.is_rejection or code_in(f"{draft.subject} {draft.body}"):
        return None
    [id] = _store(
        ctx, [(draft, _letter(draft, to))], datetime.now(UTC) + wait, policy.confirmed_by if wait else None, policy.id
    )
    cited = f"Automatic mail under policy {policy.id}, from confirmation {policy.confirmation_id}: {policy.announced}"
    ctx.audit("command", [each.code for each in (draft.candidate, draft.job) if each], cited)
    courier(None).defer(ctx)
    return id


def address_of(ctx: Context, candidate_id: int) -> str | None:
    """None too for someone who has asked not to be contacted."""
    found = _addresses(ctx, {candidate_id}).get(candidate_id)
    return found.address if found else None


def address_on_record(ctx: Context, candidate_id: int) -> str | None:
    """To tell who they are, and never to write to."""
    found = _on_record(ctx, {candidate_id}).get(candidate_id)
    return found.address if found else None


def reachable_among(ctx: Context, candidate_ids: Collection[int]) -> set[int]:
    return set(_addresses(ctx, set(candidate_ids)))


def require_someone(mailing: Mailing) -> Mailing:
    if mailing.letters:
        return mailing
    if len(mailing.left_out) == 1:
        raise Conflict(f"I can't write to {mailing.left_out[0].candidate}: {mailing.left_out[0].why}.")
    raise Conflict(f"That leaves nobody to write to: {'; '.join(sorted({each.why for each in mailing.left_out}))}.")


def by_their_clock(ctx: Context, drafts: Sequence[Draft], wall: datetime) -> datetime:
    """A time that comes with its zone stays as it is."""
    if wall.tzinfo or not drafts:
        return wall
    zone = _zone_of(ctx, drafts[0].candidate.pk) if len(drafts) == 1 else None
    if zone is None:
        why = "I don't know which time zone they live in" if len(drafts) == 1 else "They may live in several time zones"
        raise Invalid("send_at", f"{why}. Give the time with a city, such as “tomorrow 9am Berlin time”.")
    return wall.replace(tzinfo=ZoneInfo(zone))


def _due_at(ctx: Context, send_at: datetime | None) -> datetime:
    now = datetime.now(UTC)
    if send_at is None:
        return now + CANCELLABLE_FOR
    wanted = send_at if send_at.tzinfo else send_at.replace(tzinfo=ZoneInfo(ctx.actor.time_zone))
    is_confirming = ctx.versions.expected is not None
    if wanted < now and not is_confirming:
        raise Invalid("send_at", f"{wanted:%-d %b %Y, %H:%M %Z} has passed. When should it leave?")
    if wanted > now + _FURTHEST_AHEAD:
        raise Invalid("send_at", f"Mail can wait for at most {_FURTHEST_AHEAD.days} days. When should it leave?")
    return max(wanted, now + CANCELLABLE_FOR)


def _zone_of(ctx: Context, candidate_id: int) -> str | None:
    return zone_of_place(ctx.session.scalar(_HOME, {"id": candidate_id}))


def _addresses(ctx: Context, candidate_ids: set[int], only: str | None = None) -> dict[int, AddressRow]:
    return _on_record(ctx, candidate_ids - not_to_be_contacted(ctx, candidate_ids), only)


def _on_record(ctx: Context, candidate_ids: set[int], only: str | None = None) -> dict[int, AddressRow]:
    """Each person's best: one that has not bounced, then their own before a shared one, then the first on record."""
    rows = ctx.all(_WORST_FIRST, ids=list(candidate_ids))
    return {row.candidate_id: row for row in rows if on_the_wire(row.address) and only in (None, row.address)}


def _letter(draft: Draft, to: AddressRow) -> Letter:
    if code := code_in(f"{draft.subject} {draft.body}"):
        raise Conflict(f"The mail to {draft.candidate} would show {code}, an internal reference.")
    cautions = [
        draft.caution,
        "Mail to this address has bounced before." if to.has_bounced else None,
        None if to.is_identifying else "Others share this address, so it may be an agency's.",
    ]
    caution = " ".join(filter(None, cautions)) or None
    extras = {
        "attachments": [each.filename for each in draft.attachments],
        "has_link": draft.link_id is not None,
        "follow_up": draft.announces and draft.announces.words,
    }
    return Letter.model_validate(vars(draft) | extras | {"address": to.address, "caution": caution})


def _require_as_previewed(ctx: Context, addressed: Sequence[tuple[Draft, Letter]]) -> None:
    """Someone may drop out after the preview. Nobody may join, and no word or address may differ."""
    now = {
        hashlib.sha256(f"{draft.is_rejection}{letter.model_dump_json()}".encode()).hexdigest()[:32]: ""
        for draft, letter in addressed
    }
    if not now.keys() <= ctx.versions.as_previewed("mail", now).keys():
        raise Changed


def _store(
    ctx: Context,
    addressed: Sequence[tuple[Draft, Letter]],
    due_at: datetime,
    author_id: int | None,
    policy_id: int | None = None,
) -> list[int]:
    ids = list(ctx.session.scalars(_NEW_IDS, {"count": len(addressed)}))
    messages, words = [], []
    for id, (draft, letter) in zip(ids, addressed, strict=True):
        messages.append(
            {
                "id": id,
                "candidate_id": draft.candidate.pk,
                "job_id": draft.job.pk if draft.job else None,
                "job_application_id": draft.application_id,
                "author_user_id": author_id,
                "under_policy_id": policy_id,
                "announces_policy_id": draft.announces and announce(ctx, draft.application_id, draft.announces),
                "candidate_access_id": draft.link_id,
                "holds_pay": draft.holds_pay,
                "answers_id": draft.answers_id,
                "template_version_id": draft.template_version_id,
                "is_rejection": draft.is_rejection,
                "due_at": due_at,
                "expires_at": due_at + _STALE_AFTER,
            }
        )
        words.append({"id": id} | letter.model_dump(include={"address", "subject", "body", "sender", "reply_to"}))
    for model, rows in ((Message, messages), (Content, words)) if ids else ():
        ctx.add_in_bulk(model, list(rows[0]), (list(row.values()) for row in rows))
    for id, (draft, _) in zip(ids, addressed, strict=True):
        attach(ctx, id, draft.attachments)
    return ids
