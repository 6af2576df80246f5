-- How scores are made is versioned apart from jobs, so that a change to it is not a new version of any job.

CREATE TABLE app.scoring_config (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    key           text NOT NULL UNIQUE,  -- new jobs get the one called 'default'
    name          text NOT NULL,
    owner_user_id bigint REFERENCES app.app_user
);
INSERT INTO app.scoring_config (key, name) VALUES ('default', 'Default');
GRANT INSERT ON app.scoring_config TO talentflow_app;
CALL audit.watch('app.scoring_config');

CREATE TABLE app.scoring_config_version (
    id                     bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    scoring_config_id      bigint NOT NULL REFERENCES app.scoring_config,
    version_no             integer NOT NULL,
    algorithm_key          text NOT NULL DEFAULT 'weighted_requirements',
    aggregation_method     text NOT NULL DEFAULT 'weighted_sum',
    algorithm_code_version text NOT NULL,  -- of the scorer that it was evaluated with, and that alone may use it
    vocabulary_version_id  bigint NOT NULL REFERENCES ref.vocabulary_version,
    strong_from            numeric(6, 3) NOT NULL CHECK (strong_from <= 100),
    partial_from           numeric(6, 3) NOT NULL CHECK (partial_from > 0 AND partial_from < strong_from),
    hyperparameters        jsonb NOT NULL,
    config_hash            bytea NOT NULL,
    change_reason          text NOT NULL,
    created_by_user_id     bigint REFERENCES app.app_user,
    created_at             timestamptz NOT NULL DEFAULT now(),
    UNIQUE (scoring_config_id, version_no)
);

-- One for each kind of requirement.
CREATE TABLE app.scoring_config_criterion (
    id                        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    scoring_config_version_id bigint NOT NULL REFERENCES app.scoring_config_version,
    criterion_key             text NOT NULL,
    emphasis                  numeric(4, 2) NOT NULL CHECK (emphasis > 0),  -- weights are these as shares
    weight                    numeric(6, 4) NOT NULL CHECK (weight > 0 AND weight <= 1),
    scale_min                 numeric(3, 2) NOT NULL CHECK (scale_min >= 0),
    scale_max                 numeric(3, 2) NOT NULL CHECK (scale_max > scale_min AND scale_max <= 1),
    transform                 text NOT NULL CHECK (transform IN ('linear', 'diminishing', 'step')),
    is_mandatory_gate         boolean NOT NULL,
    UNIQUE (scoring_config_version_id, criterion_key)
);
GRANT INSERT ON app.scoring_config_version, app.scoring_config_criterion TO talentflow_app;
CALL app.make_immutable('app.scoring_config_version');
CALL app.make_immutable('app.scoring_config_criterion');
CALL audit.watch('app.scoring_config_version');
CREATE TRIGGER with_its_parent AFTER INSERT ON app.scoring_config_criterion REFERENCING NEW TABLE AS added
FOR EACH STATEMENT EXECUTE FUNCTION app.require_new_parent('app.scoring_config_version', 'scoring_config_version_id');

CREATE FUNCTION app.check_criteria() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    total numeric := (SELECT coalesce(sum(weight), 0) FROM app.scoring_config_criterion WHERE scoring_config_version_id = NEW.id);
BEGIN
    IF abs(total - 1) > 0.0001 THEN
        RAISE 'The weights of the scoring configuration % version % sum to %, not 1.',
            (SELECT name FROM app.scoring_config WHERE id = NEW.scoring_config_id), NEW.version_no, total;
    END IF;
    RETURN NULL;
END $$;
CREATE CONSTRAINT TRIGGER weights_sum_to_one AFTER INSERT ON app.scoring_config_version
INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION app.check_criteria();

-- The same CVs were scored under different names, contact details and dates. It passes if no score changed.
CREATE TABLE app.evaluation_run (
    id                        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    scoring_config_version_id bigint NOT NULL REFERENCES app.scoring_config_version,
    cvs                       integer NOT NULL CHECK (cvs > 0),
    swaps                     integer NOT NULL CHECK (swaps > 0),
    failures                  text[] NOT NULL,
    has_passed                boolean NOT NULL GENERATED ALWAYS AS (cardinality(failures) = 0) STORED,
    created_at                timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX ON app.evaluation_run (scoring_config_version_id);
GRANT INSERT ON app.evaluation_run TO talentflow_app;
CALL app.make_immutable('app.evaluation_run');
CALL audit.watch('app.evaluation_run');

CREATE TABLE app.job_scoring_assignment (
    id                        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job_id                    bigint NOT NULL REFERENCES app.job,
    scoring_config_version_id bigint NOT NULL REFERENCES app.scoring_config_version,
    valid_from                timestamptz NOT NULL DEFAULT clock_timestamp(),
    valid_to                  timestamptz,
    assigned_by_user_id       bigint REFERENCES app.app_user DEFAULT app.acting_user(),
    reason                    text NOT NULL,
    EXCLUDE USING gist (job_id WITH =, tstzrange(valid_from, valid_to) WITH &&)
);
GRANT INSERT, UPDATE (valid_to) ON app.job_scoring_assignment TO talentflow_app;
CALL app.make_immutable('app.job_scoring_assignment', but => '{valid_to}');
CALL audit.watch('app.job_scoring_assignment');
CREATE TRIGGER stays_ended BEFORE UPDATE ON app.job_scoring_assignment
FOR EACH ROW WHEN (OLD.valid_to IS NOT NULL) EXECUTE FUNCTION app.refuse_change();
CREATE TRIGGER by_a_person BEFORE UPDATE ON app.job_scoring_assignment
FOR EACH ROW EXECUTE FUNCTION app.require_person('change how a job is scored');

CREATE FUNCTION app.require_evaluation() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF (SELECT bool_and(has_passed) FROM app.evaluation_run
        WHERE scoring_config_version_id = NEW.scoring_config_version_id) IS NOT TRUE THEN
        RAISE 'A scoring configuration cannot be used until it has passed a fairness evaluation.';
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER evaluated BEFORE INSERT ON app.job_scoring_assignment
FOR EACH ROW EXECUTE FUNCTION app.require_evaluation();
