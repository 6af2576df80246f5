_SCORE_MAY_CHANGE = "is_current superseded_by_id reviewed_by_user_id reviewed_at review_outcome review_note"
_FIXED = """
    app.application_decision app.ats_result_criterion app.evaluation_dataset app.evaluation_metric app.evaluation_run
    app.scoring_config_criterion app.scoring_config_version
"""

INSERT = f"{_FIXED} app.application_answer app.ats_result app.job_scoring_assignment app.scoring_config"
UPDATE = {"app.ats_result": _SCORE_MAY_CHANGE, "app.job_scoring_assignment": "valid_to", "ref.role": "sees_scores"}
IMMUTABLE = dict.fromkeys(_FIXED.split(), "") | {
    "app.application_answer": "value",
    "app.ats_result": _SCORE_MAY_CHANGE,
    "app.job_scoring_assignment": "valid_to",
}

CONFIG = """INSERT INTO app.scoring_config_version (scoring_config_id, version_no, algorithm_code_version,
                vocabulary_version_id, strong_from, partial_from, hyperparameters, config_hash, change_reason)
            VALUES (1, 2, 'x', 1, 2, 1, '{}', 'x', 'x');"""
CRITERION = "INSERT INTO app.scoring_config_criterion VALUES (DEFAULT, {}, 'x', 1, 0.5, 0, 1, 'linear', false);"
NEWEST = "(SELECT max(id) FROM app.scoring_config_version)"
EVALUATE = f"INSERT INTO app.evaluation_run VALUES (DEFAULT, {NEWEST}, 1, 1, '{{}}');"
UNBIND = "UPDATE app.job_scoring_assignment SET valid_to = clock_timestamp() WHERE job_id = 1;"
BIND = f"INSERT INTO app.job_scoring_assignment (job_id, scoring_config_version_id, reason) VALUES (1, {NEWEST}, 'x');"
SUPERSEDE = "UPDATE app.ats_result SET is_current = false, superseded_by_id = 2 WHERE id = 1;"

FORBIDDEN = [
    (
        "scoring_config_version.weights_sum_to_one",
        "user",
        CONFIG + CRITERION.format(NEWEST),
        "Default version 2 sum to 0.5",
    ),
    ("scoring_config_criterion.with_its_parent", "user", CRITERION.format(1), "nothing can be added"),
    ("job_scoring_assignment.evaluated", "user", CONFIG + UNBIND + BIND, "passed a fairness evaluation"),
    ("job_scoring_assignment.evaluated", "owner", CONFIG + BIND, "passed a fairness evaluation"),
    (
        "a failed evaluation stands",
        "user",
        EVALUATE.format("{x}") + EVALUATE.format("{}") + UNBIND + BIND,
        "passed a fairness",
    ),
    ("one configuration at a time", "user", BIND, "exclusion constraint"),
    ("job_scoring_assignment.by_a_person", "system", UNBIND, "Only a person"),
    ("job_scoring_assignment.stays_ended", "user", UNBIND + UNBIND, "is immutable"),
    (
        "ats_result.reviewed_by_a_person",
        "ai_agent",
        "UPDATE app.ats_result SET review_outcome = 'agree'",
        "Only a person",
    ),
    ("a review has a reviewer", "user", "UPDATE app.ats_result SET review_outcome = 'agree'", "check constraint"),
    ("executives see no scores", "user", "UPDATE ref.role SET sees_scores = true", "check constraint"),
    (
        "evaluation_metric.with_its_parent",
        "user",
        """INSERT INTO app.evaluation_dataset (name, file_sha256, created_at) VALUES ('x', 'x', '2020-01-01');
           INSERT INTO app.evaluation_metric
               (evaluation_dataset_id, applicants, decided, selected, scored, above_median)
           SELECT max(id), 1, 0, 0, 0, 0 FROM app.evaluation_dataset""",
        "nothing can be added",
    ),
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
