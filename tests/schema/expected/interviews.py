from tests.schema.cast import MAYA
from tests.schema.expected.applications import REJECT

INSERT = "app.interview app.interview_participant app.time_off app.working_hours"
DELETE = "app.interview_participant app.time_off app.working_hours"
UPDATE = {
    "app.interview": """title mode location starts_at ends_at scheduling_timezone local_start_wall candidate_timezone
                        status_key missed_by revision"""
}
IMMUTABLE = {"app.interview_status_history": "valid_to", "app.interview_slot": "valid_to"}


def book(application, hour, zone="UTC"):
    """An hour with Maya."""
    return f"""
        WITH new AS (
            INSERT INTO app.interview (job_application_id, title, mode, starts_at, ends_at, scheduling_timezone,
                                       local_start_wall, candidate_timezone, organiser_user_id)
            VALUES ({application}, 'Interview', 'video', '2100-01-04 {hour}:00Z', '2100-01-04 {hour + 1}:00Z', '{zone}',
                    '2100-01-04 {hour}:00', 'UTC', {MAYA}) RETURNING *)
        INSERT INTO app.interview_participant (interview_id, user_id, starts_at, ends_at)
        SELECT id, {MAYA}, starts_at, ends_at FROM new;"""


OVERRUN = "UPDATE app.interview SET ends_at = ends_at + interval '1 minute' WHERE job_application_id = 1"

FORBIDDEN = [
    ("a panellist is booked once", "user", book(1, 9) + book(2, 9), "one_place_at_a_time"),
    ("nor by a change of time", "user", book(1, 9) + book(2, 10) + OVERRUN, "one_place_at_a_time"),
    ("interview.bookable", "user", book(1, 9) * 2, "The candidate has another interview"),
    ("interview.bookable", "user", f"{REJECT}; {book(1, 9)}", "That application has ended"),
    ("a zone is an IANA name", "user", book(1, 9, "PST"), "scheduling_timezone_fkey"),
]
