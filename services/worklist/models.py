from datetime import datetime

from sqlalchemy.orm import Mapped

from services.kernel.orm import Row, by_database


class _Task(Row):
    __abstract__ = True

    code: Mapped[str] = by_database()
    title: Mapped[str]
    user_id: Mapped[int]
    candidate_id: Mapped[int | None]
    job_id: Mapped[int | None]
    due_at: Mapped[datetime | None]
    unless: Mapped[str | None]
    created_by_user_id: Mapped[int | None]
    came_up_at: Mapped[datetime] = by_database()
    told_at: Mapped[datetime | None]
    done_at: Mapped[datetime | None]


class Task(_Task):
    __tablename__ = "task"

    rule_key: Mapped[str | None]
    cause_id: Mapped[int | None]
    ai_run_id: Mapped[int | None]
    done_by_user_id: Mapped[int | None]
    deleted_at: Mapped[datetime | None]


class TaskRow(_Task):
    __tablename__ = "v_task"

    origin: Mapped[str]
    status: Mapped[str]
    assignee: Mapped[str]
    created_by: Mapped[str | None]
    done_by: Mapped[str | None]


class TaskRule(Row):
    __tablename__ = "task_rule"

    key: Mapped[str]
    on_since: Mapped[datetime | None]


class WaitingLimit(Row):
    __tablename__ = "waiting_limit"

    key: Mapped[str]
    days: Mapped[int]


class ApprovalReminder(Row):
    __tablename__ = "approval_reminder"

    step_id: Mapped[int]


class WaitingStep(Row):
    __tablename__ = "v_waiting_step"

    job_id: Mapped[int]
    application_id: Mapped[int | None]
    candidate_id: Mapped[int | None]
    submitted_by_user_id: Mapped[int]
    since: Mapped[datetime]
    reminded_at: Mapped[datetime | None]
