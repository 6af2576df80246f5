-- Reads that cross modules. Joins are LEFT where they can be, so that the planner drops those a query does not use.

CREATE VIEW app.v_job WITH (security_invoker) AS
SELECT j.id, j.public_id, j.reference_code, j.status_key, j.current_version_id, j.created_at,
       coalesce(v.title, d.title) AS title, CASE WHEN v.id IS NULL THEN d.location ELSE v.location END AS location,
       v.version_no, d.submitted_at IS NOT NULL AS awaits_approval, d.id IS NOT NULL AS has_draft,
       dept.label AS department, brand.label AS brand, j.current_primary_recruiter_id AS owner_id, owner.name AS owner
FROM app.job j
LEFT JOIN app.job_version v ON v.id = j.current_version_id
LEFT JOIN app.job_draft d ON d.job_id = j.id
LEFT JOIN ref.department dept ON dept.id = j.department_id
LEFT JOIN ref.business_unit brand ON brand.id = j.business_unit_id
LEFT JOIN app.app_user owner ON owner.id = j.current_primary_recruiter_id
WHERE j.status_key <> 'discarded';

CREATE VIEW app.v_active_application WITH (security_invoker) AS
SELECT id, job_id FROM app.job_application WHERE status_key = 'active';

CREATE VIEW app.v_grant WITH (security_invoker) AS
SELECT g.id, g.user_id, g.role_key,
       coalesce(brand.label, dept.label, j.title || ' (' || j.reference_code || ')') AS scope,
       g.role_key <> 'interviewer' AND num_nonnulls(g.business_unit_id, g.department_id, g.job_id) = 0 AS is_company_wide,
       g.business_unit_id, g.department_id, g.job_id
FROM app.role_grant g
LEFT JOIN ref.business_unit brand ON brand.id = g.business_unit_id
LEFT JOIN ref.department dept ON dept.id = g.department_id
LEFT JOIN app.v_job j ON j.id = g.job_id
WHERE g.revoked_at IS NULL;

CREATE VIEW app.v_current_score WITH (security_invoker) AS
SELECT job_application_id, overall_score FROM app.ats_result WHERE is_current;
-- Rankings and counts read only indexes, but not for rows changed since the last vacuum, so that must come often.
ALTER TABLE app.job_application SET (autovacuum_vacuum_scale_factor = 0.005, autovacuum_vacuum_insert_scale_factor = 0.005);
ALTER TABLE app.ats_result SET (autovacuum_vacuum_scale_factor = 0.005, autovacuum_vacuum_insert_scale_factor = 0.005);

CREATE VIEW app.v_application WITH (security_invoker) AS
SELECT a.id, a.public_id, a.reference_code, a.attempt_no, a.status_key, a.applied_at, a.stage_entered_at,
       a.terminal_at, s.label AS stage, reason.label AS rejection_reason,
       a.candidate_id, c.public_id AS candidate_public_id, c.reference_code AS candidate_code,
       c.display_name AS candidate_name, c.current_title,
       a.job_id, j.public_id AS job_public_id, j.reference_code AS job_code, v.title AS job_title,
       r.overall_score AS score, r.band,
       (SELECT jsonb_agg(jsonb_build_object(
                   'name', CASE q.kind WHEN 'education' THEN 'education' ELSE coalesce(q.term, 'experience') END,
                   'finding', k.finding, 'must_have', q.is_mandatory) ORDER BY q.weight DESC, q.display_order)
        FROM app.ats_result_criterion k JOIN app.job_requirement q ON q.id = k.job_requirement_id
        WHERE k.ats_result_id = r.id) AS findings
FROM app.job_application a
LEFT JOIN app.candidate c ON c.id = a.candidate_id
LEFT JOIN app.job j ON j.id = a.job_id
LEFT JOIN app.job_version v ON v.id = j.current_version_id
LEFT JOIN ref.pipeline_stage s ON s.id = a.stage_id
LEFT JOIN ref.rejection_reason reason ON reason.id = a.rejection_reason_id
LEFT JOIN app.ats_result r ON r.job_application_id = a.id AND r.is_current;

-- People whose profile, CV or score someone on the staff has looked at.
CREATE VIEW app.v_opened WITH (security_invoker) AS
SELECT subjects FROM audit.audit_event
WHERE kind = 'access' AND outcome = 'success' AND actor_kind = 'user'
  AND action IN ('candidate.show', 'candidate.cv', 'score.explain');
CREATE INDEX ON audit.audit_event USING gin (subjects) WITH (fastupdate = off)
WHERE kind = 'access' AND action IN ('candidate.show', 'candidate.cv', 'score.explain');

