from tests.intents.cast import RECRUITERS

ADMINISTRATORS = {"helen"}

CALLS = {
    "channel.status": (RECRUITERS, {}),
    "channel.connect": (ADMINISTRATORS, {"mailbox": "graduates@example.com", "since": "2026-01-05"}),
    "channel.pause": (ADMINISTRATORS, {}),
    "channel.remove": (ADMINISTRATORS, {"mailbox": "jobs@example.com"}),
    "channel.retry": (RECRUITERS, {}),
}


def set_the_scene(company):
    company.staff("helen").do("channel.connect", mailbox="jobs@example.com")
    company.sql("""
        INSERT INTO app.inbound_item (connection_id, external_id, received_at, state, attempts, problem)
        SELECT id, 'AAkALg', now(), 'dead', 5, 'Microsoft 365 answered 500.' FROM app.channel_connection;
        INSERT INTO app.ingestion_run (connection_id, outcome, taken, failures)
        SELECT id, 'done', 3, 1 FROM app.channel_connection""")
