-- What governs calls to a language model. It is kept here so that every process obeys the same limits.

INSERT INTO ai.capability VALUES
    ('conversation', 'Answering with a language model', false),
    ('text_reading', 'Reading outside text with a language model', false),
    ('cv_second_reading', 'Reading a doubtful CV again with a language model', true),
    ('model_evaluation', 'Evaluating a language model', false);

CREATE TABLE ai.capability_switch (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    capability_key text NOT NULL UNIQUE REFERENCES ai.capability,
    is_on          boolean NOT NULL DEFAULT true
);
INSERT INTO ai.capability_switch (capability_key) VALUES ('conversation'), ('text_reading'), ('cv_second_reading');
GRANT UPDATE (is_on) ON ai.capability_switch TO talentflow_app;
CALL audit.watch('ai.capability_switch');

CREATE TABLE ai.circuit_breaker (
    model     text PRIMARY KEY,
    failures  integer NOT NULL,  -- in a row
    failed_at timestamptz NOT NULL
);

-- Apart from the ledger, because a call whose tokens went unreported is charged an estimate.
CREATE TABLE ai.daily_spending (
    day      date PRIMARY KEY,  -- in UTC
    tokens   bigint NOT NULL,
    cost_usd numeric(14, 6) NOT NULL
);

CREATE TABLE ai.run_verdict (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    run_id  bigint NOT NULL UNIQUE REFERENCES ai.run,
    verdict text CHECK (verdict IN ('right', 'wrong'))  -- empty once taken back
);
CALL audit.watch('ai.run_verdict');

GRANT INSERT, UPDATE ON ai.circuit_breaker, ai.daily_spending TO talentflow_app;
GRANT INSERT, UPDATE (verdict) ON ai.run_verdict TO talentflow_app;
