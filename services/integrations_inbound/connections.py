"""Connecting, pausing and removing a mailbox, and retrying what it could not deliver."""

from datetime import UTC, datetime

from sqlalchemy import select

from services.integrations_inbound.dto import (
    OUTLOOK_CREDENTIALS,
    Connection,
    ConnectMailbox,
    MailboxChange,
    OneMailbox,
    Retried,
    RetryDeadLetters,
)
from services.integrations_inbound.models import ChannelConnection, InboundItem
from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.errors import Conflict, Forbidden, Invalid, NotFound
from services.kernel.permissions import Permission

MAX_CONNECTIONS = 20


@command(Permission.MANAGE_SETTINGS)
def connect_mailbox(ctx: Context, args: ConnectMailbox) -> MailboxChange:
    """Connect an Outlook mailbox, so that mail to it becomes applications, or resume one that is paused."""
    ctx.serialise("channel connections")
    address = args.mailbox.lower() if args.mailbox else _only_paused(ctx)
    since = ctx.actor.start_of(args.since) if args.since else None
    if since and since > datetime.now(UTC):
        raise Invalid("since", "That day is still to come. From which earlier day should mail be taken in?")
    known = ctx.first(select(ChannelConnection).filter_by(kind="outlook", address=address))
    row = ctx.lock(ChannelConnection, known.id) if known else ChannelConnection(kind="outlook", address=address)
    if row.state == "active" and not since and not args.credentials:
        raise Conflict(f"{address} is already connected.")
    is_resumed = row.state == "paused"
    if row.state in (None, "removed"):
        if len(live_connections(ctx)) >= MAX_CONNECTIONS:
            raise Conflict(f"At most {MAX_CONNECTIONS} mailboxes can be connected. Remove one first.")
        row.since, row.credential_ref = datetime.now(UTC).replace(microsecond=0), OUTLOOK_CREDENTIALS
    row.state, row.since = "active", since or row.since
    if args.credentials:  # Only a suffix, so that nobody can point a connection at any other secret of the server's.
        row.credential_ref = f"{OUTLOOK_CREDENTIALS}_{args.credentials.upper()}"
    return _changed(row if known else ctx.add(row), is_resumed=is_resumed)


@command(Permission.MANAGE_SETTINGS)
def pause_mailbox(ctx: Context, args: OneMailbox) -> MailboxChange:
    """Stop taking in a mailbox's mail for now. When it is resumed, it catches up."""
    row = _load(ctx, args)
    if row.state == "paused":
        raise Conflict(f"{row.address} is already paused.")
    row.state = "paused"
    return _changed(row)


@command(Permission.MANAGE_SETTINGS)
def remove_mailbox(ctx: Context, args: OneMailbox) -> MailboxChange:
    """Disconnect a mailbox. What it has brought in stays."""
    row = _load(ctx, args)
    row.state = "removed"
    return _changed(row)


@command(Permission.WORK_INBOX)
def retry_dead_letters(ctx: Context, args: RetryDeadLetters) -> Retried:
    """Try again to fetch the mails that could not be taken from a mailbox."""
    if not ctx.actor.can(Permission.WORK_INBOX, everywhere=True):
        raise Forbidden("A mailbox serves every job, so this needs a role that covers the whole company.")
    connections = [_load(ctx, args)] if args.mailbox else live_connections(ctx)
    dead = select(InboundItem.id).filter_by(state="dead")
    dead = dead.where(InboundItem.connection_id.in_(row.id for row in connections))
    items = ctx.lock_unchanged(InboundItem, ctx.session.scalars(dead).all())
    if not items:
        raise Conflict("There are no dead letters.")
    for item in items:
        item.state, item.attempts, item.not_before = "dismissed" if args.dismiss else "pending", 0, None
    return Retried(count=len(items), is_dismissed=args.dismiss)


def active_connections(ctx: Context, kind: str) -> list[Connection]:
    active = (row for row in live_connections(ctx) if (row.kind, row.state) == (kind, "active"))
    return [Connection(row.id, row.address, row.credential_ref, row.since) for row in active]


def live_connections(ctx: Context) -> list[ChannelConnection]:
    return ctx.all(select(ChannelConnection).where(ChannelConnection.state != "removed").order_by(ChannelConnection.id))


def _only_paused(ctx: Context) -> str:
    paused = [row.address for row in live_connections(ctx) if row.state == "paused"]
    if len(paused) != 1:
        raise Invalid("mailbox", "What is the mailbox's address?", {address: address for address in paused})
    return paused[0]


def _load(ctx: Context, args: OneMailbox) -> ChannelConnection:
    rows = [row for row in live_connections(ctx) if not args.mailbox or row.address == args.mailbox.lower()]
    if not rows:
        raise NotFound(f"{args.mailbox} is not connected." if args.mailbox else "No mailbox is connected.")
    if len(rows) > 1:
        raise Invalid("mailbox", "Which mailbox?", {row.address: row.address for row in rows})
    return ctx.lock(ChannelConnection, rows[0].id)


def _changed(row: ChannelConnection, *, is_resumed: bool = False) -> MailboxChange:
    return MailboxChange(
        mailbox=row.address, state=row.state, since=row.since, credential_ref=row.credential_ref, is_resumed=is_resumed
    )
