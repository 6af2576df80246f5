from services.identity.actors import (
    LIFETIMES,
    authenticate,
    caller_by_directory_id,
    caller_by_email,
    caller_by_id,
    issue_credential,
    redeem_sign_in,
    revoke_credential,
    revoke_credentials,
)
from services.identity.agent_tokens import EndedTokens, issue_agent_token, revoke_agent_tokens
from services.identity.staff import company, found_company, grant_role, revoke_role, staff, user_id_of

__all__ = [
    "LIFETIMES",
    "EndedTokens",
    "authenticate",
    "caller_by_directory_id",
    "caller_by_email",
    "caller_by_id",
    "company",
    "found_company",
    "grant_role",
    "issue_agent_token",
    "issue_credential",
    "redeem_sign_in",
    "revoke_agent_tokens",
    "revoke_credential",
    "revoke_credentials",
    "revoke_role",
    "staff",
    "user_id_of",
]
