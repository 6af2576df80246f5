INSERT = """app.scorecard_template_version app.scorecard app.scorecard_words app.scorecard_draft app.scorecard_reminder
    app.assessment_template_version app.assessment app.assessment_file"""
DELETE = "app.scorecard_draft app.assessment"
UPDATE = {
    "app.scorecard_draft": "content saved_at",
    "app.assessment": """state due_at remind_at handed_in_at answer result score out_of notes recorded_by_user_id
        recorded_at""",
}
IMMUTABLE = {"app.scorecard_template_version": "", "app.scorecard": "", "app.assessment_template_version": ""}

TEMPLATE = """INSERT INTO app.scorecard_template_version (job_id, version_no, criteria, follows_job)
    VALUES (1, 99, '[{"name": "SQL"}]', false);"""
SCORECARD = """INSERT INTO app.scorecard (job_application_id, user_id, template_version_id, recommendation, ratings,
    created_at) SELECT 1, {}, max(id), 'yes', '{{}}', now() - interval '1 hour' FROM app.scorecard_template_version;"""
OWN = SCORECARD.format("app.acting_user()")
WORDS = "INSERT INTO app.scorecard_words (id, notes, comments) SELECT max(id), 'Later', '{}' FROM app.scorecard"
INVITATION = """INSERT INTO app.assessment (job_application_id, name, state, due_at, time_zone)
    VALUES (1, 'Test', 'invited', now(), 'UTC');"""

FORBIDDEN = [
    ("scorecard.by_its_author", "user", TEMPLATE + SCORECARD.format("app.acting_user() + 1"), "Only its author"),
    ("no agent submits a scorecard", "ai_agent", TEMPLATE + OWN, "Only its author"),
    ("one_scorecard_each", "user", TEMPLATE + OWN + OWN, "one_scorecard_each"),
    ("scorecard_words.with_its_parent", "user", TEMPLATE + OWN + WORDS, "nothing can be added"),
    ("scorecard_words.locked", "owner", "UPDATE app.scorecard_words SET notes = ''", "immutable"),
    ("assessment.set_by_a_person", "ai_agent", INVITATION, "Only a person can set an assessment"),
    ("assessment.invitations_stay", "user", INVITATION + "DELETE FROM app.assessment", "immutable"),
    ("recorded_has_a_result", "user", INVITATION + "UPDATE app.assessment SET state = 'recorded'", "has_a_result"),
]