CREATE VIEW app.v_cv WITH (security_invoker) AS
SELECT c.id AS candidate_id, d.id AS document_id, d.public_id, d.filename, d.received_on, d.parse_attempt_id,
       f.sha256, f.media_type, f.byte_size, p.text, p.profile
FROM app.candidate c
JOIN app.candidate_document d ON d.id = c.current_document_id
LEFT JOIN app.stored_file f ON f.id = d.stored_file_id
LEFT JOIN app.intake_parse_content p USING (parse_attempt_id);

-- What the scorer reads: active applications with a readable CV. Ended ones keep the score they had.
CREATE VIEW app.v_scorable WITH (security_invoker) AS
SELECT a.id, a.job_id, a.candidate_id, cv.document_id, cv.parse_attempt_id, cv.received_on, cv.text, cv.profile
FROM app.job_application a JOIN app.v_cv cv USING (candidate_id)
WHERE a.status_key = 'active' AND cv.parse_attempt_id IS NOT NULL;

CREATE VIEW app.v_scored WITH (security_invoker) AS
SELECT r.*, v.version_no AS job_version_no, d.filename, p.text, p.profile
FROM app.ats_result r
LEFT JOIN app.job_version v ON v.id = r.job_version_id
LEFT JOIN app.candidate_document d ON d.id = r.candidate_document_id
LEFT JOIN app.intake_parse_content p ON p.parse_attempt_id = r.parse_attempt_id;

CREATE VIEW app.v_intake WITH (security_invoker) AS
SELECT i.id, i.public_id, i.reference_code, i.channel_key, i.state, i.problem, i.received_at, i.job_id,
       attachment.filename, attachment.stored_file_id, f.sha256, f.media_type, f.byte_size,
       resolution.candidate_id, resolution.job_application_id, u.name AS submitted_by,
       array_remove(ARRAY[i.reference_code, (SELECT reference_code FROM app.candidate WHERE id = resolution.candidate_id),
                          (SELECT reference_code FROM app.job WHERE id = i.job_id)], NULL) AS subjects,
       EXISTS (SELECT FROM app.candidate c JOIN app.candidate_document d ON d.id = c.current_document_id
               WHERE c.id = resolution.candidate_id AND d.stored_file_id = attachment.stored_file_id) AS is_current_cv,
       (SELECT max(id) FROM app.intake_parse_attempt WHERE raw_intake_id = i.id) AS parse_attempt_id
FROM app.raw_intake i
LEFT JOIN app.raw_intake_attachment attachment ON attachment.raw_intake_id = i.id
LEFT JOIN app.stored_file f ON f.id = attachment.stored_file_id
LEFT JOIN app.intake_resolution resolution ON resolution.raw_intake_id = i.id AND resolution.candidate_id IS NOT NULL
LEFT JOIN app.app_user u ON u.id = i.submitted_by_user_id;

CREATE VIEW app.v_timeline WITH (security_invoker) AS
WITH entry (candidate_id, job_id, occurred_at, kind, what, detail, actor_kind, user_id) AS NOT MATERIALIZED (
    SELECT a.candidate_id, a.job_id, h.valid_from, 'stage', s.label, why.body, h.actor_kind::text, h.actor_user_id
    FROM app.job_application a
    JOIN app.job_application_stage_history h ON h.job_application_id = a.id
    JOIN ref.pipeline_stage s ON s.id = h.stage_id
    LEFT JOIN app.change_reason why ON why.id = h.reason_id
    WHERE NOT s.is_terminal AND EXISTS (
        SELECT FROM app.job_application_stage_history WHERE job_application_id = a.id AND id < h.id)
    UNION ALL
    SELECT a.candidate_id, a.job_id, h.valid_from, 'status',
           CASE WHEN h.status_key <> 'active' THEN h.status_key
                WHEN EXISTS (SELECT FROM app.job_application_status_history WHERE job_application_id = a.id AND id < h.id)
                THEN 'reinstated' ELSE 'applied' END,
           why.body, h.actor_kind, h.actor_user_id
    FROM app.job_application a
    JOIN app.job_application_status_history h ON h.job_application_id = a.id
    LEFT JOIN app.change_reason why ON why.id = h.reason_id
    UNION ALL
    SELECT a.candidate_id, a.job_id, greatest(r.created_at, a.applied_at + interval '1 second'), 'score',
           round(r.overall_score)::text, 'Against version ' || v.version_no || ' of the job', 'system', NULL
    FROM app.job_application a
    JOIN app.ats_result r ON r.job_application_id = a.id
    JOIN app.job_version v ON v.id = r.job_version_id
    UNION ALL
    SELECT candidate_id, job_id, created_at, 'note', 'note', body, 'user', author_user_id
    FROM app.candidate_note WHERE deleted_at IS NULL
    UNION ALL
    SELECT d.candidate_id, NULL, d.created_at, 'cv', 'cv', d.filename, 'user', i.submitted_by_user_id
    FROM app.candidate_document d JOIN app.raw_intake i ON i.id = d.source_raw_intake_id
)
SELECT entry.*, u.name AS user_name FROM entry LEFT JOIN app.app_user u ON u.id = entry.user_id;

