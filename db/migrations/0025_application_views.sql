CREATE VIEW app.v_application WITH (security_invoker) AS
SELECT a.id, a.public_id, a.reference_code, a.attempt_no, a.status_key, a.applied_at, a.stage_entered_at,
       a.terminal_at, app.stage_name(a.job_id, a.stage_id, 'infinity') AS stage, s.kind AS stage_kind,
       reason.label AS rejection_reason,
       a.candidate_id, c.public_id AS candidate_public_id, c.reference_code AS candidate_code,
       c.display_name AS candidate_name, c.current_title,
       a.job_id, j.public_id AS job_public_id, j.reference_code AS job_code, v.title AS job_title,
       r.overall_score AS score, r.band, r.scored_against, r.scored_at, r.findings,
       (SELECT channel.label || coalesce(': ' || i.via, '') FROM app.raw_intake i
        JOIN ref.source_channel channel ON channel.key = i.channel_key WHERE i.id = a.raw_intake_id) AS source
FROM app.job_application a
LEFT JOIN app.candidate c ON c.id = a.candidate_id
LEFT JOIN app.job j ON j.id = a.job_id
LEFT JOIN app.job_version v ON v.id = j.current_version_id
LEFT JOIN ref.pipeline_stage s ON s.id = a.stage_id
LEFT JOIN ref.rejection_reason reason ON reason.id = a.rejection_reason_id
LEFT JOIN app.v_current_score r ON r.job_application_id = a.id;

CREATE VIEW app.v_stage_visit WITH (security_invoker) AS
SELECT h.id, h.job_application_id, h.stage_id, why.body IS NOT DISTINCT FROM 'Undone' AS is_undo
FROM app.job_application_stage_history h LEFT JOIN app.change_reason why ON why.id = h.reason_id;

-- People whose profile, CV or score someone on the staff has looked at.
CREATE VIEW app.v_opened WITH (security_invoker) AS
SELECT subjects FROM audit.audit_event
WHERE kind = 'access' AND outcome = 'success' AND actor_kind = 'user'
  AND action IN ('candidate.show', 'candidate.cv', 'score.explain', 'application.triage', 'application.verdict');
CREATE INDEX ON audit.audit_event USING gin (subjects) WITH (fastupdate = off)
WHERE kind = 'access' AND action IN ('candidate.show', 'candidate.cv', 'score.explain', 'application.triage', 'application.verdict');

CREATE VIEW app.v_timeline WITH (security_invoker) AS
WITH entry (candidate_id, job_id, occurred_at, kind, what, detail, actor_kind, user_id) AS NOT MATERIALIZED (
    SELECT a.candidate_id, a.job_id, h.valid_from, 'stage', app.stage_name(a.job_id, h.stage_id, h.valid_from),
           why.body, h.actor_kind::text, h.actor_user_id
    FROM app.job_application a
    JOIN app.job_application_stage_history h ON h.job_application_id = a.id
    JOIN ref.pipeline_stage s ON s.id = h.stage_id
    LEFT JOIN app.change_reason why ON why.id = h.reason_id
    WHERE a.status_key <> 'merged' AND NOT s.is_terminal AND EXISTS (
        SELECT FROM app.job_application_stage_history WHERE job_application_id = a.id AND id < h.id)
    UNION ALL
    SELECT a.candidate_id, a.job_id, h.valid_from, 'status',
           CASE WHEN h.status_key = 'merged' THEN 'duplicate application merged'
                WHEN h.status_key <> 'active' THEN h.status_key
                WHEN before.status_key IS NOT NULL THEN 'reinstated' ELSE 'applied' END,
           why.body, h.actor_kind, h.actor_user_id
    FROM app.job_application a
    JOIN app.job_application_status_history h ON h.job_application_id = a.id
    LEFT JOIN app.change_reason why ON why.id = h.reason_id
    LEFT JOIN LATERAL (SELECT status_key FROM app.job_application_status_history
                       WHERE job_application_id = a.id AND id < h.id ORDER BY id DESC LIMIT 1) before ON true
    -- A merged application is one line, and a merge that was undone is none.
    WHERE CASE a.status_key WHEN 'merged' THEN h.valid_to IS NULL
                            ELSE 'merged' NOT IN (h.status_key, coalesce(before.status_key, '')) END
    UNION ALL
    SELECT a.candidate_id, a.job_id, greatest(r.created_at, a.applied_at + interval '1 second'), 'score',
           round(r.overall_score)::text, 'Against version ' || v.version_no || ' of the job', 'system', NULL
    FROM app.job_application a
    JOIN app.ats_result r ON r.job_application_id = a.id
    JOIN app.job_version v ON v.id = r.job_version_id
    WHERE a.status_key <> 'merged'
    UNION ALL
    SELECT candidate_id, job_id, created_at, 'note', 'note', body, 'user', author_user_id
    FROM app.candidate_note WHERE deleted_at IS NULL
    UNION ALL
    SELECT d.candidate_id, NULL, d.created_at, 'cv', 'cv', d.filename, 'user', i.submitted_by_user_id
    FROM app.candidate_document d JOIN app.raw_intake i ON i.id = d.source_raw_intake_id
    UNION ALL
    SELECT candidate_id, NULL, occurred_at, 'merge', what, detail, 'user', user_id FROM app.v_merge_event
    UNION ALL
    SELECT candidate_id, job_id, changed_at, 'mail',
           CASE state WHEN 'received' THEN 'reply received' WHEN 'auto_reply' THEN 'automatic reply received'
                      WHEN 'failed' THEN 'mail refused' WHEN 'unknown' THEN 'mail may not have left'
                      WHEN 'captured' THEN 'mail kept by the demo' WHEN 'sending' THEN 'mail being sent'
                      ELSE 'mail ' || state END,
           subject, CASE WHEN author_user_id IS NULL THEN 'integration' ELSE 'user' END, author_user_id
    FROM app.v_mail WHERE candidate_id IS NOT NULL
)
SELECT entry.*, u.name AS user_name FROM entry LEFT JOIN app.app_user u ON u.id = entry.user_id;
