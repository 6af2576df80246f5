-- Schemas, the application role, and the functions that every later table leans on.

CREATE EXTENSION IF NOT EXISTS pg_trgm SCHEMA public;
CREATE EXTENSION IF NOT EXISTS unaccent SCHEMA public;
CREATE EXTENSION IF NOT EXISTS btree_gist SCHEMA public;
CREATE EXTENSION IF NOT EXISTS vector SCHEMA public;

CREATE SCHEMA app;
CREATE SCHEMA ref;
CREATE SCHEMA audit;
CREATE SCHEMA ai;
CREATE SCHEMA staging;

-- Every application connection runs as this role. It reads everything and writes only what is granted below.
DO $$
BEGIN
    IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = 'talentflow_app') THEN
        CREATE ROLE talentflow_app LOGIN;  -- with no password, so only the embedded server lets it in
    END IF;
    IF NOT pg_has_role('talentflow_app', 'SET') THEN
        GRANT talentflow_app TO CURRENT_USER;
    END IF;
END $$;
GRANT USAGE ON SCHEMA public, app, ref, audit, ai, staging TO talentflow_app;
GRANT SELECT ON public.schema_migration TO talentflow_app;
ALTER DEFAULT PRIVILEGES IN SCHEMA app, ref, audit, ai, staging GRANT SELECT ON TABLES TO talentflow_app;
ALTER DEFAULT PRIVILEGES IN SCHEMA app GRANT USAGE ON SEQUENCES TO talentflow_app;
-- The queue's tables, which procrastinate's own migrations create afterwards.
ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT SELECT, INSERT, UPDATE, DELETE ON TABLES TO talentflow_app;
ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT USAGE ON SEQUENCES TO talentflow_app;

-- A random UUID whose first 48 bits are the time in milliseconds. PostgreSQL has its own only from 18.
CREATE FUNCTION app.uuidv7() RETURNS uuid LANGUAGE sql VOLATILE
RETURN (lpad(to_hex((extract(epoch FROM clock_timestamp()) * 1000)::bigint), 12, '0')
        || '7' || substr(replace(gen_random_uuid()::text, '-', ''), 14))::uuid;

-- Naming the dictionary makes unaccent safe to call immutable, which generated columns need.
CREATE FUNCTION app.normalise(value text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN lower(public.unaccent('public.unaccent'::regdictionary, value));

CREATE DOMAIN app.actor_kind AS text NOT NULL CHECK (VALUE IN ('user', 'system', 'integration', 'ai_agent'));

-- Who acts and why reaches triggers through transaction-local settings, which read '' on a reused connection.
CREATE FUNCTION app.told(name text) RETURNS text LANGUAGE sql STABLE
RETURN nullif(current_setting('app.' || name, true), '');

CREATE FUNCTION app.acting_kind() RETURNS text LANGUAGE sql STABLE
RETURN coalesce(app.told('actor_kind'), 'system');

CREATE FUNCTION app.acting_user() RETURNS bigint LANGUAGE sql STABLE
RETURN app.told('actor_user_id')::bigint;

CREATE FUNCTION app.require_person() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    actor_kind text := app.acting_kind();
BEGIN
    IF actor_kind = 'user' AND app.acting_user() IS NOT NULL THEN
        RETURN NEW;
    END IF;
    RAISE insufficient_privilege USING MESSAGE = format('Only a person can %s.', TG_ARGV[0]);
END $$;

CREATE FUNCTION app.refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE insufficient_privilege USING
        MESSAGE = format('%s.%s is immutable: %s refused.', TG_TABLE_SCHEMA, TG_TABLE_NAME, TG_OP);
END $$;

-- Grants can be set up wrongly and do not bind the owner, so append-only tables also get triggers.
CREATE PROCEDURE app.make_immutable(target regclass, but text[] DEFAULT '{}') LANGUAGE plpgsql AS $$
DECLARE
    frozen text := (SELECT string_agg(quote_ident(attname), ', ') FROM pg_attribute
                    WHERE attrelid = target AND attnum > 0 AND attgenerated = '' AND attname <> ALL (but));
BEGIN
    EXECUTE format('CREATE OR REPLACE TRIGGER immutable BEFORE UPDATE OF %s OR DELETE OR TRUNCATE ON %s
                    FOR EACH STATEMENT EXECUTE FUNCTION app.refuse_change()', frozen, target);
END $$;

-- An immutable row's children may be added only by the transaction that made it.
-- Its arguments are the parent table and the column that refers to it.
CREATE FUNCTION app.require_new_parent() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    late boolean;
BEGIN
    EXECUTE format('SELECT EXISTS (SELECT FROM %s WHERE id = ANY (ARRAY(SELECT DISTINCT %I FROM added))
                                   AND created_at <> now())', TG_ARGV[0], TG_ARGV[1]) INTO late;
    IF late THEN
        RAISE insufficient_privilege USING MESSAGE = format('%s is immutable: nothing can be added to it.', TG_ARGV[0]);
    END IF;
    RETURN NULL;
END $$;

-- One row. It marks a database as holding a company, and whether that company is the sample one.
CREATE TABLE app.company (
    id         bigint PRIMARY KEY DEFAULT 1 CHECK (id = 1),
    name       text NOT NULL,
    is_demo    boolean NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
GRANT INSERT ON app.company TO talentflow_app;
