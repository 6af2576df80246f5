-- Who owns a job, or a single application, and when. An interval is only ever ended, so these are their own history.

CREATE DOMAIN app.assignment_role AS text NOT NULL CHECK (VALUE IN (
    'primary_recruiter', 'supporting_recruiter', 'sourcer', 'coordinator', 'hiring_manager', 'interviewer'));

-- Stores the reason that the transaction was given where it can be erased.
CREATE FUNCTION app.keep_reason() RETURNS bigint
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
    INSERT INTO app.change_reason (body)
    SELECT app.told('change_reason') WHERE app.told('change_reason') IS NOT NULL RETURNING id;
END;

CREATE TABLE app.job_assignment (
    id                  bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job_id              bigint NOT NULL REFERENCES app.job,
    user_id             bigint NOT NULL REFERENCES app.app_user,
    role_key            app.assignment_role,
    valid_from          timestamptz NOT NULL DEFAULT clock_timestamp(),
    valid_to            timestamptz CHECK (valid_to > valid_from),
    assigned_by_user_id bigint REFERENCES app.app_user DEFAULT app.acting_user(),
    reason_id           bigint REFERENCES app.change_reason DEFAULT app.keep_reason(),
    EXCLUDE USING gist (job_id WITH =, user_id WITH =, role_key WITH =, tstzrange(valid_from, valid_to) WITH &&),
    EXCLUDE USING gist (job_id WITH =, tstzrange(valid_from, valid_to) WITH &&) WHERE (role_key = 'primary_recruiter')
);

CREATE TABLE app.job_application_assignment (
    id                  bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job_application_id  bigint NOT NULL REFERENCES app.job_application,
    user_id             bigint NOT NULL REFERENCES app.app_user,
    role_key            app.assignment_role,
    valid_from          timestamptz NOT NULL DEFAULT clock_timestamp(),
    valid_to            timestamptz CHECK (valid_to > valid_from),
    assigned_by_user_id bigint REFERENCES app.app_user DEFAULT app.acting_user(),
    reason_id           bigint REFERENCES app.change_reason DEFAULT app.keep_reason(),
    EXCLUDE USING gist (
        job_application_id WITH =, user_id WITH =, role_key WITH =, tstzrange(valid_from, valid_to) WITH &&),
    EXCLUDE USING gist (job_application_id WITH =, tstzrange(valid_from, valid_to) WITH &&)
        WHERE (role_key = 'primary_recruiter')
);
CREATE INDEX ON app.job_assignment (user_id);
CREATE INDEX ON app.job_application_assignment (user_id);
CREATE INDEX ON app.job_application_assignment (job_application_id);

GRANT INSERT, UPDATE (valid_to) ON app.job_assignment, app.job_application_assignment TO talentflow_app;
CALL app.make_immutable('app.job_assignment', but => '{valid_to}');
CALL app.make_immutable('app.job_application_assignment', but => '{valid_to}');
CALL audit.watch('app.job_assignment');
CALL audit.watch('app.job_application_assignment');

CREATE TRIGGER ends_once BEFORE UPDATE ON app.job_assignment
FOR EACH ROW WHEN (OLD.valid_to IS NOT NULL) EXECUTE FUNCTION app.refuse_change();
CREATE TRIGGER ends_once BEFORE UPDATE ON app.job_application_assignment
FOR EACH ROW WHEN (OLD.valid_to IS NOT NULL) EXECUTE FUNCTION app.refuse_change();

CREATE FUNCTION app.primary_recruiter(job bigint) RETURNS bigint LANGUAGE sql STABLE
RETURN (SELECT user_id FROM app.job_assignment WHERE job_id = job AND role_key = 'primary_recruiter' AND valid_to IS NULL);

CREATE FUNCTION app.follow_primary_recruiter() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    UPDATE app.job SET current_primary_recruiter_id = app.primary_recruiter(id) WHERE id = NEW.job_id;
    RETURN NULL;
END $$;
CREATE TRIGGER primary_recruiter AFTER INSERT OR UPDATE ON app.job_assignment
FOR EACH ROW WHEN (NEW.role_key = 'primary_recruiter') EXECUTE FUNCTION app.follow_primary_recruiter();

CREATE VIEW app.v_own_owner WITH (security_invoker) AS
SELECT job_application_id AS id, user_id FROM app.job_application_assignment
WHERE role_key = 'primary_recruiter' AND valid_to IS NULL;

-- An application's owner is its own primary recruiter, or else its job's.
CREATE VIEW app.v_application_owner WITH (security_invoker) AS
SELECT a.id, a.job_id, coalesce(own.user_id, j.current_primary_recruiter_id) AS user_id
FROM app.job_application a
JOIN app.job j ON j.id = a.job_id
LEFT JOIN app.v_own_owner own ON own.id = a.id;

CREATE VIEW app.v_live_job WITH (security_invoker) AS
SELECT id, current_primary_recruiter_id AS owner_id FROM app.job WHERE status_key NOT IN ('closed', 'discarded');

