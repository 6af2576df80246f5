CREATE TABLE app.job_assignment (
    id                  bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job_id              bigint NOT NULL REFERENCES app.job,
    user_id             bigint NOT NULL REFERENCES app.app_user,
    role_key            text NOT NULL CHECK (role_key IN ('primary_recruiter')),
    valid_from          timestamptz NOT NULL DEFAULT clock_timestamp(),
    valid_to            timestamptz,
    assigned_by_user_id bigint REFERENCES app.app_user DEFAULT app.acting_user(),
    EXCLUDE USING gist (job_id WITH =, tstzrange(valid_from, valid_to) WITH &&) WHERE (role_key = 'primary_recruiter')
);
GRANT INSERT, UPDATE (valid_to) ON app.job_assignment TO talentflow_app;
CALL audit.watch('app.job_assignment');

CREATE FUNCTION app.primary_recruiter(job bigint) RETURNS bigint LANGUAGE sql STABLE
RETURN (SELECT user_id FROM app.job_assignment WHERE job_id = job AND role_key = 'primary_recruiter' AND valid_to IS NULL);

CREATE FUNCTION app.follow_primary_recruiter() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    UPDATE app.job SET current_primary_recruiter_id = app.primary_recruiter(id) WHERE id = NEW.job_id;
    RETURN NULL;
END $$;
CREATE TRIGGER primary_recruiter AFTER INSERT OR UPDATE ON app.job_assignment
FOR EACH ROW EXECUTE FUNCTION app.follow_primary_recruiter();
