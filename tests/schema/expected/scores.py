INSERT = """
    app.ats_result app.ats_result_criterion
"""
UPDATE = {
    "app.ats_result": "is_current superseded_by_id",
}
IMMUTABLE = {
    "app.ats_result": "is_current superseded_by_id",
    "app.ats_result_criterion": "",
    "app.scoring_config_version": "",
}

SUPERSEDE = "UPDATE app.ats_result SET is_current = false, superseded_by_id = 2 WHERE id = 1;"

FORBIDDEN = [
    (
        "ats_result_criterion.with_its_parent",
        "user",
        "INSERT INTO app.ats_result_criterion VALUES (1, 30, 'missing', NULL, 0, 0, 0)",
        "nothing can be added",
    ),
    ("a score is fixed", "user", "UPDATE app.ats_result SET overall_score = 100", "permission denied"),
    ("a score is not simply retired", "user", "UPDATE app.ats_result SET is_current = false", "check constraint"),
    (
        "ats_result.stays_superseded",
        "user",
        f"{SUPERSEDE} UPDATE app.ats_result SET is_current = true, superseded_by_id = NULL WHERE id = 1",
        "is immutable",
    ),
]
