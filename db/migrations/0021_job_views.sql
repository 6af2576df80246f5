-- Reads that cross modules. Joins are LEFT where they can be, so that the planner drops those a query does not use.

CREATE VIEW app.v_job WITH (security_invoker) AS
SELECT j.id, j.public_id, j.reference_code, j.status_key, j.closed_as, j.current_version_id, j.created_at,
       coalesce(v.title, d.title) AS title, CASE WHEN v.id IS NULL THEN d.location ELSE v.location END AS location,
       v.version_no, d.waiting_step_id IS NOT NULL AS awaits_approval, d.id IS NOT NULL AS has_draft,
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
