-- The interviews and offers of those in `person` whose applications have ended. It follows crowd.sql.

CREATE TEMPORARY TABLE meeting ON COMMIT DROP AS
SELECT nextval(pg_get_serial_sequence('app.interview', 'id')) AS id, application_id, entered[4] AS booked_at,
       app.primary_recruiter(job_id) AS user_id, day + interval '1 hour' * (9 + person.id % 8) AS starts_at
FROM person, LATERAL (
    SELECT max(day) AS day
    FROM generate_series(date_trunc('day', entered[4]) + '1 day', coalesce(entered[5], ended_at) - interval '1 day', '1 day') day
    WHERE extract(isodow FROM day) < 6) last_weekday
WHERE ended_at IS NOT NULL AND day IS NOT NULL;

INSERT INTO app.interview (id, job_application_id, title, mode, starts_at, ends_at, scheduling_timezone, local_start_wall,
                           candidate_timezone, organiser_user_id, created_at)
OVERRIDING SYSTEM VALUE
SELECT id, application_id, 'Interview', 'video', starts_at, starts_at + '1 hour', 'Europe/London',
       starts_at AT TIME ZONE 'Europe/London', 'Europe/London', user_id, booked_at
FROM meeting;

INSERT INTO app.interview_status_history (interview_id, status_key, valid_from, actor_kind, actor_user_id)
SELECT id, 'scheduled', booked_at, 'user', user_id FROM meeting;

INSERT INTO app.interview_slot (interview_id, starts_at, valid_from, actor_kind, actor_user_id)
SELECT id, starts_at, booked_at, 'user', user_id FROM meeting;

CREATE TEMPORARY TABLE deal ON COMMIT DROP AS
SELECT nextval(pg_get_serial_sequence('app.offer', 'id')) AS id,
       nextval(pg_get_serial_sequence('app.offer_version', 'id')) AS version_id,
       nextval(pg_get_serial_sequence('app.job_submission', 'id')) AS submission_id,
       nextval(pg_get_serial_sequence('app.approval_step', 'id')) AS step_id,
       application_id, v.job_id, v.id AS job_version_id, offer, app.primary_recruiter(v.job_id) AS user_id,
       entered[5] AS drafted_at, entered[5] + '1 day' AS issued_at, ended_at - interval '2 hours' AS answered_at,
       coalesce(salary_currency_code, 'USD') AS currency,
       round(coalesce(salary_min_amount, 60000)
             + coalesce(salary_max_amount - salary_min_amount, 30000) * (person.id * 7 % 11) / 10, -2) AS base
FROM person JOIN app.job j ON j.id = person.job_id JOIN app.job_version v ON v.id = j.current_version_id
WHERE offer IS NOT NULL;

INSERT INTO app.offer (id, job_application_id, status_key, latest_version_id, issued_version_id, expires_at, created_at)
OVERRIDING SYSTEM VALUE
SELECT id, application_id, offer, version_id, version_id, issued_at + '10 days', drafted_at FROM deal;

INSERT INTO app.offer_version (
    id, offer_id, version_no, job_version_id, currency_code, base_amount, period, start_on, created_by_user_id, created_at)
OVERRIDING SYSTEM VALUE
SELECT version_id, id, 1, job_version_id, currency, base, 'year', date_trunc('week', answered_at + '5 weeks'), user_id, drafted_at
FROM deal;

SELECT count(app.pin_conversions(version_id)) FROM deal;

INSERT INTO app.job_submission (id, job_id, offer_version_id, barred_user_ids, submitted_by_user_id, created_at)
OVERRIDING SYSTEM VALUE
SELECT submission_id, job_id, version_id, ARRAY[user_id], user_id, drafted_at + '1 hour' FROM deal;

INSERT INTO app.approval_step (id, submission_id, step_no, role_key) OVERRIDING SYSTEM VALUE
SELECT step_id, submission_id, 1, 'department_head' FROM deal;

INSERT INTO app.approval_decision (step_id, decision, decided_by_user_id, decided_at)
SELECT step_id, 'approved', head.id, issued_at - interval '3 hours'
FROM deal, app.app_user head WHERE head.email = 'grace@example.com';

INSERT INTO app.offer_letter (offer_version_id, template_version_id, issued_by_user_id, created_at)
SELECT version_id, (SELECT min(id) FROM app.offer_template_version), user_id, issued_at FROM deal;

INSERT INTO app.offer_answer (offer_version_id, answer, recorded_by_user_id, created_at)
SELECT version_id, offer, user_id, answered_at FROM deal;

INSERT INTO app.offer_status_history (offer_id, status_key, valid_from, valid_to, actor_kind, actor_user_id)
SELECT id, period.*, 'user', user_id
FROM deal, LATERAL (VALUES ('draft', drafted_at, issued_at), ('issued', issued_at, answered_at), (offer, answered_at, NULL)) period;

-- Last, and one batch at a time, because two could each wait for the other's bookings. A large demo has more
-- interviews than its recruiters have hours, so some are left with no panel.
SELECT pg_advisory_xact_lock(hashtext('demo.interviews'));
INSERT INTO app.interview_participant (interview_id, user_id, starts_at, ends_at)
SELECT id, user_id, starts_at, starts_at + '1 hour' FROM meeting ON CONFLICT DO NOTHING;
