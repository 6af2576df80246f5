INSERT = "app.webhook app.webhook_delivery"
DELETE = "app.webhook_delivery"
UPDATE = {"app.webhook": "removed_at", "app.webhook_delivery": "state attempts due_at tried_at problem"}
WRITERS = ["app.tell_of_application", "app.tell_of_offer", "app.tell_of_job"]

ALLOW = """INSERT INTO app.webhook (url, host, events, with_terms, secret)
           VALUES ('https://hr.invalid', 'hr.invalid', '{hired}', false, '');"""

FORBIDDEN = [
    ("webhook.by_a_person", "ai_agent", ALLOW, "Only a person"),
    ("an address is allowed once", "user", ALLOW * 2, "duplicate key"),
]
