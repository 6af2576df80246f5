from tests.schema.cast import JONAS, MAYA

INSERT = """
    app.job_application app.job_assignment app.job_application_assignment app.notification app.panel_member
"""
DELETE = "app.notification"
UPDATE = {
    "app.job_application": "stage_id stage_entered_at status_key rejection_reason_id",
    "app.job_assignment": "valid_to",
    "app.job_application_assignment": "valid_to",
    "app.notification": "public_id text intent arguments created_at read_at",
}
IMMUTABLE = {
    "app.job_assignment": "valid_to",
    "app.job_application_assignment": "valid_to",
    "app.job_application_stage_history": "valid_to",
    "app.job_application_status_history": "valid_to",
}
WRITERS = ["app.follow_primary_recruiter"]

REJECT = "UPDATE app.job_application SET status_key = 'rejected', rejection_reason_id = 1 WHERE id = 1"
WITHDRAW = "UPDATE app.job_application SET status_key = 'withdrawn' WHERE id = 1"
HIRE = "UPDATE app.job_application SET status_key = 'hired', stage_id = 6 WHERE id = 1"
APPLY = "INSERT INTO app.job_application (candidate_id, job_id, raw_intake_id, stage_id) VALUES (1, 1, 1, 1)"
OVERRIDE = f"""INSERT INTO app.job_application
              (candidate_id, job_id, raw_intake_id, stage_id, cooling_off_override_by_user_id, override_reason)
              VALUES (1, 2, 1, 1, {MAYA}, 'x')"""
ASSIGN_JOB = "INSERT INTO app.job_assignment (job_id, user_id, role_key) VALUES (1, {}, '{}');"
ASSIGN_ONE = "INSERT INTO app.job_application_assignment (job_application_id, user_id, role_key) VALUES (1, {}, '{}');"

FORBIDDEN = [
    *(
        ("job_application.ended_by_a_person", actor, ending, "Only a person can end an application")
        for actor in ("ai_agent", "system", "integration", "human", None)
        for ending in (REJECT, WITHDRAW, HIRE)
    ),
    ("job_application.ended_by_a_person", "user", f"SET LOCAL app.actor_user_id = ''; {REJECT}", "Only a person"),
    (
        "job_application.reinstated_by_a_person",
        "user",
        f"{WITHDRAW}; SET LOCAL app.actor_kind = 'system'; UPDATE app.job_application SET status_key = 'active'",
        "Only a person can reinstate",
    ),
    ("job_application.overridden_by_a_person", "ai_agent", OVERRIDE, "Only a person can override"),
    ("job_application.follow_status", "system", "UPDATE app.job_application SET stage_id = 6", "The last stage"),
    ("job_application.reapplication", "user", f"{REJECT}; {APPLY}", "cannot apply to this job again until"),
    ("one live application", "user", APPLY, "uq_application_live"),
    ("a rejection has a reason", "user", REJECT.replace(", rejection_reason_id = 1", ""), "check constraint"),
    *(
        case
        for table, assign in (("job_assignment", ASSIGN_JOB), ("job_application_assignment", ASSIGN_ONE))
        for case in (
            (
                f"one primary recruiter in {table}",
                "user",
                assign.format(JONAS, "primary_recruiter") + assign.format(MAYA, "primary_recruiter"),
                "exclusion constraint",
            ),
            (f"a role is held once in {table}", "user", assign.format(JONAS, "sourcer") * 2, "exclusion constraint"),
            (f"known roles in {table}", "user", assign.format(JONAS, "mascot"), "assignment_role"),
            (
                f"{table}.ends_once",
                "user",
                assign.format(JONAS, "sourcer") + f"UPDATE app.{table} SET valid_to = now() + interval '1 day';" * 2,
                "is immutable",
            ),
        )
    ),
]
