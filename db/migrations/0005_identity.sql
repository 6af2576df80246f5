CREATE TABLE app.app_user (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    public_id       uuid NOT NULL UNIQUE DEFAULT app.uuidv7(),
    email           text NOT NULL UNIQUE CHECK (email = lower(email)),
    name            text NOT NULL,
    time_zone       text NOT NULL DEFAULT 'UTC' REFERENCES ref.timezone,
    date_order      text NOT NULL DEFAULT 'dmy' CHECK (date_order IN ('dmy', 'mdy')),
    entra_tenant_id uuid,
    entra_object_id uuid,
    created_at      timestamptz NOT NULL DEFAULT now(),
    UNIQUE (entra_tenant_id, entra_object_id),
    CHECK ((entra_tenant_id IS NULL) = (entra_object_id IS NULL))
);
GRANT INSERT, UPDATE (name, time_zone, date_order, entra_tenant_id, entra_object_id) ON app.app_user TO talentflow_app;
CALL audit.watch('app.app_user');

CREATE TABLE ref.role (
    id          bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    key         text PRIMARY KEY,
    sees_scores boolean NOT NULL CHECK (key <> 'executive' OR NOT sees_scores)
);
INSERT INTO ref.role (key, sees_scores) VALUES
    ('recruiter', true), ('hr_administrator', true), ('hiring_manager', true), ('department_head', true),
    ('interviewer', false), ('compliance', true), ('executive', false);
GRANT UPDATE (sees_scores) ON ref.role TO talentflow_app;
CALL audit.watch('ref.role');

-- With no brand, department or job, a grant covers the whole company.
CREATE TABLE app.role_grant (
    id               bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    user_id          bigint NOT NULL REFERENCES app.app_user,
    role_key         text NOT NULL REFERENCES ref.role,
    business_unit_id bigint REFERENCES ref.business_unit,
    department_id    bigint REFERENCES ref.department,
    job_id           bigint,  -- its foreign key comes with the jobs
    granted_at       timestamptz NOT NULL DEFAULT now(),
    revoked_at       timestamptz,
    CHECK (num_nonnulls(business_unit_id, department_id, job_id) <= 1),
    CHECK (role_key NOT IN ('hr_administrator', 'compliance') OR num_nonnulls(business_unit_id, department_id, job_id) = 0)
);
CREATE UNIQUE INDEX ON app.role_grant (user_id, role_key, business_unit_id, department_id, job_id)
    NULLS NOT DISTINCT WHERE revoked_at IS NULL;
GRANT INSERT, UPDATE (revoked_at) ON app.role_grant TO talentflow_app;
CALL audit.watch('app.role_grant');

-- API tokens, sign-in links and sessions. Only a hash is kept, so reading this table signs nobody in.
CREATE TABLE app.credential (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    user_id     bigint NOT NULL REFERENCES app.app_user,
    kind        text NOT NULL CHECK (kind IN ('personal', 'agent', 'sign_in', 'mailed_link', 'session', 'widget')),
    secret_hash bytea NOT NULL UNIQUE,
    created_at  timestamptz NOT NULL DEFAULT now(),
    expires_at  timestamptz NOT NULL,
    revoked_at  timestamptz
);
CREATE INDEX ON app.credential (user_id);
GRANT INSERT, UPDATE (revoked_at) ON app.credential TO talentflow_app;
CALL audit.watch('app.credential');

-- Unlogged, because a crash may safely refill everyone's allowance.
CREATE UNLOGGED TABLE app.rate_limit (
    key_hash    bigint PRIMARY KEY,  -- of a user, a network address or an e-mail address
    allowance   real NOT NULL,
    measured_at timestamptz NOT NULL
);
GRANT INSERT, UPDATE, DELETE ON app.rate_limit TO talentflow_app;

-- Takes one from a bucket that holds `burst` and refills at `rate` a second. False if it is empty.
CREATE FUNCTION app.take_allowance(key text, burst integer, rate double precision) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO app.rate_limit AS bucket VALUES (hashtextextended(key, 0), burst - 1, now())
    ON CONFLICT (key_hash) DO UPDATE
    SET allowance = least(burst, bucket.allowance + rate * extract(epoch FROM now() - bucket.measured_at)) - 1,
        measured_at = now()
    WHERE bucket.allowance + rate * extract(epoch FROM now() - bucket.measured_at) >= 1;
    RETURN FOUND;
END $$;
