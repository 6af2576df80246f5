"""Reading the files that arrive."""

import atexit
import time
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from services.ai_orchestration.dto import AiRun, Capability
from services.ai_orchestration.service import record_run
from services.files.service import path_of
from services.identity.service import caller_by_id
from services.intake.dto import FileReceived, Reading
from services.intake.service import accept_reading, file_to_read, hold_for_review
from services.kernel.context import Caller, Context
from services.kernel.errors import Unauthenticated
from services.kernel.queue import task

if TYPE_CHECKING:
    from services.document_parsing.sandbox import Sandbox

_ACTION = "intake.read"


def queue_reading(ctx: Context, event: FileReceived) -> None:
    read_file.defer(ctx, intake_id=event.intake_id)


def _tell_the_inbox(caller: Caller, intake_id: int) -> None:
    with caller.transaction(_ACTION) as ctx:
        hold_for_review(ctx, intake_id, "TalentFlow failed on this file several times. The worker's log says why.")


@task("parse", give_up=_tell_the_inbox)
def read_file(caller: Caller, intake_id: int) -> None:
    with caller.transaction(_ACTION) as ctx:
        file = file_to_read(ctx, intake_id)
    if file is None:
        return
    started = time.perf_counter()
    reading = read_safely(path_of(caller.runtime.settings, file.sha256).read_bytes())
    with caller.transaction(_ACTION) as ctx:
        run_id = record_run(ctx, _run(reading, file.subjects, time.perf_counter() - started))
    with replace(_with_senders_rights(caller), ai_run_id=run_id).transaction(_ACTION) as ctx:
        accept_reading(ctx, intake_id, reading)


def read_safely(content: bytes) -> Reading:
    return _sandbox().read(content)


def read_own_text(text: str) -> Reading:
    """For text that TalentFlow wrote itself, which needs no sandbox."""
    from services.document_parsing.reader import read_cv

    return read_cv(text.encode())


def _with_senders_rights(caller: Caller) -> Caller:
    """They decide whose record a CV may be added to. A sender who has since left has none."""
    with suppress(Unauthenticated):
        return replace(
            caller, actor=caller_by_id(caller.runtime, caller.actor.user_id or 0).actor.acting_as(caller.actor.kind)
        )
    return caller


def _run(reading: Reading, subjects: list[str], seconds: float) -> AiRun:
    """Its output is the parse attempt that refers to it."""
    from services.document_parsing.reader import PARSER_VERSION

    found = reading.profile
    summary = f"Jobs: {len(found.employment)}, schools: {len(found.education)}, skills: {len(found.skills)}"
    return AiRun(
        Capability.CV_FIELD_EXTRACTION,
        model="talentflow-cv-reader",
        model_version=PARSER_VERSION,
        status="failed" if reading.failure else "unsure" if reading.issues else "succeeded",
        summary=reading.failure or summary,
        seconds=seconds,
        subjects=subjects,
    )


@cache
def _sandbox() -> "Sandbox":
    """Imported here, so that only a process that reads files loads the PDF libraries."""
    from services.document_parsing.sandbox import Sandbox

    sandbox = Sandbox()
    atexit.register(sandbox.close)
    return sandbox
