-- A merge re-points rows and logs each change. It deletes nothing and copies nothing.
-- The application role cannot re-point a row itself: only app.merge_candidates and its reverse run with the owner's rights.

CREATE FUNCTION app.read_row(target text, pk bigint) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
DECLARE
    whole jsonb;
BEGIN
    EXECUTE format('SELECT to_jsonb(t) FROM app.%I t WHERE id = $1', target) INTO whole USING pk;
    RETURN whole;
END $$;

-- The columns of a row that `named` has as its keys.
CREATE FUNCTION app.columns_of(whole jsonb, named jsonb) RETURNS jsonb LANGUAGE sql IMMUTABLE
RETURN (SELECT jsonb_object_agg(key, value) FROM jsonb_each(whole) WHERE named ? key);

CREATE FUNCTION app.write_row(target text, pk bigint, wanted jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('UPDATE app.%1$I t SET (%2$s) = (SELECT %2$s FROM jsonb_populate_record(t, $2)) WHERE id = $1',
                   target, (SELECT string_agg(quote_ident(key), ', ') FROM jsonb_object_keys(wanted) key))
    USING pk, wanted;
END $$;

CREATE FUNCTION app.log_operation(merge_id bigint, kind text, target text, pk bigint, previous jsonb, wanted jsonb)
RETURNS void LANGUAGE sql
BEGIN ATOMIC
    INSERT INTO app.candidate_merge_operation
        (merge_id, seq, op_kind, target_table, target_row_pk, column_name, previous_value, new_value)
    SELECT log_operation.merge_id, coalesce(max(seq), 0) + 1, kind, target, pk,
           (SELECT min(key) FROM jsonb_object_keys(wanted) key), previous, wanted
    FROM app.candidate_merge_operation logged WHERE logged.merge_id = log_operation.merge_id;
END;

CREATE FUNCTION app.operate(merge_id bigint, kind text, target text, pk bigint, wanted jsonb, log_whole boolean DEFAULT false)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    whole    jsonb := app.read_row(target, pk);
    previous jsonb := app.columns_of(whole, wanted);
BEGIN
    IF previous <> wanted THEN
        PERFORM app.log_operation(merge_id, kind, target, pk, CASE WHEN log_whole THEN whole ELSE previous END, wanted);
        PERFORM app.write_row(target, pk, wanted);
    END IF;
END $$;

-- Takes each application's id with its number. They pass through negative numbers, because no two may ever be equal.
CREATE FUNCTION app.number_attempts(numbers jsonb) RETURNS void LANGUAGE sql
BEGIN ATOMIC
    UPDATE app.job_application a SET attempt_no = -a.id FROM jsonb_each_text(numbers) n
    WHERE a.id = n.key::bigint AND a.attempt_no <> n.value::integer;
    UPDATE app.job_application a SET attempt_no = n.value::integer FROM jsonb_each_text(numbers) n
    WHERE a.id = n.key::bigint AND a.attempt_no < 0;
END;

-- Before the applications move, or they would break the rules of one live application and of distinct attempts.
CREATE FUNCTION app.merge_applications(m app.candidate_merge, superseded jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    both_records bigint[] := ARRAY[m.surviving_candidate_id, m.merged_candidate_id];
    attempt      record;
    numbers      jsonb := '{}';
BEGIN
    FOR attempt IN
        SELECT a.id, kept.id AS kept_id FROM app.job_application a
        JOIN app.job_application kept ON kept.id = (superseded ->> a.id::text)::bigint AND kept.job_id = a.job_id
        WHERE a.status_key = 'active' AND a.candidate_id = ANY (both_records)
          AND kept.candidate_id = ANY (both_records) AND kept.candidate_id <> a.candidate_id ORDER BY a.id
    LOOP
        PERFORM app.operate(m.id, 'supersede_application', 'job_application', attempt.id,
                            jsonb_build_object('status_key', 'merged', 'superseded_by_application_id', attempt.kept_id));
    END LOOP;
    -- In the order in which they ended, so that the live one is the latest attempt and the last ending sets the cooling-off.
    FOR attempt IN
        SELECT a.id, a.attempt_no, row_number() OVER (
                   PARTITION BY a.job_id ORDER BY coalesce(kept.terminal_at, CASE WHEN kept.id IS NULL THEN a.terminal_at END),
                                                  kept.id IS NULL, a.id) AS wanted
        FROM app.job_application a LEFT JOIN app.job_application kept ON kept.id = a.superseded_by_application_id
        WHERE a.candidate_id = ANY (both_records) AND a.job_id IN (
            SELECT job_id FROM app.job_application WHERE candidate_id = m.surviving_candidate_id
            INTERSECT SELECT job_id FROM app.job_application WHERE candidate_id = m.merged_candidate_id)
    LOOP
        CONTINUE WHEN attempt.wanted = attempt.attempt_no;
        numbers := numbers || jsonb_build_object(attempt.id, attempt.wanted);
        PERFORM app.log_operation(m.id, 'renumber_attempt', 'job_application', attempt.id,
                                  jsonb_build_object('attempt_no', attempt.attempt_no),
                                  jsonb_build_object('attempt_no', attempt.wanted));
    END LOOP;
    PERFORM app.number_attempts(numbers);
END $$;

CREATE FUNCTION app.merge_rows(m app.candidate_merge, rule app.candidate_reference, takes_cv boolean)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    moving  record;
    updated text;
BEGIN
    FOR moving IN EXECUTE format(
        'WITH theirs AS (SELECT id, %2$I AS owner, ROW(%3$s)::text AS key, %4$s IS NULL AS is_live
                         FROM app.%1$I WHERE %2$I IN ($1, $2))
         SELECT id, (SELECT min(id) FROM theirs twin WHERE (owner, key) = ($1, t.key) AND twin.is_live AND t.is_live) AS twin_id
         FROM theirs t WHERE owner = $2 ORDER BY id',
        rule.table_name, rule.column_name, coalesce(rule.same_when, 'id'), coalesce(quote_ident(rule.ended_by), 'NULL'))
        USING m.surviving_candidate_id, m.merged_candidate_id
    LOOP
        IF moving.twin_id IS NULL THEN
            PERFORM app.operate(m.id, 'reparent_row', rule.table_name, moving.id,
                                jsonb_build_object(rule.column_name, m.surviving_candidate_id), rule.is_from_cv);
        ELSIF rule.ended_by IS NOT NULL THEN
            PERFORM app.operate(m.id, 'suppress_row', rule.table_name, moving.id, jsonb_build_object(rule.ended_by, now()));
        ELSE
            PERFORM app.log_operation(m.id, 'suppress_row', rule.table_name, moving.id, '{}', '{}');
        END IF;
        CONTINUE WHEN moving.twin_id IS NULL OR NOT takes_cv;
        FOREACH updated IN ARRAY rule.cv_updates LOOP
            PERFORM app.operate(m.id, 'set_field', rule.table_name, moving.twin_id,
                                jsonb_build_object(updated, app.read_row(rule.table_name, moving.id) -> updated));
        END LOOP;
    END LOOP;
END $$;

CREATE FUNCTION app.last_row_ids(people bigint[]) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
DECLARE
    rule    app.candidate_reference;
    last_id bigint;
    ids     jsonb := '{}';
BEGIN
    FOR rule IN SELECT * FROM app.candidate_reference WHERE on_merge = 'move' LOOP
        EXECUTE format('SELECT max(id + 0) FROM app.%I WHERE %I = ANY ($1)', rule.table_name, rule.column_name)
        INTO last_id USING people;
        ids := ids || jsonb_build_object(rule.table_name, last_id);
    END LOOP;
    RETURN ids;
END $$;

-- Triggers on the candidate keep what is derived from them, and must also fire when only their other rows have moved.
CREATE FUNCTION app.touch_candidate(person bigint) RETURNS void LANGUAGE sql
BEGIN ATOMIC
    UPDATE app.candidate SET display_name = display_name WHERE id = person;
END;

-- `details` are the survivor's columns to overwrite. `superseded` gives each losing application's id with its winner's.
CREATE FUNCTION app.merge_candidates(survivor bigint, merged bigint, reason text, details jsonb, superseded jsonb)
RETURNS bigint LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET timezone = 'UTC' AS $$
DECLARE
    m      app.candidate_merge;
    rule   app.candidate_reference;
    detail record;
BEGIN
    -- The strongest lock, so that no row can be added to either of them meanwhile.
    IF (SELECT count(*) FROM (SELECT FROM app.candidate WHERE id IN (survivor, merged) AND status_key = 'active'
                              ORDER BY id FOR UPDATE) locked) <> 2 THEN
        RAISE 'Only two different, current records can be merged.';
    END IF;
    INSERT INTO app.candidate_merge (surviving_candidate_id, merged_candidate_id, duplicate_pair_id, reason, last_row_ids)
    VALUES (survivor, merged,
            (SELECT id FROM app.duplicate_candidate_pair
             WHERE (candidate_a_id, candidate_b_id) = (least(survivor, merged), greatest(survivor, merged))),
            reason, app.last_row_ids(ARRAY[survivor, merged]))
    RETURNING * INTO m;

    PERFORM app.operate(m.id, 'set_field', 'candidate', merged,
                        jsonb_build_object('status_key', 'merged', 'merged_into_candidate_id', survivor));
    PERFORM app.operate(m.id, 'set_field', 'duplicate_candidate_pair', m.duplicate_pair_id, jsonb_build_object(
        'state', 'merged', 'reviewed_by_user_id', m.performed_by_user_id, 'reviewed_at', m.performed_at));
    PERFORM app.merge_applications(m, superseded);
    FOR rule IN SELECT * FROM app.candidate_reference WHERE on_merge = 'move' ORDER BY table_name LOOP
        PERFORM app.merge_rows(m, rule, details ? 'current_document_id');
    END LOOP;
    FOR detail IN SELECT * FROM jsonb_each(details) LOOP
        IF NOT has_column_privilege('talentflow_app', 'app.candidate', detail.key, 'UPDATE') THEN
            RAISE insufficient_privilege USING MESSAGE = format('A merge cannot set %s.', detail.key);
        END IF;
        PERFORM app.operate(m.id, 'set_field', 'candidate', survivor, jsonb_build_object(detail.key, detail.value));
    END LOOP;
    PERFORM app.touch_candidate(survivor);
    RETURN m.id;
END $$;
