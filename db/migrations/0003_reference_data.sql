-- Vocabularies that a company edits. Closed technical sets are CHECK constraints instead.

CREATE TABLE ref.timezone (name text PRIMARY KEY);
INSERT INTO ref.timezone
SELECT name FROM pg_timezone_names
WHERE name = 'UTC' OR name ~ '^(Africa|America|Antarctica|Arctic|Asia|Atlantic|Australia|Europe|Indian|Pacific)/';

CREATE TABLE ref.currency (
    code       char(3) PRIMARY KEY,
    minor_unit smallint NOT NULL CHECK (minor_unit BETWEEN 0 AND 3)  -- an offer's amounts are numeric(15,3)
);
INSERT INTO ref.currency
SELECT unnest('{AED,ARS,AUD,BDT,BRL,CAD,CHF,CNY,COP,CZK,DKK,EGP,EUR,GBP,GHS,HKD,HUF,IDR,ILS,INR,KES,LKR,
               MAD,MXN,MYR,NGN,NOK,NZD,PEN,PHP,PKR,PLN,QAR,RON,RSD,SAR,SEK,SGD,THB,TRY,TWD,UAH,USD,ZAR}'::text[]), 2
UNION ALL
SELECT unnest('{CLP,ISK,JPY,KRW,UGX,VND,XAF,XOF}'::text[]), 0
UNION ALL
SELECT unnest('{BHD,IQD,JOD,KWD,LYD,OMR,TND}'::text[]), 3;

-- Its arguments are a currency column, then the amount columns in that currency.
CREATE FUNCTION ref.check_minor_units() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    entity   jsonb := to_jsonb(NEW);
    unit     text := entity ->> TG_ARGV[0];
    decimals smallint := (SELECT minor_unit FROM ref.currency WHERE code = unit);
BEGIN
    IF EXISTS (SELECT FROM unnest(TG_ARGV[1:]) name, CAST(entity ->> name AS numeric) amount
               WHERE amount <> round(amount, decimals)) THEN
        RAISE '% amounts have % decimal places.', unit, decimals;
    END IF;
    RETURN NEW;
END $$;

CREATE TABLE ref.business_unit (
    id    bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    key   text NOT NULL UNIQUE,
    label text NOT NULL
);
CREATE TABLE ref.department (LIKE ref.business_unit INCLUDING ALL);
GRANT INSERT ON ref.business_unit, ref.department TO talentflow_app;
CALL audit.watch('ref.business_unit');
CALL audit.watch('ref.department');

CREATE TABLE ref.employment_type (LIKE ref.business_unit INCLUDING ALL);
INSERT INTO ref.employment_type (key, label) VALUES
    ('full_time', 'Full time'), ('part_time', 'Part time'), ('contract', 'Contract'),
    ('temporary', 'Temporary'), ('internship', 'Internship');

CREATE TABLE ref.source_channel (LIKE ref.business_unit INCLUDING ALL);
INSERT INTO ref.source_channel (key, label) VALUES
    ('upload', 'CV upload'), ('manual', 'Added by staff'), ('email', 'E-mail'),
    ('careers_site', 'Careers site'), ('internal', 'Internal advert'), ('indeed', 'Indeed'), ('linkedin', 'LinkedIn'),
    ('job_board', 'Job board'), ('referral', 'Referral'), ('agency', 'Agency'), ('campus', 'Campus'),
    ('walk_in', 'Walk-in');

CREATE TABLE ref.education_level (LIKE ref.business_unit INCLUDING ALL);
INSERT INTO ref.education_level (key, label) VALUES
    ('secondary', 'Secondary school'), ('diploma', 'Diploma'), ('bachelor', 'Bachelor''s degree'),
    ('master', 'Master''s degree'), ('doctorate', 'Doctorate');

-- A stage's identity, and its kind, by which jobs are compared. Each pipeline gives it a name and a place.
CREATE TABLE ref.pipeline_stage (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    label       text NOT NULL,  -- the name that it was first given
    kind        text NOT NULL,
    order_index integer NOT NULL GENERATED ALWAYS AS (  -- of its kind. An unknown kind has none, so it is refused.
                    array_position('{applied,screening,assessment,interview,offer,hired}'::text[], kind)) STORED,
    is_terminal boolean NOT NULL GENERATED ALWAYS AS (kind = 'hired') STORED
);
CREATE UNIQUE INDEX ON ref.pipeline_stage (kind) WHERE is_terminal;
INSERT INTO ref.pipeline_stage (label, kind)
SELECT label, lower(label) FROM unnest('{Applied,Screening,Assessment,Interview,Offer,Hired}'::text[]) label;
GRANT INSERT ON ref.pipeline_stage TO talentflow_app;
CALL app.make_immutable('ref.pipeline_stage');

CREATE TABLE ref.application_status (LIKE ref.business_unit INCLUDING ALL, cooling_off_days integer);
INSERT INTO ref.application_status (key, label, cooling_off_days) VALUES
    ('active', 'Active', NULL), ('hired', 'Hired', 90), ('rejected', 'Rejected', 90), ('withdrawn', 'Withdrawn', 0),
    ('merged', 'Merged into another application', 0), ('transferred', 'Transferred to another job', 0);

-- A reason's cooling-off, where it has one, replaces that of the status.
CREATE TABLE ref.rejection_reason (LIKE ref.business_unit INCLUDING ALL, cooling_off_days integer);
INSERT INTO ref.rejection_reason (key, label, cooling_off_days) VALUES
    ('missing_skills', 'Missing required skills', NULL), ('not_enough_experience', 'Not enough experience', NULL),
    ('stronger_candidates', 'Stronger candidates', NULL), ('salary_expectations', 'Salary expectations', NULL),
    ('location', 'Location', NULL), ('no_response', 'No response', 30), ('role_filled', 'Role filled', 30),
    ('other', 'Other', NULL);
