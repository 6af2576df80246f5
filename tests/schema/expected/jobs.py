INSERT = """
    app.draft_requirement app.job app.job_draft app.job_requirement app.job_version app.draft_question app.job_question
    app.approval_chain_step app.approval_decision app.approval_step app.job_submission
"""
DELETE = """
    app.draft_requirement app.job_draft app.draft_question app.approval_chain_step
"""
UPDATE = {
    "app.draft_question": "*",
    "app.draft_requirement": "*",
    "app.job": "status_key closed_as business_unit_id department_id",
    "app.job_draft": "*",
}
IMMUTABLE = {
    "app.approval_decision": "note",
    "app.approval_step": "",
    "app.job_submission": "reason",
    "app.job_question": "",
    "app.job_requirement": "",
    "app.job_status_history": "valid_to",
    "app.job_version": "",
}
WRITERS = ["app.put_version_in_force"]

SUBMIT = """INSERT INTO app.job_submission (job_id, content_hash) VALUES (1, 'x');
            INSERT INTO app.approval_step (submission_id, step_no, role_key)
            SELECT max(id), step_no, 'department_head' FROM app.job_submission, generate_series(1, {0}) step_no
            GROUP BY 2;
            INSERT INTO app.job_draft (job_id, title, vacancies, content_hash, waiting_step_id)
            SELECT 1, 'x', 1, 'x', id FROM app.v_approval_step WHERE content_hash = 'x' AND step_no = {1}"""
DECIDE = """INSERT INTO app.approval_decision (step_id, decision, content_hash)
            SELECT waiting_step_id, 'approved', '{}' FROM app.job_draft WHERE job_id = 1"""
MINT = """INSERT INTO app.job_version
          (job_id, version_no, title, vacancies, content_hash, change_reason, salary_max_amount, salary_currency_code,
           submission_id)
          SELECT 1, 2, 'x', 1, 'x', 'x', 5, 'JPY', max(id) FROM app.job_submission"""
VERSION = f"{SUBMIT.format(1, 1)}; {DECIDE.format('x')}; {MINT}"
REQUIREMENT = """INSERT INTO app.job_requirement
                 (job_version_id, kind, term, is_mandatory, importance, display_order, weight)
                 SELECT max(id), 'skill', 'x', true, 1, {0}, {1} FROM app.job_version"""
DRAFT = """INSERT INTO app.job_draft (job_id, title, vacancies, content_hash, salary_min_amount, salary_currency_code)
           VALUES (1, 'x', 1, 'x', {})"""

FORBIDDEN = [
    ("job_version.by_a_person", "ai_agent", MINT, "Only a person can approve a job"),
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
    ("job_version.minor_units", "user", VERSION.replace("5, 'JPY'", "0.5, 'JPY'"), "JPY amounts"),
    ("job_version.fully_approved", "user", f"{SUBMIT.format(2, 1)}; {DECIDE.format('x')}; {MINT}", "at every step"),
    ("a version is what was approved", "user", VERSION.replace("1, 'x', 'x', 5", "1, 'y', 'x', 5"), "at every step"),
    ("approval_decision.by_a_person", "ai_agent", VERSION, "Only a person can decide an approval"),
    ("a timer approves nothing", "system", VERSION, "Only a person can decide an approval"),
    ("approval_decision.in_its_turn", "user", f"{SUBMIT.format(2, 2)}; {DECIDE.format('x')}", "in its turn"),
    ("a decision is on the terms submitted", "user", f"{SUBMIT.format(1, 1)}; {DECIDE.format('y')}", "in its turn"),
    (
        "approval_step.with_its_parent",
        "user",
        "INSERT INTO app.approval_step (submission_id, step_no, user_id) SELECT max(id), 2, 1 FROM app.job_submission",
        "nothing can be added",
    ),
    (
        "job.closed_by_a_person",
        "ai_agent",
        "UPDATE app.job SET status_key = 'closed', closed_as = 'filled'",
        "Only a person can close a job",
    ),
    ("money has a currency", "user", DRAFT.format("5, NULL"), "check constraint"),
]
