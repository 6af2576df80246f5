-- Holiday cover. It is in force only between its two times, so nothing has to start or end it.

CREATE TABLE app.cover (
    id                  bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    absent_user_id      bigint NOT NULL REFERENCES app.app_user,
    covering_user_id    bigint NOT NULL REFERENCES app.app_user CHECK (covering_user_id <> absent_user_id),
    starts_at           timestamptz NOT NULL,
    ends_at             timestamptz NOT NULL CHECK (ends_at >= starts_at),  -- equal, if it was called off before it began
    arranged_by_user_id bigint NOT NULL REFERENCES app.app_user DEFAULT app.acting_user(),
    CONSTRAINT one_cover_at_a_time EXCLUDE USING gist (absent_user_id WITH =, tstzrange(starts_at, ends_at) WITH &&)
);
GRANT INSERT, UPDATE (ends_at) ON app.cover TO talentflow_app;
CALL audit.watch('app.cover');
CREATE TRIGGER by_a_person BEFORE INSERT ON app.cover FOR EACH ROW EXECUTE FUNCTION app.require_person('arrange cover');

CREATE VIEW app.v_cover WITH (security_invoker) AS
SELECT c.absent_user_id, c.covering_user_id, absent.name AS absent_name
FROM app.cover c JOIN app.app_user absent ON absent.id = c.absent_user_id
WHERE c.starts_at <= now() AND c.ends_at > now();

CREATE FUNCTION app.reaches(g app.role_grant, j app.job) RETURNS boolean LANGUAGE sql IMMUTABLE
RETURN num_nonnulls(g.business_unit_id, g.department_id, g.job_id) = 0
    OR j.business_unit_id = g.business_unit_id OR j.department_id = g.department_id OR j.id = g.job_id
    OR (g.job_id IS NOT NULL AND j.created_by_user_id = g.user_id);

-- What one person can take on of another's: the jobs, each with a role that both hold. An HR administrator counts as
-- holding every role, and as a recruiter to whoever covers for them. `is_lent` if only the cover lets them reach the
-- job. A company-wide recruiter lends only the jobs that they are assigned to.
CREATE FUNCTION app.coverable_jobs(absent bigint, covering bigint)
RETURNS TABLE (job_id bigint, role_key text, grant_id bigint, is_lent boolean) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT j.id, CASE WHEN mine.role_key = 'recruiter' THEN mine.role_key ELSE theirs.role_key END, mine.id,
           app.reaches(mine, j) IS NOT TRUE
    FROM app.role_grant theirs
    JOIN app.role_grant mine ON mine.role_key IN (theirs.role_key, 'hr_administrator')
                             OR (theirs.role_key, mine.role_key) = ('hr_administrator', 'recruiter')
    JOIN app.job j ON app.reaches(theirs, j)
    WHERE (theirs.user_id, mine.user_id) = (absent, covering) AND theirs.revoked_at IS NULL AND mine.revoked_at IS NULL
      AND theirs.role_key IN ('recruiter', 'hr_administrator', 'hiring_manager', 'department_head')
      AND (app.reaches(mine, j) OR mine.role_key <> 'recruiter'
           OR EXISTS (SELECT FROM app.job_assignment s WHERE (s.job_id, s.user_id) = (j.id, absent) AND s.valid_to IS NULL));
END;

CREATE VIEW app.v_covered_job WITH (security_invoker) AS
SELECT c.*, j.* FROM app.v_cover c, app.coverable_jobs(c.absent_user_id, c.covering_user_id) j;

-- In PL/pgSQL, so that the queries that check a scope need not plan it each time.
CREATE FUNCTION app.lent_jobs() RETURNS TABLE (grant_id bigint, job_id bigint) LANGUAGE plpgsql STABLE ROWS 1 COST 1 AS $$
BEGIN
    IF EXISTS (SELECT FROM app.cover WHERE starts_at <= now() AND ends_at > now()) THEN
        RETURN QUERY SELECT c.grant_id, c.job_id FROM app.v_covered_job c WHERE c.is_lent;
    END IF;
END $$;

CREATE OR REPLACE VIEW app.v_job_in_scope WITH (security_invoker) AS
SELECT g.id AS grant_id, g.user_id, g.role_key, j.id AS job_id
FROM app.role_grant g JOIN app.job j ON app.reaches(g, j)
    -- With IN, the planner would expect half of all jobs to be lent, and read every application.
    OR (g.id << 32) + j.id = ANY (ARRAY(SELECT (grant_id << 32) + job_id FROM app.lent_jobs()));

-- Who may take whose turn to approve. Never on a job that they raised, own or are the hiring manager of.
CREATE VIEW app.v_stand_in WITH (security_invoker) AS
SELECT DISTINCT c.job_id, c.covering_user_id AS user_id, u.name, c.absent_user_id AS for_user_id, c.role_key
FROM app.v_covered_job c JOIN app.app_user u ON u.id = c.covering_user_id JOIN app.job j ON j.id = c.job_id
WHERE c.role_key <> 'recruiter' AND u.id <> j.created_by_user_id AND u.id IS DISTINCT FROM j.current_primary_recruiter_id
  AND NOT EXISTS (SELECT FROM app.role_grant g WHERE (g.user_id, g.role_key) = (u.id, 'hiring_manager')
                                                 AND g.revoked_at IS NULL AND app.reaches(g, j));
