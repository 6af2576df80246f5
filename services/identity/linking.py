"""From an Entra account to a colleague."""

from sqlalchemy import select

from services.identity.actors import caller_by_directory_id
from services.identity.dto import EntraAccount
from services.identity.models import LiveGrant, User
from services.kernel.access import SYSTEM
from services.kernel.context import Caller, Context, Runtime
from services.kernel.errors import Forbidden

_HAS_A_ROLE = User.id.in_(select(LiveGrant.user_id))


def admit(runtime: Runtime, account: EntraAccount) -> Caller:
    with Caller(runtime, SYSTEM).transaction("user.link") as ctx:
        ctx.serialise(f"entra {account.oid}")
        known = select(User).filter_by(entra_tenant_id=account.tid, entra_object_id=account.oid)
        if not ctx.first(known):
            _link(ctx, account)
        if not ctx.first(known.where(_HAS_A_ROLE)):
            raise _stranger(account)
    return caller_by_directory_id(runtime, account.tid, account.oid)


def _link(ctx: Context, account: EntraAccount) -> None:
    """An address can pass to someone else, so it only ever claims an invitation that nobody has claimed."""
    if account.verified_address is None:
        return
    invited = select(User).filter_by(email=account.verified_address, entra_object_id=None).where(_HAS_A_ROLE)
    if user := ctx.first(invited.with_for_update(key_share=True)):
        user.entra_tenant_id, user.entra_object_id = account.tid, account.oid
        ctx.session.flush()
        ctx.audit("command", detail=f"{user.email}: Entra object id {account.oid}, at their first sign-in")


def _stranger(account: EntraAccount) -> Forbidden:
    """Made from the token alone, so it says nothing of who is, or was, on the staff."""
    unverified = "" if account.verified_address else " Microsoft did not vouch for its address as a member's."
    return Forbidden(
        f"This Microsoft account has no access to TalentFlow.{unverified} "
        f"If it should have, give an HR administrator its object id: {account.oid}."
    )
