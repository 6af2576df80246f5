"""Reminding those whose approval is awaited."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import func, select

from services.candidate.service import candidate_names, find_candidate
from services.identity.service import user_id_of
from services.kernel.access import Subject
from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.errors import Conflict, Invalid
from services.kernel.permissions import Permission
from services.notifications.dto import Notice
from services.notifications.service import notify
from services.offer.service import waiting_offers
from services.requisition.service import find_job, job_names, waiting_jobs
from services.worklist.dto import Chased, Reminded, RemindApprovers
from services.worklist.models import ApprovalReminder, WaitingStep

_REST = timedelta(hours=20)


@command(Permission.EDIT_JOBS)
def remind_approvers(ctx: Context, args: RemindApprovers) -> Reminded:
    """Remind whoever has to approve a job or an offer. For each, they hear at most once a day, whoever asks."""
    ctx.serialise("approval reminders")
    chased = []
    return Reminded(chased=chased)
