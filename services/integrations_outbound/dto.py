import re
from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import BeforeValidator, Field, StringConstraints

from services.kernel.dto import Input, Line, Result

Event = Literal["hired", "offer_accepted", "received", "moved", "ended", "job_opened", "job_closed"]
State = Literal["pending", "delivered", "dead"]
TEST = "webhook.test"


def _events(given: Any) -> Any:
    """As people write them: "Hired, offer accepted" or "application.hired"."""
    names = re.split(r"[,\n]", given) if isinstance(given, str) else given
    if not isinstance(names, list):
        return names
    keys = (re.sub(r"[ .-]", "_", str(name).strip().lower()).removeprefix("application_") for name in names)
    return list(dict.fromkeys("hired" if key.startswith("hire") else key for key in keys if key))


class AddWebhook(Input):
    url: Annotated[str, StringConstraints(max_length=2000)]
    """The https address to send to."""
    events: Annotated[list[Event], BeforeValidator(_events), Field(min_length=1)] = ["hired"]
    """Any of hired, offer accepted, received, moved, ended, job opened and job closed."""
    with_terms: bool = False
    """Send the accepted pay and conditions with a hire or an accepted offer."""


class OneWebhook(Input):
    webhook: Line | None = None
    """Its code, such as HOOK-1, or its host. Not needed if there is only one."""


class DeliveryView(Result):
    public_id: UUID
    type: str
    about: str | None
    """The code of the candidate or the job."""
    state: State
    attempts: int
    occurred_at: datetime
    due_at: datetime
    problem: str | None


class WebhookView(Result):
    code: str
    host: str
    """The rest of its address may hold a key, so it is not shown again."""
    events: list[Event]
    with_terms: bool
    delivered: int = 0
    pending: int = 0
    failing: int = 0
    """Of the pending, those that have been tried."""
    dead: int = 0
    deliveries: list[DeliveryView] = []

    def __str__(self) -> str:
        return f"{self.code} ({self.host})"


class Webhooks(Result):
    webhooks: list[WebhookView]


class WebhookChange(Result):
    webhook: WebhookView

    def audit_detail(self) -> str:
        return str(self.webhook)


class WebhookSecret(WebhookChange):
    secret: str


class Exported(Result):
    tables: int
    rows: int
    files: int
    faults: int
    """Files that should be in it and are not. `files-left-out.jsonl` names them."""
