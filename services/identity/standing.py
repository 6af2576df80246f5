"""What ends when someone loses a role, including work of theirs that is under way."""

from dataclasses import dataclass, field

from sqlalchemy import column, table, update

from services.kernel.context import Caller, Context
from services.kernel.errors import Forbidden, Unauthenticated

_PREVIEW = table("confirmation", column("user_id"), column("state"), schema="app")
# A model's call is recorded whatever has become of the person who caused it.
_ALWAYS_ALLOWED = "ai."


@dataclass(frozen=True)
class StaffCaller(Caller):
    """A turn or a stream can outlast the roles that it began with, so each transaction checks them again."""

    given_up: set[int] = field(default_factory=set, compare=False)
    """Grants that this very request ended. It must still be able to say so."""

    def require_roles(self, action: str, live_grants: set[int]) -> None:
        if action.startswith(_ALWAYS_ALLOWED) or {each.id for each in self.actor.grants} <= live_grants | self.given_up:
            return
        if live_grants:
            raise Forbidden("Your roles changed while I was working on that, so I stopped. Ask again.")
        raise Unauthenticated("Your access to TalentFlow has ended.")


def require_standing(caller: Caller) -> None:
    """For a channel that is about to pass on something it prepared earlier."""
    with caller.transaction("user.check"):
        pass


def cancel_previews(ctx: Context, user_id: int) -> None:
    ctx.session.flush()  # The preview being confirmed may be their own, and is settled already.
    ctx.session.execute(update(_PREVIEW).filter_by(user_id=user_id, state="pending").values(state="cancelled"))
