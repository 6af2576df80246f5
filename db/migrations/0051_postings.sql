-- An advert: one approved version of a job, at one destination. Changing it ends this row and adds another.

CREATE TABLE app.job_posting (
    id                   bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    public_id            uuid NOT NULL UNIQUE DEFAULT app.uuidv7(),
    key                  text NOT NULL CHECK (key ~ '^[0-9a-f]{10}$'),  -- in its address; a successor inherits it
    job_id               bigint NOT NULL REFERENCES app.job,
    job_version_id       bigint NOT NULL REFERENCES app.job_version,
    destination          text NOT NULL CHECK (destination IN ('careers_site', 'internal', 'indeed', 'linkedin', 'other_board')),
    board                text,
    must_have            text[] NOT NULL,  -- the requirements as the public reads them: no weights, no wanted answers
    nice_to_have         text[] NOT NULL,
    shows_pay            boolean NOT NULL,
    published_by_user_id bigint NOT NULL REFERENCES app.app_user DEFAULT app.acting_user(),
    published_at         timestamptz NOT NULL DEFAULT now(),
    ended_at             timestamptz,
    ended_as             text CHECK (ended_as IN ('withdrawn', 'replaced', 'job_closed')),
    CHECK ((destination = 'other_board') = (board IS NOT NULL)),
    CHECK ((ended_at IS NULL) = (ended_as IS NULL))
);
CREATE UNIQUE INDEX ON app.job_posting (job_id, destination, lower(board)) NULLS NOT DISTINCT WHERE ended_at IS NULL;
CREATE INDEX ON app.job_posting (job_id);
CREATE INDEX ON app.job_posting (key);
GRANT INSERT, UPDATE (ended_at, ended_as) ON app.job_posting TO talentflow_app;
CALL app.make_immutable('app.job_posting', but => '{ended_at, ended_as}');
CALL audit.watch('app.job_posting');
CREATE TRIGGER by_a_person BEFORE INSERT ON app.job_posting
FOR EACH ROW EXECUTE FUNCTION app.require_person('publish an advert');
CREATE TRIGGER stays_ended BEFORE UPDATE ON app.job_posting
FOR EACH ROW WHEN (OLD.ended_at IS NOT NULL) EXECUTE FUNCTION app.refuse_change();

-- All that outsiders may be told of a posting. While its job is on hold it is paused.
CREATE VIEW app.v_advert WITH (security_invoker) AS
SELECT p.id, p.public_id, p.key, p.job_id, p.job_version_id, p.destination, p.board, p.must_have, p.nice_to_have,
       p.shows_pay, p.published_at, p.ended_at, j.public_id AS job_public_id,
       (SELECT min(published_at) FROM app.job_posting WHERE key = p.key) AS first_published_at,
       coalesce(p.ended_as, CASE j.status_key WHEN 'open' THEN 'live' ELSE 'paused' END) AS state,
       v.version_no, v.title, v.description, v.location, v.employment_type_key AS employment_type,
       dept.label AS department, brand.label AS brand,
       CASE WHEN p.shows_pay THEN v.salary_min_amount END AS salary_min,
       CASE WHEN p.shows_pay THEN v.salary_max_amount END AS salary_max,
       CASE WHEN p.shows_pay THEN v.salary_currency_code::text END AS currency
FROM app.job_posting p
JOIN app.job j ON j.id = p.job_id
JOIN app.job_version v ON v.id = p.job_version_id
LEFT JOIN ref.department dept ON dept.id = j.department_id
LEFT JOIN ref.business_unit brand ON brand.id = j.business_unit_id;

CREATE VIEW app.v_live_advert WITH (security_invoker) AS SELECT * FROM app.v_advert WHERE state = 'live';
