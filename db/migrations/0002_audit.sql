-- The audit trail. Writers only queue their events; one sealer chains them, so that writers never wait for
-- each other. The chain covers a salted digest of an event's values, so it still verifies once they are erased.

CREATE SEQUENCE audit.event_id;

CREATE TABLE audit.audit_event (
    id                   bigint NOT NULL DEFAULT nextval('audit.event_id'),
    occurred_at          timestamptz NOT NULL DEFAULT clock_timestamp(),
    kind                 text NOT NULL CHECK (kind IN ('change', 'command', 'access')),
    outcome              text NOT NULL CHECK (outcome IN ('success', 'denied')),
    action               text,
    actor_kind           app.actor_kind,
    actor_user_id        bigint,
    on_behalf_of_user_id bigint,
    actor_unknown        boolean NOT NULL,
    request_id           uuid,
    ai_run_id            bigint,
    subjects             text[] NOT NULL,  -- reference codes of the candidates, jobs and inbox items concerned
    entity_table         text,
    entity_pk            bigint,
    changed_columns      text[],
    values_digest        bytea,
    PRIMARY KEY (id, occurred_at)
) PARTITION BY RANGE (occurred_at);
CREATE INDEX ON audit.audit_event USING gin (subjects) WITH (gin_pending_list_limit = 256);
CREATE INDEX ON audit.audit_event (occurred_at) WHERE kind <> 'change';
CREATE INDEX ON audit.audit_event (coalesce(actor_user_id, on_behalf_of_user_id), occurred_at);
CALL app.make_immutable('audit.audit_event');

-- Erasable.
CREATE TABLE audit.event_values (
    event_id bigint PRIMARY KEY,
    salt     uuid NOT NULL,
    content  jsonb NOT NULL
);

CREATE TABLE audit.unsealed (
    event_id    bigint PRIMARY KEY,
    occurred_at timestamptz NOT NULL
);

CREATE TABLE audit.chain_link (
    position    bigint PRIMARY KEY,
    event_id    bigint NOT NULL UNIQUE,
    occurred_at timestamptz NOT NULL,
    row_hash    bytea NOT NULL
);
CALL app.make_immutable('audit.chain_link');

-- A missing partition fails every write, and a default partition would block creating the month it caught.
CREATE FUNCTION audit.create_partitions() RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET timezone = 'UTC' AS $$
DECLARE
    month timestamptz;
    name  text;
BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('audit.create_partitions'));
    FOR month IN SELECT date_trunc('month', now()) + ahead * interval '1 month' FROM generate_series(0, 12) ahead LOOP
        name := 'audit.audit_event_' || to_char(month, 'YYYY_MM');
        CONTINUE WHEN to_regclass(name) IS NOT NULL;
        EXECUTE format('CREATE TABLE %s PARTITION OF audit.audit_event FOR VALUES FROM (%L) TO (%L)',
                       name, month, month + interval '1 month');
        CALL app.make_immutable(name::regclass);
    END LOOP;
END $$;
SELECT audit.create_partitions();

CREATE FUNCTION audit.digest(salt uuid, content jsonb) RETURNS bytea LANGUAGE sql STABLE
RETURN sha256(uuid_send(salt) || convert_to(content::text, 'UTF8'));

CREATE TYPE audit.entry AS (subjects text[], content jsonb, entity_pk bigint, changed_columns text[]);

-- The only way into the trail.
CREATE FUNCTION audit.record_all(kind text, outcome text, entity_table text, entries audit.entry[]) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    is_person boolean := app.acting_kind() = 'user';
BEGIN
    WITH event AS MATERIALIZED (
        SELECT nextval('audit.event_id') AS id, clock_timestamp() AS occurred_at, gen_random_uuid() AS salt, *
        FROM unnest(entries)
    ), queued AS (
        INSERT INTO audit.unsealed SELECT id, occurred_at FROM event
    ), kept AS (
        INSERT INTO audit.event_values SELECT id, salt, content FROM event WHERE content IS NOT NULL
    )
    INSERT INTO audit.audit_event (
        id, occurred_at, kind, outcome, action, actor_kind, actor_user_id, on_behalf_of_user_id, actor_unknown,
        request_id, ai_run_id, subjects, entity_table, entity_pk, changed_columns, values_digest)
    SELECT id, occurred_at, kind, outcome, app.told('action'), app.acting_kind(),
           CASE WHEN is_person THEN app.acting_user() END, CASE WHEN NOT is_person THEN app.acting_user() END,
           app.told('actor_kind') IS NULL, app.told('request_id')::uuid, app.told('ai_run_id')::bigint,
           subjects, entity_table, entity_pk, changed_columns, audit.digest(salt, content)
    FROM event;
END $$;

CREATE FUNCTION audit.record(
    kind text, outcome text, subjects text[], content jsonb,
    entity_table text DEFAULT NULL, entity_pk bigint DEFAULT NULL, changed_columns text[] DEFAULT NULL
) RETURNS void LANGUAGE sql AS $$
    SELECT audit.record_all(kind, outcome, entity_table, ARRAY[(subjects, content, entity_pk, changed_columns)::audit.entry])
$$;

