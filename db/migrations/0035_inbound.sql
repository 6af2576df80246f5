-- Connections that bring applications in, and how far each has got.

CREATE TABLE app.channel_connection (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind           text NOT NULL CHECK (kind IN ('outlook')),
    address        text NOT NULL CHECK (address = lower(address)),
    credential_ref text NOT NULL CHECK (credential_ref ~ '^TALENTFLOW_[A-Z0-9_]+$'),  -- how its settings' names begin
    state          text NOT NULL CHECK (state IN ('active', 'paused', 'removed')),
    since          timestamptz NOT NULL,  -- what arrived earlier is left alone
    changed_at     timestamptz NOT NULL DEFAULT now(),
    UNIQUE (kind, address)
);
GRANT INSERT, UPDATE (credential_ref, state, since, changed_at) ON app.channel_connection TO talentflow_app;
CALL audit.watch('app.channel_connection');

-- Apart from the connection, because it changes every minute and is not audited.
CREATE TABLE app.channel_position (
    connection_id bigint PRIMARY KEY REFERENCES app.channel_connection,
    cursor        text,
    since         timestamptz NOT NULL,  -- the connection's, when the cursor was saved
    not_before    timestamptz  -- while the source asks for a wait
);
GRANT INSERT, UPDATE (cursor, since, not_before) ON app.channel_position TO talentflow_app;

-- Everything that a source has listed. It holds nothing personal, so it outlives an erasure and stops a new import.
CREATE TABLE app.inbound_item (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    connection_id bigint NOT NULL REFERENCES app.channel_connection,
    external_id   text NOT NULL,
    received_at   timestamptz NOT NULL,
    state         text NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'taken', 'dead', 'dismissed')),
    attempts      integer NOT NULL DEFAULT 0,
    not_before    timestamptz,
    problem       text,
    UNIQUE (connection_id, external_id),
    CHECK (state <> 'dead' OR problem IS NOT NULL)
);
CREATE INDEX ON app.inbound_item (connection_id, state, received_at, id);
GRANT INSERT, UPDATE (state, attempts, not_before, problem) ON app.inbound_item TO talentflow_app;

CREATE TABLE app.ingestion_run (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    connection_id bigint NOT NULL REFERENCES app.channel_connection,
    started_at    timestamptz NOT NULL DEFAULT now(),
    outcome       text NOT NULL DEFAULT 'running' CHECK (
                      outcome IN ('running', 'done', 'more_to_do', 'throttled', 'failed', 'interrupted')),
    taken         integer NOT NULL DEFAULT 0,
    failures      integer NOT NULL DEFAULT 0,
    was_resync    boolean NOT NULL DEFAULT false,
    problem       text
);
CREATE INDEX ON app.ingestion_run (connection_id, id);
GRANT INSERT, DELETE, UPDATE (outcome, taken, failures, was_resync, problem) ON app.ingestion_run TO talentflow_app;
