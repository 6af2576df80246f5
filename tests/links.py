"""The private link that a mail to a candidate would carry."""

from services.candidate_access.service import mint_path, open_links
from services.kernel.access import SYSTEM
from services.kernel.context import Caller


def link_path(company, scope):
    """Of the newest mail with a link of this scope, which must still be open."""
    id = company.value(
        """SELECT a.id FROM app.mail_message m JOIN app.candidate_access a ON a.id = m.candidate_access_id
           WHERE a.scope = %s ORDER BY m.id DESC LIMIT 1""",
        scope,
    )
    with Caller(company.runtime, SYSTEM).transaction("test") as ctx:
        return mint_path(ctx, open_links(ctx, [id])[id])
