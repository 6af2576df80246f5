INSERT INTO app.candidate_reference (table_name, column_name, on_merge) VALUES
    ('candidate_access', 'job_application_id', 'follow'),
    ('mail_policy', 'job_application_id', 'follow');
