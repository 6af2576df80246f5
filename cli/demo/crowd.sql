-- Spreads the temporary table `person` over the real ones. Triggers are off, so their work is done here too.

ANALYZE person;

INSERT INTO app.stored_file (id, sha256, byte_size, media_type, created_at) OVERRIDING SYSTEM VALUE
SELECT file_id, sha256, octet_length(text), 'application/octet-stream', applied_at FROM person;

INSERT INTO app.raw_intake (id, channel_key, payload_sha256, job_id, submitted_by_user_id, received_at, state)
OVERRIDING SYSTEM VALUE
SELECT intake_id, source, decode(sha256, 'hex'), job_id, app.primary_recruiter(job_id), applied_at,
       'resolved_new_candidate'
FROM person;

INSERT INTO app.raw_intake_attachment SELECT intake_id, file_id, filename FROM person;

INSERT INTO app.intake_parse_attempt (id, raw_intake_id, ai_run_id, status, created_at) OVERRIDING SYSTEM VALUE
SELECT attempt_id, intake_id, run_id, 'succeeded', applied_at FROM person;

INSERT INTO app.intake_parse_content SELECT attempt_id, text, profile, '{}' FROM person;

INSERT INTO app.embedded_cv
SELECT attempt_id, (passages ->> 'run')::bigint, passages ->> 'model' FROM person WHERE passages IS NOT NULL;

INSERT INTO app.cv_passage
SELECT attempt_id, (passage ->> 0)::bigint, (passage ->> 1)::integer, (passage ->> 2)::integer
FROM person, jsonb_array_elements(passages -> 'spans') passage;

INSERT INTO app.candidate (
    id, full_name_original, display_name, location_text, current_title, current_employer_name,
    total_experience_months, current_document_id, created_from_raw_intake_id, created_at)
OVERRIDING SYSTEM VALUE
SELECT id, profile ->> 'name', profile ->> 'name', profile ->> 'location', profile #>> '{employment,0,title}',
       profile #>> '{employment,0,employer}', months, document_id, intake_id, applied_at
FROM person;

INSERT INTO app.candidate_status_history (candidate_id, status_key, valid_from) SELECT id, 'active', applied_at FROM person;

INSERT INTO app.candidate_document (
    id, candidate_id, stored_file_id, filename, source_raw_intake_id, parse_attempt_id, received_on, created_at)
OVERRIDING SYSTEM VALUE
SELECT document_id, id, file_id, filename, intake_id, attempt_id, applied_at, applied_at FROM person;

INSERT INTO app.candidate_email (candidate_id, address_original, address_normalised, is_identifying)
SELECT id, address, address, true FROM person, jsonb_array_elements_text(profile -> 'emails') address;

INSERT INTO app.candidate_phone (candidate_id, original)
SELECT id, number FROM person, jsonb_array_elements_text(profile -> 'phones') number;

INSERT INTO app.candidate_skill (candidate_id, label)
SELECT id, label FROM person, jsonb_array_elements_text(profile -> 'skills') label;

INSERT INTO app.candidate_employment (candidate_id, employer_name, title, start_date, end_date)
SELECT id, post.* FROM person, jsonb_to_recordset(profile -> 'employment') post (employer text, title text, start date, "end" date);

INSERT INTO app.candidate_education (candidate_id, school, degree, level_key)
SELECT id, study.* FROM person, jsonb_to_recordset(profile -> 'education') study (school text, degree text, level text);

INSERT INTO app.candidate_note (candidate_id, job_id, body, author_user_id, created_at)
SELECT id, job_id, note, app.primary_recruiter(job_id), least(entered[cardinality(entered)] + interval '3 hours', now())
FROM person WHERE note IS NOT NULL;

INSERT INTO app.candidate_search_index
SELECT source.* FROM person, LATERAL (SELECT * FROM app.v_search_source WHERE candidate_id = person.id OFFSET 0) source;

