"""What a delivery says. People's details are read when it is sent, so an erased person's are never sent."""

from typing import Any

from pydantic_core import to_json
from sqlalchemy import TextClause, text

from services.integrations_outbound.models import Delivery, Webhook
from services.kernel.context import Context

_FOR_THE_HR_SYSTEM = ("application.hired", "offer.accepted")
_JOB = text("""
    SELECT public_id AS id, reference_code AS code, title, department, brand, location FROM app.v_job WHERE id = :id
""")
_APPLICATION = text("""
    SELECT a.public_id AS id, a.reference_code AS code, CAST(:status AS text) AS status,
           app.stage_name(a.job_id, :stage, :at) AS stage, a.status_key AS status_now, i.channel_key AS source,
           a.applied_at
    FROM app.job_application a JOIN app.raw_intake i ON i.id = a.raw_intake_id WHERE a.id = :id
""")
_CANDIDATE = text("""
    SELECT c.public_id AS id, c.reference_code AS code, CASE WHEN c.status_key <> 'erased' THEN display_name END AS name
    FROM app.job_application a JOIN app.candidate c ON c.id = a.candidate_id WHERE a.id = :id
""")
_CONTACTS = text("""
    SELECT ARRAY(SELECT address_normalised FROM app.candidate_email
                 WHERE candidate_id = a.candidate_id AND deleted_at IS NULL AND is_identifying ORDER BY id) AS emails,
           ARRAY(SELECT coalesce(e164, original) FROM app.candidate_phone
                 WHERE candidate_id = a.candidate_id AND deleted_at IS NULL ORDER BY id) AS phones
    FROM app.job_application a WHERE a.id = :id
""")
_ACCEPTED = """
    FROM app.offer o JOIN app.offer_version v ON v.id = o.issued_version_id
    WHERE o.job_application_id = :id AND o.status_key = 'accepted'
"""
_OFFER = text(f"SELECT o.public_id AS id, coalesce(o.agreed_start_on, v.start_on) AS start_date {_ACCEPTED}")
_TERMS = text(f"""
    SELECT v.currency_code AS currency, trim_scale(base_amount) AS base_amount, period,
           trim_scale(bonus_percent) AS bonus_percent, trim_scale(bonus_amount) AS bonus_amount,
           trim_scale(sign_on_amount) AS sign_on_amount, equity, conditions,
           ARRAY(SELECT json_build_object('label', label, 'amount', trim_scale(amount)::text, 'currency', currency_code)
                 FROM app.offer_part WHERE offer_version_id = v.id ORDER BY id) AS other_parts
    {_ACCEPTED}
""")


def message_of(ctx: Context, webhook: Webhook, delivery: Delivery) -> tuple[bytes, list[str]]:
    """The body, and the codes of the records that it tells of."""
    data: dict[str, Any] = {}
    if delivery.job_id:
        data["job"] = _one(ctx, _JOB, id=delivery.job_id)
    if delivery.job_application_id:
        data |= _of_application(ctx, webhook, delivery)
    elif delivery.job_id:
        data["job"]["status"] = delivery.status
    message = {"id": delivery.public_id, "type": delivery.type, "timestamp": delivery.occurred_at, "data": data}
    return to_json(message), [data[name]["code"] for name in ("candidate", "job") if name in data]


def _of_application(ctx: Context, webhook: Webhook, delivery: Delivery) -> dict[str, Any]:
    id, then = delivery.job_application_id, {"stage": delivery.stage_id, "at": delivery.occurred_at}
    candidate = _one(ctx, _CANDIDATE, id=id)
    data: dict[str, Any] = {"application": _one(ctx, _APPLICATION, id=id, status=delivery.status, **then)}
    if delivery.type in _FOR_THE_HR_SYSTEM and candidate["name"]:
        candidate |= _one(ctx, _CONTACTS, id=id)
        data["offer"] = _one(ctx, _OFFER, id=id) or None
        if data["offer"] and webhook.with_terms:
            data["offer"]["terms"] = _one(ctx, _TERMS, id=id)
    return data | {"candidate": candidate}


def _one(ctx: Context, query: TextClause, **values: object) -> dict[str, Any]:
    return dict(ctx.session.execute(query, values).mappings().first() or {})
