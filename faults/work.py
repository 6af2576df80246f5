"""What the staff do, and the ledger of what TalentFlow acknowledged, to be held against what it has in the end."""

import base64
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from faults.processes import require, wait_for
from faults.site import JOB, Site

_CVS, _ROWS, _MERGES, _MAILS = 8, 1050, 2, 2
"""A sheet of over 1,000 rows is imported by the worker, in parts."""
_CV = """{name}
{email}

Experience
Backend Engineer, {employer} Systems
Jan {year} - Present
- Built services in {skills}.

Education
BSc Physics, University of Bristol, 2009
"""
_OWNER = """SELECT c.reference_code FROM app.candidate_email e JOIN app.candidate c ON c.id = e.candidate_id
            WHERE address_original = %s"""
_BUSY = """
    SELECT array_agg(DISTINCT task_name) FROM procrastinate_jobs
    WHERE status IN ('todo', 'doing') AND (
        attempts > 0 OR NOT args ? 'timestamp' OR worker_id IS NULL AND status = 'doing'
        OR worker_id IN (SELECT id FROM procrastinate_workers WHERE last_heartbeat < now() - interval '15 seconds'))
"""
_UNSETTLED = """SELECT (SELECT count(*) FROM app.mail_message WHERE state IN ('waiting', 'sending'))
                     + (SELECT count(*) FROM app.loose_file)"""
_APPLIED = """
    SELECT address_original, count(*) FROM app.candidate_email JOIN app.job_application USING (candidate_id)
    WHERE status_key = 'active' GROUP BY 1
"""
_OUTDATED = """
    SELECT count(*) FROM app.v_scorable s
    JOIN app.job_scoring_assignment bound ON bound.job_id = s.job_id AND bound.valid_to IS NULL
    WHERE NOT EXISTS (SELECT FROM app.ats_result WHERE job_application_id = s.id AND is_current
                                                   AND scoring_config_version_id = bound.scoring_config_version_id)
"""
_SCORED_TWICE = "SELECT job_application_id FROM app.ats_result GROUP BY 1, input_fingerprint HAVING count(*) > 1"
_MAIL = "SELECT subject, state FROM app.mail_message JOIN app.mail_content USING (id) WHERE subject ~ '^Question'"


