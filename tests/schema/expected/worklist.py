INSERT = "app.task app.approval_reminder app.morning_agenda"
UPDATE = {
    "app.task": "user_id due_at came_up_at told_at done_at done_by_user_id deleted_at",
    "app.task_rule": "on_since",
    "app.waiting_limit": "days",
    "app.morning_agenda": "sent_on",
}
