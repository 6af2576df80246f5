-- A score pins the version of the skills vocabulary that it was matched with, so versions never change.
CREATE TABLE ref.vocabulary_version (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    content_hash bytea NOT NULL UNIQUE,
    created_at   timestamptz NOT NULL DEFAULT now()
);
CREATE TABLE ref.skill (
    id                    bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    vocabulary_version_id bigint NOT NULL REFERENCES ref.vocabulary_version,
    label                 text NOT NULL,
    aliases               text[] NOT NULL,
    implies               text[] NOT NULL DEFAULT '{}',
    is_certificate        boolean NOT NULL DEFAULT false,
    UNIQUE (vocabulary_version_id, label)
);
GRANT INSERT ON ref.vocabulary_version, ref.skill TO talentflow_app;
CALL app.make_immutable('ref.vocabulary_version');
CALL app.make_immutable('ref.skill');
CREATE TRIGGER with_its_parent AFTER INSERT ON ref.skill REFERENCING NEW TABLE AS added
FOR EACH STATEMENT EXECUTE FUNCTION app.require_new_parent('ref.vocabulary_version', 'vocabulary_version_id');
