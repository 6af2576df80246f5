import os
from datetime import UTC, datetime, timedelta

from sqlalchemy import func, select

from services.identity.service import sign_in_summary
from services.integrations_inbound.connections import live_connections
from services.integrations_inbound.dto import ChannelStatus, ConnectionStatus, DeadLetter, Health, RunView, StatusAsked
from services.integrations_inbound.models import ChannelConnection, InboundItem, IngestionRun, Position
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.dto import Nothing
from services.kernel.permissions import Permission
from services.mail.service import outbox_state

_SHOWN = 5
_STALLED_AFTER = timedelta(minutes=5)


@query(Permission.WORK_INBOX)
def channel_status(ctx: Context, args: Nothing) -> ChannelStatus:
    """Show whether mail is coming in and going out, and how Teams, single sign-on, boards and webhooks stand."""
    sees_everything = ctx.actor.can(Permission.WORK_INBOX, everywhere=True)
    ctx.emit(asked := StatusAsked([]))
    return ChannelStatus(
        connections=connection_statuses(ctx, with_details=sees_everything),
        outbox=outbox_state(ctx),
        has_teams=bool(os.environ.get("TALENTFLOW_TEAMS_APP_ID")),
        sign_in=sign_in_summary(),
        others=asked.others,
    )


def connection_statuses(ctx: Context, *, with_details: bool) -> list[ConnectionStatus]:
    """The details count the whole company's mail."""
    return [_status(ctx, row, with_details) for row in live_connections(ctx)]


def _status(ctx: Context, row: ChannelConnection, with_details: bool) -> ConnectionStatus:
    runs = ctx.all(select(IngestionRun).filter_by(connection_id=row.id).order_by(IngestionRun.id.desc()).limit(10))
    ended = next((run for run in runs if run.outcome != "running"), None)
    health = _health(ctx, row, ended)
    status = ConnectionStatus(
        mailbox=row.address,
        health=health,
        problem=ended.problem if ended and health == "failing" else None,
        since=row.since,
        checked_at=ended and ended.started_at,
    )
    if with_details:
        items = select(InboundItem).filter_by(connection_id=row.id)
        by_state = items.with_only_columns(InboundItem.state, func.count()).group_by(InboundItem.state)
        wanted = (InboundItem.state != "pending") | (InboundItem.received_at >= row.since)
        counts = dict(ctx.session.execute(by_state.where(wanted)).all())
        status.taken, status.waiting, status.dead = (counts.get(state, 0) for state in ("taken", "pending", "dead"))
        status.runs = [RunView.model_validate(run) for run in runs[:_SHOWN]]
        dead = items.filter_by(state="dead").order_by(InboundItem.received_at.desc()).limit(_SHOWN)
        status.dead_letters = list(map(DeadLetter.model_validate, ctx.all(dead)))
    return status


def _health(ctx: Context, row: ChannelConnection, ended: IngestionRun | None) -> Health:
    if row.state == "paused":
        return "paused"
    waiting = select(Position).filter_by(connection_id=row.id).where(Position.not_before > func.now())
    if ctx.first(waiting):
        return "throttled"
    if datetime.now(UTC) - max(ended.started_at if ended else row.changed_at, row.changed_at) > _STALLED_AFTER:
        return "stalled"
    if ended is None or ended.started_at < row.changed_at:
        return "starting"
    return "failing" if ended.outcome == "failed" else "working"
