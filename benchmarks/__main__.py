import os
import signal
from pathlib import Path
from typing import Annotated

import typer

from benchmarks import (
    booking,
    bulk,
    careers,
    chat,
    duplicates,
    erasure,
    exports,
    importing,
    installations,
    interviews,
    mailbox,
    moving_in,
    search,
    skills,
)
from benchmarks.demo import Demo
from benchmarks.targets.run import PARTS, measure_targets
from benchmarks.timing import HEADER
from benchmarks.walk import table
from cli.installation import installation
from db.errors import SetupError

GROUPS = {
    "chat": chat.turns,
    "understand": chat.understanding,
    "search": search.searches,
    "exports": exports.downloading,
    "interviews": interviews.interviews,
    "booking": booking.self_booking,
    "careers": careers.applying,
    "rescore": bulk.rescoring,
    "reject": bulk.rejection,
    "duplicates": duplicates.checking,
    "erasure": erasure.erasing,
    "skills": skills.finding,
    "read": importing.reading,
    "import": importing.importing,
    "mailbox": mailbox.receiving,
    "moving_in": moving_in.moving_in,
}

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
Samples = Annotated[int, typer.Option(min=2, max=200, help="Requests for each row.")]


@app.command()
def build(home: Path, candidates: int = 100_000) -> None:
    """Make a demo of this size in a folder, for `walk` and `targets`."""
    installations.build(home, candidates)


@app.command()
def walk(
    homes: list[Path],
    samples: Samples = 10,
    only: Annotated[str, typer.Option(help="Time only the rows that contain this.")] = "",
) -> None:
    """Time every intent and page on a copy of each demo, and print how cost grows. Exits 1 if any goes untimed."""
    _describe_the_machine()
    sizes = [table.walk(home, samples, only) for home in homes]
    print(*table.table(sizes), sep="\n")
    raise typer.Exit(any(size.failures for size in sizes))


@app.command()
def targets(
    home: Path,
    parts: Annotated[list[str] | None, typer.Argument(help=f"Of: {', '.join(PARTS)}. By default, all.")] = None,
    minutes: Annotated[float, typer.Option(min=0.25, max=30, help="How long the 66 people chat for.")] = 5,
    web: Annotated[int, typer.Option(min=1, max=8, help="How many web processes they are spread over.")] = 1,
) -> None:
    """Measure every target on a copy of a demo, and print which are met."""
    if unknown := set(parts or ()) - set(PARTS):
        raise typer.BadParameter(f"There is no part called {unknown.pop()}.")
    _describe_the_machine()
    print("", *measure_targets(home, parts or PARTS, minutes, web).table(), sep="\n")


@app.command()
def details(
    groups: Annotated[list[str] | None, typer.Argument(help=f"Of: {', '.join(GROUPS)}. By default, all.")] = None,
    samples: Samples = 40,
) -> None:
    """Time particular work on the demo that is running with these settings. What it changes stays."""
    if unknown := set(groups or ()) - set(GROUPS):
        raise typer.BadParameter(f"There is no group called {unknown.pop()}.")
    _describe_the_machine()
    with installation() as runtime:
        demo = Demo(runtime, samples)
        [(people,)] = demo.sql("SELECT count(*) FROM app.candidate")
        print(f"{people:,} candidates.\n\n{HEADER}")
        for group in groups or GROUPS:
            for row in GROUPS[group](demo):
                print(row, flush=True)


def _describe_the_machine() -> None:
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f} at the start.", flush=True)


signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the copy is stopped and deleted.
try:
    app()
except SetupError as error:
    raise SystemExit(error) from None
