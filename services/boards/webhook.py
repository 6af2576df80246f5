"""Applications from any other board, signed as Standard Webhooks are. docs/boards.md is the contract."""

import hmac
import re
import time
from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from services.boards.feeds import is_on
from services.boards.receiving import Sent, as_a_board, has_received, known_as, parsed, require_live, submission_for
from services.boards.settings import board_key, board_settings
from services.intake.dto import Submission
from services.intake.service import receive_submission
from services.kernel.context import Runtime
from services.kernel.dto import Line
from services.kernel.errors import NotFound, Unauthenticated
from services.kernel.signatures import sign
from services.posting.dto import Advert
from services.posting.service import advert_at

_HEADERS = ("webhook-id", "webhook-timestamp", "webhook-signature")
_WINDOW_SECONDS = 300
_NO_MATCH = "The signature does not match, or no secret is set up for this board."


class _File(Sent):
    filename: str
    content: Annotated[str, Field(min_length=1)]


class _Answer(Sent):
    question: str
    answer: str | bool | None


class _Application(Sent):
    id: Line
    job: str
    name: str
    email: str | None = None
    phone: str | None = None
    location: str | None = None
    message: str | None = None
    cv: _File | None = None
    answers: Annotated[list[_Answer], Field(max_length=199)] | None = None


def board_secret(board: str, headers: Mapping[str, str]) -> str:
    """Refuses what can be refused before the body is read."""
    if missing := [name for name in _HEADERS if not headers.get(name)]:
        raise Unauthenticated(f"The header {missing[0]} is missing.")
    sent_at = headers["webhook-timestamp"]
    if not re.fullmatch("[0-9]{1,12}", sent_at) or abs(time.time() - int(sent_at)) > _WINDOW_SECONDS:
        raise Unauthenticated("webhook-timestamp must be within five minutes of now, in seconds since 1970.")
    if not (secret := board_settings().secret_of(board)):
        raise Unauthenticated(_NO_MATCH)
    return secret.get_secret_value()


def receive_from_board(runtime: Runtime, board: str, headers: Mapping[str, str], secret: str, body: bytes) -> bool:
    """Returns whether it is new."""
    expected = sign(secret, headers["webhook-id"], headers["webhook-timestamp"], body).encode()
    if not any(hmac.compare_digest(expected, each) for each in headers["webhook-signature"].encode().split()):
        raise Unauthenticated(_NO_MATCH)
    sent = parsed(_Application, body)
    with as_a_board(runtime).transaction("board.receive") as ctx:
        advert = advert_at(ctx, sent.job)
        if not advert or not (advert.destination == "careers_site" or is_on(advert, board)):
            raise NotFound("job: It must be the id of a job in this board's feed, or in the general one.")
        submission = _submission(advert, board, sent)
        # A retry of what was taken is still a success once the advert has come down.
        if advert.state != "live" and has_received(ctx, submission, known_as(sent.id)):
            return False
        require_live(advert)
        return not receive_submission(ctx, submission).is_repeat


def _submission(advert: Advert, board: str, sent: _Application) -> Submission:
    is_named = advert.destination in ("indeed", "linkedin")
    return submission_for(
        advert,
        sent.model_dump(include={"name", "phone", "location", "message"}),
        ((each.question, "" if each.answer is None else str(each.answer)) for each in sent.answers or ()),
        email=sent.email or None,
        source=advert.destination if is_named else "job_board",
        via=None if is_named else advert.board or board_key(board).title(),
        external_reference=sent.id,
        cv=sent.cv and sent.cv.model_dump(),
    )
