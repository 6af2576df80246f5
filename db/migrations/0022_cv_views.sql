CREATE VIEW app.v_cv WITH (security_invoker) AS
SELECT c.id AS candidate_id, d.id AS document_id, d.public_id, d.filename, d.received_on, d.parse_attempt_id,
       f.sha256, f.media_type, f.byte_size, p.text, p.profile, p.findings, p.issues
FROM app.candidate c
JOIN app.candidate_document d ON d.id = c.current_document_id
LEFT JOIN app.stored_file f ON f.id = d.stored_file_id
LEFT JOIN app.intake_parse_content p USING (parse_attempt_id);

CREATE VIEW app.v_intake WITH (security_invoker) AS
SELECT i.id, i.public_id, i.reference_code, i.channel_key, i.state, i.problem, i.received_at, i.job_id,
       attachment.filename, attachment.stored_file_id, f.sha256, f.media_type, f.byte_size, f.scan_status,
       i.submitted_by_user_id, person.id AS candidate_id, resolution.job_application_id, u.name AS submitted_by,
       array_remove(ARRAY[i.reference_code, person.reference_code,
                          (SELECT reference_code FROM app.job WHERE id = i.job_id)], NULL) AS subjects,
       EXISTS (SELECT FROM app.candidate_document d
               WHERE d.id = person.current_document_id AND d.stored_file_id = attachment.stored_file_id) AS is_current_cv,
       EXISTS (SELECT FROM app.candidate_document d WHERE d.candidate_id = person.id
               AND d.stored_file_id = attachment.stored_file_id AND d.is_cover_letter) AS is_cover_letter,
       (SELECT max(id) FROM app.intake_parse_attempt WHERE raw_intake_id = i.id AND status <> 'failed') AS parse_attempt_id,
       (SELECT v.version FROM app.intake_parse_attempt a
        JOIN ai.run r ON r.id = a.ai_run_id JOIN ai.model_version v ON v.id = r.model_version_id
        WHERE a.raw_intake_id = i.id ORDER BY a.id DESC LIMIT 1) AS parser_version
FROM app.raw_intake i
LEFT JOIN app.raw_intake_attachment attachment ON attachment.raw_intake_id = i.id
LEFT JOIN app.stored_file f ON f.id = attachment.stored_file_id
LEFT JOIN app.intake_resolution resolution ON resolution.raw_intake_id = i.id AND resolution.candidate_id IS NOT NULL
LEFT JOIN app.candidate filed ON filed.id = resolution.candidate_id
LEFT JOIN app.candidate person ON person.id = coalesce(filed.merged_into_candidate_id, filed.id)
LEFT JOIN app.app_user u ON u.id = i.submitted_by_user_id;

CREATE VIEW app.v_intake_mail WITH (security_invoker) AS
SELECT m.raw_intake_id, m.subject, m.excerpt, m.sender, m.is_sender_confirmed, m.is_report, f.sha256, f.byte_size
FROM app.raw_intake_mail m JOIN app.stored_file f ON f.id = m.original_file_id;
