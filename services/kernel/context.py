"""A `Runtime` is an installation, a `Caller` is someone using it, and a `Context` is one transaction of theirs."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self, TypeVar, cast
from uuid import UUID

import psycopg
from sqlalchemy import ColumnElement, Engine, Select, SQLColumnExpression, bindparam, func, select, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from services.kernel import tracing
from services.kernel.access import Actor, ActorKind, Subject, reached_by
from services.kernel.detours import Unfinished
from services.kernel.dto import CODE, Input, Paged, Result
from services.kernel.errors import Changed, Conflict, Forbidden, NotFound, Refusal
from services.kernel.orm import Base, Record, Row, id_or_code
from services.kernel.permissions import Permission
from services.kernel.results import records_in
from services.kernel.row_versions import RowVersions, version_of
from services.kernel.settings import Settings
from services.kernel.statements import among, built_once

AnyMapped = TypeVar("AnyMapped", bound=Base)
AnyRow = TypeVar("AnyRow", bound=Row)
AnyRecord = TypeVar("AnyRecord", bound=Record)
Handlers = Mapping[type, Sequence[Callable[["Context", Any], None]]]
JobScopes = Callable[[Permission], set[int] | None]
"""The jobs on which the actor holds a permission. None means every one."""

_INTRODUCE = text("""
    SELECT set_config('app.actor_kind', :kind, true), set_config('app.actor_user_id', :user_id, true),
           set_config('app.action', :action, true), set_config('app.request_id', :request_id, true),
           set_config('app.ai_run_id', :ai_run_id, true), set_config('app.channel', :channel, true),
           set_config('app.origin', :origin, true), set_config('plan_cache_mode', :plans, true),
           ARRAY(SELECT id FROM app.role_grant
                 WHERE user_id = CAST(nullif(:user_id, '') AS bigint) AND revoked_at IS NULL)
