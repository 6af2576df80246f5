"""A made-up 2024 on the sample's six jobs, kept as plain Python so that figures can be worked out without SQL."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from random import Random

import psycopg

STAGES = ["Applied", "Screening", "Assessment", "Interview", "Offer", "Hired"]
SOURCES = {"upload": "CV upload", "manual": "Added by staff", "email": "E-mail"}
DEPARTMENTS = dict(enumerate(["Engineering", "Data", "Design", "Marketing", "Operations", "Finance"], 1))
OPENED = datetime(2023, 11, 20, 9, tzinfo=UTC)
HANDOVER = datetime(2024, 5, 31, 23, tzinfo=UTC)
"""Helen owned the first job until then."""


@dataclass
class Applicant:
    id: int
    job: int
    source: str
    path: list[tuple[int, datetime]]
    """Each stage, from 0, with the time of entering it."""
    status: str
    ended: datetime | None
    interviews: list[datetime]
    offer: tuple[datetime, str, datetime, int] | None
    """When it was sent, what became of it and when, and its pay."""

    @property
    def applied(self):
        return self.path[0][1]

    @property
    def furthest(self):
        return max(stage for stage, _ in self.path)

    def owner_at(self, instant):
        if self.job == 1 and instant < HANDOVER:
            return "Helen Park"
        return "Maya Okafor" if self.job in (1, 2, 4) else "Jonas Weber"


def make_up(count=240):
    random = Random(2024)
    return [_applicant(random, id) for id in range(1001, 1001 + count)]


def _applicant(random, id):
    """Most apply within hours of a month's end, and many are hired on one, where zones disagree."""

    def month_end(month):
        return datetime(2024 + month // 12, month % 12 + 1, 1, tzinfo=UTC) + timedelta(
            minutes=30 * random.randint(-20, 20)
        )

    month = random.randrange(12)
    path = [(0, month_end(month) + timedelta(days=random.choice([0, 0, 0, 5])))]
    while path[-1][0] < 4 and len(path) < 6 and random.random() < 0.75:
        stage = min(4, abs(path[-1][0] + random.choice([1, 1, 1, 1, 2, -1])))
        path.append((stage, path[-1][1] + timedelta(minutes=random.randint(3000, 9000))))
    stage, ended = path[-1][0], month_end(month + 2)
    status = random.choice(["hired"] * 6 * (stage == 4) + ["rejected", "rejected", "withdrawn", "active"])
    outcome = {"hired": "accepted", "withdrawn": "declined", "rejected": "rescinded", "active": "expired"}[status]
    offer = (sent := path[-1][1] + timedelta(hours=7), outcome, sent + timedelta(hours=id % 90 + 1), 50_000 + id * 7)
    interviews = [at + timedelta(hours=id % 40 + 1) for each, at in path if each == 3]
    path += [(5, ended)] * (status == "hired")
    ended = None if status == "active" else ended
    source = random.choice(["upload"] * 5 + ["email"] * 3 + ["manual"])
    return Applicant(id, random.randint(1, 6), source, path, status, ended, interviews, offer if stage == 4 else None)


def load(company, applicants):
    with psycopg.connect(company.url) as owner, owner.pipeline():

        def insert(table, **values):
            marks = ", ".join(["%s"] * len(values))
            statement = f"INSERT INTO app.{table} ({', '.join(values)}) OVERRIDING SYSTEM VALUE VALUES ({marks})"
            owner.execute(statement, list(values.values()))

        owner.execute("SET LOCAL session_replication_role = replica")
        owner.execute("UPDATE app.job_version SET created_at = %s", [OPENED])
        owner.execute(
            "UPDATE app.job_assignment SET valid_from = CASE job_id WHEN 1 THEN %s ELSE %s END", [HANDOVER, OPENED]
        )
        insert(
            "job_assignment", job_id=1, user_id=1, role_key="primary_recruiter", valid_from=OPENED, valid_to=HANDOVER
        )
        for each in applicants:
            _insert_application(insert, each)
            for at in each.interviews:
                _insert_interview(insert, each, at, "scheduled")
                _insert_interview(insert, each, at - timedelta(minutes=50), "cancelled")
            if each.offer:
                _insert_offer(insert, each)


def _insert_application(insert, each):
    id, name, (stage, entered) = each.id, f"Person {each.id}", each.path[-1]
    insert("raw_intake", id=id, channel_key=each.source, payload_sha256=name.encode(), job_id=each.job)
    insert("candidate", id=id, full_name_original=name, display_name=name, created_from_raw_intake_id=id)
    insert(
        "job_application", id=id, candidate_id=id, job_id=each.job, raw_intake_id=id, stage_id=stage + 1,
        stage_entered_at=entered, status_key=each.status, rejection_reason_id=1 if each.status == "rejected" else None,
        applied_at=each.applied, terminal_at=each.ended,
    )  # fmt: skip
    for (stage, at), (_, left) in zip(each.path, [*each.path[1:], (None, None)], strict=True):
        insert("job_application_stage_history", job_application_id=id, stage_id=stage + 1, valid_from=at, valid_to=left)


def _insert_interview(insert, each, at, status):
    insert(
        "interview", job_application_id=each.id, title="Interview", mode="video", starts_at=at, status_key=status,
        ends_at=at + timedelta(hours=1), scheduling_timezone="UTC", local_start_wall=at, candidate_timezone="UTC",
        organiser_user_id=1,
    )  # fmt: skip


def _insert_offer(insert, each):
    """Each was sent a second time before it was settled."""
    id, (sent, outcome, settled, pay) = each.id, each.offer
    again = sent + timedelta(minutes=20)
    insert("offer", id=id, job_application_id=id, status_key=outcome, issued_version_id=id, expires_at=settled)
    insert(
        "offer_version", id=id, offer_id=id, version_no=1, job_version_id=each.job, created_by_user_id=1,
        currency_code="GBP" if each.job < 4 else "USD", base_amount=pay, period="year",
    )  # fmt: skip
    for status, start, end in (("issued", sent, again), ("issued", again, settled), (outcome, settled, None)):
        insert("offer_status_history", offer_id=id, status_key=status, valid_from=start, valid_to=end)
