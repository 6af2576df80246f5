"""How tests drive a company: as its staff, as its worker, and with SQL."""

import asyncio
from dataclasses import dataclass
from queue import Empty, SimpleQueue

import psycopg

from cli.processes import all_tasks
from intents import confirmations, dispatcher
from services.identity.dto import CredentialKind
from services.identity.service import caller_by_email, issue_credential
from services.kernel.access import ActorKind
from services.kernel.context import Runtime
from services.kernel.worker import work

_BOOKKEEPING = (
    "app.confirmation",
    "app.conversation",
    "app.rate_limit",
    "app.stored_file",
    "app.teams",
    "app.triage_place",
)


class Owner:
    """Keeps its connections, because a new one takes far longer over its first statements."""

    def __init__(self, url):
        self._url, self._idle = url, SimpleQueue()

    def sql(self, statement, parameters):
        try:
            connection = self._idle.get_nowait()
        except Empty:
            connection = psycopg.connect(self._url, autocommit=True, prepare_threshold=2)
        try:
            cursor = connection.execute(statement, parameters or None)
            return cursor.fetchall() if cursor.description else None
        finally:
            connection.execute("RESET ROLE; RESET ALL")
            self._idle.put(connection)

    def close(self):
        while not self._idle.empty():
            self._idle.get().close()


@dataclass
class Company:
    runtime: Runtime
    url: str
    owner: Owner | None = None

    def __post_init__(self):
        self.owner = self.owner or Owner(self.url)

    def staff(self, first_name, kind=ActorKind.USER):
        return Staff(self, f"{first_name}@example.com", kind)

    def work(self, concurrency=1):
        """Runs the worker until its queue is empty."""
        asyncio.run(work(self.runtime, all_tasks(), until_empty=True, concurrency=concurrency))

    def sql(self, statement, *parameters):
        """As the owner."""
        return self.owner.sql(statement, parameters)

    def value(self, statement, *parameters):
        [(value,)] = self.sql(statement, *parameters)
        return value

    def hiring_data(self):
        """A digest of each table that a refused or unconfirmed request must leave alone."""
        tables = self.sql("SELECT schemaname || '.' || tablename FROM pg_tables WHERE schemaname IN ('app', 'ref')")
        digests = (
            f"SELECT '{table}', md5(string_agg(t::text, '' ORDER BY t::text)) FROM {table} t"
            for (table,) in [*tables, ("ai.capability_switch",), ("ai.run_verdict",)]
            if not table.startswith(_BOOKKEEPING)
        )
        jobs = "SELECT 'queue', count(*)::text FROM procrastinate_jobs"
        return dict(self.sql(" UNION ALL ".join([*digests, jobs])))

    def upgrade_from_an_earlier_scorer(self, job):
        """Leaves the job's configuration, and its scores, as an earlier release would have written them."""
        bound = f"""(SELECT scoring_config_version_id FROM app.job_scoring_assignment JOIN app.job j ON j.id = job_id
                     WHERE reference_code = '{job}' AND valid_to IS NULL)"""
        self.sql(f"""
            SET session_replication_role = replica;
            UPDATE app.scoring_config_version SET algorithm_code_version = 'old', config_hash = 'old'
            WHERE id = {bound};
            UPDATE app.ats_result SET algorithm_code_version = 'old', input_fingerprint = 'old'
            WHERE scoring_config_version_id = {bound}""")

    def standing(self, candidate):
        """The stage of their latest application, or how it ended."""
        latest = """SELECT CASE status_key WHEN 'active' THEN stage ELSE status_key END FROM app.v_application
                    WHERE candidate_code = %s ORDER BY id DESC LIMIT 1"""
        return self.value(latest, candidate)


@dataclass
class Staff:
    company: Company
    email: str
    kind: ActorKind

    @property
    def caller(self):
        """Read afresh, as it is for each request."""
        return caller_by_email(self.company.runtime, self.email).acting_as(self.kind)

    def token(self, kind=CredentialKind.PERSONAL):
        return issue_credential(self.caller, kind)

    def ask(self, intent, /, **arguments):
        return dispatcher.run(self.caller, intent, arguments)

    def confirm(self, preview):
        return confirmations.confirm(self.caller, preview.confirmation.id)

    def do(self, intent, /, **arguments):
        """Asks, confirms if need be, and expects it to work."""
        reply = self.ask(intent, **arguments)
        if reply.confirmation:
            reply = self.confirm(reply)
        assert reply.outcome in ("done", "answered"), reply.text
        return reply

    def upload(self, *contents, job=None, filename="cv.txt"):
        """Returns the inbox items, once the worker has read them."""
        files = [{"filename": filename, "content": c.encode() if isinstance(c, str) else c} for c in contents]
        arrivals = self.do("intake.upload", files=files, job=job).data.arrivals
        self.company.work()
        return [self.do("intake.list", item=arrival.item.code).data.items[0] for arrival in arrivals]


def cv_text(name="Dana Reyes", contact="dana.reyes@example.org", did="Built services in Python and PostgreSQL."):
    return f"""{name}
{contact}

Experience
Backend Engineer, Alder Systems
Jan 2018 - Present
- {did}

Education
BSc Physics, University of Bristol, 2017
"""
