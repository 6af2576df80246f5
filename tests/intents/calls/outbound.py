ADMINISTRATORS = {"helen"}

CALLS = {
    "webhook.add": (ADMINISTRATORS, {"url": "https://payroll.invalid/in", "with_terms": True}),
    "webhook.list": (ADMINISTRATORS, {}),
    "webhook.test": (ADMINISTRATORS, {}),
    "webhook.retry": (ADMINISTRATORS, {"webhook": "hr.invalid"}),
    "webhook.remove": (ADMINISTRATORS, {}),
}


def set_the_scene(company):
    """It is chosen for no event, so that no other test's worker has anything to send."""
    company.sql("""
        SET app.actor_kind = 'user'; SET app.actor_user_id = 1;
        INSERT INTO app.webhook (url, host, events, with_terms, secret)
        VALUES ('https://hr.invalid/in', 'hr.invalid', '{}', false, 'whsec_c2NlbmU=');
        INSERT INTO app.webhook_delivery (webhook_id, type, job_id, status, state, attempts, problem)
        SELECT id, 'job.opened', 1, 'open', 'dead', 10, 'It answered 500.' FROM app.webhook""")
