INSERT = "app.import_batch staging.import_sheet staging.import_step"
DELETE = "staging.import_sheet staging.import_step"
UPDATE = {"app.import_batch": "state reversed_by_user_id"}

BATCH = """INSERT INTO app.import_batch (filename, headings, row_count, state, created_at)
           VALUES ('a.csv', '{}', 1, 'imported', now() - interval '1 hour')"""
CONFIRMED = f"SET LOCAL app.confirmed = '1'; {BATCH}; SET LOCAL app.confirmed = ''"
REVERSE = "UPDATE app.import_batch SET state = 'reversing', reversed_by_user_id = app.acting_user()"
STEP = """INSERT INTO staging.import_step (batch_id, position, row_no, fate, job_key, digest, channel_key, applied_at)
          SELECT id, 1, 1, 'new', '', '', 'import', now() FROM app.import_batch"""

FORBIDDEN = [
    ("import_batch.started_by_a_person", "user", BATCH, "confirms its preview"),
    ("import_batch.reversed_by_a_person", "user", f"{CONFIRMED}; {REVERSE}", "confirms its preview"),
    ("import_step.with_its_parent", "user", f"{CONFIRMED}; {STEP}", "nothing can be added"),
]
