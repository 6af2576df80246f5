INSERT = """
    app.fx_rate app.offer app.offer_answer app.offer_letter app.offer_part app.offer_template_version app.offer_version
    app.reporting_currency
"""
UPDATE = {
    "app.offer": "status_key latest_version_id waiting_step_id chase_at expires_at remind_at agreed_start_on",
    "app.reporting_currency": "currency_code",
}
IMMUTABLE = {
    "app.fx_rate": "",
    "app.offer_answer": "signed_name note",
    "app.offer_letter": "body pdf",
    "app.offer_part": "label",
    "app.offer_status_history": "valid_to",
    "app.offer_template_version": "",
    "app.offer_version": "equity conditions reason reporting_amount reporting_currency_code fx_rate_id",
}
WRITERS = ["app.put_terms_on_offer", "app.bar_its_owners"]

AS = "SELECT set_config('app.actor_user_id', id::text, true) FROM app.app_user WHERE email = '{}@example.com'"
OFFER = "INSERT INTO app.offer (job_application_id, expires_at) VALUES (1, now() + interval '1 day')"
VERSION = """INSERT INTO app.offer_version (offer_id, version_no, job_version_id, currency_code, base_amount, period)
             SELECT max(id), {}, (SELECT min(id) FROM app.job_version), 'JPY', {}, 'year' FROM app.offer"""
PART = """INSERT INTO app.offer_part (offer_version_id, amount, currency_code)
          SELECT max(id), {}, 'JPY' FROM app.offer_version"""
DRAFT = f"{OFFER}; {VERSION.format(1, 5)}"
SUBMIT = """INSERT INTO app.job_submission (job_id, offer_version_id) SELECT 1, max(id) FROM app.offer_version;
            INSERT INTO app.approval_step (submission_id, step_no, role_key)
            SELECT max(id), 1, 'department_head' FROM app.job_submission;
            UPDATE app.offer SET waiting_step_id = (SELECT max(id) FROM app.approval_step)"""
APPROVE = "INSERT INTO app.approval_decision (step_id, decision) SELECT max(id), 'approved' FROM app.approval_step"
APPROVED = f"{DRAFT}; {SUBMIT}; {AS.format('grace')}; {APPROVE}"
ISSUE = "INSERT INTO app.offer_letter (offer_version_id, template_version_id) SELECT min(id), 1 FROM app.offer_version"
ANSWER = "INSERT INTO app.offer_answer (offer_version_id, answer) SELECT min(id), 'accepted' FROM app.offer_version"
WITHDRAW = "UPDATE app.job_application SET status_key = 'withdrawn' WHERE id = 1"
UNATTENDED = "SET LOCAL app.actor_kind = 'system'"

FORBIDDEN = [
    ("offer_version.minor_units", "user", f"{OFFER}; {VERSION.format(1, 5.5)}", "JPY amounts have 0 decimal places"),
    ("offer_part.minor_units", "user", f"{DRAFT}; {PART.format(0.5)}", "JPY amounts have 0 decimal places"),
    (
        "offer_part.with_its_parent",
        "owner",
        f"""{AS.format("maya")}; {DRAFT}; SET LOCAL session_replication_role = replica;
            UPDATE app.offer_version SET created_at = '2020-01-01'; RESET session_replication_role; {PART.format(1)}""",
        "nothing can be added",
    ),
    ("an application has one open offer", "user", f"{OFFER}; {OFFER}", "duplicate key"),
    ("offer.application_is_active", "user", f"{WITHDRAW}; SET CONSTRAINTS ALL IMMEDIATE; {OFFER}", "has ended"),
    ("job_application.leaves_no_open_offer", "user", f"{OFFER}; SET CONSTRAINTS ALL IMMEDIATE; {WITHDRAW}", "ended"),
    ("approval_decision.of_an_offer", "user", f"{DRAFT}; {SUBMIT}; {APPROVE}", "Nobody approves their own offer"),
    (
        "the only approver cannot approve what she drafted",
        "user",
        f"{AS.format('grace')}; {DRAFT}; {AS.format('maya')}; {SUBMIT}; {AS.format('grace')}; {APPROVE}",
        "Nobody approves their own offer",
    ),
    ("only its approvers approve", "user", f"{DRAFT}; {SUBMIT}; {AS.format('omar')}; {APPROVE}", "its approvers"),
    ("offer_letter.fully_approved", "user", f"{DRAFT}; {SUBMIT}; {ISSUE}", "approved at every step"),
    ("a revised offer's old version is not issued", "user", f"{APPROVED}; {VERSION.format(2, 6)}; {ISSUE}", "latest"),
    ("offer_letter.by_a_person", "user", f"{APPROVED}; {UNATTENDED}; {ISSUE}", "Only a person can issue an offer"),
    ("offer_letter.confirmed", "user", f"{APPROVED}; {ISSUE}", "needs a confirmed preview"),
    ("offer_answer.to_the_issued_version", "user", f"{APPROVED}; {ANSWER}", "issued last"),
    (
        "offer.rescinded_by_a_person",
        "ai_agent",
        f"{OFFER}; UPDATE app.offer SET status_key = 'cancelled'",
        "Only a person can take back an offer",
    ),
]
