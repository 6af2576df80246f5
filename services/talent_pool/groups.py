"""Changing pools and saved searches."""

from sqlalchemy import Select, func, select

from services.config.dto import protected_trait_in
from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.dto import CandidateName
from services.kernel.errors import Conflict, Forbidden, Invalid
from services.kernel.permissions import Permission
from services.search.dto import Wanted
from services.talent_pool.dto import AddToPool, PoolChange, RemoveFromPool, Reverse, SaveSegment
from services.talent_pool.finding import (
    as_options,
    called,
    every,
    every_group,
    find_group,
    kind_of,
    members_of,
    near,
    people_in,
    refuse_trait,
    they_are,
)
from services.talent_pool.models import Group, Membership, Pool, Segment

_MOST_GROUPS = 500


@command(Permission.USE_POOLS)
def add_to_pool(ctx: Context, args: AddToPool) -> PoolChange:
    """Put candidates in a talent pool, to come back to for later jobs. A new name starts a new pool."""
    people = people_in(ctx, args)
    if protected_trait_in(args.reason or ""):
        raise Invalid("reason", "That reason is about a protected trait. Give one that is about their work.")
    pool, is_new = _pool_for(ctx, args)
    if not people and not is_new:
        raise Invalid("candidate", f"Who should be added to “{pool.name}”?")
    held = {row.candidate_id for row in ctx.all(_memberships(people).filter_by(talent_pool_id=pool.id))}
    joining = [person for person in people if person.pk not in held]
    if people and not joining:
        raise Conflict(f"{they_are(people)} already in “{pool.name}”.")
    rows = [ctx.add(Membership(talent_pool_id=pool.id, candidate_id=each.pk, reason=args.reason)) for each in joining]
    change = _change(ctx, pool, people, rows, started=is_new)
    return change.model_copy(update={"reason": args.reason})


@command(Permission.USE_POOLS)
def remove_from_pool(ctx: Context, args: RemoveFromPool) -> PoolChange:
    """Take candidates out of a talent pool, or remove a whole pool or saved search. No candidate is deleted."""
    people = people_in(ctx, args)
    group = find_group(ctx, args.pool) if args.pool else _only_pool_of(ctx, people)
    if not people:
        return _remove_whole(ctx, group)
    if isinstance(group, Segment):
        raise Conflict(f"“{group.name}” is a saved search: it holds whoever matches, so nobody can be taken out.")
    rows = ctx.all(_memberships(people).filter_by(talent_pool_id=group.id))
    if not rows:
        raise Conflict(f"{they_are(people)} not in “{group.name}”.")
    for row in rows:
        ctx.lock(Membership, row.id).deleted_at = func.now()
    return _change(ctx, group, people, rows)


@command(Permission.USE_POOLS)
def save_segment(ctx: Context, args: SaveSegment) -> PoolChange:
    """Save a search under a name. It runs afresh each time, among the people whom its viewer may see."""
    criteria = args.model_dump(mode="json", include=set(Wanted.model_fields), exclude_defaults=True)
    if not criteria:
        raise Invalid("query", "What should it search for? You can also search first, and then say “save this search”.")
    refuse_trait(args.name)
    if protected_trait_in(args.query or ""):
        raise Forbidden("I don't save a search for people by a protected trait. That must play no part in hiring.")
    _claim_name(ctx, args.name, "name")
    segment = ctx.add(Segment(name=args.name, criteria=criteria))
    ctx.undo_with(Reverse(summary=f"The saved search “{segment.name}” is removed", segment=segment.id))
    wanted, size = Wanted.model_validate(criteria), ctx.count(members_of(ctx, segment))
    return PoolChange(name=segment.name, kind="saved search", is_whole=True, criteria=wanted, size=size)


def _claim_name(ctx: Context, name: str, field: str) -> None:
    ctx.serialise("names of pools")
    groups = every_group(ctx)
    if taken := called(ctx, name, groups):
        raise Invalid(field, f"“{taken.name}” is already the name of a {kind_of(taken)}. Give another name.")
    if len(groups) >= _MOST_GROUPS:
        raise Conflict(f"There can be {_MOST_GROUPS} pools and saved searches. Remove one first.")


def _pool_for(ctx: Context, args: AddToPool) -> tuple[Pool, bool]:
    """The pool, and whether it was started just now."""
    pools = every(ctx, Pool)
    if not args.pool:
        question = "Which pool? A new name starts a new one." if pools else "What should the new pool be called?"
        raise Invalid("pool", question, as_options(pools))
    similar = [] if args.similar_name == "start_new" else near(ctx, args.pool, pools)
    if found := called(ctx, args.pool, pools) or (similar[0] if similar and args.similar_name else None):
        return found, False
    refuse_trait(args.pool)
    _claim_name(ctx, args.pool, "pool")
    if similar:
        options = {"use_existing": f"Use “{similar[0].name}”", "start_new": f"Start a new pool, “{args.pool}”"}
        raise Invalid(
            "similar_name", f"There is no pool called “{args.pool}”, but there is “{similar[0].name}”.", options
        )
    return ctx.add(Pool(name=args.pool)), True


def _only_pool_of(ctx: Context, people: list[CandidateName]) -> Group:
    theirs = {row.talent_pool_id for row in ctx.all(_memberships(people))}
    groups = [pool for pool in every(ctx, Pool) if pool.id in theirs] if people else every_group(ctx)
    if not groups:
        raise Conflict(f"{they_are(people)} in no pool." if people else "There are no pools or saved searches.")
    if len(groups) > 1 or not people:
        raise Invalid("pool", "Which pool?", as_options(groups))
    return groups[0]


def _remove_whole(ctx: Context, group: Group) -> PoolChange:
    """It may hold people whom the actor cannot see, and colleagues may rely on it."""
    kind = kind_of(group)
    if group.created_by_user_id != ctx.actor.user_id and not ctx.actor.can(Permission.USE_POOLS, everywhere=True):
        raise Forbidden(f"Only whoever made this {kind}, or someone who recruits company-wide, can remove it.")
    is_pool = isinstance(group, Pool)
    size = ctx.count(members_of(ctx, group)) if is_pool else 0
    ctx.lock(type(group), group.id).deleted_at = func.now()
    back = f"The {kind} “{group.name}” is back"
    ctx.undo_with(Reverse(summary=back, pool=group.id) if is_pool else Reverse(summary=back, segment=group.id))
    return PoolChange(name=group.name, kind=kind, is_whole=True, size=size)


def _change(
    ctx: Context, pool: Group, people: list[CandidateName], rows: list[Membership], *, started: bool = False
) -> PoolChange:
    touched = {row.candidate_id for row in rows}
    changed = [person for person in people if person.pk in touched]
    ctx.undo_with(
        Reverse(
            summary=f"The new pool “{pool.name}” is taken back" if started else f"“{pool.name}” is as it was",
            candidates=[person.code for person in changed],
            memberships=[row.id for row in rows],
            pool=pool.id if started else None,
        )
    )
    unchanged = [person for person in people if person.pk not in touched]
    size = ctx.count(members_of(ctx, pool))
    return PoolChange(name=pool.name, is_whole=started, people=changed, unchanged=unchanged, size=size)


def _memberships(people: list[CandidateName]) -> Select[Membership]:
    return select(Membership).filter_by(deleted_at=None).where(Membership.candidate_id.in_(each.pk for each in people))
