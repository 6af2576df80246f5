INSERT = "app.mail_template_version app.mail_message app.mail_content app.mail_secret"
DELETE = "app.mail_content app.mail_secret"
UPDATE = {
    "app.mail_message": "state is_dealt_with message_id transport reference attempts due_at handed_over_at",
    "app.mail_content": "problem",
    "app.mail_route": "transport sender paused_until",
}
IMMUTABLE = {"app.mail_template_version": ""}

TO_A_CANDIDATE = "INSERT INTO app.mail_message (candidate_id) VALUES (1)"
TO_STAFF = (
    "INSERT INTO app.mail_message (staff_user_id, state, created_at) VALUES (1, '{}', now() - interval '1 hour');"
)
WORDS = "INSERT INTO app.mail_content (id, address, subject, body) SELECT max(id), 'a', 'b', 'c' FROM app.mail_message"

FORBIDDEN = [
    ("mail_message.written_by_a_person", "ai_agent", TO_A_CANDIDATE, "Only a person can write to a candidate"),
    ("the worker writes to no candidate", "system", TO_A_CANDIDATE, "Only a person can write to a candidate"),
    ("mail_message.confirmed", "user", TO_A_CANDIDATE, "needs a confirmed preview"),
    ("mail_content.with_its_parent", "user", TO_STAFF.format("waiting") + WORDS, "nothing can be added"),
    *(
        (
            name,
            "user",
            TO_STAFF.format(state) + "UPDATE app.mail_message SET state = 'waiting'",
            "cannot become waiting",
        )
        for name, state in [
            ("mail_message.follow_state", "sent"),
            ("a doubtful mail never waits again", "unknown"),
            ("a cancelled mail never waits again", "cancelled"),
            ("a held mail never waits again", "held"),
        ]
    ),
    (
        "mail_message.not_for_the_merged",
        "owner",
        "SET LOCAL app.actor_kind = 'user'; SET LOCAL app.actor_user_id = 1;"
        f"UPDATE app.candidate SET status_key = 'merged', merged_into_candidate_id = 2 WHERE id = 1; {TO_A_CANDIDATE}",
        "has just been merged",
    ),
]
