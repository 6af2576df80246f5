from intents.registry import Confirm, Drawn
from intents.wording import Viewer, facts, warning
from services.identity.dto import AccessChange
from services.identity.service import grant_role, revoke_role


def _roles(change: AccessChange) -> str:
    return ", ".join(map(str, change.changed))


def _access(change: AccessChange, viewer: Viewer) -> Drawn:
    user = change.user
    if user.roles:
        roles = {"Roles afterwards" if viewer.is_preview else "Roles": "; ".join(map(str, user.roles))}
        yield facts({**roles, "Time zone": user.time_zone, "Entra object id": user.entra_object_id})
    else:
        yield warning("That leaves them no role, so their sessions, tokens, sign-in links and waiting previews end.")


Confirm(
    "user.grant",
    grant_role,
    title="Give access",
    example="make sam@example.org a recruiter",
    ask=lambda change: f"Give {change.user} the role {_roles(change)}?",
    done=lambda change: f"{change.user} has the role {_roles(change)}.",
    show=_access,
)
Confirm(
    "user.revoke",
    revoke_role,
    title="Remove access",
    example="remove access for sam@example.org",
    ask=lambda change: f"Take {_roles(change)} away from {change.user}?",
    done=lambda change: f"Took {_roles(change)} away from {change.user}.",
    show=_access,
)
