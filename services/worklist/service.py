from services.worklist.agenda import show_agenda
from services.worklist.chasing import remind_approvers
from services.worklist.configuring import configure_agenda, restore_agenda, show_agenda_settings
from services.worklist.finding import list_tasks
from services.worklist.morning import send_morning_agendas
from services.worklist.replies import dismiss_replies, restore_replies
from services.worklist.rules import apply_task_rules
from services.worklist.tasks import (
    complete_task,
    create_task,
    reassign_task,
    restore_task,
    snooze_task,
    tell_of_due_tasks,
)

__all__ = [
    "apply_task_rules",
    "complete_task",
    "configure_agenda",
    "create_task",
    "dismiss_replies",
    "list_tasks",
    "reassign_task",
    "remind_approvers",
    "restore_agenda",
    "restore_replies",
    "restore_task",
    "send_morning_agendas",
    "show_agenda",
    "show_agenda_settings",
    "snooze_task",
    "tell_of_due_tasks",
]
