INSERT = "app.channel_connection app.channel_position app.inbound_item app.ingestion_run app.raw_intake_mail"
DELETE = "app.ingestion_run"
UPDATE = {
    "app.channel_connection": "credential_ref state since changed_at",
    "app.channel_position": "cursor since not_before",
    "app.inbound_item": "state attempts not_before problem",
    "app.ingestion_run": "outcome taken failures was_resync problem",
}

CONNECTION = """INSERT INTO app.channel_connection (kind, address, credential_ref, state, since)
                VALUES ('outlook', 'cv@example.com', '{}', 'active', now());"""

FORBIDDEN = [
    ("a connection holds no secret", "user", CONNECTION.format("s3cr3t~value"), "check constraint"),
    ("a mailbox is connected once", "user", CONNECTION.format("TALENTFLOW_OUTLOOK") * 2, "unique constraint"),
]
