-- An uploaded evaluation set is kept only as counts for each group, so no label is ever stored about a person.

CREATE TABLE app.evaluation_dataset (
    id                        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    public_id                 uuid NOT NULL UNIQUE DEFAULT app.uuidv7(),
    name                      text NOT NULL,
    file_sha256               text NOT NULL,
    scores_from               text CHECK (scores_from IN ('file', 'applications', 'cvs')),
    selection_from            text CHECK (selection_from IN ('file', 'band')),
    median                    numeric,
    job_id                    bigint REFERENCES app.job,
    job_version_no            integer,  -- with the next, what scored the set's CVs
    scoring_config_version_id bigint REFERENCES app.scoring_config_version,
    created_by_user_id        bigint NOT NULL REFERENCES app.app_user DEFAULT app.acting_user(),
    created_at                timestamptz NOT NULL DEFAULT now()
);

-- An empty sex or race is an unknown one.
CREATE TABLE app.evaluation_metric (
    id                    bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    evaluation_dataset_id bigint NOT NULL REFERENCES app.evaluation_dataset,
    sex                   text,
    race                  text,
    applicants            integer NOT NULL CHECK (applicants > 0),
    decided               integer NOT NULL CHECK (decided <= applicants),
    selected              integer NOT NULL CHECK (selected BETWEEN 0 AND decided),
    scored                integer NOT NULL CHECK (scored <= applicants),
    above_median          integer NOT NULL CHECK (above_median BETWEEN 0 AND scored),
    UNIQUE NULLS NOT DISTINCT (evaluation_dataset_id, sex, race)
);
GRANT INSERT ON app.evaluation_dataset, app.evaluation_metric TO talentflow_app;
CALL app.make_immutable('app.evaluation_dataset');
CALL app.make_immutable('app.evaluation_metric');
CALL audit.watch('app.evaluation_dataset');
CREATE TRIGGER with_its_parent AFTER INSERT ON app.evaluation_metric REFERENCING NEW TABLE AS added
FOR EACH STATEMENT EXECUTE FUNCTION app.require_new_parent('app.evaluation_dataset', 'evaluation_dataset_id');

CREATE VIEW app.v_evaluation_dataset WITH (security_invoker) AS
SELECT d.*, u.name AS created_by, c.name || ' version ' || c.version_no AS configuration
FROM app.evaluation_dataset d
LEFT JOIN app.app_user u ON u.id = d.created_by_user_id
LEFT JOIN app.v_scoring_config c ON c.id = d.scoring_config_version_id;
