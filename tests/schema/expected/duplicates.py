INSERT = "app.duplicate_candidate_pair app.duplicate_check"
DELETE = "app.duplicate_candidate_pair"
UPDATE = {
    "app.duplicate_candidate_pair": """match_score signals detector_name detector_version matching_config_version_id
                                       state reviewed_by_user_id reviewed_at note""",
    "app.duplicate_check": "matching_config_version_id detector_version",
}
IMMUTABLE = {
    "app.matching_config_version": "",
    "app.candidate_merge": """duplicate_pair_id reason reversed_at reversed_by_user_id reversal_reason
                              reversal_blocked_reason""",
    "app.candidate_merge_operation": "previous_value new_value",
}

MERGE = "SELECT app.merge_candidates({}, {}, 'why', '{{}}', '{{}}')"
BECKERS = MERGE.format(2, 11)
UNMERGE = "SELECT app.unmerge_candidates(min(id), 'why') FROM app.candidate_merge"
AS = "SET LOCAL app.actor_kind = '{}'"
DISMISS = """UPDATE app.duplicate_candidate_pair
             SET state = 'confirmed_distinct', reviewed_by_user_id = app.acting_user(), reviewed_at = now()"""
REOPEN = "UPDATE app.duplicate_candidate_pair SET state = 'open', reviewed_by_user_id = NULL, reviewed_at = NULL"
POOL = "INSERT INTO app.talent_pool (name) VALUES ('x')"
LATE_ROWS = {
    "candidate_email": "address_original, address_normalised, is_identifying) VALUES (11, 'x', 'x@example.org', true)",
    "candidate_phone": "original) VALUES (11, '555 0100')",
    "candidate_document": "stored_file_id, filename, source_raw_intake_id) VALUES (11, 1, 'x', 1)",
    "candidate_note": "body) VALUES (11, 'x')",
    "candidate_tag": "label) VALUES (11, 'x')",
    "talent_pool_membership": "talent_pool_id) SELECT 11, max(id) FROM app.talent_pool",
    "job_application": "job_id, raw_intake_id, stage_id) VALUES (11, 4, 1, 1)",
}

FORBIDDEN = [
    *(("candidate_merge.merged_by_a_person", kind, BECKERS, "Only a person") for kind in ("system", "ai_agent")),
    ("candidate_merge.reversed_by_a_person", "user", f"{BECKERS}; {AS.format('ai_agent')}; {UNMERGE}", "Only a person"),
    ("candidate_merge.reversed_last_first", "user", f"{BECKERS}; {MERGE.format(2, 8)}; {UNMERGE}", "CAN-5008 first"),
    ("a merge is undone once", "user", f"{BECKERS}; {UNMERGE}; {UNMERGE}", "already been undone"),
    ("a record is merged once", "user", f"{BECKERS}; {MERGE.format(4, 11)}", "current records"),
    (
        "a merge sets only details",
        "user",
        """SELECT app.merge_candidates(2, 11, 'why', '{"reference_code": "CAN-1"}', '{}')""",
        "cannot set reference_code",
    ),
    (
        "only a merge re-points a row",
        "user",
        """SELECT app.write_row('candidate_email', 1, '{"candidate_id": 2}')""",
        "permission denied",
    ),
    ("duplicate_candidate_pair.reviewed_by_a_person", "ai_agent", DISMISS, "Only a person"),
    (
        "duplicate_candidate_pair.reopened_by_a_person",
        "user",
        f"{DISMISS}; {AS.format('system')}; {REOPEN}",
        "Only a person",
    ),
    (
        "duplicate_candidate_pair.review_is_kept",
        "user",
        f"{DISMISS}; DELETE FROM app.duplicate_candidate_pair",
        "is immutable",
    ),
    *(
        (
            f"{table}.not_for_the_merged",
            "user",
            f"{BECKERS}; {POOL}; INSERT INTO app.{table} (candidate_id, {rest}",
            "has just been merged",
        )
        for table, rest in LATE_ROWS.items()
    ),
]
