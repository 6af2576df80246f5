"""Staff who chat: one at a time, or 66 at once."""

import random
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import count, cycle, islice

from benchmarks.demo import BIG_JOB, Demo
from benchmarks.targets import turns
from benchmarks.targets.channels import Chat, HttpChat, TeamsChat, TimingMicrosoft, Turn
from benchmarks.targets.turns import Applicant, Mix, conversation
from benchmarks.timing import Row
from tests.teams.client import Tenant
from tests.teams.microsoft import TENANT

PEOPLE, TURNS_A_SECOND = 66, 40
_ROLES = (
    *[("recruiter", turns.RECRUITER)] * 30,
    *[("hiring_manager", turns.MANAGER)] * 24,
    *[("interviewer", turns.INTERVIEWER)] * 6,
    *[("department_head", turns.HEAD)] * 3,
    *[("hr_administrator", turns.RECRUITER)] * 2,
    ("compliance", turns.AUDITOR),
)
_THROUGH_TEAMS = 3
"""One person in so many. Teams lets a bot send only 50 messages a second to a company."""
_EACH_HAS = 30
_TURNS_A_CHAT = 5
"""Teams lets a bot send only a few messages a second to one chat, so someone who never pauses has many."""

# With one application and a name of their own, so that the right answer is never a question.
_APPLICANTS = """
    SELECT c.reference_code, c.display_name, j.reference_code
    FROM app.job_application a JOIN app.job j ON j.id = a.job_id JOIN app.candidate c ON c.id = a.candidate_id
    WHERE a.status_key = 'active' AND a.stage_id = 1 AND j.status_key = 'open'
      AND c.name_normalised IN (SELECT name_normalised FROM app.candidate GROUP BY 1 HAVING count(*) = 1)
      AND c.id IN (SELECT candidate_id FROM app.job_application GROUP BY 1 HAVING count(*) = 1)
    ORDER BY md5(c.reference_code)
"""


@dataclass
class Member:
    name: str
    turns: Iterator[Turn]


@dataclass
class Office:
    demo: Demo
    microsoft: TimingMicrosoft
    addresses: list[str]
    """Of the web processes, over which a crowd is spread evenly."""
    _numbers: Iterator[int] = field(default_factory=count)

    def __post_init__(self) -> None:
        self._tenant = Tenant(None, self.microsoft, None)
        self._unclaimed: dict[str, list[Applicant]] = {}
        for applicant in map(Applicant._make, self.demo.sql(_APPLICANTS)):
            self._unclaimed.setdefault(applicant.job, []).append(applicant)

    def leave_out(self, names: set[str]) -> None:
        """Those who are about to get a namesake."""
        for applicants in self._unclaimed.values():
            applicants[:] = [each for each in applicants if each.name not in names]

    def hire(self, role: str, mix: Mix, job: str = BIG_JOB, applicants: int = _EACH_HAS) -> Member:
        """A new user, with applicants of this job whom nobody else will change."""
        name = f"{role.replace('_', '')}{(number := next(self._numbers))}"
        self.demo.staff("helen").do(
            "user.grant",
            user=f"{name}@example.com",
            name=f"Colleague {name.title()}",
            role=role,
            job=job if role == "hiring_manager" else None,
            entra_tenant_id=TENANT,
            entra_object_id=self._tenant.person(name).object_id,
        )
        theirs, self._unclaimed[job] = self._unclaimed[job][:applicants], self._unclaimed[job][applicants:]
        return Member(name, conversation(mix, theirs, random.Random(number)))

    def chat(self, member: Member, *, in_teams: bool, number: int = 0) -> Chat:
        base_url = self.addresses[number % len(self.addresses)]
        if in_teams:
            return TeamsChat(base_url, self._tenant.person(member.name), self.microsoft)
        return HttpChat(base_url, self.demo.token(f"{member.name}@example.com"))

    def one_at_a_time(self, how_many: int, *, in_teams: bool) -> list[Row]:
        """On the big job. A recruiter has two turns for each of its hiring manager's."""
        rows: dict[str, Row] = {}
        for role, mix, share in (("recruiter", turns.CORE, 2), ("hiring_manager", turns.CORE_READS, 1)):
            member, said = self.hire(role, mix, applicants=how_many // 3), _TURNS_A_CHAT
            for turn in islice(member.turns, how_many * share // 3):
                if said >= _TURNS_A_CHAT and turn.kind != "confirm":
                    chat, said = self.chat(member, in_teams=in_teams), 0
                what = f"Chat, {'Teams' if in_teams else 'HTTP'}, {role.replace('_', ' ')}: {turn.kind}"
                _say(chat, turn, time.perf_counter(), rows.setdefault(what, Row(what)))
                said += 1
        return sorted(rows.values(), key=lambda row: row.what)

    def crowd(self, people: int = PEOPLE, mix: Mix | None = None) -> "Crowd":
        """Each works on one job, which a recruiter owns unless it is the big one. That is taken most often."""
        largest = sorted(self._unclaimed, key=lambda job: -len(self._unclaimed[job]))[:PEOPLE]
        jobs = cycle(job for other in largest for job in (BIG_JOB, other))
        chats = []
        for number, (role, usual) in enumerate(_ROLES[:people]):
            job = next(job for job in islice(jobs, 2 * PEOPLE) if len(self._unclaimed[job]) >= _EACH_HAS)
            member = self.hire(role, mix or usual, job)
            if role == "recruiter" and job != BIG_JOB:
                self.demo.staff("helen").do("assignment.set", job=job, user=f"{member.name}@example.com")
            chats.append((member, self.chat(member, in_teams=number % _THROUGH_TEAMS == 0, number=number)))
        return Crowd(chats)


@dataclass
class Crowd:
    chats: list[tuple[Member, Chat]]

    def talk(self, what: str, turns_a_second: float, meanwhile: Callable[[], object]) -> list[Row]:
        """Each turn is timed from when it was due, so a server that falls behind shows it."""
        stop, began, gap = threading.Event(), time.perf_counter(), len(self.chats) / turns_a_second
        rows: dict[str, Row] = {}

        def talk(member: Member, chat: Chat) -> None:
            chance = random.Random(member.name)
            due = began + chance.uniform(0, gap)
            while not stop.wait(max(0, due - time.perf_counter())):
                turn = next(member.turns)
                _say(chat, turn, due, rows.setdefault(turn.kind, Row(f"{what}: {turn.kind}")))
                due += chance.uniform(0.5, 1.5) * gap

        with ThreadPoolExecutor(len(self.chats)) as threads:
            talking = [threads.submit(talk, *each) for each in self.chats]
            try:
                meanwhile()
            finally:
                stop.set()
        for each in talking:
            each.result()
        return sorted(rows.values(), key=lambda row: row.what)


def _say(chat: Chat, turn: Turn, due: float, row: Row) -> None:
    answered_at, wrong = chat.say(turn)
    row.add(answered_at - due, wrong is None)
    if wrong is not None:
        row.remark = f"such as “{turn.text}”, with {wrong[:100]!r}"
