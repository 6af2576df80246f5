-- What needs a person. It is worked out when asked for, so nothing on it is ever stale.

INSERT INTO ai.capability VALUES ('next_step', 'Suggesting next steps', false);

-- How many days someone may wait in each kind of stage, and without hearing from us. Zero is no limit.
CREATE TABLE app.waiting_limit (
    id   bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    key  text NOT NULL UNIQUE,
    days integer NOT NULL CHECK (days BETWEEN 0 AND 365)
);
INSERT INTO app.waiting_limit (key, days) VALUES
    ('applied', 7), ('screening', 7), ('assessment', 10), ('interview', 14), ('offer', 10), ('silence', 14);
GRANT UPDATE (days) ON app.waiting_limit TO talentflow_app;
CALL audit.watch('app.waiting_limit');

CREATE TABLE app.morning_agenda (
    user_id bigint PRIMARY KEY REFERENCES app.app_user,
    sent_on date NOT NULL
);
GRANT INSERT, UPDATE (sent_on) ON app.morning_agenda TO talentflow_app;

CREATE TABLE app.approval_reminder (
    id                 bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    step_id            bigint NOT NULL REFERENCES app.approval_step,
    created_by_user_id bigint NOT NULL REFERENCES app.app_user DEFAULT app.acting_user(),
    created_at         timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON app.approval_reminder (step_id);
GRANT INSERT ON app.approval_reminder TO talentflow_app;
CALL audit.watch('app.approval_reminder');

CREATE INDEX ON app.job_application (job_id, stage_id, stage_entered_at) INCLUDE (id, applied_at) WHERE status_key = 'active';
CREATE INDEX ON app.verdict (job_application_id) WHERE answer <> 'yes' AND NOT is_opinion;
CREATE INDEX ON app.mail_message (due_at) INCLUDE (job_application_id, state) WHERE job_application_id IS NOT NULL;
CREATE INDEX ON app.mail_message (created_at) WHERE state = 'received';

-- Each step of a job's or an offer's approval whose turn it is.
CREATE VIEW app.v_waiting_step WITH (security_invoker) AS
SELECT w.*, s.submitted_by_user_id,
       greatest(s.created_at, (SELECT max(d.decided_at) FROM app.approval_step e JOIN app.approval_decision d ON d.step_id = e.id
                               WHERE e.submission_id = s.id)) AS since,
       (SELECT max(created_at) FROM app.approval_reminder WHERE step_id = w.id) AS reminded_at
FROM (SELECT d.waiting_step_id AS id, d.job_id, NULL::bigint AS application_id, NULL::bigint AS candidate_id
      FROM app.job_draft d JOIN app.v_live_job j ON j.id = d.job_id WHERE d.waiting_step_id IS NOT NULL
      UNION ALL
      SELECT o.waiting_step_id, a.job_id, a.id, a.candidate_id
      FROM app.offer o JOIN app.job_application a ON a.id = o.job_application_id WHERE o.waiting_step_id IS NOT NULL) w
JOIN app.approval_step step ON step.id = w.id
JOIN app.job_submission s ON s.id = step.submission_id;

-- Active applicants who have had a mail lately or have one coming, or who have an interview in that time or later.
CREATE FUNCTION app.in_touch(since timestamptz) RETURNS TABLE (application_id bigint) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT job_application_id FROM app.mail_message
    WHERE due_at >= since AND job_application_id IS NOT NULL AND state IN ('waiting', 'sending', 'sent', 'captured')
    UNION ALL
    SELECT job_application_id FROM app.interview WHERE starts_at >= since AND status_key = 'scheduled';
END;

CREATE TYPE app.agenda_line AS (
    kind text, user_id bigint, job_id bigint, application_id bigint, candidate_id bigint,
    number bigint, at timestamptz, label text, days integer, late bigint
);

-- The functions below say whose each line is, and the caller keeps those within that person's permissions. They are in
-- PL/pgSQL, with one plan for everyone, because planning them takes longer than running them. `people` is the person
-- who asks, and then those whom they cover.

-- One line a job or a stage, however many applicants it has. They are read from an index alone, and each IN is a hash
-- that is built once, so no applicant is looked up unless they have an owner of their own, or a no or a maybe.
CREATE FUNCTION app.agenda_of_applicants(people bigint[]) RETURNS SETOF app.agenda_line
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan SET work_mem = '64MB' AS $$
DECLARE
    silence     integer := (SELECT nullif(days, 0) FROM app.waiting_limit WHERE key = 'silence');
    quiet_since timestamptz := now() - silence * interval '1 day';
BEGIN
    RETURN QUERY
    WITH own AS MATERIALIZED (
        SELECT a.id, a.job_id, a.stage_id, a.stage_entered_at, a.applied_at, o.user_id
        FROM app.v_own_owner o JOIN app.job_application a USING (id) WHERE o.user_id = ANY (people) AND a.status_key = 'active'
    ), desk AS (
        SELECT id AS job_id, current_primary_recruiter_id AS user_id, true AS is_whole FROM app.job
        WHERE status_key = 'open' AND current_primary_recruiter_id = ANY (people)
        UNION
        SELECT job_id, user_id, false FROM own JOIN app.job j ON j.id = job_id WHERE j.status_key = 'open'
    ), stage AS MATERIALIZED (
        SELECT d.user_id, d.job_id, s.kind, s.label, l.days, t.late_before, n.*
        FROM desk d JOIN app.v_job_stage s USING (job_id) JOIN app.waiting_limit l ON l.key = s.kind,
        LATERAL (SELECT now() - nullif(l.days, 0) * interval '1 day' AS late_before OFFSET 0) t,
        LATERAL (
            SELECT count(*) AS number, count(*) FILTER (WHERE stage_entered_at <= t.late_before) AS late,
                   count(*) FILTER (WHERE applied_at < quiet_since
                                      AND id NOT IN (SELECT * FROM app.in_touch(quiet_since))) AS unheard,
                   min(stage_entered_at) AS oldest,
                   array_agg(id) FILTER (WHERE id IN (SELECT job_application_id FROM app.verdict
                                                      WHERE answer <> 'yes' AND NOT is_opinion)) AS doubted
            FROM (SELECT id, stage_entered_at, applied_at FROM app.job_application a
                  WHERE d.is_whole AND (a.job_id, a.stage_id) = (s.job_id, s.stage_id) AND a.status_key = 'active'
                    AND id NOT IN (SELECT id FROM app.v_own_owner)
                  UNION ALL
                  SELECT id, stage_entered_at, applied_at FROM own
                  WHERE NOT d.is_whole AND (own.job_id, own.stage_id, own.user_id) = (s.job_id, s.stage_id, d.user_id)) a) n
    ), total AS MATERIALIZED (
        SELECT s.user_id, s.job_id, s.kind, s.label, s.days, min(s.oldest) AS oldest, sum(s.unheard) AS unheard,
               sum(sorted.noes) AS noes, sum(s.number - sorted.number)::bigint AS unsorted,
               sum(s.late - CASE s.kind WHEN 'applied' THEN sorted.late ELSE 0 END)::bigint AS late
        FROM stage s, LATERAL (
            SELECT count(DISTINCT a.id) AS number,
                   count(DISTINCT a.id) FILTER (WHERE a.stage_entered_at <= s.late_before) AS late,
                   count(*) FILTER (WHERE v.answer = 'no' AND v.user_id = people[1]) AS noes
            FROM app.v_standing_verdict v JOIN app.job_application a ON a.id = v.job_application_id
            WHERE s.doubted IS NOT NULL AND v.job_application_id = ANY (s.doubted) AND v.answer <> 'yes' AND NOT v.is_opinion
        ) sorted
        GROUP BY 1, 2, 3, 4, 5
    )
    SELECT CASE kind WHEN 'applied' THEN 'new_applicants' ELSE 'waiting' END, user_id, job_id, NULL::bigint, NULL::bigint,
           CASE kind WHEN 'applied' THEN unsorted ELSE late END, oldest, label, days, late
    FROM total WHERE CASE kind WHEN 'applied' THEN unsorted ELSE late END > 0
    UNION ALL
    SELECT 'unheard', user_id, job_id, NULL, NULL, sum(unheard)::bigint, min(oldest), NULL, silence, NULL
    FROM total GROUP BY user_id, job_id HAVING sum(unheard) > 0
    UNION ALL
    SELECT 'noes', people[1], job_id, NULL, NULL, sum(noes)::bigint, NULL, NULL, NULL, NULL
    FROM total GROUP BY job_id HAVING sum(noes) > 0;
END $$;

-- These stay with the person, whoever covers for them. An approval names its own stand-ins.
CREATE FUNCTION app.agenda_of_person(me bigint) RETURNS SETOF app.agenda_line
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    IF EXISTS (SELECT FROM app.role_grant WHERE user_id = me AND revoked_at IS NULL
                                            AND role_key IN ('hiring_manager', 'department_head', 'hr_administrator')) THEN
        RETURN QUERY
        SELECT CASE WHEN w.application_id IS NULL THEN 'job_approval' ELSE 'offer_approval' END, me, w.job_id,
               w.application_id, w.candidate_id, 1::bigint, w.since,
               (SELECT name FROM app.app_user WHERE id = t.for_user_id), NULL::int, NULL::bigint
        FROM app.v_waiting_step w, app.takers_of(w.id) t
        WHERE t.user_id = me AND w.job_id = ANY (ARRAY(SELECT job_id FROM app.v_job_in_scope WHERE user_id = me));
    END IF;
    RETURN QUERY
    SELECT CASE WHEN me = ANY (i.panel_user_ids) THEN 'interview' ELSE 'interview_arranged' END, me, i.job_id,
           i.job_application_id, i.candidate_id, 1::bigint, i.starts_at, i.title, NULL::int, NULL::bigint
    FROM app.v_interview i
    WHERE i.starts_at BETWEEN now() - interval '1 day' AND now() + interval '7 days' AND i.status = 'scheduled'
      AND (i.organiser_user_id = me OR EXISTS (SELECT FROM app.interview_participant WHERE (interview_id, user_id) = (i.id, me)))
    UNION ALL
    SELECT 'feedback', me, job_id, job_application_id, candidate_id, 1, min(since), NULL, NULL, NULL
    FROM app.v_scorecard_owed WHERE user_id = me GROUP BY job_id, job_application_id, candidate_id
    UNION ALL
    SELECT 'opinions', me, job_id, NULL, NULL, count(*), min(asked_at), string_agg(DISTINCT asked_by, ' and '), NULL, NULL
    FROM app.v_opinion_owed WHERE user_id = me GROUP BY job_id
    UNION ALL
    SELECT 'no_owner', me, j.id, NULL, NULL, 1, j.created_at, NULL, NULL, NULL FROM app.job j
    WHERE j.status_key = 'open' AND NOT EXISTS (
        SELECT FROM app.role_grant WHERE user_id = j.current_primary_recruiter_id AND revoked_at IS NULL);
END $$;

CREATE FUNCTION app.agenda_of_owners(people bigint[]) RETURNS SETOF app.agenda_line
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN QUERY
    SELECT next.kind, o.owner_id, o.job_id, o.job_application_id, o.candidate_id, 1::bigint,
           CASE next.kind WHEN 'offer_to_issue' THEN o.approved_at WHEN 'offer_expiring' THEN o.expires_at ELSE o.status_since END,
           o.state, NULL::int, NULL::bigint
    FROM app.v_offer o, LATERAL (
        SELECT CASE WHEN o.is_open AND o.approval = 'approved' THEN 'offer_to_issue'
                    WHEN o.is_open AND o.approval = 'sent_back' THEN 'offer_sent_back'
                    WHEN o.is_open AND o.approval <> 'issued' THEN NULL  -- it is being revised
                    WHEN o.state = 'accepted' THEN 'offer_accepted'
                    WHEN o.state IN ('negotiating', 'declined', 'reneged', 'expired') THEN 'offer_answered'
                    WHEN o.state = 'issued' AND o.expires_at < now() + interval '3 days' THEN 'offer_expiring' END AS kind) next
    WHERE next.kind IS NOT NULL AND o.id = ANY (ARRAY(
        SELECT f.id FROM (SELECT max(id) AS id, job_application_id FROM app.offer GROUP BY 2) f,
        -- One by one, or the planner reads every active application to find the few with an offer.
        LATERAL (SELECT id FROM app.job_application WHERE id = f.job_application_id AND status_key = 'active' OFFSET 0) a,
        LATERAL (SELECT FROM app.v_application_owner WHERE id = a.id AND user_id = ANY (people) OFFSET 0) owner))
    UNION ALL
    SELECT CASE WHEN application_id IS NULL THEN 'job_to_chase' ELSE 'offer_to_chase' END, submitted_by_user_id, job_id,
           application_id, candidate_id, 1, since, NULL, NULL, NULL
    FROM app.v_waiting_step WHERE submitted_by_user_id = ANY (people) AND greatest(since, reminded_at) < now() - interval '2 days'
    UNION ALL
    SELECT 'assessment', user_id, job_id, job_application_id, candidate_id, 1, since, name, NULL, NULL
    FROM app.v_assessment_awaiting_result WHERE user_id = ANY (people)
    UNION ALL
    SELECT 'reply', whose.user_id, m.job_id, m.job_application_id, m.candidate_id, count(*), min(m.created_at), NULL, NULL, NULL
    FROM app.mail_message m, LATERAL (
        SELECT coalesce((SELECT user_id FROM app.v_application_owner WHERE id = m.job_application_id),
                        (SELECT author_user_id FROM app.mail_message WHERE id = m.answers_id)) AS user_id OFFSET 0) whose
    WHERE m.state = 'received' AND m.created_at > now() - interval '14 days' AND NOT m.is_dealt_with
      AND whose.user_id = ANY (people) AND NOT EXISTS (
          SELECT FROM app.mail_message ours WHERE ours.candidate_id = m.candidate_id AND ours.id > m.id
                                              AND ours.raw_intake_id IS NULL AND ours.state <> 'cancelled')
    GROUP BY 2, 3, 4, 5
    UNION ALL
    SELECT CASE WHEN none_suited_at IS NULL THEN 'unbooked' ELSE 'no_time_suits' END, organiser_user_id, job_id,
           job_application_id, candidate_id, 1, coalesce(none_suited_at, created_at), NULL, NULL, NULL
    FROM app.v_booking_invite b
    WHERE organiser_user_id = ANY (people) AND closes_at > now() - interval '7 days' AND status IN ('open', 'expired')
      AND NOT has_booked AND (none_suited_at IS NOT NULL OR created_at < now() - interval '3 days')
      AND EXISTS (SELECT FROM app.v_active_application WHERE id = b.job_application_id)
      AND NOT EXISTS (SELECT FROM app.booking_invite WHERE job_application_id = b.job_application_id AND id > b.id)
    UNION ALL
    SELECT 'mail_problems', author_user_id, job_id, NULL, NULL, count(*), min(changed_at), NULL, NULL, NULL
    FROM app.mail_message
    WHERE state IN ('failed', 'bounced', 'unknown', 'held') AND NOT is_dealt_with AND candidate_id IS NOT NULL
      AND author_user_id = ANY (people) GROUP BY 2, 3
    UNION ALL
    SELECT 'inbox', whose, i.job_id, NULL, NULL, count(*), min(i.received_at), NULL, NULL, NULL
    FROM app.raw_intake i LEFT JOIN app.job j ON j.id = i.job_id,
         coalesce(j.current_primary_recruiter_id, i.submitted_by_user_id, people[1]) whose
    WHERE i.state = 'needs_review' AND whose = ANY (people) GROUP BY 2, 3;
END $$;

-- Signs that an application could take a step forward, for the longest waiting of each job that has no open task.
CREATE FUNCTION app.next_steps(people bigint[]) RETURNS SETOF app.agenda_line
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    jobs bigint[] := ARRAY(SELECT id FROM app.job WHERE status_key = 'open' AND current_primary_recruiter_id = ANY (people));
BEGIN
    IF jobs = '{}' THEN
        RETURN;
    END IF;
    RETURN QUERY
    WITH sign (kind, id, at, label, number) AS (
        (SELECT 'arrange_' || s.kind, a.id, a.stage_entered_at, s.label, 1::bigint
         FROM app.v_job_stage s, LATERAL (
             SELECT id, stage_entered_at FROM app.job_application a
             WHERE (a.job_id, a.stage_id) = (s.job_id, s.stage_id) AND a.status_key = 'active'
               AND a.stage_entered_at < now() - interval '1 day'
               AND NOT CASE s.kind
                   WHEN 'assessment' THEN EXISTS (SELECT FROM app.assessment WHERE job_application_id = a.id)
                   WHEN 'offer' THEN EXISTS (SELECT FROM app.offer WHERE job_application_id = a.id)
                   ELSE EXISTS (SELECT FROM app.interview WHERE job_application_id = a.id AND status_key = 'scheduled')
                        OR EXISTS (SELECT FROM app.booking_invite WHERE job_application_id = a.id AND closes_at > now()) END
             ORDER BY stage_entered_at DESC LIMIT 2) a
         WHERE s.job_id = ANY (jobs) AND s.kind IN ('assessment', 'interview', 'offer')
         ORDER BY s.kind DESC, a.stage_entered_at DESC LIMIT 12)
        UNION ALL
        (SELECT 'look_at', a.id, a.stage_entered_at, s.label, round(r.overall_score)::bigint
         FROM (SELECT id, job_id, stage_id, stage_entered_at FROM app.job_application
               WHERE applied_at > now() - interval '14 days' AND job_id + 0 = ANY (jobs) AND status_key = 'active'
               ORDER BY applied_at DESC LIMIT 200) a
         JOIN app.v_job_stage s ON (s.job_id, s.stage_id, s.kind) = (a.job_id, a.stage_id, 'applied')
         CROSS JOIN LATERAL (SELECT overall_score FROM app.v_current_score
                             WHERE job_application_id = a.id AND band = 'strong' OFFSET 0) r
         WHERE NOT EXISTS (SELECT FROM app.verdict WHERE job_application_id = a.id)
         ORDER BY r.overall_score DESC, a.id LIMIT 2)
    )
    SELECT sign.kind, o.user_id, a.job_id, a.id, a.candidate_id, sign.number, sign.at, sign.label, NULL::int, NULL::bigint
    FROM sign, LATERAL (SELECT * FROM app.job_application WHERE id = sign.id OFFSET 0) a,
         LATERAL (SELECT user_id FROM app.v_application_owner WHERE id = sign.id OFFSET 0) o
    WHERE NOT EXISTS (SELECT FROM app.task WHERE candidate_id = a.candidate_id AND done_at IS NULL AND deleted_at IS NULL);
END $$;

-- Their own lines, and those that they cover.
CREATE FUNCTION app.agenda(me bigint, with_next_steps boolean) RETURNS SETOF app.agenda_line LANGUAGE plpgsql STABLE AS $$
DECLARE
    people bigint[] := me || ARRAY(SELECT absent_user_id FROM app.v_cover WHERE covering_user_id = me);
BEGIN
    RETURN QUERY
    SELECT * FROM (
        SELECT * FROM app.agenda_of_person(me)
        UNION ALL SELECT * FROM app.agenda_of_owners(people)
        UNION ALL SELECT * FROM app.agenda_of_applicants(people)
        UNION ALL SELECT * FROM app.next_steps(people) WHERE with_next_steps) line
    WHERE line.user_id = me
       OR (line.user_id, line.job_id) IN (SELECT absent_user_id, job_id FROM app.v_covered_job WHERE covering_user_id = me);
END $$;

-- When their previous visit ended. A visit is a run of their own actions with no gap of an hour.
CREATE FUNCTION app.last_here(me bigint) RETURNS timestamptz LANGUAGE plpgsql STABLE AS $$
DECLARE
    arrived timestamptz := now();
    earlier timestamptz;
BEGIN
    LOOP
        earlier := (SELECT min(occurred_at) FROM audit.audit_event
                    WHERE coalesce(actor_user_id, on_behalf_of_user_id) = me AND actor_kind = 'user'
                      AND occurred_at >= arrived - interval '1 hour' AND occurred_at < arrived);
        EXIT WHEN earlier IS NULL;
        arrived := earlier;
    END LOOP;
    RETURN (SELECT max(occurred_at) FROM audit.audit_event
            WHERE coalesce(actor_user_id, on_behalf_of_user_id) = me AND actor_kind = 'user' AND occurred_at < arrived);
END $$;
