"""Whether each use of AI would run now, on what, and what it has done lately."""

from sqlalchemy import text

from services.ai_orchestration.dto import USAGE_DAYS, Capability, CapabilityStatus
from services.ai_orchestration.embedder import EMBEDDING_MODEL, is_downloaded
from services.ai_orchestration.guards import hindrance
from services.ai_orchestration.settings import load_model_settings
from services.kernel.context import Context

_NEEDS_A_LANGUAGE_MODEL = (
    Capability.CONVERSATION,
    Capability.TEXT_READING,
    Capability.CV_SECOND_READING,
    Capability.MODEL_EVALUATION,
)
_USAGE = text("""
    SELECT c.key, c.label, coalesce(s.is_on, true) AS is_on, s.id IS NOT NULL AS can_be_switched, used.*, last.status
    FROM ai.capability c
    LEFT JOIN ai.capability_switch s ON s.capability_key = c.key
    CROSS JOIN LATERAL (
        SELECT count(*) AS runs, count(*) FILTER (WHERE status = 'failed') AS failed, max(created_at) AS last_run_at,
               coalesce(sum(input_tokens), 0) + coalesce(sum(output_tokens), 0) AS tokens, sum(cost_amount) AS cost_usd
        FROM ai.run WHERE capability_key = c.key AND created_at > now() - make_interval(days => :days)) used
    LEFT JOIN LATERAL (
        SELECT status FROM ai.run WHERE capability_key = c.key ORDER BY created_at DESC LIMIT 1) last ON true
    ORDER BY c.label
""")


def capability_statuses(ctx: Context) -> list[CapabilityStatus]:
    settings, statuses = load_model_settings(), []
    has_embedder = is_downloaded(ctx.caller.runtime.settings.cache)
    for row in ctx.session.execute(_USAGE, {"days": USAGE_DAYS}).all():
        runs_on, why_not, caveat = "This server", None, None
        if row.key in _NEEDS_A_LANGUAGE_MODEL:
            runs_on = settings.name or ""
            why_not = hindrance(ctx, settings, Capability(row.key)) if settings.name else "No language model is set"
            caveat = "Its last call failed" if row.status == "failed" else None if row.status else "Never called yet"
        elif row.key == Capability.EMBEDDING and not has_embedder:
            why_not = f"{EMBEDDING_MODEL} has not been downloaded"
        elif row.key == Capability.INTENT_CLASSIFICATION and not has_embedder:
            caveat = "By wording alone, without the embedding model"
        state = {"runs_on": runs_on, "is_available": not why_not, "remark": why_not or caveat}
        statuses.append(CapabilityStatus.model_validate(row._asdict() | state))
    return statuses
