CREATE TABLE app.stored_file (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    sha256      text NOT NULL UNIQUE CHECK (sha256 ~ '^[0-9a-f]{64}$'),
    byte_size   bigint NOT NULL,
    media_type  text NOT NULL,
    scan_status text NOT NULL DEFAULT 'unscanned' CHECK (scan_status IN ('unscanned', 'clean', 'infected')),
    threat      text,  -- the virus scanner's name for what it found
    created_at  timestamptz NOT NULL DEFAULT now(),
    stored_at   timestamptz NOT NULL DEFAULT now(),  -- when these bytes last arrived
    erased_at   timestamptz,  -- its sha256 is then random, as the real one would tell who has the file whose it was
    CHECK ((scan_status = 'infected') = (threat IS NOT NULL))
);
GRANT INSERT, UPDATE (scan_status, threat, stored_at) ON app.stored_file TO talentflow_app;

-- Bytes that may be in the file store without a row: being written, left by a rollback or a crash, or erased.
CREATE TABLE app.loose_file (
    id     bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    sha256 text NOT NULL CHECK (sha256 ~ '^[0-9a-f]{64}$')
);
GRANT INSERT, DELETE ON app.loose_file TO talentflow_app;

CREATE TABLE ai.capability (
    key                 text PRIMARY KEY,
    label               text NOT NULL,
    allows_system_actor boolean NOT NULL  -- false for anything whose output a user is shown directly
);
INSERT INTO ai.capability VALUES
    ('cv_field_extraction', 'Reading a CV', true),
    ('embedding', 'Embedding text', true),
    ('cv_question', 'Finding an answer in a CV', false),
    ('requirement_suggestion', 'Suggesting requirements', false),
    ('intent_classification', 'Understanding a message', false);

CREATE TABLE ai.model_version (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name       text NOT NULL,
    version    text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (name, version)
);

CREATE TABLE ai.prompt_version (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    capability_key text NOT NULL REFERENCES ai.capability,
    version        text NOT NULL,  -- a hash of the template
    template       text NOT NULL,
    created_at     timestamptz NOT NULL DEFAULT now(),
    UNIQUE (capability_key, version)
);

-- These two add a version the first time that it is used.
CREATE FUNCTION ai.model_version_id(model text, its_version text) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    known bigint := (SELECT id FROM ai.model_version WHERE (name, version) = (model, its_version));
BEGIN
    IF known IS NOT NULL THEN
        RETURN known;
    END IF;
    INSERT INTO ai.model_version (name, version) VALUES (model, its_version) ON CONFLICT DO NOTHING;
    RETURN (SELECT id FROM ai.model_version WHERE (name, version) = (model, its_version));
END $$;

CREATE FUNCTION ai.prompt_version_id(capability text, prompt text) RETURNS bigint LANGUAGE plpgsql STRICT AS $$
DECLARE
    digest text := left(encode(sha256(convert_to(prompt, 'UTF8')), 'hex'), 12);
BEGIN
    INSERT INTO ai.prompt_version (capability_key, version, template) VALUES (capability, digest, prompt) ON CONFLICT DO NOTHING;
    RETURN (SELECT id FROM ai.prompt_version WHERE (capability_key, version) = (capability, digest));
END $$;

CREATE TABLE ai.run (
    id                 bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    public_id          uuid NOT NULL UNIQUE DEFAULT app.uuidv7(),
    capability_key     text NOT NULL REFERENCES ai.capability,
    model_version_id   bigint NOT NULL REFERENCES ai.model_version,
    prompt_version_id  bigint REFERENCES ai.prompt_version,
    actor_kind         app.actor_kind DEFAULT app.acting_kind(),
    user_id            bigint REFERENCES app.app_user DEFAULT app.acting_user(),  -- who caused it
    request_id         uuid DEFAULT app.told('request_id')::uuid,
    subjects           text[] NOT NULL,
    status             text NOT NULL CHECK (status IN ('succeeded', 'unsure', 'failed')),
    summary            text NOT NULL,  -- what came of it, in words that name nobody
    latency_ms         integer NOT NULL,
    input_tokens       integer,
    output_tokens      integer,
    cost_amount        numeric(14, 6),
    cost_currency_code char(3) REFERENCES ref.currency,
    created_at         timestamptz NOT NULL DEFAULT clock_timestamp(),
    CHECK ((cost_amount IS NULL) = (cost_currency_code IS NULL))
);
CREATE INDEX ON ai.run USING gin (subjects) WITH (gin_pending_list_limit = 256);
CREATE INDEX ON ai.run (capability_key, created_at);
CREATE INDEX ON ai.run (created_at);

CREATE FUNCTION ai.require_user() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NOT (SELECT allows_system_actor FROM ai.capability WHERE key = NEW.capability_key) THEN
        RAISE insufficient_privilege USING MESSAGE = format('%s runs only for a user.', NEW.capability_key);
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER for_a_user BEFORE INSERT ON ai.run
FOR EACH ROW WHEN (NEW.user_id IS NULL OR NEW.actor_kind = 'system') EXECUTE FUNCTION ai.require_user();

-- Erasable.
CREATE TABLE ai.run_content (
    run_id bigint PRIMARY KEY REFERENCES ai.run,
    input  jsonb,
    output jsonb
);

GRANT INSERT ON ai.model_version, ai.prompt_version, ai.run, ai.run_content TO talentflow_app;
GRANT DELETE ON ai.run_content TO talentflow_app;
CALL app.make_immutable('ai.model_version');
CALL app.make_immutable('ai.prompt_version');
CALL app.make_immutable('ai.run');
