INSERT = "app.agency app.agency_job app.source_form app.attribution"
UPDATE = {"app.agency": "contact_email withdrawn_at", "app.agency_job": "ended_at", "app.source_form": "closed_at"}

AGENCY = "INSERT INTO app.agency (name, contact_email, created_by_user_id) VALUES ('{}', 'a@example.org', 1);"

FORBIDDEN = [("one agency a name", "user", AGENCY.format("North Star") + AGENCY.format("north-star"), "duplicate key")]
