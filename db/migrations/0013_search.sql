-- One search row a candidate. `summary` is small, so that ranking never has to read a whole CV's vector.

CREATE TABLE app.candidate_search_index (
    candidate_id bigint PRIMARY KEY REFERENCES app.candidate,
    summary      tsvector NOT NULL,
    document     tsvector NOT NULL
) WITH (toast_tuple_target = 512);
ALTER TABLE app.candidate_search_index ALTER summary SET STORAGE MAIN;
CREATE INDEX ON app.candidate_search_index USING gin (summary) WITH (fastupdate = off);
CREATE INDEX ON app.candidate_search_index USING gin (document) WITH (fastupdate = off);

-- Left alone, the text parser makes C++, C# and C one word, .NET "net", and Java/Python a file path.
CREATE FUNCTION app.searchable(value text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN translate(replace(replace(replace(replace(
    app.normalise(value), 'c++', 'cplusplus'), 'c#', 'csharp'), 'f#', 'fsharp'), '.net', ' dotnet'), '/<>', '   ');

-- English stemming without its stop words, which would drop "IT" and people named Will.
CREATE TEXT SEARCH DICTIONARY app.stem (TEMPLATE = snowball, LANGUAGE = english);
CREATE TEXT SEARCH CONFIGURATION app.cv (COPY = english);
ALTER TEXT SEARCH CONFIGURATION app.cv ALTER MAPPING REPLACE english_stem WITH app.stem;

CREATE FUNCTION app.words(value text, weight "char") RETURNS tsvector LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN setweight(to_tsvector('app.cv', app.searchable(coalesce(value, ''))), weight);

CREATE VIEW app.v_search_source WITH (security_invoker) AS
SELECT c.id AS candidate_id, s.summary,
       s.summary || app.words(left(p.text, 100000), 'D') AS document  -- a tsvector holds at most 1 MB
FROM app.candidate c
LEFT JOIN app.candidate_document d ON d.id = c.current_document_id
LEFT JOIN app.intake_parse_content p USING (parse_attempt_id)
CROSS JOIN LATERAL (
    SELECT app.words(c.display_name, 'A')
        || app.words(concat_ws(', ', c.current_title, c.current_employer_name), 'B')
        || app.words((SELECT string_agg(label, ', ' ORDER BY id) FROM app.candidate_skill WHERE candidate_id = c.id), 'C')
        || app.words(c.location_text, 'C') AS summary
    OFFSET 0  -- computed once, though used twice
) s;

-- A change only marks its candidate, and the mark's own trigger refreshes them once, at commit.
CREATE TABLE app.search_stale (candidate_id bigint PRIMARY KEY);

CREATE FUNCTION app.mark_search_stale() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    INSERT INTO app.search_stale VALUES ((to_jsonb(coalesce(NEW, OLD)) ->> TG_ARGV[0])::bigint) ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;
CREATE TRIGGER searchable AFTER INSERT OR UPDATE ON app.candidate
FOR EACH ROW EXECUTE FUNCTION app.mark_search_stale('id');
CREATE TRIGGER searchable AFTER INSERT OR UPDATE OR DELETE ON app.candidate_skill
FOR EACH ROW EXECUTE FUNCTION app.mark_search_stale('candidate_id');

CREATE FUNCTION app.refresh_search() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    INSERT INTO app.candidate_search_index SELECT * FROM app.v_search_source WHERE candidate_id = NEW.candidate_id
    ON CONFLICT (candidate_id) DO UPDATE SET summary = excluded.summary, document = excluded.document;
    DELETE FROM app.search_stale WHERE candidate_id = NEW.candidate_id;
    RETURN NULL;
END $$;
CREATE CONSTRAINT TRIGGER refresh AFTER INSERT ON app.search_stale
INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION app.refresh_search();
