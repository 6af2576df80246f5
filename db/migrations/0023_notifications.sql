CREATE TABLE app.notification (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    user_id    bigint NOT NULL REFERENCES app.app_user,
    kind       text NOT NULL,
    job_id     bigint REFERENCES app.job,
    text       text NOT NULL,
    intent     text NOT NULL,
    arguments  jsonb NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
GRANT INSERT ON app.notification TO talentflow_app;
