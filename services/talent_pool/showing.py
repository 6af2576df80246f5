from collections.abc import Iterator
from contextlib import suppress

from sqlalchemy import and_, column, select, table

from services.candidate.service import Candidate, summary_of
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.errors import Invalid, NotFound
from services.kernel.permissions import Permission
from services.search.dto import Wanted
from services.talent_pool.dto import GroupView, Member, Pools, ShowPools
from services.talent_pool.finding import every_group, find_group, kind_of, members_of
from services.talent_pool.models import Group, Membership, Pool, Segment
from services.talent_pool.tags import count_tags

_USER = table("app_user", column("id"), column("name"), schema="app")


@query(Permission.USE_POOLS)
def show_pools(ctx: Context, args: ShowPools) -> Pools:
    """List the talent pools, saved searches and tags with their sizes, or the people in one pool or saved search."""
    if args.pool:
        group = find_group(ctx, args.pool)
        shown = _view(ctx, group)
        return Pools(shown=shown, members=list(_members(ctx, group, args)), total=shown.size, offset=args.offset)
    groups, views = every_group(ctx), []
    for group in groups[args.offset : args.offset + args.limit]:
        # A saved search may name a job that this viewer cannot see, or a stage that is gone.
        with suppress(NotFound, Invalid):
            views.append(_view(ctx, group))
    total = len(groups) if len(groups) > args.limit else len(views)
    return Pools(groups=views, tags=count_tags(ctx), total=total, offset=args.offset)


def _view(ctx: Context, group: Group) -> GroupView:
    return GroupView(
        name=group.name,
        kind=kind_of(group),
        size=ctx.count(members_of(ctx, group)),
        criteria=Wanted.model_validate(group.criteria) if isinstance(group, Segment) else None,
        created_by=ctx.session.scalars(select(_USER.c.name).where(_USER.c.id == group.created_by_user_id)).one(),
        created_at=group.created_at,
    )


def _members(ctx: Context, group: Group, page: ShowPools) -> Iterator[Member]:
    """Newest first."""
    pool_id = group.id if isinstance(group, Pool) else None
    joined = and_(
        Membership.candidate_id == Candidate.id, Membership.talent_pool_id == pool_id, Membership.deleted_at.is_(None)
    )
    rows = (
        members_of(ctx, group)
        .with_only_columns(Candidate, Membership.reason, _USER.c.name, Membership.created_at)
        .outerjoin(Membership, joined)
        .outerjoin(_USER, _USER.c.id == Membership.added_by_user_id)
        .order_by(Membership.id.desc(), Candidate.id.desc())
    )
    for person, reason, by, at in ctx.session.execute(rows.offset(page.offset).limit(page.limit)):
        yield Member(**dict(summary_of(person)), reason=reason, added_by=by, added_at=at)
