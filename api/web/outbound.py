"""Where an administrator reads a webhook's secret. It is a page, because a reply would leave the secret in a chat."""

from fastapi import APIRouter, Response

from api.web.visit import SignedIn
from intents.forms import validate
from services.integrations_outbound.dto import OneWebhook
from services.integrations_outbound.service import reveal_secret

router = APIRouter()


@router.get("/webhooks/{code}/secret")
def secret(visit: SignedIn, code: str) -> Response:
    with visit.caller.transaction("webhook.secret") as ctx:
        found = reveal_secret(ctx, validate(OneWebhook, {"webhook": code}))
    return visit.page("webhook_secret", found=found)
