"""The two long-running processes."""

import asyncio
import gc
import logging
import signal
import sys
import threading
from dataclasses import replace

from cli.installation import installation, load_settings
from cli.monitoring import monitored, recorded
from cli.unsafe import refuse_unsafe
from db.errors import SetupError
from intents.confirmations import forget_old_previews
from services.audit.service import extend_audit_trail
from services.boards.service import board_settings
from services.files.service import objects
from services.identity.service import company, sign_in_settings
from services.kernel.access import SYSTEM
from services.kernel.context import Caller, Runtime
from services.kernel.logs import start_logging
from services.kernel.priority import give_way
from services.kernel.queue import Task
from services.kernel.worker import work
from services.mail.service import courier, smtp_transport
from services.wiring import TASKS

_log = logging.getLogger(__name__)


def run_web(host: str, port: int, monitor: str | None) -> None:
    refuse_unsafe(load_settings(), host)
    with installation() as runtime:
        if (found := company(runtime)) and found.is_demo:
            raise SetupError(
                "This database holds the sample company, which only `talentflow demo` serves. "
                "Set TALENTFLOW_HOME to another folder and run `talentflow init`."
            )
        with monitored(runtime, monitor):
            # uvicorn repeats the signal once it has stopped, and a stop that was asked for is no failure.
            signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
            serve(replace(runtime, settings=load_settings(port)), host, port, is_demo=False)


def serve(runtime: Runtime, host: str, port: int, *, is_demo: bool) -> None:
    import uvicorn

    from api.app import create_app
    from api.streaming import STOP_WITHIN_SECONDS
    from assistant.service import Assistant
    from channels.mcp.server import mcp_router
    from channels.teams.endpoint import teams_router

    sign_in_settings()  # Refuses a partial set-up.
    board_settings()
    _start(runtime)
    _log.info("The web process is starting, and will listen on port %s once its models are loaded.", port)
    assistant = Assistant(runtime)
    assistant.warm_up()
    channels = [teams_router(runtime, assistant), mcp_router(runtime)]
    app = create_app(runtime, assistant, channels, is_demo=is_demo)
    gc.freeze()  # What start-up loaded lasts, and walking it in every full collection stalls a request for 100 ms.
    uvicorn.run(
        app,
        host=host,
        port=port,
        log_config=None,
        access_log=False,
        server_header=False,
        forwarded_allow_ips=["127.0.0.1", "::1", *map(str, runtime.settings.trusted_proxies)],
        timeout_graceful_shutdown=5 if is_demo else STOP_WITHIN_SECONDS,
    )


def run_worker(monitor: str | None = None) -> None:
    refuse_unsafe(load_settings())
    with installation() as runtime:
        give_way()
        _start(runtime)
        asyncio.run(_work(runtime, monitor))


def all_tasks() -> list[Task[...]]:
    from assistant.service import TASKS as ASSISTANT_TASKS
    from channels.outlook.mailbox import poll_mailboxes
    from channels.outlook.sending import graph_transport
    from channels.teams.tasks import TASKS as TEAMS_TASKS

    mail = poll_mailboxes, courier(graph_transport() or smtp_transport())
    return [*TASKS, forget_old_previews, *mail, *ASSISTANT_TASKS, *TEAMS_TASKS]


async def _work(runtime: Runtime, monitor: str | None) -> None:
    tasks, loop = list(map(recorded, all_tasks())), asyncio.get_running_loop()

    def is_alive() -> bool:
        """The loop that hands out jobs still turns."""
        loop.call_soon_threadsafe((turned := threading.Event()).set)
        return turned.wait(5)

    with monitored(runtime, monitor, is_alive):
        _log.info("The worker is starting.")
        await work(runtime, tasks)


def _start(runtime: Runtime) -> None:
    is_demo = (found := company(runtime)) and found.is_demo
    objects(runtime.settings)  # Refuses a partial set-up.
    start_logging(runtime.settings.log_level or ("warning" if is_demo else "info"))
    extend_audit_trail.run(Caller(runtime, SYSTEM))
