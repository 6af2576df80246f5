"""The worker's side: each delivery is sent at least once, and those about one record go in order."""

import time
from collections import deque
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from sqlalchemy import column, delete, exists, func, select, table, update
from sqlalchemy.orm import aliased

from services.identity.service import Allowance
from services.integrations_outbound.dto import TEST
from services.integrations_outbound.messages import message_of
from services.integrations_outbound.models import Delivery, Webhook
from services.integrations_outbound.transport import Failure, Transport
from services.kernel.context import Caller, Context
from services.kernel.errors import RateLimited
from services.kernel.permissions import Role
from services.kernel.queue import task
from services.kernel.signatures import signed_headers
from services.notifications.dto import Notice
from services.notifications.service import notify, withdraw

_WAITS = [timedelta(minutes=each) for each in (1, 5, 30)] + [timedelta(hours=each) for each in (2, 5, 10, 14, 20, 24)]
_FAILING_AFTER_ATTEMPTS = 4
_SECONDS_A_RUN = 45
_FAILURES_A_RUN = 3
_KEPT_FOR = timedelta(days=30)
_ONE_A_DAY = Allowance("webhook notices", burst=1, per_second=1 / 86_400, refusal="")
_GRANT = table("v_grant", column("user_id"), column("role_key"), column("is_company_wide"), schema="app").c
_ACTION = "webhook.send"


@task("webhooks", cron="* * * * *")
def send_webhooks(caller: Caller) -> None:
    """Addresses take turns, and one that keeps failing is left until the next run."""
    with caller.transaction(_ACTION) as ctx:
        turns = deque((id, 0) for id in ctx.session.scalars(select(Webhook.id).filter_by(removed_at=None)))
    if not turns:
        return
    transport, until = Transport(), time.monotonic() + _SECONDS_A_RUN
    while turns and time.monotonic() < until:
        webhook_id, failures = turns.popleft()
        was_taken = _send_next(caller, transport, webhook_id)
        if was_taken is not None and (failures := failures + (not was_taken)) < _FAILURES_A_RUN:
            turns.append((webhook_id, failures))


@task("maintenance", cron="17 3 * * *")
def forget_old_deliveries(caller: Caller) -> None:
    """A dead one stays until it is retried or its webhook is removed."""
    is_settled = (Delivery.state == "delivered") | (Delivery.type == TEST)
    with caller.transaction(_ACTION) as ctx:
        ctx.session.execute(delete(Delivery).where(is_settled, Delivery.tried_at < func.now() - _KEPT_FOR))


def withdraw_notice(ctx: Context, webhook: Webhook) -> None:
    withdraw(ctx, "webhook_problem", None, webhook.code)


def _send_next(caller: Caller, transport: Transport, webhook_id: int) -> bool | None:
    """Whether the receiver took it. None if nothing is due."""
    with caller.transaction(_ACTION) as ctx:
        webhook = ctx.get(Webhook, webhook_id)
        if webhook.removed_at or not (delivery := _claim(ctx, webhook_id)):
            return None
        body, subjects = message_of(ctx, webhook, delivery)
        # Before it leaves, and for every attempt: a receiver may keep what it does not acknowledge.
        ctx.audit("access", subjects, f"{delivery.type} to {webhook.code} ({webhook.host})")
    headers = signed_headers(webhook.secret, str(delivery.public_id), int(time.time()), body)
    failure = transport.post(webhook.url, headers, body)
    with caller.transaction(_ACTION) as ctx:
        _record(ctx, webhook, delivery, failure)
    return failure is None


def _claim(ctx: Context, webhook_id: int) -> Delivery | None:
    """Its next attempt is booked first, which also keeps other workers off it and survives a killed one."""
    earlier = aliased(Delivery)
    before = exists().where(earlier.webhook_id == webhook_id, earlier.state == "pending", earlier.id < Delivery.id)
    due = select(Delivery).filter_by(webhook_id=webhook_id, state="pending").where(Delivery.due_at <= func.now())
    in_turn = due.where(
        ~before.where(earlier.job_application_id == Delivery.job_application_id),
        Delivery.job_application_id.is_not(None)
        | ~before.where(earlier.job_application_id.is_(None), earlier.job_id == Delivery.job_id),
    )
    if delivery := ctx.first(in_turn.order_by(Delivery.id).with_for_update(skip_locked=True, of=Delivery)):
        delivery.tried_at = now = datetime.now(UTC)
        delivery.due_at = now + _WAITS[min(delivery.attempts, len(_WAITS) - 1)]
        delivery.attempts += 1
    return delivery


def _record(ctx: Context, webhook: Webhook, delivery: Delivery, failure: Failure | None) -> None:
    this = update(Delivery).filter_by(id=delivery.id)
    if failure is None:
        ctx.session.execute(this.values(state="delivered", problem=None))
        return
    is_dead = failure.is_final or delivery.type == TEST or delivery.attempts > len(_WAITS)
    asked_for = datetime.now(UTC) + min(timedelta(seconds=failure.retry_after_seconds), _WAITS[-1])
    failed = this.filter_by(state="pending").values(problem=failure.problem, due_at=max(delivery.due_at, asked_for))
    ctx.session.execute(failed.values(state="dead") if is_dead else failed)
    if delivery.type != TEST and (is_dead or delivery.attempts == _FAILING_AFTER_ATTEMPTS):
        news = "was given up, and waits for you to retry it" if is_dead else "keeps failing, and is still being tried"
        _tell_administrators(ctx, webhook, news, failure.problem)


def _tell_administrators(ctx: Context, webhook: Webhook, news: str, problem: str) -> None:
    with suppress(RateLimited):
        _ONE_A_DAY.take(ctx.session, f"{webhook.code} {news}")
        holders = select(_GRANT.user_id).where(_GRANT.role_key == Role.HR_ADMINISTRATOR, _GRANT.is_company_wide)
        said = f"A delivery to the webhook {webhook.code} ({webhook.host}) {news}. {problem}"
        notice = Notice("webhook_problem", said, "webhook.list", {}, about=webhook.code)
        notify(ctx, ctx.session.scalars(holders), notice)
