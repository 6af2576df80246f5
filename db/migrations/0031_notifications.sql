-- A notice is a pointer to something recorded elsewhere, so it is neither audited nor kept for long.
CREATE TABLE app.notification (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    public_id  uuid NOT NULL UNIQUE DEFAULT app.uuidv7(),  -- renewed when a newer notice takes its place
    user_id    bigint NOT NULL REFERENCES app.app_user,
    kind       text NOT NULL,
    job_id     bigint REFERENCES app.job,
    about      text,  -- which of several things of its kind on that job
    text       text NOT NULL,
    intent     text NOT NULL,
    arguments  jsonb NOT NULL,
    count      integer NOT NULL DEFAULT 1,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    read_at    timestamptz,
    due_at     timestamptz DEFAULT now(),  -- when to try sending it; null once that is settled
    attempts   integer NOT NULL DEFAULT 0,
    sent_by    text CHECK (sent_by IN ('teams', 'mail'))
);
CREATE INDEX ON app.notification (due_at) WHERE due_at IS NOT NULL;
CREATE UNIQUE INDEX ON app.notification (user_id, kind, job_id, about) NULLS NOT DISTINCT WHERE read_at IS NULL;
CREATE INDEX ON app.notification (user_id, created_at);
CREATE INDEX ON app.notification (job_id);
GRANT INSERT, UPDATE (public_id, text, intent, arguments, count, created_at, read_at, due_at, attempts, sent_by), DELETE
    ON app.notification TO talentflow_app;

CREATE TABLE app.notification_preference (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    user_id        bigint NOT NULL UNIQUE REFERENCES app.app_user,
    modes          jsonb NOT NULL,  -- by topic; one that is left out is sent at once
    digest_at      time NOT NULL,
    agenda_at      time,  -- when they want their agenda each day
    quiet_from     time,
    quiet_until    time,
    quiet_weekends boolean NOT NULL,
    time_zone      text REFERENCES ref.timezone,  -- if not that of their account
    CHECK ((quiet_from IS NULL) = (quiet_until IS NULL) AND quiet_from <> quiet_until)
);
GRANT INSERT, UPDATE (modes, digest_at, agenda_at, quiet_from, quiet_until, quiet_weekends, time_zone)
    ON app.notification_preference TO talentflow_app;
CALL audit.watch('app.notification_preference');

-- Applications of the last moments, gathered so that their owners hear of the strong ones together.
CREATE TABLE app.new_applicant (
    application_id   bigint PRIMARY KEY,
    job_id           bigint NOT NULL,
    added_by_user_id bigint,
    arrived_at       timestamptz NOT NULL DEFAULT clock_timestamp()
);
GRANT INSERT, DELETE ON app.new_applicant TO talentflow_app;
