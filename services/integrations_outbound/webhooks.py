"""What an administrator does with webhooks."""

from datetime import UTC, datetime

from sqlalchemy import column, delete, func, select, table, update

from db.errors import SetupError
from services.integrations_outbound.addresses import allowed_networks, checked_url
from services.integrations_outbound.dto import (
    TEST,
    AddWebhook,
    DeliveryView,
    OneWebhook,
    WebhookChange,
    Webhooks,
    WebhookSecret,
    WebhookView,
)
from services.integrations_outbound.models import Delivery, Webhook
from services.integrations_outbound.sending import send_webhooks, withdraw_notice
from services.kernel.command import command, query
from services.kernel.context import Context
from services.kernel.dto import Nothing
from services.kernel.errors import Conflict, Forbidden, Invalid, NotFound
from services.kernel.permissions import Permission
from services.kernel.signatures import new_secret

_MOST = 20
_SHOWN = 8
_APPLICATION = table("v_application", column("id"), column("candidate_code"), schema="app").c
_JOB = table("job", column("id"), column("reference_code"), schema="app").c


@command(Permission.MANAGE_SETTINGS)
def add_webhook(ctx: Context, args: AddWebhook) -> WebhookChange:
    """Allow an address to be sent signed messages about hires, or other events that you choose."""
    ctx.serialise("webhooks")
    live, url = _live(ctx), checked_url(args.url)
    if same := next((each for each in live if each.url == str(url)), None):
        raise Conflict(f"That address is already {same.code}. To change what it is sent, remove it and add it again.")
    if len(live) >= _MOST:
        raise Conflict(f"There can be {_MOST} webhooks at most. Remove one first.")
    if args.with_terms and not {"hired", "offer_accepted"} & set(args.events):
        raise Invalid("events", "Terms go only with a hire or an accepted offer. Which events should it be sent?")
    new = Webhook(url=str(url), host=url.netloc.decode(), secret=new_secret(), **args.model_dump(exclude={"url"}))
    return WebhookChange(webhook=WebhookView.model_validate(ctx.add(new)))


@query(Permission.MANAGE_SETTINGS)
def list_webhooks(ctx: Context, args: Nothing) -> Webhooks:
    """Show the webhooks, what each is sent, and how their deliveries have fared."""
    return Webhooks(webhooks=[_view(ctx, each, _latest(ctx, each)) for each in _live(ctx)])


@query(Permission.MANAGE_SETTINGS)
def reveal_secret(ctx: Context, args: OneWebhook) -> WebhookSecret:
    """For a page. It is no intent, because a reply would leave the secret in a chat."""
    webhook = _find(ctx, args)
    return WebhookSecret(webhook=WebhookView.model_validate(webhook), secret=webhook.secret)


@command(Permission.MANAGE_SETTINGS)
def send_test(ctx: Context, args: OneWebhook) -> WebhookChange:
    """Send a webhook one signed test message, which names nobody."""
    webhook = ctx.lock(Webhook, _find(ctx, args).id)
    ctx.session.add(Delivery(webhook_id=webhook.id, type=TEST))
    send_webhooks.defer(ctx)
    return WebhookChange(webhook=WebhookView.model_validate(webhook))


@command(Permission.MANAGE_SETTINGS)
def retry_deliveries(ctx: Context, args: OneWebhook) -> WebhookChange:
    """Send again, now, a webhook's deliveries that are dead or failing."""
    webhook = ctx.lock(Webhook, _find(ctx, args).id)
    before = _view(ctx, webhook)
    if not (before.dead or before.failing):
        raise Conflict(f"No delivery to {before} has failed.")
    failed = update(Delivery).where(Delivery.webhook_id == webhook.id, Delivery.problem.is_not(None))
    ctx.session.execute(failed.where(Delivery.type != TEST).values(state="pending", attempts=0, due_at=func.now()))
    withdraw_notice(ctx, webhook)
    send_webhooks.defer(ctx)
    return WebhookChange(webhook=before)


@command(Permission.MANAGE_SETTINGS)
def remove_webhook(ctx: Context, args: OneWebhook) -> WebhookChange:
    """Stop sending to a webhook. What has not been delivered is dropped."""
    webhook = ctx.lock(Webhook, _find(ctx, args).id)
    before = _view(ctx, webhook)
    webhook.removed_at = datetime.now(UTC)
    ctx.session.execute(delete(Delivery).filter_by(webhook_id=webhook.id))
    withdraw_notice(ctx, webhook)
    return WebhookChange(webhook=before)


def diagnose_webhooks(ctx: Context) -> tuple[bool, str]:
    try:
        allowed_networks()
    except SetupError as error:
        return False, str(error)
    views = [_view(ctx, each) for each in ctx.all(select(Webhook).filter_by(removed_at=None).order_by(Webhook.id))]
    said = (f"{each}: {each.pending:,} waiting, {each.failing:,} of them failing, {each.dead:,} dead" for each in views)
    return not any(each.dead or each.failing for each in views), "; ".join(said) or "none"


def _live(ctx: Context) -> list[Webhook]:
    if not ctx.actor.can(Permission.MANAGE_SETTINGS, everywhere=True):
        raise Forbidden("A webhook hears of every job, so only a company-wide HR administrator can manage one.")
    return ctx.all(select(Webhook).filter_by(removed_at=None).order_by(Webhook.id))


def _find(ctx: Context, args: OneWebhook) -> Webhook:
    live, wanted = _live(ctx), (args.webhook or "").lower()
    exact = [each for each in live if wanted in (each.code.lower(), each.url.lower())]
    fitting = exact or [each for each in live if wanted.split("//")[-1].partition("/")[0] in each.host]
    if not live:
        raise NotFound("There is no webhook.")
    if len(fitting) != 1:
        options = {each.code: f"{each.code} ({each.host})" for each in fitting or live}
        raise Invalid("webhook", "Which webhook?" if fitting else "I can't find that webhook. Which one?", options)
    return fitting[0]


def _view(ctx: Context, webhook: Webhook, deliveries: list[DeliveryView] | None = None) -> WebhookView:
    counts = select(
        *(func.count().filter(Delivery.state == state).label(state) for state in ("delivered", "pending", "dead")),
        func.count().filter(Delivery.state == "pending", Delivery.problem.is_not(None)).label("failing"),
    ).where(Delivery.webhook_id == webhook.id, Delivery.type != TEST)
    found = dict(ctx.session.execute(counts).mappings().one())
    return WebhookView.model_validate(webhook).model_copy(update=found | {"deliveries": deliveries or []})


def _latest(ctx: Context, webhook: Webhook) -> list[DeliveryView]:
    """The newest, and the newest of those that have failed."""
    about = func.coalesce(
        select(_APPLICATION.candidate_code).where(_APPLICATION.id == Delivery.job_application_id).scalar_subquery(),
        select(_JOB.reference_code).where(_JOB.id == Delivery.job_id).scalar_subquery(),
    )
    newest = select(Delivery.id).filter_by(webhook_id=webhook.id).order_by(Delivery.id.desc()).limit(_SHOWN)
    shown = Delivery.id.in_(newest.union(newest.where(Delivery.problem.is_not(None))))
    rows = select(Delivery.__table__, about.label("about")).where(shown).order_by(Delivery.id.desc())
    return list(map(DeliveryView.model_validate, ctx.session.execute(rows)))
