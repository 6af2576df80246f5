"""For `doctor`: tries each connection for real. It changes nothing in a mailbox and sends nothing."""

import base64
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta

from channels.outlook.calendar import ROLE, OutlookCalendar
from channels.outlook.graph import Busy, Graph, GraphError, NoAnswer, explain, open_graph, raw_request
from channels.outlook.settings import calendar_address, sending_address
from db.errors import SetupError
from services.identity.service import staff
from services.integrations_inbound.dto import OUTLOOK_CREDENTIALS, ConnectionStatus
from services.integrations_inbound.service import active_connections, connection_statuses
from services.interview.calendar.dto import CalendarTrouble
from services.kernel.access import SYSTEM
from services.kernel.context import Caller, Runtime

Finding = tuple[str, bool, str]

_NO_MESSAGE = "AAkALgAAAAAAAAAAAAAAAAAAAAAAAAAA"


def diagnose(runtime: Runtime) -> Iterator[Finding]:
    with Caller(runtime, SYSTEM).transaction("doctor") as ctx:
        credentials = {each.address: each.credential_ref for each in active_connections(ctx, "outlook")}
        statuses = connection_statuses(ctx, with_details=True)
        colleagues = [each.email for each in staff(ctx)]
    if not statuses:
        yield "Mailbox", True, "none is connected"
    for status in statuses:
        yield f"Mailbox {status.mailbox}", *_incoming(status, credentials.get(status.mailbox))
    try:
        if sender := sending_address():
            yield f"Sending as {sender}", *_outgoing(sender)
    except SetupError as error:
        yield "Sending", False, str(error)
    try:
        if organiser := calendar_address():
            yield f"Calendar of {organiser}", *_calendar(organiser, colleagues)
    except (SetupError, CalendarTrouble) as error:
        yield "Calendar", False, str(error)


def _incoming(status: ConnectionStatus, credentials: str | None) -> tuple[bool, str]:
    if credentials is None:
        return True, "paused"
    if problem := _problem(credentials, status.mailbox, {"Mail.Read": _read_a_mail}):
        return False, problem
    if status.health == "stalled":
        return False, "it can be read, but no worker has checked it for over five minutes"
    if status.health == "failing":
        return False, f"it can be read from here, but the worker's last run failed: {status.problem}"
    return not status.dead, f"it can be read; {status.taken:,} mails taken in, {status.dead:,} dead letters"


def _outgoing(sender: str) -> tuple[bool, str]:
    problem = _problem(OUTLOOK_CREDENTIALS, sender, {"Mail.ReadWrite": _write_nothing, "Mail.Send": _send_nothing})
    return not problem, problem or "drafts and sending are allowed"


def _calendar(address: str, colleagues: list[str]) -> tuple[bool, str]:
    if problem := _problem(OUTLOOK_CREDENTIALS, address, {ROLE: _delete_no_event}):
        return False, problem
    calendar, now, tried = OutlookCalendar(), datetime.now(UTC), colleagues[:100]
    if not calendar.offers_teams():
        return False, "it cannot hold Teams meetings. Give the mailbox's account a Teams licence"
    readable = calendar.busy(tried, now, now + timedelta(hours=1))
    unread = [each for each in tried if each not in readable]
    but = f", but not for {', '.join(unread[:5])}" * bool(unread)
    return bool(readable), f"events and Teams meetings are allowed; free/busy answers for {len(readable)} people{but}"


def _problem(credentials: str, address: str, probes: dict[str, Callable[[Graph, str], None]]) -> str | None:
    role = ""
    try:
        with open_graph(credentials) as graph:
            for role in probes:
                probes[role](graph, address)
            everywhere = [granted for granted in _roles(graph.token()) if granted.startswith(("Mail.", "Calendars."))]
    except (Busy, GraphError, NoAnswer, SetupError) as error:
        return explain(error, address, role)
    if everywhere:
        return (
            f"It works, but the app holds {', '.join(everywhere)} in Entra ID, which reaches every mailbox of the "
            "company. Remove that there, and keep only the Exchange roles of docs/outlook.md."
        )
    return None


def _read_a_mail(graph: Graph, address: str) -> None:
    """Its content too, which Mail.ReadBasic would not allow."""
    user = graph.user(address)
    listing = user.mail_folders.by_mail_folder_id("inbox").messages.to_get_request_information()
    listing.query_parameters |= {"%24select": ["id"], "%24top": 1}
    for message in graph.json(listing)["value"]:
        graph.call(user.messages.by_message_id(message["id"]).content.to_get_request_information())


def _write_nothing(graph: Graph, address: str) -> None:
    with _unless_forbidden():
        graph.call(graph.user(address).messages.by_message_id(_NO_MESSAGE).to_delete_request_information())


def _send_nothing(graph: Graph, address: str) -> None:
    with _unless_forbidden():
        graph.call(graph.user(address).messages.by_message_id(_NO_MESSAGE).send.to_post_request_information())


def _delete_no_event(graph: Graph, address: str) -> None:
    with _unless_forbidden():
        graph.call(raw_request("DELETE", address, f"events/{_NO_MESSAGE}"))


@contextmanager
def _unless_forbidden() -> Iterator[None]:
    """A call that gets as far as the missing message was allowed."""
    try:
        yield
    except GraphError as error:
        if error.status != 400 and error.code != "ErrorItemNotFound":
            raise


def _roles(token: str) -> list[str]:
    """Only grants made in Entra ID appear in a token. Microsoft does not promise that it can be read."""
    with suppress(IndexError, ValueError):
        return list(json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "==")).get("roles", []))
    return []