""")
_BECAUSE = text("SELECT set_config('app.change_reason', :reason, true)")
_PLAN_AFRESH = text("SET LOCAL plan_cache_mode = force_custom_plan")
_AFRESH = {"populate_existing": True}
_AUDIT = text(
    """SELECT audit.record(:kind, :outcome, :subjects, nullif(jsonb_build_object('detail', CAST(:detail AS text)),
                                                             '{"detail": null}'))"""
)


@dataclass(frozen=True)
class Runtime:
    settings: Settings
    engine: Engine
    conninfo: str
    handlers: Handlers
    ports: Mapping[type, Any] = field(default_factory=dict)
    """What reaches the outside world for a `prepare` step, by the protocol that it follows."""


@dataclass(frozen=True)
class Caller:
    runtime: Runtime
    actor: Actor
    conversation: UUID | None = None
    ai_run_id: int | None = None
    """The AI run that led to this request. The audit trail cites it."""
    request_id: UUID = field(default_factory=tracing.request_id)
    channel: str | None = None
    """How they reached TalentFlow: a kind of credential, or teams. Queued work and the terminal have none."""
    session_id: int | None = None
    """The credential that they came with."""
    client: Mapping[str, str] = field(default_factory=tracing.client_in_hand)

    def acting_as(self, kind: ActorKind) -> Self:
        return replace(self, actor=self.actor.acting_as(kind))

    @contextmanager
    def transaction(self, action: str, *, by_key: bool = False) -> Iterator["Context"]:
        """Commits on leaving. A refusal rolls back, and is then audited in a transaction of its own."""
        try:
            with _translating_database_errors(), self._begin(action) as ctx:
                self.require_roles(action, ctx.introduce(by_key=by_key))
                yield ctx
        except (Forbidden, NotFound, Conflict) as refusal:
            with self._begin(action) as ctx:
                ctx.introduce()
                ctx.audit("command", CODE.findall(str(refusal)), str(refusal), outcome="denied")
            raise
        except Unfinished as question:
            with self._begin(action) as ctx:
                ctx.introduce()
                ctx.audit("access", (record.code for record in records_in(question.so_far)), "Previewed")
            raise

    def require_roles(self, action: str, live_grants: set[int]) -> None:
        """Only staff have roles to lose."""

    @contextmanager
    def _begin(self, action: str) -> Iterator["Context"]:
        with Session(self.runtime.engine, expire_on_commit=False) as session, session.begin():
            yield Context(self, session, action)


@dataclass(frozen=True)
class Context:
    caller: Caller
    session: Session
    action: str
    permission: Permission | None = None
    """Of the command that is running. Outside a command, nothing can be found by reference."""
    versions: RowVersions = field(default_factory=RowVersions)
    reversals: list[Input] = field(default_factory=list)
    known_scopes: dict[tuple[int, ...], set[int]] | None = None
    """Kept throughout a query, which cannot change them."""

    @property
    def actor(self) -> Actor:
        return self.caller.actor

    @property
    def scope(self) -> Permission:
        assert self.permission is not None, "Only a command has a scope."
        return self.permission

    @property
    def connection(self) -> psycopg.Connection[Any]:
        return cast(psycopg.Connection[Any], self.session.connection().connection.driver_connection)

    def introduce(self, *, by_key: bool = False) -> set[int]:
        """Tells the triggers who acts. To save a round trip, it also returns the grants that they hold by now.

        Work that is `by_key` reaches rows only by their keys, so each statement is planned once for all values.
        """
        told = {
            "kind": self.actor.kind,
            "user_id": self.actor.user_id,
            "action": self.action,
            "request_id": self.caller.request_id,
            "ai_run_id": self.caller.ai_run_id,
            "channel": self.caller.channel,
            "origin": json.dumps({"session": self.caller.session_id, **self.caller.client}),
            "plans": "force_generic_plan" if by_key else "auto",
        }
        values = {name: str(value or "") for name, value in told.items()}
        return set(self.session.execute(_INTRODUCE, values).one()[-1])

    def under(self, permission: Permission) -> Self:
        """The same transaction, in the scope of a permission that the actor must hold."""
        self.actor.require(permission)
        return replace(self, permission=permission)

    def plan_afresh(self) -> None:
        """From here on, for statements whose best plan depends on their values."""
        self.session.execute(_PLAN_AFRESH)

    def because(self, reason: str | None) -> None:
        """Gives the history rows written from here on their reason."""
        self.session.execute(_BECAUSE, {"reason": reason or ""})

    def visible(
        self, subject: Subject, id_column: SQLColumnExpression[Any], permission: Permission | None = None
    ) -> ColumnElement[bool]:
        """Limits a query to the rows on which the actor holds this permission, by default the command's."""
        return self.actor.can_on(permission or self.scope, subject, id_column)

    def job_scopes(self) -> JobScopes:
        """It remembers its answers, so ask for another after adding a job or a grant."""
        known = {} if self.known_scopes is None else self.known_scopes

        def jobs_with(permission: Permission) -> set[int] | None:
            if self.actor.can(permission, everywhere=True):
                return None
            if (grants := self.actor.grants_with(permission)) not in known:
                known[grants] = set(self.session.scalars(reached_by(Subject.JOB, grants))) if grants else set()
            return known[grants]

        return jobs_with

    def find(self, model: type[AnyRecord], reference: str) -> AnyRecord:
        """A hidden record and a missing one give the same error."""
        key, visible = id_or_code(reference), self.visible(model.subject, model.id)
        finding = _finding(model, "public_id" if isinstance(key, UUID) else "reference_code", visible)
        row: AnyRecord | None = self.session.scalar(finding, {"reference": key})
        if row is None:
            raise NotFound(f"I can't find the {model.subject} {reference}.")
        return row

    def load(self, model: type[AnyRecord], reference: str) -> AnyRecord:
        """Finds a record in order to change it."""
        return self.lock(model, self.find(model, reference).id)

    def lock(self, model: type[AnyRow], id: int) -> AnyRow:
        rows = self.lock_unchanged(model, [id])
        if not rows:
            raise Changed
        return rows[0]

    def lock_unchanged(self, model: type[AnyRow], ids: Iterable[int]) -> list[AnyRow]:
        """Leaves out the rows that differ from what a preview showed."""
        rows = self.session.execute(_locking(model), {"ids": list(ids)}, execution_options=_AFRESH)
        return [row for row, version in rows if self.versions.loaded(row, version)]

    def require_as_previewed(self, result: Result) -> None:
        """For a command whose preview tells of more than the rows that it locks."""
        shown = {self.action: hashlib.sha256(result.model_dump_json().encode()).hexdigest()}
        if self.versions.expected is not None and self.versions.expected.get("result") != shown:
            raise Changed
        self.versions.before["result"] = shown

    def all(self, query: Select[AnyMapped], **parameters: object) -> list[AnyMapped]:
        """Reads rows afresh: a view's row may have changed since this transaction last read it."""
        return list(self.session.scalars(query, parameters, execution_options=_AFRESH))

    def first(self, query: Select[AnyMapped]) -> AnyMapped | None:
        return next(iter(self.all(query.limit(1))), None)

    def get(self, model: type[AnyRow], id: int) -> AnyRow:
        row: AnyRow
        [row] = self.all(_getting(model), id=id)
        return row

    def count(self, query: Select[*tuple[Any, ...]]) -> int:
        return self.session.scalars(select(func.count()).select_from(query.order_by(None).subquery())).one()

    def total(self, query: Select[*tuple[Any, ...]], paging: Paged, page: Sized) -> int:
        """A first page that is not full needs no count."""
        return len(page) if len(page) < paging.limit and not paging.offset else self.count(query)

    def add(self, row: AnyMapped) -> AnyMapped:
        self.session.add(row)
        self.session.flush()
        if isinstance(row, Row):
            self.versions.added(row)
        return row

    def add_in_bulk(self, model: type[Base], columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        statement = f"COPY {model.__table__} ({', '.join(columns)}) FROM STDIN"
        with self.connection.cursor() as cursor, cursor.copy(statement) as copy:
            for row in rows:
                copy.write_row(row)

    def undo_with(self, args: Input) -> None:
        """Gives the arguments with which this command's reverse would put things back."""
        self.reversals.append(args)

    def serialise(self, name: str) -> None:
        """Waits until no other transaction holds this name, then holds it to the end of this one."""
        self.session.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(name, 0))))

    def emit(self, event: object) -> None:
        """Runs the event's handlers, in this transaction."""
        self.session.flush()
        for handler in self.caller.runtime.handlers.get(type(event), ()):
            handler(self, event)

    def audit(
        self,
        kind: Literal["command", "access"],
        subjects: Iterable[str] = (),
        detail: str | None = None,
        outcome: Literal["success", "denied"] = "success",
    ) -> None:
        self.session.execute(_AUDIT, {"kind": kind, "outcome": outcome, "subjects": list(subjects), "detail": detail})


@built_once
def _finding(model: type[Record], column: str, visible: ColumnElement[bool]) -> Select[Any]:
    return select(model).where(model.called(column), model.is_live(), visible)


@built_once
def _getting(model: type[Row]) -> Select[Any]:
    return select(model).where(model.id == bindparam("id"))


@built_once
def _locking(model: type[Row]) -> Select[Any, str]:
    return select(model, version_of(model)).where(among(model.id)).order_by(model.id).with_for_update(key_share=True)


@contextmanager
def _translating_database_errors() -> Iterator[None]:
    """The schema's own rules speak to the user, and so does losing a race."""
    try:
        yield
    except DBAPIError as error:
        refusal: Refusal
        match error.orig:
            case psycopg.errors.RaiseException() as raised:
                refusal = Conflict(raised.diag.message_primary)
            case (
                psycopg.errors.UniqueViolation() | psycopg.errors.DeadlockDetected() | psycopg.errors.LockNotAvailable()
            ):
                refusal = Conflict("Someone else was changing the same record. Nothing was changed; try again.")
            case _:
                raise
        raise refusal from error
