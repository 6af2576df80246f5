INSERT = "app.task"
UPDATE = {"app.task": "due_at told_at done_at done_by_user_id deleted_at", "app.task_rule": "on_since"}
