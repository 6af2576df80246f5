-- A score pins everything that can change it. Rescoring adds a row; no number is ever updated.

CREATE TABLE app.scoring_config_version (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    version_no    integer NOT NULL UNIQUE,
    algorithm_key text NOT NULL,
    strong_from   numeric(6, 3) NOT NULL,
    partial_from  numeric(6, 3) NOT NULL CHECK (partial_from < strong_from),
    -- The credit, from 0 to 1, for a skill that the CV names outside any dated job.
    listed_credit numeric(3, 2) NOT NULL CHECK (listed_credit BETWEEN 0 AND 1),
    -- A skill last used longer ago than this earns the stale credit.
    recent_years  integer NOT NULL,
    stale_credit  numeric(3, 2) NOT NULL CHECK (stale_credit BETWEEN 0 AND 1),
    created_at    timestamptz NOT NULL DEFAULT now()
);
INSERT INTO app.scoring_config_version
    (version_no, algorithm_key, strong_from, partial_from, listed_credit, recent_years, stale_credit)
VALUES (1, 'weighted_requirements', 75, 45, 0.6, 5, 0.8);
CALL app.make_immutable('app.scoring_config_version');

CREATE SEQUENCE app.ats_result_id;

CREATE TABLE app.ats_result (
    id                        bigint PRIMARY KEY DEFAULT nextval('app.ats_result_id'),
    public_id                 uuid NOT NULL UNIQUE DEFAULT app.uuidv7(),
    job_application_id        bigint NOT NULL REFERENCES app.job_application,
    job_version_id            bigint NOT NULL REFERENCES app.job_version,
    scoring_config_version_id bigint NOT NULL REFERENCES app.scoring_config_version,
    vocabulary_version_id     bigint NOT NULL REFERENCES ref.vocabulary_version,
    candidate_document_id     bigint NOT NULL REFERENCES app.candidate_document,
    parse_attempt_id          bigint NOT NULL REFERENCES app.intake_parse_attempt,
    present_on                date NOT NULL,  -- what "Present" meant in the CV
    algorithm_code_version    text NOT NULL,
    input_fingerprint         bytea NOT NULL,
    overall_score             numeric(6, 3) NOT NULL CHECK (overall_score BETWEEN 0 AND 100),
    band                      text NOT NULL CHECK (band IN ('strong', 'partial', 'weak')),
    created_at                timestamptz NOT NULL DEFAULT now(),
    is_current                boolean NOT NULL DEFAULT true,
    -- Deferred, because the old row must give up being current before the new one can be inserted.
    superseded_by_id          bigint REFERENCES app.ats_result INITIALLY DEFERRED CHECK (superseded_by_id > id),
    CHECK (is_current = (superseded_by_id IS NULL))
);
CREATE UNIQUE INDEX ON app.ats_result (job_application_id) INCLUDE (overall_score) WHERE is_current;
CREATE INDEX ON app.ats_result (job_application_id);
GRANT INSERT, UPDATE (is_current, superseded_by_id) ON app.ats_result TO talentflow_app;
CALL app.make_immutable('app.ats_result', but => '{is_current, superseded_by_id}');
CREATE TRIGGER stays_superseded BEFORE UPDATE ON app.ats_result
FOR EACH ROW WHEN (NOT OLD.is_current) EXECUTE FUNCTION app.refuse_change();
CREATE TRIGGER audited AFTER INSERT ON app.ats_result FOR EACH ROW EXECUTE FUNCTION audit.record_change();

-- The evidence is a position in the parsed text, not a copy of it, so erasing the CV erases every quote.
CREATE TABLE app.ats_result_criterion (
    ats_result_id      bigint NOT NULL REFERENCES app.ats_result,
    job_requirement_id bigint NOT NULL REFERENCES app.job_requirement,
    finding            text NOT NULL CHECK (finding IN ('met', 'stale', 'listed', 'short', 'missing')),
    months             integer,
    normalised_score   numeric(5, 4) NOT NULL CHECK (normalised_score BETWEEN 0 AND 1),
    weight_applied     numeric(6, 4) NOT NULL,
    contribution       numeric(6, 3) NOT NULL,
    evidence_start     integer,
    evidence_end       integer CHECK (evidence_end > evidence_start),
    PRIMARY KEY (ats_result_id, job_requirement_id),
    CHECK (contribution = 0 OR num_nonnulls(evidence_start, evidence_end) = 2)
);
GRANT INSERT ON app.ats_result_criterion TO talentflow_app;
CALL app.make_immutable('app.ats_result_criterion');
CREATE TRIGGER with_its_parent AFTER INSERT ON app.ats_result_criterion REFERENCING NEW TABLE AS added
FOR EACH STATEMENT EXECUTE FUNCTION app.require_new_parent('app.ats_result', 'ats_result_id');
