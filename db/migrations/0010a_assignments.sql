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

-- An application's owner is its own primary recruiter, or else its job's.
CREATE VIEW app.v_application_owner WITH (security_invoker) AS
SELECT a.id, a.job_id, coalesce(own.user_id, j.current_primary_recruiter_id) AS user_id
FROM app.job_application a
JOIN app.job j ON j.id = a.job_id
LEFT JOIN app.job_application_assignment own
       ON own.job_application_id = a.id AND own.role_key = 'primary_recruiter' AND own.valid_to IS NULL;
