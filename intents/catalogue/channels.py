from collections.abc import Iterator

from intents.blocks import Action, Row, action
from intents.registry import Confirm, Drawn, Read, Write
from intents.wording import Viewer, counted, facts, heading, lead, note, table, warning
from services.integrations_inbound.dto import (
    ChannelStatus,
    ConnectionStatus,
    Health,
    MailboxChange,
    Outcome,
    Retried,
    RunView,
)
from services.integrations_inbound.service import (
    channel_status,
    connect_mailbox,
    pause_mailbox,
    remove_mailbox,
    retry_dead_letters,
)

_HEALTH: dict[Health, str] = {
    "starting": "is connected, and will be checked within a minute",
    "working": "is working",
    "throttled": "is waiting, because Microsoft 365 asked for a pause",
    "failing": "cannot be read",
    "stalled": "has not been checked for over five minutes, so the worker may be down",
    "paused": "is paused",
}
_OUTCOMES: dict[Outcome, str] = {
    "running": "Running",
    "done": "Up to date",
    "more_to_do": "More to fetch",
    "throttled": "Throttled",
    "failed": "Failed",
    "interrupted": "Interrupted",
}


def _status(status: ChannelStatus, viewer: Viewer) -> Drawn:
    yield lead(" ".join(map(_summary, status.connections)) or "No mailbox is connected.")
    yield facts(
        {
            "Outgoing mail": _outbox(status),
            "Teams": "Set up" if status.has_teams else "Not set up",
            "Sign-in": status.sign_in,
        }
        | {each.name: each.details for each in status.others if each.is_well}
    )
    yield from (warning(f"{each.name}: {each.details}") for each in status.others if not each.is_well)
    for connection in status.connections:
        yield from _connection(connection, viewer)


def _summary(connection: ConnectionStatus) -> str:
    dead = f", and has {counted(connection.dead, 'dead letter')}" if connection.dead else ""
    return f"The mailbox {connection.mailbox} {_HEALTH[connection.health]}{dead}."


def _outbox(status: ChannelStatus) -> str:
    outbox = status.outbox
    way = f"By {outbox.transport}" if outbox.transport else "Not set up, so mail waits"
    if outbox.is_demo:
        way = "Kept on the Mail page, as this is the demo"
    return f"{way}: {outbox.waiting:,} waiting, {outbox.needs_attention:,} to look at, {outbox.sent:,} sent"


def _connection(connection: ConnectionStatus, viewer: Viewer) -> Drawn:
    yield heading(connection.mailbox)
    yield warning(connection.problem) if connection.problem else None
    yield facts(
        {
            "Last checked": connection.checked_at and viewer.time(connection.checked_at),
            "Takes mail since": viewer.time(connection.since),
            "Mails taken in": connection.taken,
            "Still to fetch": connection.waiting or None,
        }
    )
    yield table(["Run", "Outcome", "Taken", "Failed"], (_run(run, viewer) for run in connection.runs))
    letters = [
        Row(cells=[viewer.time(letter.received_at), str(letter.attempts)], detail=letter.problem)
        for letter in connection.dead_letters
    ]
    yield table(["Dead letter, received", "Attempts"], letters)
    yield (
        note("A dead letter is a mail that could not be fetched. Find it in Outlook by its time.") if letters else None
    )


def _run(run: RunView, viewer: Viewer) -> Row:
    return Row(
        cells=[viewer.time(run.started_at), _OUTCOMES[run.outcome], str(run.taken or ""), str(run.failures or "")],
        detail="Microsoft 365 asked for a full listing. Nothing is taken twice." if run.was_resync else None,
    )


def _after_status(status: ChannelStatus) -> Iterator[Action]:
    if any(connection.dead for connection in status.connections):
        yield action("Retry the dead letters", "channel.retry")
        yield action("Dismiss them", "channel.retry", dismiss=True)
    for connection in status.connections:
        if connection.health == "paused":
            yield action(f"Resume {connection.mailbox}", "channel.connect", mailbox=connection.mailbox)
    if not status.connections:
        yield action("Connect a mailbox", "channel.connect")
    yield action("Inbox", "intake.list")


def _connected(change: MailboxChange, viewer: Viewer) -> Drawn:
    yield facts({"Takes mail since": viewer.time(change.since), "Server settings": f"{change.credential_ref}_…"})
    yield note("Recruiters will see every mail that reaches its Inbox. Older mail is left alone unless you give a day.")


def _letters(retried: Retried) -> str:
    return counted(retried.count, "dead letter")


def _check(_: object) -> list[Action]:
    return [action("Channel status", "channel.status")]


Read(
    "channel.status",
    channel_status,
    title="Show the mail and Teams connections",
    example="is the mailbox connected?",
    show=_status,
    next_steps=_after_status,
)
Confirm(
    "channel.connect",
    connect_mailbox,
    title="Connect a mailbox",
    example="connect the mailbox jobs@example.com",
    ask=lambda change: f"{'Resume' if change.is_resumed else 'Connect'} the mailbox {change.mailbox}?",
    done=lambda change: f"{change.mailbox} is connected, and is checked every minute.",
    show=_connected,
    next_steps=_check,
)
Write(
    "channel.pause",
    pause_mailbox,
    reversed_by="channel.connect",
    title="Pause a mailbox",
    example="pause the mailbox",
    ask=lambda change: f"Pause the mailbox {change.mailbox}?",
    done=lambda change: f"{change.mailbox} is paused. When it is resumed, it catches up.",
    next_steps=lambda change: [action("Resume", "channel.connect", mailbox=change.mailbox)],
)
Confirm(
    "channel.remove",
    remove_mailbox,
    title="Disconnect a mailbox",
    example="disconnect the mailbox",
    ask=lambda change: f"Disconnect the mailbox {change.mailbox}? What it has brought in stays.",
    done=lambda change: f"{change.mailbox} is disconnected.",
    next_steps=_check,
)
Write(
    "channel.retry",
    retry_dead_letters,
    title="Retry dead letters",
    example="retry the dead letters",
    ask=lambda retried: f"{'Dismiss' if retried.is_dismissed else 'Retry'} {_letters(retried)}?",
    done=lambda retried: (
        f"Dismissed {_letters(retried)}." if retried.is_dismissed else f"{_letters(retried)} will be fetched again."
    ),
    next_steps=_check,
    preview_when=lambda retried: retried.is_dismissed or retried.count > 1,
)
