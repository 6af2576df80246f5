"""`talentflow backfill`: the intent `score.backfill`, with its rescoring done before the command ends."""

import typer

from cli.installation import installation
from intents import confirmations, dispatcher
from services.identity.service import caller_by_email
from services.scoring.dto import Reconfigured
from services.scoring.service import rescore


def backfill_scores(email: str, job: str | None, reason: str | None, *, yes: bool) -> int:
    with installation() as runtime:
        caller = caller_by_email(runtime, email)
        reply = dispatcher.run(caller, "score.backfill", {"job": job, "reason": reason})
        while reply.confirmation:
            print(reply.text)
            settle = confirmations.confirm if yes or typer.confirm("Go ahead?") else confirmations.cancel
            reply = settle(caller, reply.confirmation.id)
        if not isinstance(reply.data, Reconfigured):
            print(reply.text)
            # An upgrade script may run this every time, so having nothing to do is no failure.
            return 0 if reply.status == 409 else 1
        for each in reply.data.jobs:
            rescore(caller, each.pk)
            print(f"Rescored {each}.", flush=True)
        return 0
