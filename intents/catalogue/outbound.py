from collections.abc import Iterator

from intents.blocks import Action, Link, Row, action
from intents.registry import Confirm, Drawn, Read
from intents.wording import Viewer, counted, facts, heading, lead, note, table, warning
from services.integrations_outbound.dto import TEST, DeliveryView, Event, WebhookChange, Webhooks, WebhookView
from services.integrations_outbound.service import (
    add_webhook,
    list_webhooks,
    remove_webhook,
    retry_deliveries,
    send_test,
)

_EVENTS: dict[Event, str] = {
    "hired": "a hire is made or taken back",
    "offer_accepted": "an offer is accepted or that is taken back",
    "received": "an application arrives",
    "moved": "an application changes stage",
    "ended": "an application ends or is reinstated",
    "job_opened": "a job opens",
    "job_closed": "a job closes or is held",
}


def _sent(webhook: WebhookView) -> dict[str, object]:
    shared = ["The job's title, department and place"]
    if any(not event.startswith("job_") for event in webhook.events):
        shared.append("the candidate's name, stage and source")
    if {"hired", "offer_accepted"} & set(webhook.events):
        terms = "with the accepted pay and conditions" if webhook.with_terms else "but no pay"
        shared.append(f"for a hire or an accepted offer, contact details and the start date, {terms}")
    return {"When": "; ".join(_EVENTS[each] for each in webhook.events).capitalize(), "It gets": "; ".join(shared)}


def _secret(webhook: WebhookView) -> Link:
    return Link(label="See its signing secret", path=f"/webhooks/{webhook.code}/secret")


def _added(change: WebhookChange, viewer: Viewer) -> Drawn:
    yield facts(_sent(change.webhook))
    if viewer.is_preview:
        yield warning("From then on this is sent for every job, with no further preview, and cannot be recalled.")
    else:
        yield _secret(change.webhook)


def _list(found: Webhooks, viewer: Viewer) -> Drawn:
    dead, failing = sum(each.dead for each in found.webhooks), sum(each.failing for each in found.webhooks)
    trouble = f" Deliveries: {dead:,} dead, {failing:,} failing." if dead or failing else ""
    yield lead(f"{counted(len(found.webhooks), 'webhook')}.{trouble}" if found.webhooks else "There is no webhook.")
    for webhook in found.webhooks:
        yield heading(str(webhook))
        counts = {"Delivered in 30 days": webhook.delivered, "Waiting": webhook.pending, "Dead": webhook.dead}
        yield facts(_sent(webhook) | {label: f"{count:,}" for label, count in counts.items() if count})
        yield table(["Event", "About", "Happened", "State"], (_delivery(each, viewer) for each in webhook.deliveries))
        yield _secret(webhook)


def _delivery(delivery: DeliveryView, viewer: Viewer) -> Row:
    state = "Delivered" if delivery.state == "delivered" else "Waiting"
    if delivery.state == "dead":
        state = "Failed" if delivery.type == TEST else f"Dead after {counted(delivery.attempts, 'attempt')}"
    elif delivery.problem:
        state = f"Next attempt {viewer.time(delivery.due_at)}"
    cells = [delivery.type, delivery.about or "", viewer.time(delivery.occurred_at), state]
    return Row(cells=cells, detail=delivery.problem)


def _after_list(found: Webhooks) -> Iterator[Action]:
    for webhook in [each for each in found.webhooks if each.dead or each.failing][:3]:
        yield action(f"Retry {webhook.code}", "webhook.retry", webhook=webhook.code)
    if found.webhooks:
        yield action("Send a test", "webhook.test")
    yield action("Add a webhook", "webhook.add")


def _failed(change: WebhookChange) -> str:
    return counted(change.webhook.dead + change.webhook.failing, "failed delivery", "failed deliveries")


def _dropped(change: WebhookChange, viewer: Viewer) -> Drawn:
    if unsent := change.webhook.pending + change.webhook.dead:
        yield warning(f"{counted(unsent, 'delivery', 'deliveries')} that it has not received will never be sent.")
    yield note("What it has already received stays with it.")


def _check(_: object) -> list[Action]:
    return [action("Show the webhooks", "webhook.list")]


Confirm(
    "webhook.add",
    add_webhook,
    title="Add a webhook",
    example="send hires to https://hr.example.com/hooks/talentflow",
    ask=lambda change: f"Allow a webhook to {change.webhook.host}?",
    done=lambda change: f"Added the webhook {change.webhook}.",
    show=_added,
    next_steps=lambda change: [action("Send a test", "webhook.test", webhook=change.webhook.code)],
)
Read(
    "webhook.list",
    list_webhooks,
    title="Show the webhooks",
    example="show the webhooks",
    show=_list,
    next_steps=_after_list,
)
Confirm(
    "webhook.test",
    send_test,
    title="Test a webhook",
    example="send a test to the webhook",
    ask=lambda change: f"Send a test message to {change.webhook}? It names nobody.",
    done=lambda change: f"A test is on its way to {change.webhook}. The list of webhooks will show how it fared.",
    next_steps=_check,
)
Confirm(
    "webhook.retry",
    retry_deliveries,
    title="Retry a webhook's deliveries",
    example="retry the failed webhook deliveries",
    ask=lambda change: f"Send {_failed(change)} to {change.webhook} again?",
    done=lambda change: f"{_failed(change)} will be sent to {change.webhook} again.",
    next_steps=_check,
)
Confirm(
    "webhook.remove",
    remove_webhook,
    title="Remove a webhook",
    example="remove the webhook",
    ask=lambda change: f"Remove the webhook {change.webhook}?",
    done=lambda change: f"Removed the webhook {change.webhook}.",
    show=_dropped,
    next_steps=_check,
)
