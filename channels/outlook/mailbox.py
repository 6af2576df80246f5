"""A mailbox's Inbox as a source for `integrations_inbound`."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from channels.outlook.graph import Busy, Graph, GraphError, NoAnswer, explain, open_graph
from db.errors import SetupError
from services.integrations_inbound.dto import (
    Changes,
    Connection,
    CursorLost,
    ItemFailed,
    Listed,
    SourceDown,
    Throttled,
)
from services.integrations_inbound.service import poll
from services.kernel.context import Caller
from services.kernel.queue import task

_PAGE_SIZE = 200


@task("mailbox", cron="* * * * *")
def poll_mailboxes(caller: Caller) -> None:
    poll(caller, "outlook", open_mailbox)


@contextmanager
def open_mailbox(connection: Connection) -> Iterator["Mailbox"]:
    try:
        with open_graph(connection.credential_ref) as graph:
            yield Mailbox(graph, connection.address)
    except (SetupError, GraphError, NoAnswer) as error:
        raise SourceDown(explain(error, connection.address, "Mail.Read")) from error


class Mailbox:
    def __init__(self, graph: Graph, address: str) -> None:
        self._graph, self._address, self._user = graph, address, graph.user(address)

    def changes(self, cursor: str | None) -> Changes:
        """Ids and times only. There is no date filter, because with one Graph stops at 5,000 messages."""
        delta = self._user.mail_folders.by_mail_folder_id("inbox").messages.delta
        if cursor and not self._graph.owns(cursor):
            raise CursorLost
        request = (delta.with_url(cursor) if cursor else delta).to_get_request_information()
        if not cursor:
            request.query_parameters["%24select"] = ["receivedDateTime"]
        try:
            page = self._graph.json(request, f"odata.maxpagesize={_PAGE_SIZE}")
        except Busy as busy:
            raise Throttled(busy.seconds) from busy
        except GraphError as error:
            if cursor and (error.status in (400, 410) or "syncstate" in error.code.lower()):
                raise CursorLost from error
            raise
        following = page.get("@odata.nextLink")
        # A removal, or a change such as "read", comes without the time.
        arrived = [_listed(entry) for entry in page["value"] if entry.get("receivedDateTime")]
        return Changes(arrived, following or page["@odata.deltaLink"], has_more=bool(following))

    def fetch(self, external_id: str) -> bytes:
        """The whole mail as MIME, which is also what a .eml file holds."""
        content = self._user.messages.by_message_id(external_id).content
        try:
            return self._graph.call(content.to_get_request_information())
        except Busy as busy:
            raise Throttled(busy.seconds) from busy
        except NoAnswer as error:
            if error.may_have_acted:
                raise ItemFailed(str(error)) from error
            raise
        except GraphError as error:
            if error.status == 401:
                raise
            if error.code == "ErrorItemNotFound":
                raise ItemFailed("It was deleted or archived before it could be fetched.", is_final=True) from error
            raise ItemFailed(explain(error, self._address, "Mail.Read")) from error


def _listed(entry: dict[str, Any]) -> Listed:
    return Listed(entry["id"], datetime.fromisoformat(entry["receivedDateTime"]))
