INSERT = "app.candidate_access app.candidate_access_token app.mail_policy app.mail_attachment"
INSERT += " app.booking_invite app.interview_calendar"
DELETE = "app.candidate_access_token"
UPDATE = {
    "app.candidate_access": "expires_at consumed_at revoked_at",
    "app.mail_policy": "ended_at",
    "app.booking_invite": "times_chosen none_suited_at is_closed",
    "app.interview_calendar": "*",
}

REHEARSING = "SET LOCAL app.rehearsal = on;"
POLICY = "INSERT INTO app.mail_policy (topic, subject_id, job_application_id, announced) VALUES ('t', 1, 1, 'a');"
STANDING = "INSERT INTO app.mail_policy (topic, announced) VALUES ('t', 'a')"
END_IT = "UPDATE app.mail_policy SET ended_at = now();"
UNDER_IT = """INSERT INTO app.mail_message (candidate_id, job_application_id, is_rejection, under_policy_id)
    SELECT candidate_id, id, {}, (SELECT max(id) FROM app.mail_policy) FROM app.job_application WHERE id = {}"""
OLD_MAIL = """SET LOCAL session_replication_role = replica;
    INSERT INTO app.mail_message (staff_user_id, created_at) VALUES (1, now() - interval '1 hour');
    INSERT INTO app.mail_content (id, address, subject, body) SELECT max(id), 'a', 'b', 'c' FROM app.mail_message;
    SET LOCAL session_replication_role = origin;"""

FORBIDDEN = [
    (
        "candidate_access.stays_revoked",
        "user",
        "INSERT INTO app.candidate_access (scope, subject_id, expires_at, revoked_at) VALUES ('a', 1, now(), now());"
        "UPDATE app.candidate_access SET revoked_at = NULL",
        "immutable",
    ),
    ("mail_policy.made_by_a_person", "system", POLICY, "Only a person can allow automatic mail"),
    ("mail_policy.confirmed", "user", POLICY, "needs a confirmed preview"),
    ("mail_policy.standing", "user", REHEARSING + STANDING, "Only an HR administrator"),
    ("mail_policy.stays_ended", "user", REHEARSING + POLICY + END_IT + END_IT, "immutable"),
    ("mail_message.covered", "user", REHEARSING + POLICY + UNDER_IT.format("false", 2), "does not cover"),
    ("no policy sends a rejection", "user", REHEARSING + POLICY + UNDER_IT.format("true", 1), "does not cover"),
    ("an ended policy", "user", REHEARSING + POLICY + END_IT + UNDER_IT.format("false", 1), "does not cover"),
    (
        "mail_attachment.with_its_parent",
        "owner",
        OLD_MAIL + "INSERT INTO app.mail_attachment (mail_message_id, filename, media_type, content) "
        "SELECT max(id), 'a', 'b', 'c' FROM app.mail_message",
        "nothing can be added",
    ),
]
