from services.candidate_access.links import (
    consume_link,
    current_link,
    extend_link,
    issue_link,
    open_links,
    revoke_links,
)
from services.candidate_access.tokens import HOLDER, admit_holder, as_holder, burn_tokens_in, burn_tokens_of, mint_path

__all__ = [
    "HOLDER",
    "admit_holder",
    "as_holder",
    "burn_tokens_in",
    "burn_tokens_of",
    "consume_link",
    "current_link",
    "extend_link",
    "issue_link",
    "mint_path",
    "open_links",
    "revoke_links",
]
