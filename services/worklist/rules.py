"""Tasks that are set by themselves, for an application's owner."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sqlalchemy import text

from services.kernel.context import Caller, Context
from services.kernel.queue import task as background
from services.worklist.models import Task
from services.worklist.tasks import tell_of


@dataclass(frozen=True)
class Rule:
    title: str
    days: int


RULES = {
    "no_shows": Rule("Rebook the missed interview, or close the application", 1),
    "bounced_mail": Rule("A mail bounced: find another way to reach them", 1),
    "references": Rule("Check references", 3),
    "onboarding": Rule("Hand over to onboarding", 2),
}
_NEW_CAUSES = text("""
    SELECT DISTINCT c.rule_key, c.cause_id, c.user_id, c.candidate_id, c.job_id
    FROM app.v_task_cause c JOIN app.task_rule r ON r.key = c.rule_key
    WHERE c.occurred_at >= r.on_since AND c.occurred_at > now() - interval '7 days'
      AND NOT EXISTS (SELECT FROM app.task t WHERE (t.rule_key, t.cause_id) = (c.rule_key, c.cause_id))
    ORDER BY 1, 2 LIMIT 500
""")


@background("maintenance", cron="*/5 * * * *")
def apply_task_rules(caller: Caller) -> None:
    with caller.transaction("task.apply_rules") as ctx:
        ctx.serialise("task rules")
        for cause in ctx.session.execute(_NEW_CAUSES).mappings().all():
            _set_task(ctx, RULES[cause["rule_key"]], Task(**cause))


def _set_task(ctx: Context, rule: Rule, task: Task) -> None:
    task.title, task.due_at = rule.title, datetime.now(UTC) + timedelta(days=rule.days)
    tell_of(ctx, ctx.add(task), "task_assigned", "You have a new task")
