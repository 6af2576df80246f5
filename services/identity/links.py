"""Single-use sign-in links: those that the command line prints, and those that people ask for by mail."""

from services.identity.actors import authenticate, issue_credential, revoke_credential, revoke_credentials
from services.identity.dto import CredentialKind
from services.kernel.context import Caller, Runtime
from services.kernel.errors import Unauthenticated

_USED_UP = "This sign-in link has been used or has expired. You need a new one."


def holder_of_link(runtime: Runtime, secret: str, kind: CredentialKind) -> Caller:
    """Leaves the link unused."""
    try:
        return authenticate(runtime, secret, [kind])
    except Unauthenticated:
        raise Unauthenticated(_USED_UP) from None


def redeem_sign_in(runtime: Runtime, secret: str, kind: CredentialKind = CredentialKind.SIGN_IN) -> str:
    """Uses up a link, and any others in the person's mailbox, and returns the secret of a new session."""
    caller = holder_of_link(runtime, secret, kind)
    if not revoke_credential(caller, secret):
        raise Unauthenticated(_USED_UP)
    revoke_credentials(caller, [CredentialKind.MAILED_LINK])
    return issue_credential(caller, CredentialKind.SESSION)