CREATE VIEW audit.v_event WITH (security_invoker) AS
SELECT e.*, coalesce(e.actor_user_id, e.on_behalf_of_user_id) AS user_id, u.name AS user_name, u.email AS user_email,
       CASE WHEN e.kind <> 'change' THEN (SELECT content ->> 'detail' FROM audit.event_values WHERE event_id = e.id) END AS detail,
       (SELECT public_id FROM ai.run WHERE id = e.ai_run_id) AS ai_run
FROM audit.audit_event e
LEFT JOIN app.app_user u ON u.id = coalesce(e.actor_user_id, e.on_behalf_of_user_id);
CREATE INDEX ON audit.audit_event (occurred_at) WHERE outcome = 'denied';

CREATE VIEW ai.v_run WITH (security_invoker) AS
SELECT r.*, c.label AS capability, m.name AS model, m.version AS model_version, p.version AS prompt_version,
       u.name AS user_name
FROM ai.run r
LEFT JOIN ai.capability c ON c.key = r.capability_key
LEFT JOIN ai.model_version m ON m.id = r.model_version_id
LEFT JOIN ai.prompt_version p ON p.id = r.prompt_version_id
LEFT JOIN app.app_user u ON u.id = r.user_id;

-- Every reference code that a record goes by in the trail. A CV is read before it has a candidate.
CREATE VIEW audit.v_subject WITH (security_invoker) AS
SELECT public_id, reference_code, reference_code AS known_as FROM app.candidate
UNION ALL SELECT public_id, reference_code, reference_code FROM app.job
UNION ALL SELECT public_id, reference_code, reference_code FROM app.raw_intake
UNION ALL
SELECT c.public_id, c.reference_code, i.reference_code
FROM app.candidate c JOIN app.intake_resolution r ON r.candidate_id = c.id JOIN app.raw_intake i ON i.id = r.raw_intake_id;

-- Denormalised columns that disagree with their source. `talentflow verify` expects none.
CREATE VIEW app.v_drift WITH (security_invoker) AS
SELECT reference_code, 'current version' AS what FROM app.job j
WHERE current_version_id IS DISTINCT FROM (SELECT id FROM app.job_version WHERE job_id = j.id ORDER BY version_no DESC LIMIT 1)
UNION ALL
SELECT reference_code, 'primary recruiter' FROM app.job
WHERE current_primary_recruiter_id IS DISTINCT FROM app.primary_recruiter(id)
UNION ALL
SELECT reference_code, 'status history' FROM app.job j WHERE NOT EXISTS (
    SELECT FROM app.job_status_history h WHERE (h.job_id, h.status_key) = (j.id, j.status_key) AND valid_to IS NULL)
UNION ALL
SELECT reference_code, 'status history' FROM app.candidate c WHERE NOT EXISTS (
    SELECT FROM app.candidate_status_history h WHERE (h.candidate_id, h.status_key) = (c.id, c.status_key) AND valid_to IS NULL)
UNION ALL
SELECT reference_code, 'stage history' FROM app.job_application a WHERE NOT EXISTS (
    SELECT FROM app.job_application_stage_history h
    WHERE (h.job_application_id, h.stage_id) = (a.id, a.stage_id) AND valid_to IS NULL)
UNION ALL
SELECT reference_code, 'status history' FROM app.job_application a WHERE NOT EXISTS (
    SELECT FROM app.job_application_status_history h
    WHERE (h.job_application_id, h.status_key) = (a.id, a.status_key) AND valid_to IS NULL)
UNION ALL
SELECT c.reference_code, 'search index'
FROM app.candidate c
JOIN app.v_search_source source ON source.candidate_id = c.id
LEFT JOIN app.candidate_search_index stored ON stored.candidate_id = c.id
WHERE stored.summary IS DISTINCT FROM source.summary;
