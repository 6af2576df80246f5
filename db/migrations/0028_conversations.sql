-- Conversations hold people's words, so they are deleted after 30 days. `subjects` lets erasure find them sooner.

CREATE TABLE app.conversation (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    public_id  uuid NOT NULL,
    user_id    bigint NOT NULL REFERENCES app.app_user,
    actor_kind app.actor_kind,
    state      jsonb NOT NULL,
    subjects   text[] NOT NULL,
    updated_at timestamptz NOT NULL DEFAULT now(),
    -- Someone who sends another's id gets a conversation of their own, and learns nothing from it.
    UNIQUE (public_id, user_id, actor_kind)
);
GRANT INSERT, UPDATE (state, subjects, updated_at), DELETE ON app.conversation TO talentflow_app;

CREATE TABLE app.conversation_message (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    conversation_id bigint NOT NULL REFERENCES app.conversation ON DELETE CASCADE,
    text            text NOT NULL,  -- the user's words; empty for a button
    reply_summary   text NOT NULL,  -- intent, outcome and codes, never the reply's own text
    subjects        text[] NOT NULL,
    created_at      timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON app.conversation_message (conversation_id, id);
CREATE INDEX ON app.conversation_message USING gin (subjects) WITH (gin_pending_list_limit = 256);
GRANT INSERT, DELETE ON app.conversation_message TO talentflow_app;

-- "Al-Amin" is found by al, amin and alamin.
CREATE FUNCTION app.name_words(name text) RETURNS text[] LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN string_to_array(translate(name, '-''.,', '    ') || ' ' || translate(name, '-''.,', ''), ' ');

CREATE INDEX ON app.candidate USING gin (app.name_words(name_normalised)) WITH (fastupdate = off);
