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
CREATE TABLE app.teams_pace (
    name    text PRIMARY KEY,
    sent_at timestamptz[] NOT NULL  -- the newest first
);
GRANT INSERT, UPDATE (sent_at), DELETE ON app.teams_pace TO talentflow_app;
