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
