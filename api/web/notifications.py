"""The page of a person's notifications, and their count for a script to keep fresh."""

from uuid import UUID

from fastapi import APIRouter, Response
from starlette.responses import RedirectResponse

from api.web.chat import Chatting
from api.web.drawing import url
from api.web.forms import intent_named
from api.web.records import PAGE_SIZE, Offset
from api.web.visit import Posted, SignedIn
from intents.catalogue.notifications import PAGE, button_of
from intents.registry import Read
from services.notifications.dto import Notifications
from services.notifications.service import mark_read

router = APIRouter()


@router.get(PAGE)
def notifications(visit: SignedIn, offset: Offset = 0) -> Response:
    found = visit.read(Notifications, "notification.list", limit=PAGE_SIZE, offset=offset)
    return visit.page("notifications", found=found, button_of=button_of, path=PAGE, size=PAGE_SIZE)


@router.get(PAGE + "/unread")
def unread(visit: Chatting) -> dict[str, int]:
    return {"unread": visit.unread()}


@router.post(PAGE + "/{id}/open")
def open_notification(visit: SignedIn, id: UUID, fields: Posted) -> Response:
    """Marks it as read, and then does what its button would do anywhere else."""
    intent = intent_named(str(fields.get("_intent")))
    with visit.caller.transaction("notification.open") as ctx:
        mark_read(ctx, [id])
    if isinstance(intent, Read):
        return RedirectResponse(url(f"/answers/{intent.name}", _carried=fields.get("_carried")), 303)
    return RedirectResponse(f"/forms/{intent.name}", 307)
