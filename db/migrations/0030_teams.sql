-- What has been acted on: activities, which Teams may deliver again, and buttons, which people may press twice.
CREATE TABLE app.teams_claim (
    digest     bytea PRIMARY KEY,
    holder     uuid NOT NULL,
    expires_at timestamptz NOT NULL
);
GRANT INSERT, UPDATE (holder, expires_at), DELETE ON app.teams_claim TO talentflow_app;

-- An activity from its arrival until its answer is delivered, when it is deleted. It may hold personal text.
CREATE TABLE app.teams_turn (
    id           uuid PRIMARY KEY,  -- the request id in the audit trail
    sender       text NOT NULL,
    activity     bytea NOT NULL,
    delivery     text,  -- once it is answered, what is still to be sent
    attempts     integer NOT NULL DEFAULT 0,
    is_overtaken boolean NOT NULL DEFAULT false,
    received_at  timestamptz NOT NULL DEFAULT now(),
    due_at       timestamptz NOT NULL  -- when a worker may take it over
);
CREATE INDEX ON app.teams_turn (sender);
GRANT INSERT, UPDATE (delivery, attempts, is_overtaken, due_at), DELETE ON app.teams_turn TO talentflow_app;

-- Each person's own chat with the bot. It is kept by directory id, as the app may be installed before they are linked.
CREATE TABLE app.teams_chat (
    tenant_id uuid NOT NULL,
    object_id uuid NOT NULL,
    address   jsonb NOT NULL,
    PRIMARY KEY (tenant_id, object_id)
);
GRANT INSERT, UPDATE (address), DELETE ON app.teams_chat TO talentflow_app;

-- The latest sends to each conversation and to the tenant, so that all processes together keep to Teams' limits.
CREATE UNLOGGED TABLE app.teams_pace (
    name    text PRIMARY KEY,
    sent_at timestamptz[] NOT NULL  -- the newest first
);
GRANT INSERT, UPDATE (sent_at), DELETE ON app.teams_pace TO talentflow_app;

-- Each name may have so many sends in so many seconds. It counts one and returns 0, or returns the seconds to wait.
CREATE FUNCTION app.take_teams_slot(names text[], sends integer[], seconds integer[]) RETURNS double precision
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    wait double precision;
BEGIN
    WITH held AS (
        INSERT INTO app.teams_pace AS pace SELECT DISTINCT unnest(names), '{}'::timestamptz[] ORDER BY 1
        ON CONFLICT (name) DO UPDATE SET sent_at = pace.sent_at RETURNING *)
    SELECT greatest(0, max(within - extract(epoch FROM clock_timestamp() - sent_at[most]))) INTO wait
    FROM held JOIN unnest(names, sends, seconds) rule (name, most, within) USING (name);
    UPDATE app.teams_pace SET sent_at = (clock_timestamp() || sent_at)[1:(SELECT max(most) FROM unnest(sends) most)]
    WHERE name = ANY (names) AND wait = 0;
    RETURN wait;
END $$;
