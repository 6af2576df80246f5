"""The secret in a link: making one, and acting as whoever holds it."""

import hashlib
import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import column, delete, func, select, table, text

from services.candidate_access.dto import PAGES, TOKEN, TOKEN_PREFIX, Link, LinkGone, Scope
from services.candidate_access.models import Access, Token
from services.identity.service import Allowance
from services.kernel.access import Actor, ActorKind
from services.kernel.context import Caller, Context, Runtime

HOLDER = Actor(ActorKind.INTEGRATION, name="The candidate")
"""It has no grants and is not a person, so it can run no command and decide nothing."""

_TOO_FAST = "That was a lot of requests in a short time. Please wait a minute and try again."
_VISITS = Allowance("link visits", burst=240, per_second=2, refusal=_TOO_FAST)
_CHANGES = Allowance("link changes", burst=40, per_second=1 / 30, refusal=_TOO_FAST)
_APPLICATION = table("v_application", column("id"), column("candidate_code"), column("job_code"), schema="app")


def mint_path(ctx: Context, link: Link) -> str:
    """A new token, in the path of its page. It can never be read again, so this is for a mail that is leaving."""
    token = TOKEN_PREFIX + secrets.token_hex(20)
    ctx.session.add(Token(candidate_access_id=link.id, token_hash=_hash(token)))
    return f"{PAGES}/{link.scope}/{token}"


def burn_tokens_in(ctx: Context, words: str) -> None:
    ctx.session.execute(delete(Token).where(Token.token_hash.in_(map(_hash, TOKEN.findall(words)))))


def burn_tokens_of(ctx: Context, link: Link) -> None:
    ctx.session.execute(delete(Token).filter_by(candidate_access_id=link.id))


def admit_holder(runtime: Runtime, scope: Scope, token: str, network: str, *, changes: bool) -> tuple[Caller, Link]:
    """Guesses leave nothing in the audit trail, which a stranger could otherwise fill."""
    _VISITS.take_for_visitor(runtime, network)
    caller = Caller(runtime, HOLDER)
    theirs = select(Access).join(Token, Token.candidate_access_id == Access.id).where(Token.token_hash == _hash(token))
    with caller.transaction(f"link.{scope}") as ctx:
        access = ctx.first(theirs.where(Access.scope == scope, Access.is_open()))
        if access and changes:
            _CHANGES.take(ctx.session, access.id)
    if access is None:
        raise LinkGone
    return caller, access.as_link()


@contextmanager
def as_holder(caller: Caller, link: Link, action: str, *, changes: bool) -> Iterator[Context]:
    with caller.transaction(f"link.{link.scope}") as ctx:
        codes = select(_APPLICATION.c.candidate_code, _APPLICATION.c.job_code)
        subjects = ctx.session.execute(codes.where(_APPLICATION.c.id == link.application_id)).first() or ()
        ctx.audit("command" if changes else "access", subjects, f"By the holder of link {link.id}: {action}")
        if not changes:
            ctx.session.execute(text("SET TRANSACTION READ ONLY"))
        yield ctx
        if changes:
            _require_unrevoked(ctx, link)


def _require_unrevoked(ctx: Context, link: Link) -> None:
    """Asked last, since staff too lock the subject before its link. The holder's own deed may have revoked it."""
    by_another = select(Access.revoked_at != func.now()).where(Access.id == link.id)
    if ctx.session.scalar(by_another.with_for_update(key_share=True)):
        raise LinkGone


def _hash(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()
