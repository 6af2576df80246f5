-- Gives the sample's twelve people a past. The audit trail and the AI ledger keep the times at which they were loaded.

CREATE TEMPORARY TABLE past ON COMMIT DROP AS
SELECT a.id, a.candidate_id, a.raw_intake_id,
       now() - step * (position - 1) - interval '31 hours' * (1 + a.id % 4) AS applied_at,
       now() - interval '31 hours' * (1 + a.id % 4) AS entered_at
FROM app.job_application a
JOIN app.v_job_stage USING (job_id, stage_id),
LATERAL (SELECT interval '5 days' + interval '7 hours' * a.id) pace (step);

UPDATE app.raw_intake i SET received_at = applied_at FROM past WHERE i.id = past.raw_intake_id;
UPDATE app.intake_parse_attempt p SET created_at = applied_at FROM past WHERE p.raw_intake_id = past.raw_intake_id;
UPDATE app.intake_resolution r SET decided_at = applied_at FROM past WHERE r.raw_intake_id = past.raw_intake_id;
UPDATE app.candidate c SET created_at = applied_at FROM past WHERE c.id = past.candidate_id;
UPDATE app.candidate_status_history h SET valid_from = applied_at FROM past WHERE h.candidate_id = past.candidate_id;
UPDATE app.candidate_document d SET created_at = applied_at, received_on = applied_at FROM past
WHERE d.candidate_id = past.candidate_id;
UPDATE app.job_application a SET applied_at = past.applied_at, stage_entered_at = entered_at FROM past WHERE a.id = past.id;
UPDATE app.job_application_status_history SET valid_from = applied_at FROM past WHERE job_application_id = past.id;
UPDATE app.job_application_stage_history SET valid_from = applied_at, valid_to = entered_at FROM past
WHERE job_application_id = past.id AND valid_to IS NOT NULL;
UPDATE app.job_application_stage_history SET valid_from = entered_at FROM past
WHERE job_application_id = past.id AND valid_to IS NULL;

-- A score pins the day on which its CV arrived, so these are made again. Nobody's first "undo" reaches the loading.
DELETE FROM app.ats_result_criterion;
DELETE FROM app.ats_result;
SELECT setval('app.ats_result_id', 1, false);
DELETE FROM app.undo_step;
DELETE FROM app.notification;  -- of approvals that are now months old

-- After scoring

UPDATE app.ats_result SET created_at = applied_at FROM past WHERE job_application_id = past.id;
UPDATE app.application_decision d
SET created_at = entered_at, ats_result_id = (SELECT id FROM app.ats_result WHERE job_application_id = past.id)
FROM past WHERE d.job_application_id = past.id;
