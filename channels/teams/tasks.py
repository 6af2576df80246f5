from sqlalchemy import text

from services.kernel.context import Caller
from services.kernel.queue import Task, task


@task("maintenance", cron="23 3 * * *")
def forget_teams_claims(caller: Caller) -> None:
    with caller.transaction("teams.forget") as ctx:
        ctx.session.execute(text("DELETE FROM app.teams_claim WHERE expires_at < now()"))


TASKS: list[Task[...]] = [forget_teams_claims]
