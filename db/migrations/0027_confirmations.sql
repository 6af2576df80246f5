-- Both tables hold people's words, so their rows are deleted after 30 days. The audit trail keeps what happened.

CREATE TABLE app.confirmation (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    public_id    uuid NOT NULL UNIQUE DEFAULT app.uuidv7(),
    user_id      bigint NOT NULL REFERENCES app.app_user,
    conversation uuid,
    intent       text NOT NULL,
    arguments    jsonb NOT NULL,
    row_versions jsonb NOT NULL,
    shown        jsonb NOT NULL,
    subjects     text[] NOT NULL,
    ai_run_id    bigint REFERENCES ai.run,
    state        text NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'confirmed', 'cancelled', 'replaced')),
    created_at   timestamptz NOT NULL DEFAULT clock_timestamp(),
    expires_at   timestamptz NOT NULL
);
CREATE INDEX ON app.confirmation (conversation) WHERE state = 'pending';
GRANT INSERT, UPDATE (state), DELETE ON app.confirmation TO talentflow_app;
CALL audit.watch('app.confirmation');

CREATE FUNCTION app.check_settlement() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF OLD.state <> 'pending' THEN
        RAISE insufficient_privilege USING MESSAGE = 'A preview is settled only once.';
    ELSIF NEW.state = 'confirmed' AND (app.acting_kind() <> 'user' OR app.acting_user() IS DISTINCT FROM OLD.user_id) THEN
        RAISE insufficient_privilege USING MESSAGE = 'Only the person whom a preview was made for can confirm it.';
    ELSIF NEW.state = 'confirmed' AND OLD.expires_at < now() THEN
        RAISE insufficient_privilege USING MESSAGE = 'This preview has expired.';
    ELSIF NEW.state = 'confirmed' THEN
        PERFORM set_config('app.confirmed', NEW.id::text, true);  -- for app.require_confirmation
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER settlement BEFORE UPDATE OF state ON app.confirmation
FOR EACH ROW EXECUTE FUNCTION app.check_settlement();

CREATE TABLE app.undo_step (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    public_id    uuid NOT NULL UNIQUE DEFAULT app.uuidv7(),
    user_id      bigint NOT NULL REFERENCES app.app_user,
    conversation uuid,
    intent       text NOT NULL,
    arguments    jsonb,  -- of the reverse command; empty for a change that cannot be undone
    row_versions jsonb NOT NULL,
    subjects     text[] NOT NULL,
    is_undone    boolean NOT NULL DEFAULT false,
    created_at   timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX ON app.undo_step (user_id, id);
GRANT INSERT, UPDATE (is_undone, arguments), DELETE ON app.undo_step TO talentflow_app;
