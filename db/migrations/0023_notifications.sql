-- A notice is a pointer to something recorded elsewhere, so it is neither audited nor kept for long.
CREATE TABLE app.notification (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    public_id  uuid NOT NULL UNIQUE DEFAULT app.uuidv7(),  -- renewed when a newer notice takes its place
    user_id    bigint NOT NULL REFERENCES app.app_user,
    kind       text NOT NULL,
    job_id     bigint REFERENCES app.job,
    text       text NOT NULL,
    intent     text NOT NULL,
    arguments  jsonb NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    read_at    timestamptz
);
CREATE UNIQUE INDEX ON app.notification (user_id, kind, job_id) NULLS NOT DISTINCT WHERE read_at IS NULL;
CREATE INDEX ON app.notification (user_id, created_at);
CREATE INDEX ON app.notification (job_id);
GRANT INSERT, UPDATE (public_id, text, intent, arguments, created_at, read_at), DELETE
    ON app.notification TO talentflow_app;
