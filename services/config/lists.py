"""The short lists that a company keeps: departments, brands, sources and reasons for rejecting."""

from itertools import count
from typing import Literal, get_args

from sqlalchemy import Select, select

from services.config.keys import key_of
from services.config.models import Brand, Department, Reference, RejectionReason, Source
from services.kernel.context import Context
from services.kernel.errors import Conflict, Invalid
from services.kernel.statements import built_once

ListName = Literal["department", "brand", "source", "rejection_reason"]
LISTS: dict[ListName, type[Reference]] = dict(
    zip(get_args(ListName), (Department, Brand, Source, RejectionReason), strict=True)
)
OTHER = "other"
"""The key of the reason under which someone's own words are filed."""


def entries_of(ctx: Context, name: ListName) -> list[Reference]:
    return ctx.all(_in_order(LISTS[name]))


def entry_called(ctx: Context, name: ListName, words: str) -> Reference | None:
    """By its present name, or else by the one that it was first given."""
    return _by_name(entries_of(ctx, name)).get(key_of(words))


def add_entry(ctx: Context, name: ListName, label: str) -> Reference:
    taken = {each.key for each in entries_of(ctx, name)}
    keys = (key_of(label) if number == 1 else f"{key_of(label)}_{number}" for number in count(1))
    return ctx.add(LISTS[name](key=next(key for key in keys if key not in taken), label=label))


def unit_id(ctx: Context, kind: Literal["brand", "department"], name: str, *, may_create: bool) -> int:
    """`may_create` is for a unit that something is about to be put in, which a retired one cannot be."""
    unit = entry_called(ctx, kind, name)
    if unit and unit.is_retired and may_create:
        raise Conflict(f"The {kind} {unit.label} is retired. An HR administrator can restore it.")
    if not unit and not may_create:
        known = sorted(each.label for each in entries_of(ctx, kind) if not each.is_retired)
        raise Invalid(kind, f"There is no {kind} called {name}.", {label: label for label in known})
    return (unit or add_entry(ctx, kind, name)).id


def rejection_reasons(ctx: Context) -> list[str]:
    return [each.label for each in entries_of(ctx, "rejection_reason") if each.key != OTHER and not each.is_retired]


def rejection_reason_id(ctx: Context, words: str) -> int:
    """A reason in someone's own words is filed under Other, and so is a retired one."""
    reasons = _by_name(entries := entries_of(ctx, "rejection_reason"))
    if (reason := reasons.get(key_of(words))) and not reason.is_retired:
        return reason.id
    return next(each.id for each in entries if each.key == OTHER)


def _by_name(entries: list[Reference]) -> dict[str, Reference]:
    return {each.key: each for each in entries} | {key_of(each.label): each for each in entries}


@built_once
def _in_order(model: type[Reference]) -> Select[Reference]:
    return select(model).order_by(model.id)
