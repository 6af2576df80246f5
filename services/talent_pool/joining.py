from sqlalchemy import select

from services.kernel.context import Context
from services.talent_pool.finding import called, every_group
from services.talent_pool.models import Membership, Pool


def join_pool(ctx: Context, name: str, candidate_id: int, reason: str, user_id: int) -> None:
    """For a rule that this user set up earlier. It checks no permission, and starts the pool if there is none."""
    ctx.serialise("names of pools")
    groups = every_group(ctx)
    while (pool := called(ctx, name, groups)) and not isinstance(pool, Pool):  # A saved search has that name.
        name = f"{pool.name} (form)"
    pool = pool or ctx.add(Pool(name=name, created_by_user_id=user_id))
    member = {"talent_pool_id": pool.id, "candidate_id": candidate_id}
    if not ctx.first(select(Membership).filter_by(**member, deleted_at=None)):
        ctx.add(Membership(**member, reason=reason, added_by_user_id=user_id))
