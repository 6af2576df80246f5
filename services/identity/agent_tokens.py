"""The tokens with which people let an outside agent act for them."""

from services.identity.actors import end_credentials, issue_credential
from services.identity.dto import CredentialKind
from services.identity.models import Credential
from services.kernel.access import ActorKind
from services.kernel.command import command
from services.kernel.context import Caller, Context
from services.kernel.dto import Nothing, Result
from services.kernel.errors import Conflict, Forbidden
from services.kernel.permissions import Permission


class EndedTokens(Result):
    count: int


def issue_agent_token(caller: Caller) -> str:
    """Not an intent, because a reply stays in a chat's history. Show the secret once, on a page that is not cached."""
    if caller.actor.kind is not ActorKind.USER:
        with caller.transaction("credential.issue.agent"):
            raise Forbidden("Only a person can make an agent token.")
    return issue_credential(caller, CredentialKind.AGENT)


@command(Permission.USE)
def revoke_agent_tokens(ctx: Context, args: Nothing) -> EndedTokens:
    """Revoke all your agent tokens, so that no outside agent can act for you."""
    if ended := end_credentials(ctx.session, ctx.actor.user_id, Credential.kind == CredentialKind.AGENT):
        return EndedTokens(count=ended)
    raise Conflict("You have no agent tokens.")