@dataclass
class Work:
    site: Site
    random: Random
    delivered: Callable[[], list[str]]
    """The subject of each mail that reached the outside."""
    cvs: dict[str, str] = field(default_factory=dict)
    """By e-mail address."""
    rows: list[str] = field(default_factory=list)
    merged: list[str] = field(default_factory=list)
    rescores: int = 0
    mails: list[str] = field(default_factory=list)
    notes: dict[str, bool] = field(default_factory=dict)
    """Whether each was acknowledged. One that was not may or may not be there."""

    def upload_cvs(self, count: int = _CVS) -> None:
        cvs = dict(self.new_cv() for _ in range(count))
        self.site.do("intake.upload", job=JOB, files=[as_file(f"{email}.txt", cv) for email, cv in cvs.items()])
        self.cvs |= cvs

    def import_a_sheet(self) -> None:
        importing = "SELECT count(*) FROM app.import_batch WHERE state = 'importing'"
        wait_for("the last import", lambda: not self.site.value(importing))
        people = [self._person() for _ in range(_ROWS)]
        sheet = "Name,Email,Stage\n" + "".join(f"{name},{email},Screening\n" for name, email in people)
        self.site.do("intake.import", job=JOB, files=[as_file("people.csv", sheet)])
        self.rows += [email for _, email in people]

    def rescore(self) -> None:
        self.site.do("scoring.configure", job=JOB, strong_from=61 + self.rescores)
        self.rescores += 1

    def merge(self) -> None:
        for _ in range(_MERGES):
            kept, other = self._untouched()[:2]
            codes = {"candidate": self.code_of(kept), "duplicate": self.code_of(other)}
            note = f"Note {len(self.notes)}"
            answer = self.site.request("/api/v1/candidate.note", {"candidate": codes["duplicate"], "text": note})
            self.notes[note] = bool(answer and answer.is_success)
            self.site.do("duplicate.merge", **codes, reason="They applied twice")
            self.merged += [kept, other]

    def send_mail(self) -> None:
        for email in self._untouched()[-_MAILS:]:
            subject = f"Question {len(self.mails)}"
            self.site.do("message.send", candidate=self.code_of(email), subject=subject, text="Are you free on Friday?")
            self.mails.append(subject)

    def new_cv(self) -> tuple[str, str]:
        (name, email), skills = self._person(), self.random.choice(["Python", "PostgreSQL", "Python and PostgreSQL"])
        year = self.random.randrange(2010, 2024)
        return email, _CV.format(name=name, email=email, employer=self._word(), year=year, skills=skills)

    def code_of(self, email: str) -> str:
        return str(wait_for(f"the CV of {email} to be read", lambda: self.site.sql(_OWNER, email))[0][0])

    def check(self, *, may_be_in_doubt: bool = False) -> None:
        """Nobody touches the queue: whatever was cut off has to resume by itself."""
        site = self.site
        site.until_ready()
        wait_for("the queue and outbox to empty", lambda: not (site.value(_BUSY) or site.value(_UNSETTLED)), every=2)
        failed = site.sql("SELECT task_name FROM procrastinate_jobs WHERE status = 'failed'")
        require(not failed, "every job has run, and none was given up", failed)
        self.check_records()
        states, arrived = site.sql(_MAIL), Counter(each for each in self.delivered() if each.startswith("Question"))
        shown = {state for _, state in states}
        is_once = arrived == Counter(self.mails) == Counter(subject for subject, _ in states)
        is_known = shown <= ({"sent", "unknown", "held"} if may_be_in_doubt else {"sent"})
        require(is_once and is_known, f"each of {len(self.mails)} mails arrived once, and shows as {shown}", arrived)
        require(not site.statuses[500], f"no answer was a 500 (by status: {dict(sorted(site.statuses.items()))})")
        processes = [*site.webs.values(), *site.workers]
        require(all(each.starts == each.kills + 1 for each in processes), "no process ended unless it was killed")
        require(site.talentflow("verify"), "verify passes")

    def check_records(self) -> None:
        site, people = self.site, Counter([*self.cvs, *self.rows])
        applied = Counter(dict(site.sql(_APPLIED)))
        promise = f"each of {len(self.cvs)} CVs and {len(self.rows):,} rows is one person with one application"
        require(applied == people, promise, (applied - people, people - applied))
        items = site.sql("SELECT count(*) FROM app.raw_intake_attachment")
        require(items == [(len(self.cvs),)], "each CV is in the inbox once", items)
        email = self.random.choice(self._untouched())
        download = site.request(f"/candidates/{self.code_of(email)}/cv")
        require(download and download.text == self.cvs[email], "a CV downloads as it was sent")
        changes = site.value("SELECT count(*) - 1 FROM app.job_scoring_assignment")
        is_scored = changes == self.rescores and not site.value(_OUTDATED) and not site.sql(_SCORED_TWICE)
        require(is_scored, f"after {self.rescores} rescores every score is current, and none was made twice")
        merges = site.value("SELECT count(*) FROM app.candidate_merge")
        require(merges * 2 == len(self.merged), f"each of {len(self.merged) // 2} merges was made once", merges)
        notes = Counter(body for (body,) in site.sql("SELECT body FROM app.candidate_note"))
        are_kept = all(is_promised <= notes[note] <= 1 for note, is_promised in self.notes.items())
        require(are_kept, f"each of {sum(self.notes.values())} acknowledged notes is there once", notes)

    def _untouched(self) -> list[str]:
        return [email for email in self.cvs if email not in self.merged]

    def _person(self) -> tuple[str, str]:
        first, last = self._word(), self._word()
        return f"{first} {last}", f"{first}.{last}@example.org".lower()

    def _word(self) -> str:
        return "".join(self.random.choice("bdfgklmnprstvz") + self.random.choice("aeiou") for _ in range(4)).title()


def as_file(name: str, text: str) -> dict[str, str]:
    return {"filename": name, "content": base64.b64encode(text.encode()).decode()}
