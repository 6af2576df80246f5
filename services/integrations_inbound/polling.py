"""One run of a connection: list what is new, then fetch each item and hand it to the inbox.

A page's items are noted in the transaction that saves its cursor, and an item is marked as taken in the one that
records its intake. So a run can be killed at any point, and the next loses and repeats nothing.
"""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import timedelta
from functools import partial
from typing import Any, TypeVar

import psycopg
from sqlalchemy import delete, func, select, update
from sqlalchemy.dialects.postgresql import insert

from services.intake.service import receive_mail, unpack_mail
from services.integrations_inbound.connections import active_connections
from services.integrations_inbound.dto import (
    Changes,
    Connection,
    CursorLost,
    ItemFailed,
    Outcome,
    Source,
    SourceDown,
    Throttled,
)
from services.integrations_inbound.models import ChannelConnection, InboundItem, IngestionRun, Position
from services.kernel.access import ActorKind
from services.kernel.context import Caller, Context
from services.mail.service import answers_staff_mail

Opener = Callable[[Connection], AbstractContextManager[Source]]
Answer = TypeVar("Answer")

POLL_SECONDS = 45.0
"""For all connections together, so that one run ends before the next is due."""
MAX_ATTEMPTS = 5
_RUNS_KEPT = 200
_ACTION = "channel.poll"
_FAULT = "TalentFlow failed on it. The worker's log says why."

_log = logging.getLogger(__name__)


def poll(caller: Caller, kind: str, open_source: Opener) -> None:
    caller, deadline = caller.acting_as(ActorKind.INTEGRATION), time.monotonic() + POLL_SECONDS
    with caller.transaction(_ACTION) as ctx:
        connections = active_connections(ctx, kind)
    for done, connection in enumerate(connections):
        share = (deadline - time.monotonic()) / (len(connections) - done)
        with _sole_poller(caller, connection) as is_ours:
            if is_ours:
                _Run(caller, connection, time.monotonic() + share).perform(open_source)


@contextmanager
def _sole_poller(caller: Caller, connection: Connection) -> Iterator[bool]:
    """The lock belongs to a session, so it needs no open transaction and dies with its worker."""
    with psycopg.connect(caller.runtime.conninfo, autocommit=True) as session:
        name = [f"polling {connection.id}"]
        [(is_ours,)] = session.execute("SELECT pg_try_advisory_lock(hashtextextended(%s, 0))", name)
        yield is_ours
        session.execute("SELECT pg_advisory_unlock_all()")


