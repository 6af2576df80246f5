-- A pipeline never changes: an edit makes a new one, and jobs and templates point to the one that they use.
-- So a stage can be renamed without touching an application, and history can give the name that it had then.

CREATE TABLE app.pipeline (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    may_skip    boolean NOT NULL,
    may_go_back boolean NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE app.pipeline_step (
    pipeline_id bigint NOT NULL REFERENCES app.pipeline,
    stage_id    bigint NOT NULL REFERENCES ref.pipeline_stage,
    position    integer NOT NULL,
    label       text NOT NULL,
    PRIMARY KEY (pipeline_id, stage_id),
    UNIQUE (pipeline_id, position),
    UNIQUE (pipeline_id, label)
);

CREATE TABLE app.transition_rule (
    pipeline_id   bigint NOT NULL,
    kind          text NOT NULL CHECK (kind IN ('require', 'allow', 'forbid')),
    from_stage_id bigint NOT NULL,
    to_stage_id   bigint NOT NULL CHECK (to_stage_id <> from_stage_id),
    PRIMARY KEY (pipeline_id, kind, from_stage_id, to_stage_id),
    FOREIGN KEY (pipeline_id, from_stage_id) REFERENCES app.pipeline_step,
    FOREIGN KEY (pipeline_id, to_stage_id) REFERENCES app.pipeline_step
);

CREATE TABLE app.pipeline_template (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name        text NOT NULL,
    pipeline_id bigint NOT NULL REFERENCES app.pipeline,
    is_default  boolean NOT NULL,
    is_deleted  boolean NOT NULL,
    CHECK (NOT (is_default AND is_deleted))
);
CREATE UNIQUE INDEX ON app.pipeline_template (lower(name)) WHERE NOT is_deleted;
CREATE UNIQUE INDEX one_default_template ON app.pipeline_template (is_default) WHERE is_default;

INSERT INTO app.pipeline (may_skip, may_go_back) VALUES (true, true);
INSERT INTO app.pipeline_step SELECT 1, id, id, label FROM ref.pipeline_stage;
INSERT INTO app.pipeline_template (name, pipeline_id, is_default, is_deleted) VALUES ('Standard', 1, true, false);

-- A job follows its template's changes until it is given stages of its own.
CREATE TABLE app.job_pipeline (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job_id      bigint NOT NULL UNIQUE REFERENCES app.job,
    pipeline_id bigint NOT NULL REFERENCES app.pipeline,
    template_id bigint REFERENCES app.pipeline_template
);
CALL app.keep_history('job_pipeline', 'pipeline_id', 'bigint REFERENCES app.pipeline', 'job_pipeline_history');

GRANT INSERT ON app.pipeline, app.pipeline_step, app.transition_rule TO talentflow_app;
GRANT INSERT, UPDATE (pipeline_id, is_default, is_deleted) ON app.pipeline_template TO talentflow_app;
GRANT UPDATE (pipeline_id, template_id) ON app.job_pipeline TO talentflow_app;
CALL app.make_immutable('app.pipeline');
CALL app.make_immutable('app.pipeline_step');
CALL app.make_immutable('app.transition_rule');
CALL audit.watch('app.pipeline_template');
CALL audit.watch('app.job_pipeline');

CREATE TRIGGER with_its_parent AFTER INSERT ON app.pipeline_step REFERENCING NEW TABLE AS added
FOR EACH STATEMENT EXECUTE FUNCTION app.require_new_parent('app.pipeline', 'pipeline_id');
CREATE TRIGGER with_its_parent AFTER INSERT ON app.transition_rule REFERENCING NEW TABLE AS added
FOR EACH STATEMENT EXECUTE FUNCTION app.require_new_parent('app.pipeline', 'pipeline_id');

CREATE FUNCTION app.give_default_pipeline() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    -- Waits for a change of templates to finish, so that the new job is not left behind by it.
    PERFORM pg_advisory_xact_lock_shared(hashtextextended('pipelines', 0));
    INSERT INTO app.job_pipeline (job_id, pipeline_id, template_id)
    SELECT NEW.id, pipeline_id, id FROM app.pipeline_template WHERE is_default;
    RETURN NULL;
END $$;
CREATE TRIGGER default_pipeline AFTER INSERT ON app.job FOR EACH ROW EXECUTE FUNCTION app.give_default_pipeline();

CREATE VIEW app.v_pipeline_step WITH (security_invoker) AS
SELECT p.*, s.kind FROM app.pipeline_step p JOIN ref.pipeline_stage s ON s.id = p.stage_id;

CREATE VIEW app.v_job_stage WITH (security_invoker) AS
SELECT j.job_id, s.* FROM app.job_pipeline j JOIN app.v_pipeline_step s USING (pipeline_id);

-- What a job called a stage at a time, or last before it. Null for a stage that the job never had.
CREATE FUNCTION app.stage_name(job bigint, stage bigint, at timestamptz) RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (SELECT s.label FROM app.job_pipeline j
            JOIN app.job_pipeline_history h ON h.job_pipeline_id = j.id
            JOIN app.pipeline_step s ON s.pipeline_id = h.pipeline_id
            WHERE j.job_id = job AND s.stage_id = stage
            ORDER BY greatest(h.valid_from, at), h.id DESC LIMIT 1);
END $$;

-- An application that has ended may stay in a stage that has since been removed.
CREATE FUNCTION app.check_stage() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    in_use bigint := (SELECT pipeline_id FROM app.job_pipeline WHERE job_id = NEW.job_id FOR SHARE);
BEGIN
    IF EXISTS (SELECT FROM app.pipeline_step WHERE (pipeline_id, stage_id) = (in_use, NEW.stage_id))
       OR NEW.status_key <> 'active' AND app.stage_name(NEW.job_id, NEW.stage_id, 'infinity') IS NOT NULL THEN
        RETURN NEW;
    END IF;
    RAISE '% is not a stage in the pipeline of %.',
        coalesce(app.stage_name(NEW.job_id, NEW.stage_id, 'infinity'), 'That'),
        (SELECT reference_code FROM app.job WHERE id = NEW.job_id);
END $$;
CREATE TRIGGER in_its_pipeline BEFORE INSERT OR UPDATE OF job_id, stage_id, status_key ON app.job_application
FOR EACH ROW EXECUTE FUNCTION app.check_stage();

CREATE FUNCTION app.check_nobody_stranded() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    stranded bigint := (
        SELECT min(stage_id) FROM app.job_application WHERE job_id = NEW.job_id AND status_key = 'active'
        AND stage_id NOT IN (SELECT stage_id FROM app.v_job_stage WHERE job_id = NEW.job_id));
BEGIN
    IF stranded IS NOT NULL THEN
        RAISE '% has active applicants in %, so that stage must stay until they are moved.',
            (SELECT reference_code FROM app.job WHERE id = NEW.job_id), app.stage_name(NEW.job_id, stranded, 'infinity');
    END IF;
    RETURN NULL;
END $$;
CREATE CONSTRAINT TRIGGER nobody_stranded AFTER UPDATE OF pipeline_id ON app.job_pipeline
INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION app.check_nobody_stranded();
