from tests.schema.cast import JONAS, MAYA

INSERT = """
    ai.circuit_breaker ai.daily_spending ai.model_version ai.prompt_version ai.run ai.run_content ai.run_verdict
    app.app_user app.company app.confirmation app.conversation app.conversation_message app.credential
    app.rate_limit app.role_grant app.teams_claim app.undo_step ref.business_unit ref.department
    audit.closed_month audit.restoration
"""
DELETE = """
    ai.run_content app.confirmation app.conversation app.conversation_message app.teams_claim app.undo_step
"""
UPDATE = {
    "ai.capability_switch": "is_on",
    "ai.circuit_breaker": "*",
    "ai.daily_spending": "*",
    "ai.run_verdict": "verdict",
    "app.app_user": "name time_zone date_order entra_tenant_id entra_object_id",
    "app.confirmation": "state",
    "app.conversation": "state subjects updated_at",
    "app.credential": "revoked_at",
    "app.rate_limit": "*",
    "app.role_grant": "revoked_at",
    "app.teams_claim": "expires_at",
    "app.undo_step": "is_undone arguments",
}
IMMUTABLE = {
    "ai.model_version": "",
    "ai.prompt_version": "",
    "ai.run": "",
    "audit.audit_event": "",
    "audit.chain_link": "",
    "audit.closed_month": "archived_at",
    "audit.restoration": "",
}
WRITERS = ["audit.record_change", "audit.record_additions", "audit.record_briefly"]

PREVIEW = """INSERT INTO app.confirmation (user_id, intent, arguments, row_versions, shown, subjects, expires_at)
             VALUES ({}, 'x', '{{}}', '{{}}', '{{}}', '{{}}', now() + interval '{}');"""
SETTLE = "UPDATE app.confirmation SET state = '{}' WHERE intent = 'x';"
RUN = """INSERT INTO ai.run (capability_key, model_version_id, subjects, status, summary, latency_ms)
         VALUES ('intent_classification', 1, '{}', 'succeeded', 'x', 1)"""

FORBIDDEN = [
    ("run.for_a_user", "system", RUN, "runs only for a user"),
    ("confirmation.settlement", "ai_agent", PREVIEW.format(MAYA, "1h") + SETTLE.format("confirmed"), "Only the person"),
    ("confirmation.settlement", "user", PREVIEW.format(JONAS, "1h") + SETTLE.format("confirmed"), "Only the person"),
    ("confirmation.settlement", "user", PREVIEW.format(MAYA, "-1s") + SETTLE.format("confirmed"), "has expired"),
    (
        "confirmation.settlement",
        "user",
        PREVIEW.format(MAYA, "1h") + SETTLE.format("cancelled") + SETTLE.format("confirmed"),
        "only once",
    ),
]