class _Run:
    def __init__(self, caller: Caller, connection: Connection, deadline: float) -> None:
        self._caller, self._connection, self._deadline = caller, connection, deadline
        self._id = 0
        self._cursor: str | None = None

    def perform(self, open_source: Opener) -> None:
        if not self._begin():
            return
        try:
            with open_source(self._connection) as source:
                is_listed = self._list(source)
                is_done = self._take_all(source) and is_listed
        except Throttled as throttled:
            self._end("throttled", wait=timedelta(seconds=throttled.seconds))
        except SourceDown as down:
            self._end("failed", str(down))
        except Exception:  # The other connections must still get their turn.
            _log.exception("Polling connection %s failed.", self._connection.id)
            self._end("failed", _FAULT)
        else:
            self._end("done" if is_done else "more_to_do")

    def _begin(self) -> bool:
        with self._caller.transaction(_ACTION) as ctx:
            position = ctx.first(select(Position).filter_by(connection_id=self._connection.id))
            if position and position.not_before and position.not_before > ctx.session.scalars(select(func.now())).one():
                return False
            # A cursor has passed over the mail from before the start date that it was made for.
            self._cursor = position.cursor if position and position.since <= self._connection.since else None
            earlier = update(IngestionRun).filter_by(connection_id=self._connection.id, outcome="running")
            ctx.session.execute(earlier.values(outcome="interrupted"))
            self._id = ctx.add(IngestionRun(connection_id=self._connection.id)).id
        return True

    def _list(self, source: Source) -> bool:
        """False if it had to stop before the end."""
        has_restarted = False
        while True:
            try:
                page = self._patiently(partial(source.changes, self._cursor))
            except CursorLost:
                if has_restarted:
                    return False
                self._cursor, page, has_restarted = None, None, True
            with self._caller.transaction(_ACTION) as ctx:
                if not self._is_wanted(ctx):
                    return False
                if page:
                    self._note(ctx, page)
                else:
                    self._record(ctx, was_resync=True)
            if page and not page.has_more:
                return True
            if time.monotonic() > self._deadline:
                return False

    def _note(self, ctx: Context, page: Changes) -> None:
        wanted = [item._asdict() for item in page.items if item.received_at >= self._connection.since]
        if wanted:
            noting = insert(InboundItem).values(connection_id=self._connection.id)
            ctx.session.execute(noting.on_conflict_do_nothing(), wanted)
        self._cursor = page.cursor
        self._save_position(ctx)

    def _take_all(self, source: Source) -> bool:
        while time.monotonic() < self._deadline:
            with self._caller.transaction(_ACTION) as ctx:
                if not self._is_wanted(ctx):
                    return False
                if (item := self._claim(ctx)) is None:
                    return True
            if item.attempts > MAX_ATTEMPTS:
                self._fail(item, ItemFailed("The worker stopped each time that it took this.", is_final=True))
            else:
                self._take(source, item)
        return False

    def _claim(self, ctx: Context) -> InboundItem | None:
        """The attempt is counted beforehand, because one that kills the worker never raises."""
        pending = select(InboundItem).filter_by(connection_id=self._connection.id, state="pending")
        due = pending.where(
            InboundItem.received_at >= self._connection.since,
            InboundItem.not_before.is_(None) | (InboundItem.not_before <= func.now()),
        )
        if item := ctx.first(due.order_by(InboundItem.received_at, InboundItem.id)):
            item.attempts += 1
        return item

    def _take(self, source: Source, item: InboundItem) -> None:
        try:
            content = self._patiently(partial(source.fetch, item.external_id))
        except ItemFailed as failure:
            return self._fail(item, failure)
        except Exception:  # The source is at fault, not the item.
            with self._caller.transaction(_ACTION) as ctx:
                _change(ctx, item, attempts=item.attempts - 1)
            raise
        try:
            files = unpack_mail(content)
            with self._caller.transaction(_ACTION) as ctx:
                receive_mail(ctx, files, is_private=partial(answers_staff_mail, ctx))
                _change(ctx, item, state="taken", problem=None)
                self._record(ctx, taken=IngestionRun.taken + 1)
        except Exception:  # One mail must not hold up those behind it.
            _log.exception("Taking in item %s failed.", item.id)
            self._fail(item, ItemFailed(_FAULT))

    def _fail(self, item: InboundItem, failure: ItemFailed) -> None:
        state = "dead" if failure.is_final or item.attempts >= MAX_ATTEMPTS else "pending"
        wait = timedelta(minutes=4 ** (min(item.attempts, MAX_ATTEMPTS) - 1))
        with self._caller.transaction(_ACTION) as ctx:
            _change(ctx, item, state=state, problem=str(failure), not_before=func.now() + wait)
            self._record(ctx, failures=IngestionRun.failures + 1)

    def _patiently(self, call: Callable[[], Answer]) -> Answer:
        """A wait that does not fit into this run is left to a later one."""
        while True:
            try:
                return call()
            except Throttled as throttled:
                if time.monotonic() + throttled.seconds > self._deadline:
                    raise
                time.sleep(throttled.seconds)

    def _end(self, outcome: Outcome, problem: str | None = None, wait: timedelta | None = None) -> None:
        with self._caller.transaction(_ACTION) as ctx:
            self._record(ctx, outcome=outcome, problem=problem)
            if wait:
                self._save_position(ctx, not_before=func.now() + wait)
            others = select(IngestionRun.id).filter_by(connection_id=self._connection.id)
            others = others.where(IngestionRun.id != self._id)
            idle = others.filter_by(outcome="done", taken=0, failures=0, was_resync=False)
            old = others.order_by(IngestionRun.id.desc()).offset(_RUNS_KEPT)
            ctx.session.execute(delete(IngestionRun).where(IngestionRun.id.in_(idle) | IngestionRun.id.in_(old)))

    def _is_wanted(self, ctx: Context) -> bool:
        """An administrator may pause or change the connection during a run."""
        unchanged = select(ChannelConnection.id).filter_by(id=self._connection.id, since=self._connection.since)
        return ctx.session.scalar(unchanged.filter_by(state="active")) is not None

    def _save_position(self, ctx: Context, not_before: Any = None) -> None:
        values = {"cursor": self._cursor, "since": self._connection.since, "not_before": not_before}
        saving = insert(Position).values(connection_id=self._connection.id, **values)
        ctx.session.execute(saving.on_conflict_do_update(index_elements=[Position.connection_id], set_=values))

    def _record(self, ctx: Context, **values: object) -> None:
        ctx.session.execute(update(IngestionRun).filter_by(id=self._id).values(**values))


def _change(ctx: Context, item: InboundItem, **values: object) -> None:
    ctx.session.execute(update(InboundItem).filter_by(id=item.id).values(**values))
