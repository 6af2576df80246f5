"""What ends when someone loses a role, including work of theirs that is under way."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from sqlalchemy import bindparam, column, select, table, update

from services.identity.models import RoleGrant
from services.kernel.context import Caller, Context
from services.kernel.errors import Forbidden, Unauthenticated

_PREVIEW = table("confirmation", column("user_id"), column("state"), schema="app")
_LIVE_GRANTS = select(RoleGrant.id).filter_by(user_id=bindparam("user"), revoked_at=None)
# A model's call is recorded whatever has become of the person who caused it.
_ALWAYS_ALLOWED = "ai."


@dataclass(frozen=True)
class StaffCaller(Caller):
    """A turn or a stream can outlast the roles that it began with, so each transaction checks them again."""

    given_up: set[int] = field(default_factory=set, compare=False)
    """Grants that this very request ended. It must still be able to say so."""

    @contextmanager
    def transaction(self, action: str) -> Iterator[Context]:
        with super().transaction(action) as ctx:
            if not action.startswith(_ALWAYS_ALLOWED):
                self._require_roles(ctx)
            yield ctx

    def _require_roles(self, ctx: Context) -> None:
        live = set(ctx.session.scalars(_LIVE_GRANTS, {"user": self.actor.user_id}))
        if {grant.id for grant in self.actor.grants} <= live | self.given_up:
            return
        if live:
            raise Forbidden("Your roles changed while I was working on that, so I stopped. Ask again.")
        raise Unauthenticated("Your access to TalentFlow has ended.")


def require_standing(caller: Caller) -> None:
    """For a channel that is about to pass on something it prepared earlier."""
    with caller.transaction("user.check"):
        pass


def cancel_previews(ctx: Context, user_id: int) -> None:
    ctx.session.flush()  # The preview being confirmed may be their own, and is settled already.
    ctx.session.execute(update(_PREVIEW).filter_by(user_id=user_id, state="pending").values(state="cancelled"))
