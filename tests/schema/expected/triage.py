INSERT = "app.application_transfer app.triage_place app.verdict"
DELETE = "app.verdict"
UPDATE = {"app.triage_place": "queue on_screen seen_at", "app.verdict": "answer comment answered_at"}
IMMUTABLE = {"app.application_transfer": ""}

VERDICT = "INSERT INTO app.verdict (job_application_id, user_id, stage_id, is_opinion, answer, answered_at) VALUES {};"

FORBIDDEN = [
    ("one verdict a person a stage", "user", VERDICT.format("(1, 1, 1, false, 'no', now())") * 2, "duplicate key"),
    ("only a request is unanswered", "user", VERDICT.format("(1, 1, 1, true, NULL, NULL)"), "check constraint"),
]
