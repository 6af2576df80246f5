-- What each grant reaches. Every scoped query filters through one of these four views.

-- Someone whose role is for single jobs also reaches the jobs that they draft.
CREATE VIEW app.v_job_in_scope WITH (security_invoker) AS
SELECT g.id AS grant_id, g.user_id, g.role_key, j.id AS job_id
FROM app.role_grant g
JOIN app.job j ON num_nonnulls(g.business_unit_id, g.department_id, g.job_id) = 0
               OR j.business_unit_id = g.business_unit_id OR j.department_id = g.department_id OR j.id = g.job_id
               OR (g.job_id IS NOT NULL AND j.created_by_user_id = g.user_id);

-- Who is on which panel. It is widened to those who sit in interviews once there is a table of them.
CREATE VIEW app.v_panel WITH (security_invoker) AS
SELECT user_id, job_application_id FROM app.panel_member;

-- Within its scope, an interviewer's grant reaches only the applications whose panel they are on. As a function, it
-- starts from their panels, and nobody else's statement has to plan it.
CREATE FUNCTION app.on_panels(held bigint, holder bigint) RETURNS TABLE (id bigint, candidate_id bigint, job_id bigint)
LANGUAGE plpgsql STABLE ROWS 20 SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN QUERY
    SELECT a.* FROM (SELECT job_application_id FROM app.v_panel WHERE user_id = holder OFFSET 0) p, LATERAL (
        SELECT a.id, a.candidate_id, a.job_id FROM app.job_application a JOIN app.v_job_in_scope s ON s.job_id = a.job_id
        WHERE a.id = p.job_application_id AND s.grant_id = held OFFSET 0) a;
END $$;

CREATE VIEW app.v_application_access WITH (security_invoker) AS
SELECT s.grant_id, a.id AS subject_id, a.candidate_id, a.job_id
FROM app.v_job_in_scope s JOIN app.job_application a USING (job_id)
WHERE s.role_key <> 'interviewer'
UNION ALL
SELECT g.id, a.* FROM app.role_grant g, app.on_panels(g.id, g.user_id) a WHERE g.role_key = 'interviewer';

CREATE VIEW app.v_job_access WITH (security_invoker) AS
SELECT grant_id, job_id AS subject_id FROM app.v_job_in_scope WHERE role_key <> 'interviewer'
UNION ALL
SELECT g.id, a.job_id FROM app.role_grant g, LATERAL (SELECT DISTINCT job_id FROM app.on_panels(g.id, g.user_id)) a
WHERE g.role_key = 'interviewer';

CREATE VIEW app.v_intake_access WITH (security_invoker) AS
SELECT s.grant_id, i.id AS subject_id FROM app.v_job_in_scope s JOIN app.raw_intake i USING (job_id)
UNION ALL
SELECT g.id, i.id FROM app.role_grant g JOIN app.raw_intake i ON i.submitted_by_user_id = g.user_id
WHERE i.job_id IS NULL;

-- A recruiter also reaches the people whom they brought in without a job.
CREATE VIEW app.v_candidate_access WITH (security_invoker) AS
SELECT grant_id, candidate_id AS subject_id FROM app.v_application_access
UNION ALL
SELECT g.id, who.candidate_id
FROM app.role_grant g
JOIN app.raw_intake i ON i.submitted_by_user_id = g.user_id AND i.job_id IS NULL
JOIN app.intake_resolution r ON r.raw_intake_id = i.id AND r.candidate_id IS NOT NULL
JOIN app.v_identity who ON who.record_id = r.candidate_id
WHERE g.role_key = 'recruiter';
