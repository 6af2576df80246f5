"""The two long-running processes."""

import asyncio
import gc
import logging
from dataclasses import replace

from cli.installation import installation, load_settings
from db.errors import SetupError
from intents.confirmations import forget_old_previews
from services.audit.service import extend_audit_trail
from services.boards.service import board_settings
from services.identity.service import company, sign_in_settings
from services.kernel.access import SYSTEM
from services.kernel.context import Caller, Runtime
from services.kernel.queue import Task
from services.kernel.worker import work
from services.mail.service import courier, smtp_transport
from services.wiring import TASKS


def run_web(host: str, port: int) -> None:
    with installation() as runtime:
        if (found := company(runtime)) and found.is_demo:
            raise SetupError(
                "This database holds the sample company, which only `talentflow demo` serves. "
                "Set TALENTFLOW_HOME to another folder and run `talentflow init`."
            )
        serve(replace(runtime, settings=load_settings(port)), host, port, is_demo=False)


def serve(runtime: Runtime, host: str, port: int, *, is_demo: bool) -> None:
    import uvicorn

    from api.app import create_app
    from assistant.service import Assistant
    from channels.mcp.server import mcp_router
    from channels.teams.endpoint import teams_router

    sign_in_settings()  # Refuses a partial set-up.
    board_settings()
    _start(runtime)
    assistant = Assistant(runtime)
    assistant.warm_up()
    channels = [teams_router(runtime, assistant), mcp_router(runtime)]
    app = create_app(runtime, assistant, channels, is_demo=is_demo)
    gc.freeze()  # What start-up loaded lasts, and walking it in every full collection stalls a request for 100 ms.
    # No access log, because a sign-in link's path is a secret.
    uvicorn.run(app, host=host, port=port, access_log=False, log_level="warning", timeout_graceful_shutdown=5)


def run_worker() -> None:
    with installation() as runtime:
        _start(runtime)
        asyncio.run(work(runtime, all_tasks()))


def all_tasks() -> list[Task[...]]:
    from assistant.service import TASKS as ASSISTANT_TASKS
    from channels.outlook.mailbox import poll_mailboxes
    from channels.outlook.sending import graph_transport
    from channels.teams.tasks import TASKS as TEAMS_TASKS

    mail = poll_mailboxes, courier(graph_transport() or smtp_transport())
    return [*TASKS, forget_old_previews, *mail, *ASSISTANT_TASKS, *TEAMS_TASKS]


def _start(runtime: Runtime) -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    extend_audit_trail.run(Caller(runtime, SYSTEM))
