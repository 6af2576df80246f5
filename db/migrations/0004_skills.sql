-- Skills from ESCO's and O*NET's files, as they were read. Every later version of the vocabulary includes them.
CREATE TABLE ref.imported_skill (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    filename    text NOT NULL,
    concept     text NOT NULL,
    label       text NOT NULL,
    other_names text[] NOT NULL
);

-- A score pins the version of the skills vocabulary that it was matched with, so versions never change.
-- Each is one release's own skills (bundled_hash) and the imported ones up to an id (0 for none).
CREATE TABLE ref.vocabulary_version (
    id               bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    content_hash     bytea NOT NULL,
    bundled_hash     bytea NOT NULL,
    imported_through bigint NOT NULL,
    created_at       timestamptz NOT NULL DEFAULT now(),
    UNIQUE (bundled_hash, imported_through)
);
CREATE TABLE ref.skill (
    id                    bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    vocabulary_version_id bigint NOT NULL REFERENCES ref.vocabulary_version,
    label                 text NOT NULL,
    aliases               text[] NOT NULL,
    implies               text[] NOT NULL DEFAULT '{}',
    is_certificate        boolean NOT NULL DEFAULT false,
    unless_near           text[] NOT NULL DEFAULT '{}',
    UNIQUE (vocabulary_version_id, label)
);
GRANT INSERT ON ref.imported_skill, ref.vocabulary_version, ref.skill TO talentflow_app;
CALL app.make_immutable('ref.imported_skill');
CALL app.make_immutable('ref.vocabulary_version');
CALL app.make_immutable('ref.skill');
CREATE TRIGGER with_its_parent AFTER INSERT ON ref.skill REFERENCING NEW TABLE AS added
FOR EACH STATEMENT EXECUTE FUNCTION app.require_new_parent('ref.vocabulary_version', 'vocabulary_version_id');
