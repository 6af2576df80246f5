-- How results are ordered. A change is a new version, and every result names the version that ranked it.
CREATE TABLE app.search_ranking (
    id                 bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    version_no         integer NOT NULL UNIQUE,
    name               integer NOT NULL,
    title              integer NOT NULL,
    skills             integer NOT NULL,
    cv                 integer NOT NULL,
    meaning            integer NOT NULL,
    recency            integer NOT NULL,
    score              integer NOT NULL,
    created_by_user_id bigint REFERENCES app.app_user DEFAULT app.acting_user(),
    created_at         timestamptz NOT NULL DEFAULT now(),
    CHECK (least(name, title, skills, cv, meaning, recency, score) >= 0
           AND greatest(name, title, skills, cv, meaning, recency, score) <= 100)
);
INSERT INTO app.search_ranking (version_no, name, title, skills, cv, meaning, recency, score)
VALUES (1, 100, 40, 20, 10, 50, 5, 5);
GRANT INSERT ON app.search_ranking TO talentflow_app;
CALL app.make_immutable('app.search_ranking');
CALL audit.watch('app.search_ranking');

-- Embeddings hang on a CV's text, not on a person: a merge has nothing to move, and erasing the text erases them.
CREATE TABLE app.embedded_cv (
    parse_attempt_id bigint PRIMARY KEY REFERENCES app.intake_parse_content ON DELETE CASCADE,
    ai_run_id        bigint NOT NULL REFERENCES ai.run,
    model            text NOT NULL  -- with its version, and that of the cutting into passages
);

CREATE TABLE app.passage_vector (
    id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    model     text NOT NULL,
    embedding public.halfvec(384) NOT NULL  -- of length one, so that the inner product is the cosine
);
CREATE INDEX ON app.passage_vector USING hnsw (embedding public.halfvec_ip_ops);

-- Generated CVs share their vectors. A real CV's are its own.
CREATE TABLE app.cv_passage (
    parse_attempt_id bigint NOT NULL REFERENCES app.embedded_cv ON DELETE CASCADE,
    vector_id        bigint NOT NULL REFERENCES app.passage_vector,
    starts_at        integer NOT NULL,
    ends_at          integer NOT NULL,
    PRIMARY KEY (parse_attempt_id, vector_id)
);
CREATE INDEX ON app.cv_passage (vector_id);

CREATE FUNCTION app.drop_unused_vectors() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    DELETE FROM app.passage_vector v WHERE id = ANY (ARRAY(SELECT vector_id FROM removed))
                                       AND NOT EXISTS (SELECT FROM app.cv_passage WHERE vector_id = v.id);
    RETURN NULL;
END $$;
CREATE TRIGGER with_its_vector AFTER DELETE ON app.cv_passage REFERENCING OLD TABLE AS removed
FOR EACH STATEMENT EXECUTE FUNCTION app.drop_unused_vectors();

GRANT INSERT ON app.embedded_cv, app.passage_vector, app.cv_passage TO talentflow_app;
GRANT DELETE ON app.embedded_cv TO talentflow_app;

-- What search reads of other modules.

CREATE VIEW app.v_search_person WITH (security_invoker) AS
SELECT i.candidate_id AS id, c.public_id, c.reference_code, c.display_name, c.name_normalised, c.current_title AS title,
       c.current_employer_name AS employer, c.location_text AS location, i.experience_months, i.parse_attempt_id,
       ARRAY(SELECT label FROM app.candidate_skill WHERE candidate_id = c.id ORDER BY id) AS skills
FROM app.candidate_search_index i JOIN app.candidate c ON c.id = i.candidate_id;

CREATE VIEW app.v_search_cv WITH (security_invoker) AS
SELECT i.parse_attempt_id, i.candidate_id, p.text, p.profile, e.model AS embedded_with
FROM app.candidate_search_index i
LEFT JOIN app.intake_parse_content p USING (parse_attempt_id)
LEFT JOIN app.embedded_cv e USING (parse_attempt_id)
WHERE i.parse_attempt_id IS NOT NULL;

CREATE VIEW app.v_search_identifier WITH (security_invoker) AS
SELECT id AS candidate_id, 'code' AS kind, reference_code AS value FROM app.candidate
UNION ALL
SELECT candidate_id, 'email', address_normalised FROM app.candidate_email WHERE deleted_at IS NULL
UNION ALL
SELECT candidate_id, 'phone', last_digits FROM app.candidate_phone WHERE deleted_at IS NULL;

CREATE VIEW app.v_search_application WITH (security_invoker) AS
SELECT a.id, a.candidate_id, a.job_id, j.reference_code AS job_code, v.title AS job_title, a.status_key AS status,
       coalesce(s.label, app.stage_name(a.job_id, a.stage_id, 'infinity')) AS stage,  -- only if it was removed
       (SELECT overall_score FROM app.v_current_score WHERE job_application_id = a.id) AS score,
       a.applied_at, a.terminal_at AS ended_at
FROM app.job_application a
LEFT JOIN app.job j ON j.id = a.job_id
LEFT JOIN app.job_version v ON v.id = j.current_version_id
LEFT JOIN app.job_pipeline p ON p.job_id = a.job_id
LEFT JOIN app.pipeline_step s ON (s.pipeline_id, s.stage_id) = (p.pipeline_id, a.stage_id)
WHERE a.status_key <> 'merged';

-- The facets that anyone who may see a person may see.
CREATE VIEW app.v_search_facet WITH (security_invoker) AS
SELECT candidate_id, 'skills' AS facet, label AS value FROM app.candidate_skill
UNION ALL
SELECT id, 'location', nullif(btrim(split_part(location_text, ',', 1)), '') FROM app.candidate
UNION ALL
SELECT candidate_id, 'min_years', (experience_months / 12)::text FROM app.candidate_search_index
UNION ALL
SELECT candidate_id, 'education', level_key FROM app.candidate_education
UNION ALL
SELECT candidate_id, 'languages', language FROM app.candidate_search_index, unnest(languages) language;
