-- Current state sits on a row; its past sits in a typed history table that only this trigger writes.

-- Erasable: people's own words on why they changed something.
CREATE TABLE app.change_reason (
    id   bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    body text
);

-- Its arguments are the history table, that table's reference to the row, and the column followed.
CREATE FUNCTION app.write_history() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    changed_at timestamptz;
    reason_id  bigint;
BEGIN
    IF TG_OP = 'UPDATE' THEN
        -- Not now(): a transaction that began earlier but writes later would end an interval before its start.
        EXECUTE format('UPDATE %s SET valid_to = greatest(clock_timestamp(), valid_from + interval ''1 microsecond'')
                        WHERE %I = $1 AND valid_to IS NULL RETURNING valid_to', TG_ARGV[0], TG_ARGV[1])
        INTO changed_at USING NEW.id;
    END IF;
    IF app.told('change_reason') IS NOT NULL THEN
        INSERT INTO app.change_reason (body) VALUES (app.told('change_reason')) RETURNING id INTO reason_id;
    END IF;
    EXECUTE format('INSERT INTO %1$s (%2$I, %3$I, valid_from, reason_id) VALUES (($1).id, ($1).%3$I, $2, $3)',
                   TG_ARGV[0], TG_ARGV[1], TG_ARGV[2])
    USING NEW, coalesce(changed_at, clock_timestamp()), reason_id;
    RETURN NULL;
END $$;

CREATE PROCEDURE app.keep_history(entity text, followed text, definition text, history text) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format($ddl$
        CREATE TABLE app.%4$I (
            id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
            %1$s_id       bigint NOT NULL REFERENCES app.%1$I,
            %2$I          %3$s NOT NULL,
            valid_from    timestamptz NOT NULL,
            valid_to      timestamptz,
            actor_kind    app.actor_kind DEFAULT app.acting_kind(),
            actor_user_id bigint REFERENCES app.app_user DEFAULT app.acting_user(),
            actor_unknown boolean NOT NULL DEFAULT (app.told('actor_kind') IS NULL),
            reason_id     bigint REFERENCES app.change_reason,
            EXCLUDE USING gist (%1$s_id WITH =, tstzrange(valid_from, valid_to) WITH &&)
        );
        CREATE INDEX ON app.%4$I (%1$s_id);
        CREATE TRIGGER first_%2$s AFTER INSERT ON app.%1$I
            FOR EACH ROW EXECUTE FUNCTION app.write_history('app.%4$s', '%1$s_id', '%2$s');
        CREATE TRIGGER next_%2$s AFTER UPDATE ON app.%1$I
            FOR EACH ROW WHEN (NEW.%2$I <> OLD.%2$I) EXECUTE FUNCTION app.write_history('app.%4$s', '%1$s_id', '%2$s');
    $ddl$, entity, followed, definition, history);
    CALL app.make_immutable(('app.' || history)::regclass, but => '{valid_to}');
END $$;
