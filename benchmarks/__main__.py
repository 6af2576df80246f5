import os
from typing import Annotated

import typer

from benchmarks import (
    agenda,
    booking,
    bulk,
    careers,
    chat,
    duplicates,
    feedback,
    importing,
    interviews,
    mail,
    mailbox,
    moving_in,
    offers,
    pipelines,
    pools,
    reads,
    reports,
    skills,
    sourcing,
    triage,
)
from benchmarks.demo import Demo
from benchmarks.timing import HEADER
from cli.installation import installation
from db.errors import SetupError

GROUPS = {
    "chat": chat.turns,
    "understand": chat.understanding,
    "search": reads.searches,
    "reads": reads.lists,
    "pages": reads.pages,
    "agenda": agenda.agenda,
    "reports": reports.reporting,
    "triage": triage.triaging,
    "interviews": interviews.interviews,
    "booking": booking.self_booking,
    "feedback": feedback.feedback,
    "offers": offers.offers,
    "careers": careers.applying,
    "rescore": bulk.rescoring,
    "reject": bulk.rejection,
    "owners": pipelines.owners,
    "restage": pipelines.restaging,
    "mail": mail.mailing,
    "pools": pools.pools,
    "duplicates": duplicates.reviewing,
    "skills": skills.finding,
    "read": importing.reading,
    "import": importing.importing,
    "mailbox": mailbox.receiving,
    "sourcing": sourcing.ways_in,
    "moving_in": moving_in.moving_in,
}


def main(
    groups: Annotated[list[str] | None, typer.Argument(help=f"Of: {', '.join(GROUPS)}. By default, all.")] = None,
    samples: Annotated[int, typer.Option(min=2, max=200, help="Requests for each row of the table.")] = 40,
) -> None:
    """Time the demo that is running with these settings, and print a Markdown table."""
    if unknown := set(groups or ()) - set(GROUPS):
        raise typer.BadParameter(f"There is no group called {unknown.pop()}.")
    with installation() as runtime:
        demo = Demo(runtime, samples)
        [(people,)] = demo.sql("SELECT count(*) FROM app.candidate")
        print(f"{people:,} candidates, {os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f} at the start.\n")
        print(HEADER)
        for group in groups or GROUPS:
            for row in GROUPS[group](demo):
                print(row, flush=True)


try:
    typer.run(main)
except SetupError as error:
    raise SystemExit(error) from None
