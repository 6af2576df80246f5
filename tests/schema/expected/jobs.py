INSERT = """
    app.draft_requirement app.job app.job_draft app.job_requirement app.job_version app.draft_question app.job_question
"""
DELETE = """
    app.draft_requirement app.job_draft app.draft_question
"""
UPDATE = {
    "app.draft_question": "*",
    "app.draft_requirement": "*",
    "app.job": "status_key business_unit_id department_id",
    "app.job_draft": "*",
}
IMMUTABLE = {
    "app.job_question": "",
    "app.job_requirement": "",
    "app.job_status_history": "valid_to",
    "app.job_version": "",
}
WRITERS = ["app.put_version_in_force"]

VERSION = """INSERT INTO app.job_version (job_id, version_no, title, vacancies, content_hash, change_reason)
             VALUES (1, 2, 'x', 1, 'x', 'x')"""
REQUIREMENT = """INSERT INTO app.job_requirement
                 (job_version_id, kind, term, is_mandatory, importance, display_order, weight)
                 SELECT max(id), 'skill', 'x', true, 1, {0}, {1} FROM app.job_version"""
DRAFT = """INSERT INTO app.job_draft (job_id, title, vacancies, content_hash, salary_min_amount, salary_currency_code)
           VALUES (1, 'x', 1, 'x', {})"""

FORBIDDEN = [
    ("job_version.by_a_person", "ai_agent", VERSION, "Only a person can approve a job"),
    ("job_version.weights_sum_to_one", "user", VERSION, "JOB-1001 version 2 sum to 0"),
    (
        "job_requirement.weights_sum_to_one",
        "user",
        f"{VERSION}; {REQUIREMENT.format(0, 1)}; SET CONSTRAINTS ALL IMMEDIATE; {REQUIREMENT.format(1, 0.25)}",
        r"JOB-1001 version 2 sum to 1.2500, not 1: row \d+ \(x\) 1.0000, row \d+ \(x\) 0.2500",
    ),
    ("job_requirement.with_its_parent", "user", REQUIREMENT.format(99, 0), "nothing can be added"),
    (
        "job_question.with_its_parent",
        "user",
        """INSERT INTO app.job_question (job_version_id, wording, kind, options, required, is_about_pay, display_order)
           SELECT max(id), 'x', 'text', '{}', true, false, 0 FROM app.job_version""",
        "nothing can be added",
    ),
    (
        "a wanted answer is to one of the version's questions",
        "user",
        f"{VERSION}; "
        + REQUIREMENT.format(0, 1).replace("kind,", "kind, threshold,").replace("'skill'", "'answer', 'no'"),
        "foreign key",
    ),
    ("a version is fixed", "user", "UPDATE app.job_version SET title = 'x'", "permission denied"),
    ("job_draft.minor_units", "user", DRAFT.format("500000.5, 'JPY'"), "JPY amounts have 0 decimal places"),
    (
        "job_version.minor_units",
        "user",
        VERSION.replace("reason)", "reason, salary_max_amount, salary_currency_code)").replace(
            "'x')", "'x', 0.5, 'JPY')"
        ),
        "JPY amounts",
    ),
    ("money has a currency", "user", DRAFT.format("5, NULL"), "check constraint"),
]
