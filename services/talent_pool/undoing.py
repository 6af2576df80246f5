from datetime import UTC, datetime

from sqlalchemy import select

from services.candidate.service import find_candidate
from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.dto import Undone
from services.kernel.errors import Conflict
from services.kernel.permissions import Permission
from services.talent_pool.dto import Reverse
from services.talent_pool.finding import called, every_group
from services.talent_pool.models import Endable, Group, Membership, Pool, Segment, Tag

_MOST_NAMED = 3


@command(Permission.USE_POOLS)
def reverse_change(ctx: Context, args: Reverse) -> Undone:
    people = [find_candidate(ctx, code) for code in args.candidates]
    for id in args.tags:
        _turn(ctx.lock(Tag, id))
    for id in args.memberships:
        _turn(ctx.lock(Membership, id))
    summary = args.summary
    if args.segment:
        _turn_group(ctx, ctx.lock(Segment, args.segment))
    if args.pool:
        pool = ctx.lock(Pool, args.pool)
        if not pool.deleted_at and ctx.first(select(Membership).filter_by(talent_pool_id=pool.id, deleted_at=None)):
            summary = f"“{pool.name}” stays, as others have been added since, but your addition is taken back"
        else:
            _turn_group(ctx, pool)
    whom = ", ".join(map(str, people)) if len(people) <= _MOST_NAMED else f"{len(people)} people"
    return Undone(summary=f"{summary}{f' for {whom}' if people else ''}.", records=[*people])


def _turn(row: Endable) -> None:
    row.deleted_at = None if row.deleted_at else datetime.now(UTC)


def _turn_group(ctx: Context, group: Group) -> None:
    ctx.serialise("names of pools")
    if group.deleted_at and called(ctx, group.name, every_group(ctx)):
        raise Conflict(f"The name “{group.name}” has been taken since, so I left it alone.")
    _turn(group)
