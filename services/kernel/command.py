"""`@command` and `@query` turn a function into something that can be asked for. Neither can omit a permission."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Generic, Literal, Protocol, TypeVar, get_type_hints

from services.kernel.context import Context
from services.kernel.detours import Unfinished
from services.kernel.dto import Input, JobName, Result
from services.kernel.permissions import Permission
from services.kernel.results import hide_restricted, records_in

Args = TypeVar("Args", bound=Input)
Out = TypeVar("Out", bound=Result)


@dataclass(frozen=True)
class Command(Generic[Args, Out]):
    """Checks the permission, runs in its scope, hides what the actor may not see, and audits."""

    function: Callable[[Context, Args], Out]
    permission: Permission
    event_kind: Literal["command", "access"]
    input_model: type[Args]
    result_model: type[Out]
    by_key: bool
    """It reaches rows only by their keys, so PostgreSQL need not plan for each call's values."""

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or ""

    def __call__(self, ctx: Context, args: Args) -> Out:
        if self.event_kind == "access":
            ctx = replace(ctx, known_scopes={})
        try:
            result = self.function(ctx.under(self.permission), args)
        except Unfinished as question:
            hide_restricted(question.so_far, _judge(ctx))
            raise
        ctx.session.flush()
        hide_restricted(result, _judge(ctx))
        ctx.audit(self.event_kind, (record.code for record in records_in(result)), result.audit_detail())
        return result


class _Decorator(Protocol):
    def __call__(self, function: Callable[[Context, Args], Out]) -> Command[Args, Out]: ...


def command(permission: Permission, *, by_key: bool = False) -> _Decorator:
    """For a function that changes something."""
    return _declaring(permission, "command", by_key)


def query(permission: Permission, *, by_key: bool = False) -> _Decorator:
    """For a function that only reads."""
    return _declaring(permission, "access", by_key)


def _declaring(permission: Permission, event_kind: Literal["command", "access"], by_key: bool) -> _Decorator:
    if not isinstance(permission, Permission):
        raise TypeError("Name the permission that it needs: @command(Permission.EDIT_JOBS).")

    def declare(function: Callable[[Context, Args], Out]) -> Command[Args, Out]:
        hints: dict[str, Any] = get_type_hints(function)
        if not {"args", "return"} <= hints.keys():
            raise TypeError(f"Write it as `def {function.__name__}(ctx: Context, args: AnInput) -> AResult`.")
        return Command(function, permission, event_kind, hints["args"], hints["return"], by_key)

    return declare


def _judge(ctx: Context) -> Callable[[Permission, JobName | None], bool]:
    jobs_with = ctx.job_scopes()

    def allowed(permission: Permission, job: JobName | None) -> bool:
        jobs = jobs_with(permission)
        return jobs is None or (job is not None and job.pk in jobs)

    return allowed
