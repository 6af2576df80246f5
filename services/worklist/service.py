from services.worklist.finding import list_tasks
from services.worklist.rules import apply_task_rules
from services.worklist.tasks import complete_task, create_task, restore_task, snooze_task, tell_of_due_tasks

__all__ = [
    "apply_task_rules",
    "complete_task",
    "create_task",
    "list_tasks",
    "restore_task",
    "snooze_task",
    "tell_of_due_tasks",
]
