-- One search row for each person who is neither merged nor erased.
-- `summary` is small, so that ranking many people never has to read whole CVs' vectors.
-- `document` also holds traits, such as '=skill Python', so that words and filters are one look into one index.

CREATE TABLE app.candidate_search_index (
    candidate_id      bigint PRIMARY KEY REFERENCES app.candidate,
    parse_attempt_id  bigint,
    experience_months integer,
    last_seen_on      date NOT NULL,  -- when they, or their current CV, arrived
    languages         text[] NOT NULL,
    summary           tsvector NOT NULL,
    document          tsvector NOT NULL
) WITH (toast_tuple_target = 640);
ALTER TABLE app.candidate_search_index ALTER summary SET STORAGE MAIN, ALTER languages SET STORAGE MAIN;
CREATE INDEX ON app.candidate_search_index (parse_attempt_id) INCLUDE (candidate_id);
CREATE INDEX ON app.candidate_search_index USING gin (document) WITH (fastupdate = off);

-- Left alone, the text parser makes C++, C# and C one word, .NET "net", Java/Python a file path,
-- and a whole sentence of Chinese or Japanese a single word.
CREATE FUNCTION app.searchable(value text) RETURNS text LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    folded text := replace(replace(replace(app.normalise(value), 'c++', 'cplusplus '), 'c#', 'csharp '), 'f#', 'fsharp ');
BEGIN
    IF strpos(folded, '.net') > 0 THEN
        folded := regexp_replace(folded, '(^|[^a-z0-9]|\masp|\mado|\mvb)[.]net\M', '\1 dotnet', 'g');
    END IF;
    RETURN regexp_replace(translate(folded, '.-/@<>~&', '        '), '[\u3040-\u30ff\u3400-\u9fff]', ' \& ', 'g');
END $$;

-- English stemming without its stop words, which would drop "IT" and people named Will.
CREATE TEXT SEARCH DICTIONARY app.stem (TEMPLATE = snowball, LANGUAGE = english);
CREATE TEXT SEARCH CONFIGURATION app.cv (COPY = english);
ALTER TEXT SEARCH CONFIGURATION app.cv ALTER MAPPING REPLACE english_stem WITH app.stem;

CREATE FUNCTION app.words(value text, weight "char") RETURNS tsvector LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN setweight(to_tsvector('app.cv', app.searchable(coalesce(value, ''))), weight);

CREATE FUNCTION app.word_traits(kind text, words tsvector) RETURNS SETOF text LANGUAGE sql IMMUTABLE PARALLEL SAFE
AS $$ SELECT '=' || kind || ' ' || word FROM unnest(tsvector_to_array(words)) word WHERE length(word) < 100 $$;

CREATE VIEW app.v_search_source WITH (security_invoker) AS
SELECT c.id AS candidate_id, d.parse_attempt_id, c.total_experience_months AS experience_months,
       (greatest(c.created_at, d.created_at) AT TIME ZONE 'UTC')::date AS last_seen_on, part.languages, s.summary,
       s.summary || app.words(left(p.text, 100000), 'D')  -- a tsvector holds at most 1 MB
       || array_to_tsvector(ARRAY(
           SELECT '=anyone'
           UNION ALL SELECT '=skill ' || unnest(part.skills)
           UNION ALL SELECT '=language ' || unnest(part.languages)
           UNION ALL SELECT '=education ' || level_key FROM app.candidate_education
                     WHERE candidate_id = c.id AND level_key IS NOT NULL
           UNION ALL SELECT * FROM app.word_traits('title', part.title)
           UNION ALL SELECT * FROM app.word_traits('place', part.place)
           UNION ALL SELECT * FROM app.word_traits('employer', part.employers))) AS document
FROM app.candidate c
LEFT JOIN app.candidate_document d ON d.id = c.current_document_id
LEFT JOIN app.intake_parse_content p USING (parse_attempt_id)
CROSS JOIN LATERAL (
    SELECT app.words(c.current_title, 'B') AS title, app.words(c.location_text, 'C') AS place,
           app.words(concat_ws(', ', c.current_employer_name, (
               SELECT left(string_agg(employer_name, ', '), 5000) FROM app.candidate_employment WHERE candidate_id = c.id
           )), 'D') AS employers,
           ARRAY(SELECT label FROM app.candidate_skill WHERE candidate_id = c.id ORDER BY id) AS skills,
           ARRAY(SELECT jsonb_array_elements(p.profile -> 'languages') ->> 'name') AS languages
    OFFSET 0  -- computed once, though used twice
) part
CROSS JOIN LATERAL (
    SELECT app.words(c.display_name, 'A') || part.title || app.words(c.current_employer_name, 'B')
        || app.words(array_to_string(part.skills, ', '), 'C') || part.place AS summary
    OFFSET 0
) s
WHERE c.status_key = 'active';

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
CREATE TRIGGER searchable AFTER UPDATE ON app.candidate_document
FOR EACH ROW EXECUTE FUNCTION app.mark_search_stale('candidate_id');
CREATE TRIGGER searchable AFTER INSERT OR UPDATE OR DELETE ON app.candidate_skill
FOR EACH ROW EXECUTE FUNCTION app.mark_search_stale('candidate_id');
CREATE TRIGGER searchable AFTER INSERT OR UPDATE OR DELETE ON app.candidate_employment
FOR EACH ROW EXECUTE FUNCTION app.mark_search_stale('candidate_id');
CREATE TRIGGER searchable AFTER INSERT OR UPDATE OR DELETE ON app.candidate_education
FOR EACH ROW EXECUTE FUNCTION app.mark_search_stale('candidate_id');

CREATE FUNCTION app.refresh_search() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    DELETE FROM app.candidate_search_index WHERE candidate_id = NEW.candidate_id;
    INSERT INTO app.candidate_search_index SELECT * FROM app.v_search_source WHERE candidate_id = NEW.candidate_id;
    DELETE FROM app.search_stale WHERE candidate_id = NEW.candidate_id;
    RETURN NULL;
END $$;
CREATE CONSTRAINT TRIGGER refresh AFTER INSERT ON app.search_stale
INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION app.refresh_search();