CREATE FUNCTION audit.subjects_of(entity jsonb) RETURNS text[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    person    bigint := entity ->> 'candidate_id';
    vacancy   bigint := entity ->> 'job_id';
    codes     text[] := array_remove(ARRAY[entity ->> 'reference_code'], NULL);
BEGIN
    IF entity ->> 'job_application_id' IS NOT NULL THEN
        SELECT candidate_id, job_id INTO person, vacancy
        FROM app.job_application WHERE id = (entity ->> 'job_application_id')::bigint;
    END IF;
    IF person IS NOT NULL THEN
        codes := codes || (SELECT reference_code FROM app.candidate WHERE id = person);
    END IF;
    IF vacancy IS NOT NULL THEN
        codes := codes || (SELECT reference_code FROM app.job WHERE id = vacancy);
    END IF;
    RETURN codes;
END $$;

-- Its arguments name sensitive columns: the trail says that they changed, but not to what.
CREATE FUNCTION audit.record_change() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    before  jsonb := to_jsonb(OLD);
    after   jsonb := to_jsonb(NEW);
    entity  jsonb := coalesce(after, before);
    omitted text[] := coalesce(TG_ARGV, '{}');
    changed text[];
    same    text[];
BEGIN
    IF TG_OP = 'UPDATE' THEN
        SELECT array_agg(key) FILTER (WHERE value <> before -> key), array_agg(key) FILTER (WHERE value = before -> key)
        INTO changed, same FROM jsonb_each(after);
        IF changed IS NULL THEN
            RETURN NULL;
        END IF;
        omitted := omitted || same;
    END IF;
    PERFORM audit.record(
        'change', 'success', audit.subjects_of(entity),
        jsonb_strip_nulls(jsonb_build_object('before', before - omitted, 'after', after - omitted)),
        TG_TABLE_NAME::text, (entity ->> 'id')::bigint, changed);
    RETURN NULL;
END $$;

-- The same for all the rows that one statement adds, which is quicker when they are many.
CREATE FUNCTION audit.record_additions() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM audit.record_all('change', 'success', TG_TABLE_NAME::text, ARRAY(
        SELECT (audit.subjects_of(entity), jsonb_strip_nulls(jsonb_build_object('after', entity - coalesce(TG_ARGV, '{}'))),
                added.id, NULL)::audit.entry
        FROM added, to_jsonb(added) entity));
    RETURN NULL;
END $$;

CREATE PROCEDURE audit.watch(target regclass, sensitive text[] DEFAULT '{}') LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE OR REPLACE TRIGGER audited AFTER INSERT OR UPDATE OR DELETE ON %s
                    FOR EACH ROW EXECUTE FUNCTION audit.record_change(%s)', target, array_to_string(sensitive, ', '));
END $$;
CALL audit.watch('app.company');

-- Fields are listed and the time is a number, so that neither a new column nor a session's zone changes it.
CREATE FUNCTION audit.link_hash(previous bytea, e audit.audit_event) RETURNS bytea LANGUAGE sql STABLE
RETURN sha256(previous || convert_to(jsonb_build_array(
    e.id, (extract(epoch FROM e.occurred_at) * 1000000)::bigint, e.kind, e.outcome, e.action, e.actor_kind,
    e.actor_user_id, e.on_behalf_of_user_id, e.actor_unknown, e.request_id, e.ai_run_id, e.subjects,
    e.entity_table, e.entity_pk, e.changed_columns, encode(e.values_digest, 'hex'))::text, 'UTF8'));

CREATE FUNCTION audit.seal(most integer) RETURNS integer
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    head   audit.chain_link;
    queued audit.unsealed;
    event  audit.audit_event;
    sealed integer := 0;
BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('audit.seal'));
    SELECT * INTO head FROM audit.chain_link ORDER BY position DESC LIMIT 1;
    FOR queued IN SELECT * FROM audit.unsealed ORDER BY event_id LIMIT most LOOP
        SELECT * INTO event FROM audit.audit_event WHERE (id, occurred_at) = (queued.event_id, queued.occurred_at);
        head := (coalesce(head.position, 0) + 1, queued.event_id, queued.occurred_at,
                 audit.link_hash(coalesce(head.row_hash, ''), event));
        INSERT INTO audit.chain_link VALUES (head.*);
        DELETE FROM audit.unsealed WHERE event_id = queued.event_id;
        sealed := sealed + 1;
    END LOOP;
    RETURN sealed;
END $$;

CREATE VIEW audit.v_fault WITH (security_invoker) AS
SELECT link.event_id, CASE WHEN e.id IS NULL THEN 'was removed' ELSE 'does not match its link in the chain' END AS fault
FROM (SELECT *, lag(row_hash, 1, '') OVER (ORDER BY position) AS previous FROM audit.chain_link) link
LEFT JOIN audit.audit_event e ON (e.id, e.occurred_at) = (link.event_id, link.occurred_at)
WHERE link.row_hash IS DISTINCT FROM audit.link_hash(link.previous, e)
UNION ALL
SELECT e.id, 'is outside the chain' FROM audit.audit_event e
WHERE NOT EXISTS (SELECT FROM audit.chain_link WHERE event_id = e.id)
  AND NOT EXISTS (SELECT FROM audit.unsealed WHERE event_id = e.id)
UNION ALL
SELECT e.id, 'has altered values' FROM audit.audit_event e JOIN audit.event_values v ON v.event_id = e.id
WHERE e.values_digest IS DISTINCT FROM audit.digest(v.salt, v.content);
