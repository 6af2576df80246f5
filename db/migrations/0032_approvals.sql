-- Who approves a job. A submission pins the chain's steps, and a version needs a person's approval at each of them.

-- With no department, a step is of the company's chain.
CREATE TABLE app.approval_chain_step (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    department_id bigint REFERENCES ref.department,
    step_no       integer NOT NULL CHECK (step_no > 0),
    role_key      text REFERENCES ref.role,
    user_id       bigint REFERENCES app.app_user,
    UNIQUE NULLS NOT DISTINCT (department_id, step_no),
    CHECK (num_nonnulls(role_key, user_id) = 1)
);
INSERT INTO app.approval_chain_step (step_no, role_key) VALUES (1, 'department_head');
GRANT INSERT, DELETE ON app.approval_chain_step TO talentflow_app;
CALL audit.watch('app.approval_chain_step');

CREATE TABLE app.job_submission (
    id                   bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job_id               bigint NOT NULL REFERENCES app.job,
    content_hash         bytea NOT NULL,
    reason               text,
    submitted_by_user_id bigint NOT NULL REFERENCES app.app_user DEFAULT app.acting_user(),
    created_at           timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON app.job_submission (job_id);

CREATE TABLE app.approval_step (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    submission_id bigint NOT NULL REFERENCES app.job_submission,
    step_no       integer NOT NULL,
    role_key      text REFERENCES ref.role,
    user_id       bigint REFERENCES app.app_user,
    UNIQUE (submission_id, step_no),
    CHECK (num_nonnulls(role_key, user_id) = 1)
);

CREATE TABLE app.approval_decision (
    id                 bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    step_id            bigint NOT NULL UNIQUE REFERENCES app.approval_step,
    decision           text NOT NULL CHECK (decision IN ('approved', 'sent_back')),
    note               text,
    content_hash       bytea NOT NULL,  -- of the terms that they saw
    decided_by_user_id bigint NOT NULL REFERENCES app.app_user DEFAULT app.acting_user(),
    decided_at         timestamptz NOT NULL DEFAULT now(),
    CHECK (decision = 'approved' OR note IS NOT NULL)
);

ALTER TABLE app.job_draft ADD FOREIGN KEY (waiting_step_id) REFERENCES app.approval_step;
ALTER TABLE app.job_version ADD FOREIGN KEY (submission_id) REFERENCES app.job_submission;

GRANT INSERT (job_id, content_hash, reason) ON app.job_submission TO talentflow_app;
GRANT INSERT ON app.approval_step TO talentflow_app;
GRANT INSERT (step_id, decision, note, content_hash) ON app.approval_decision TO talentflow_app;
CALL app.make_immutable('app.job_submission');
CALL app.make_immutable('app.approval_step');
CALL app.make_immutable('app.approval_decision');
CALL audit.watch('app.job_submission', '{content_hash, reason}');
CALL audit.watch('app.approval_decision', '{content_hash, note}');

CREATE VIEW app.v_approval_step WITH (security_invoker) AS
SELECT step.id, step.submission_id, step.step_no, step.role_key, step.user_id, named.name AS user_name,
       s.job_id, s.content_hash, s.reason, s.created_at AS submitted_at, s.submitted_by_user_id,
       author.name AS submitted_by, d.decision, d.note, d.decided_at, d.decided_by_user_id, decider.name AS decided_by
FROM app.approval_step step
JOIN app.job_submission s ON s.id = step.submission_id
LEFT JOIN app.approval_decision d ON d.step_id = step.id
LEFT JOIN app.app_user named ON named.id = step.user_id
LEFT JOIN app.app_user author ON author.id = s.submitted_by_user_id
LEFT JOIN app.app_user decider ON decider.id = d.decided_by_user_id;

CREATE VIEW app.v_job_role WITH (security_invoker) AS
SELECT a.subject_id AS job_id, g.user_id, u.name, g.role_key
FROM app.v_grant g JOIN app.v_job_access a ON a.grant_id = g.id JOIN app.app_user u ON u.id = g.user_id;

CREATE VIEW app.v_job_status_change WITH (security_invoker) AS
SELECT h.id, h.job_id, h.status_key, h.valid_from, u.name AS changed_by, r.body AS reason
FROM app.job_status_history h
LEFT JOIN app.app_user u ON u.id = h.actor_user_id
LEFT JOIN app.change_reason r ON r.id = h.reason_id;

CREATE VIEW app.v_approval_chain_step WITH (security_invoker) AS
SELECT c.*, dept.label AS department, u.name AS user_name
FROM app.approval_chain_step c
LEFT JOIN ref.department dept ON dept.id = c.department_id
LEFT JOIN app.app_user u ON u.id = c.user_id;

CREATE TRIGGER with_its_parent AFTER INSERT ON app.approval_step REFERENCING NEW TABLE AS added
FOR EACH STATEMENT EXECUTE FUNCTION app.require_new_parent('app.job_submission', 'submission_id');

CREATE TRIGGER by_a_person BEFORE INSERT ON app.approval_decision
FOR EACH ROW EXECUTE FUNCTION app.require_person('decide an approval');

CREATE FUNCTION app.check_turn() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NOT EXISTS (
        SELECT FROM app.v_approval_step step JOIN app.job_draft d ON d.waiting_step_id = step.id
        WHERE step.id = NEW.step_id AND NEW.content_hash = ALL (ARRAY[step.content_hash, d.content_hash])
          AND NOT EXISTS (SELECT FROM app.v_approval_step
                          WHERE submission_id = step.submission_id AND step_no < step.step_no
                            AND decision IS DISTINCT FROM 'approved')
    ) THEN
        RAISE 'A step is decided in its turn, and on the terms that were submitted.';
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER in_its_turn BEFORE INSERT ON app.approval_decision FOR EACH ROW EXECUTE FUNCTION app.check_turn();

CREATE FUNCTION app.check_approved() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF (SELECT bool_and(decision IS NOT DISTINCT FROM 'approved') FROM app.v_approval_step
        WHERE (submission_id, job_id, content_hash) = (NEW.submission_id, NEW.job_id, NEW.content_hash)) IS NOT TRUE THEN
        RAISE 'A version needs its terms approved at every step.';
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER fully_approved BEFORE INSERT ON app.job_version FOR EACH ROW EXECUTE FUNCTION app.check_approved();