-- A generated person takes up to five steps. In a shorter pipeline they stay in its last active stage.
CREATE TEMPORARY TABLE path ON COMMIT DROP AS
SELECT job_id, array_agg(stage_id ORDER BY position)
               || array_fill((array_agg(stage_id ORDER BY position DESC))[1], '{5}') AS stages
FROM app.v_job_stage WHERE kind <> 'hired' GROUP BY job_id;

-- All are active at first, because only active applications are scored.
INSERT INTO app.job_application (id, candidate_id, job_id, raw_intake_id, stage_id, stage_entered_at, applied_at)
OVERRIDING SYSTEM VALUE
SELECT application_id, id, job_id, intake_id, stages[cardinality(entered)], entered[cardinality(entered)], applied_at
FROM person JOIN path USING (job_id);

INSERT INTO app.job_application_stage_history (job_application_id, stage_id, valid_from, valid_to, actor_kind, actor_user_id)
SELECT application_id, stages[step], entered[step], entered[step + 1],
       CASE step WHEN 1 THEN 'system' ELSE 'user' END, app.primary_recruiter(job_id)
FROM person JOIN path USING (job_id), generate_subscripts(entered, 1) step
ORDER BY application_id, step;

INSERT INTO app.job_application_status_history (job_application_id, status_key, valid_from, valid_to, actor_user_id)
SELECT application_id, 'active', applied_at, ended_at, app.primary_recruiter(job_id) FROM person;

INSERT INTO app.intake_resolution (
    raw_intake_id, resolution_kind, decision_mode, decided_at, candidate_id, job_application_id, auto_create_evidence)
SELECT intake_id, 'create_candidate', 'automatic', applied_at, id, application_id, '{name,emails,phones}' FROM person;

SELECT count(audit.record('command', 'success', ARRAY[c.reference_code, j.reference_code], '{"detail": "Generated for the demo"}'))
FROM person JOIN app.candidate c USING (id) JOIN app.job j ON j.id = person.job_id;

-- After scoring

UPDATE app.ats_result SET created_at = applied_at FROM person WHERE job_application_id = application_id;

UPDATE app.job_application a
SET status_key = status.key, rejection_reason_id = reason.id, terminal_at = ended_at,
    stage_id = coalesce(last.id, stage_id), stage_entered_at = CASE WHEN last.is_terminal THEN ended_at ELSE stage_entered_at END,
    reapply_from = ended_at + interval '1 day' * coalesce(reason.cooling_off_days, status.cooling_off_days)
FROM person
JOIN ref.application_status status ON status.key = person.status
LEFT JOIN ref.rejection_reason reason ON reason.key = person.rejection_reason
LEFT JOIN ref.pipeline_stage last ON last.is_terminal AND person.status = 'hired'
WHERE a.id = application_id AND ended_at IS NOT NULL;

UPDATE app.job_application_stage_history SET valid_to = ended_at FROM person
WHERE job_application_id = application_id AND valid_to IS NULL AND status = 'hired';

INSERT INTO app.job_application_stage_history (job_application_id, stage_id, valid_from, actor_kind, actor_user_id)
SELECT application_id, last.id, ended_at, 'user', app.primary_recruiter(job_id)
FROM person JOIN ref.pipeline_stage last ON last.is_terminal WHERE status = 'hired';

WITH ended AS MATERIALIZED (
    SELECT application_id, job_id, status, ended_at, coalesce(remark, reason.label) AS why,
           nextval(pg_get_serial_sequence('app.change_reason', 'id')) AS reason_id
    FROM person LEFT JOIN ref.rejection_reason reason ON reason.key = person.rejection_reason
    WHERE ended_at IS NOT NULL
), reasons AS (
    INSERT INTO app.change_reason (id, body) OVERRIDING SYSTEM VALUE SELECT reason_id, why FROM ended
)
INSERT INTO app.job_application_status_history (job_application_id, status_key, valid_from, actor_kind, actor_user_id, reason_id)
SELECT application_id, status, ended_at, 'user', app.primary_recruiter(job_id), reason_id FROM ended;