CREATE VIEW app.v_assignment WITH (security_invoker) AS
SELECT s.job_id, s.job_application_id, s.user_id, s.role_key::text, s.valid_from, s.valid_to, s.is_live,
       u.name AS assigned_by, why.body AS reason
FROM (SELECT job_id, NULL::bigint AS job_application_id, user_id, role_key, valid_from, valid_to, assigned_by_user_id,
             reason_id, EXISTS (SELECT FROM app.v_live_job WHERE id = job_id) AS is_live
      FROM app.job_assignment
      UNION ALL
      SELECT a.job_id, a.id, user_id, role_key, valid_from, valid_to, assigned_by_user_id,
             reason_id, a.status_key = 'active'
      FROM app.job_application_assignment JOIN app.job_application a ON a.id = job_application_id) s
LEFT JOIN app.app_user u ON u.id = s.assigned_by_user_id
LEFT JOIN app.change_reason why ON why.id = s.reason_id;

-- Counts by job and owner, to be summed. Each owner's interval is one range of an index; the few applications with an
-- owner of their own are then taken from the job's owner and given to theirs.
CREATE FUNCTION app.workload(jobs bigint[], since timestamptz, until timestamptz)
RETURNS TABLE (measure text, job_id bigint, user_id bigint, amount bigint) LANGUAGE sql STABLE
BEGIN ATOMIC
    WITH tenure AS (
        SELECT job_id, user_id, greatest(valid_from, since) AS starts, least(valid_to, until) AS ends
        FROM app.job_assignment
        WHERE job_id = ANY (jobs) AND role_key = 'primary_recruiter' AND valid_from < until
          AND (valid_to IS NULL OR valid_to > since)
    ), own AS (
        SELECT a.job_id, s.user_id, a.status_key, a.terminal_at
        FROM app.job_application_assignment s JOIN app.job_application a ON a.id = s.job_application_id
        WHERE a.job_id = ANY (jobs) AND s.role_key = 'primary_recruiter' AND a.status_key <> 'merged'
          AND tstzrange(s.valid_from, s.valid_to) @> coalesce(a.terminal_at, clock_timestamp())
          AND (a.terminal_at IS NULL OR a.terminal_at >= since AND a.terminal_at < until)
    ), by_status (status_key, job_id, user_id, amount) AS (
        SELECT 'active', j.id, j.current_primary_recruiter_id,
               (SELECT count(*) FROM app.job_application a WHERE a.job_id = j.id AND a.status_key = 'active')
        FROM app.job j WHERE j.id = ANY (jobs)
        UNION ALL
        SELECT ended.status_key, t.job_id, t.user_id, ended.amount FROM tenure t, LATERAL (
            SELECT status_key, count(*) AS amount FROM app.job_application a
            WHERE a.job_id = t.job_id AND a.terminal_at >= t.starts AND a.terminal_at < t.ends GROUP BY 1) ended
        UNION ALL
        SELECT status_key, job_id, user_id, count(*) FROM own GROUP BY 1, 2, 3
        UNION ALL
        SELECT own.status_key, j.id, j.current_primary_recruiter_id, -count(*)
        FROM own JOIN app.job j ON j.id = own.job_id WHERE own.terminal_at IS NULL GROUP BY 1, 2, 3
        UNION ALL
        SELECT own.status_key, t.job_id, t.user_id, -count(*)
        FROM own JOIN tenure t ON t.job_id = own.job_id AND own.terminal_at >= t.starts AND own.terminal_at < t.ends
        GROUP BY 1, 2, 3
    )
    SELECT CASE WHEN status_key IN ('active', 'hired') THEN status_key ELSE 'ended' END, job_id, user_id, amount
    FROM by_status WHERE status_key <> 'merged'
    UNION ALL
    SELECT 'received', t.job_id, t.user_id,
           (SELECT count(*) FROM app.job_application a
            WHERE a.job_id = t.job_id AND a.applied_at >= t.starts AND a.applied_at < t.ends AND a.status_key <> 'merged')
    FROM tenure t
    UNION ALL
    SELECT DISTINCT 'jobs_held', t.job_id, t.user_id, 1
    FROM tenure t JOIN app.job_status_history h ON h.job_id = t.job_id
    WHERE h.status_key NOT IN ('closed', 'discarded') AND h.valid_from < t.ends AND (h.valid_to IS NULL OR h.valid_to > t.starts)
    UNION ALL
    SELECT 'jobs', id, owner_id, 1 FROM app.v_live_job WHERE id = ANY (jobs)
    UNION ALL
    SELECT DISTINCT 'helps_on', s.job_id, s.user_id, 1 FROM app.job_assignment s JOIN app.v_live_job j ON j.id = s.job_id
    WHERE s.job_id = ANY (jobs) AND s.valid_to IS NULL AND s.user_id IS DISTINCT FROM j.owner_id;
END;
