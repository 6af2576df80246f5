"""Every report against the same figures worked out in plain Python, across zones and month ends."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise
from statistics import mean, median
from zoneinfo import ZoneInfo

import pytest

from intents import dispatcher
from intents.blocks import Chart, Facts
from tests.reports.year import DEPARTMENTS, OPENED, SOURCES, STAGES, load, make_up

EVERYONE = make_up()
ACTIVE_IN_THE_SAMPLE = {1: 3, 2: 2, 3: 2, 4: 2, 5: 1, 6: 2}
REPORTS = ("kpis", "funnel", "time_to_hire", "sources", "recruiters", "offers")


@dataclass
class Case:
    who: str
    zone: str
    arguments: dict
    since: str
    until: str
    jobs: tuple = (1, 2, 3, 4, 5, 6)

    def ask(self, company, intent, arguments=None):
        caller = company.staff(self.who).caller
        caller = replace(caller, actor=replace(caller.actor, time_zone=self.zone))
        reply = dispatcher.run(caller, intent, self.arguments if arguments is None else arguments)
        assert reply.outcome == "answered", reply.text
        return reply

    def holds(self, instant, part=None):
        since, until = (part.since, part.until) if part else map(date.fromisoformat, (self.since, self.until))
        return since <= instant.astimezone(ZoneInfo(self.zone)).date() <= until

    @property
    def people(self):
        return [each for each in EVERYONE if each.job in self.jobs]

    @property
    def applied(self):
        return [each for each in self.people if self.holds(each.applied)]

    @property
    def offered(self):
        return [each for each in self.people if each.offer and self.holds(each.offer[0])]

    @property
    def interviews(self):
        return [(each, at) for each in self.people for at in each.interviews if self.holds(at)]

    def ended(self, status):
        return [each for each in self.people if each.status == status and self.holds(each.ended)]


CASES = [
    Case("helen", "UTC", {"period": "2024"}, "2024-01-01", "2024-12-31"),
    Case("helen", "America/Sao_Paulo", {"period": "February 2024"}, "2024-02-01", "2024-02-29"),
    Case("helen", "Europe/London", {"period": "March to June 2024"}, "2024-03-01", "2024-06-30"),
    Case("grace", "Asia/Kolkata", {"period": "Q4 2024"}, "2024-10-01", "2024-12-31"),
    Case(
        "grace", "Pacific/Auckland", {"until": "2024-09-30", "department": "design"}, "2020-01-01", "2024-09-30", (3,)
    ),
    Case("helen", "America/New_York", {"period": "H1 2024", "owner": "Jonas"}, "2024-01-01", "2024-06-30", (3, 5, 6)),
    Case("maya", "Asia/Karachi", {"since": "2024-03-31", "until": "2024-11-01"}, "2024-03-31", "2024-11-01", (1, 2, 4)),
    Case("maya", "America/Los_Angeles", {"period": "2024", "job": "JOB-1001"}, "2024-01-01", "2024-12-31", (1,)),
]


@pytest.fixture(scope="module")
def company(new_company):
    with new_company() as company:
        load(company, EVERYONE)
        yield company


@pytest.fixture(params=CASES, ids=lambda case: case.zone)
def case(request):
    return request.param


def about(numbers, average=median):
    numbers = list(numbers)
    return pytest.approx(average(numbers), abs=0.0501) if numbers else None


def share(part, whole):
    return about([100 * part / whole] if whole else [])


def days(start, end):
    return (end - start).total_seconds() / 86400


def days_to_hire(hires, average=median):
    return about((days(each.applied, each.ended) for each in hires), average)


def test_the_fixture_tells_zones_apart():
    march = [Case("", zone, {}, "2024-03-01", "2024-03-31") for zone in ("UTC", "America/Sao_Paulo", "Asia/Kolkata")]
    assert len({tuple(each.id for each in case.applied) for case in march}) == 3
    assert len({tuple(each.id for each in case.ended("hired")) for case in CASES}) == len(CASES)


def test_headline_figures(company, case):
    report, hires = case.ask(company, "report.kpis").data, case.ended("hired")
    answers = Counter(each.offer[1] for each in case.offered)
    assert (report.applications, report.hires) == (len(case.applied), len(hires))
    assert (report.interviews, report.offers) == (len(case.interviews), len(case.offered))
    assert (report.rejected, report.withdrawn) == (len(case.ended("rejected")), len(case.ended("withdrawn")))
    assert report.acceptance_percent == share(answers["accepted"], answers["accepted"] + answers["declined"])
    assert report.median_days_to_hire == days_to_hire(hires)
    active = sum(each.status == "active" for each in case.people) + sum(map(ACTIVE_IN_THE_SAMPLE.get, case.jobs))
    assert (report.open_jobs, report.active_applications) == (len(case.jobs), active)
    assert sum(part.applications for part in report.over_time) == report.applications
    for part in report.over_time:
        assert part.applications == sum(case.holds(each.applied, part) for each in case.people)
        assert part.hires == sum(case.holds(each.ended, part) for each in hires)


def test_funnel(company, case):
    stages = case.ask(company, "report.funnel").data.stages
    assert [each.stage for each in stages] == STAGES
    reached = [sum(each.furthest >= step for each in case.applied) for step in range(7)]
    for step, stage in enumerate(stages):
        stays = [days(a, b) for each in case.applied for (at, a), (_, b) in pairwise(each.path) if at == step]
        stopped = Counter(each.status for each in case.applied if each.furthest == step)
        assert (stage.reached, stage.median_days) == (reached[step], about(stays))
        assert (stage.active, stage.rejected, stage.withdrawn) == (
            stopped["active"],
            stopped["rejected"],
            stopped["withdrawn"],
        )
        assert stage.conversion_percent == (share(reached[step + 1], reached[step]) if step < 5 else None)


def test_time_to_hire_and_to_fill(company, case):
    report, hires = case.ask(company, "report.time_to_hire").data, case.ended("hired")
    groups = [
        (report, hires),
        *((row, [each for each in hires if DEPARTMENTS[each.job] == row.department]) for row in report.departments),
        *((part, [each for each in hires if case.holds(each.ended, part)]) for part in report.over_time),
    ]
    assert sum(row.hires for row in report.departments) == sum(part.hires for part in report.over_time) == len(hires)
    for row, theirs in groups:
        to_fill = [days(OPENED, each.ended) for each in theirs]
        assert (row.hires, row.median_days_to_hire) == (len(theirs), days_to_hire(theirs))
        assert row.average_days_to_hire == days_to_hire(theirs, mean)
        assert (row.median_days_to_fill, row.average_days_to_fill) == (about(to_fill), about(to_fill, mean))
    first = [each for each, at in case.interviews if at == each.interviews[0]]
    waits = (days(next(at for stage, at in each.path if stage == 3), each.interviews[0]) for each in first)
    assert report.median_days_to_interview == about(waits)


def test_sources(company, case):
    found = {row.source: row for row in case.ask(company, "report.sources").data.sources}
    assert found.keys() == {SOURCES[each.source] for each in case.applied}
    for label, row in found.items():
        theirs = [each for each in case.applied if SOURCES[each.source] == label]
        hires = sum(each.status == "hired" for each in theirs)
        assert (row.applications, row.hires, row.hired_percent) == (len(theirs), hires, share(hires, len(theirs)))
        assert row.reached_interview == sum(each.furthest >= 3 for each in theirs)


def test_recruiters_keep_what_happened_before_a_handover(company, case):
    rows = case.ask(company, "report.recruiters").data.recruiters
    assert sum(row.applications for row in rows) == len(case.applied)
    assert sum(row.open_jobs for row in rows) == len(case.jobs)
    for row in rows:
        hires = [each for each in case.ended("hired") if each.owner_at(each.ended) == row.recruiter]
        assert row.applications == sum(each.owner_at(each.applied) == row.recruiter for each in case.applied)
        assert row.interviews == sum(each.owner_at(at) == row.recruiter for each, at in case.interviews)
        assert row.offers == sum(each.owner_at(each.offer[0]) == row.recruiter for each in case.offered)
        assert (row.hires, row.median_days_to_hire) == (len(hires), days_to_hire(hires))
        assert bool(row.active_applications) == (row.recruiter != "Helen Park")


def test_offers(company, case):
    report = case.ask(company, "report.offers").data
    outcomes = Counter(each.offer[1] for each in case.offered)
    answered = [each.offer for each in case.offered if each.offer[1] in ("accepted", "declined")]
    assert (report.sent, report.waiting) == (len(case.offered), 0)
    assert all(getattr(report, name) == outcomes[name] for name in ("accepted", "declined", "expired", "rescinded"))
    assert report.acceptance_percent == share(outcomes["accepted"], len(answered))
    assert report.median_days_to_answer == about(days(sent, at) for sent, _, at, _ in answered)
    for part in report.over_time:
        assert part.sent == sum(case.holds(each.offer[0], part) for each in case.offered)
    assert sum(row.offers for row in report.pay) == outcomes["accepted"]
    for row in report.pay:
        pay = [
            each.offer[3]
            for each in case.offered
            if each.ended and each.status == "hired" and (each.job < 4) == (row.currency == "GBP")
        ]
        assert (row.lowest, row.median, row.highest) == (min(pay), median(pay), max(pay))


@pytest.mark.parametrize("name", REPORTS)
def test_each_number_opens_exactly_the_people_that_it_counts(company, name):
    case, opened = CASES[2], 0
    for block in case.ask(company, f"report.{name}").blocks:
        is_a_count = isinstance(block, Chart) and "days" not in block.title
        for item in block.bars if is_a_count else block.facts if isinstance(block, Facts) else ():
            if item.action and str(item.value).isdigit():
                assert case.ask(company, item.action.intent, item.action.arguments).data.total == int(item.value), item
                opened += 1
    assert opened
    hired = case.ask(company, "report.people", case.arguments | {"who": "hired", "limit": 200}).data.people
    assert {each.candidate.name for each in hired} == {f"Person {each.id}" for each in case.ended("hired")}


def test_a_recruiter_reports_only_on_their_own_jobs(company):
    maya = company.staff("maya")
    for elsewhere in ({"job": "JOB-1003"}, {"department": "Finance"}, {"owner": "jonas"}):
        for intent in ("report.kpis", "report.people"):
            assert "only on the jobs that you work on" in maya.ask(intent, **elsewhere).text
    assert {each.job.code for each in maya.do("report.people", limit=200).data.people} == {
        "JOB-1001",
        "JOB-1002",
        "JOB-1004",
    }


@pytest.mark.parametrize("name", REPORTS)
def test_an_executive_gets_totals_and_cannot_narrow_them_to_a_person(company, name):
    victor, intent = company.staff("victor"), f"report.{name}"
    totals = victor.do(intent, period="2024")
    assert totals.data.headline == company.staff("helen").do(intent, period="2024").data.headline
    assert not re.search(r"CAN-|JOB-|Person |report\.people|GBP|USD", totals.model_dump_json())
    assert victor.ask(intent, job="JOB-1001").text == victor.ask(intent, job="JOB-9999").text
    assert victor.ask(intent, job="JOB-1001").status == victor.ask(intent, owner="maya").status == 403
    one_day = victor.do(intent, since="2024-03-31", until="2024-03-31").data.covers
    assert (str(one_day.since), str(one_day.until)) == ("2024-03-01", "2024-03-31")


def test_an_executive_is_told_nothing_of_fewer_than_five(company):
    victor, withheld = company.staff("victor"), Counter()
    for job, department in DEPARTMENTS.items():
        case = Case("victor", "Europe/London", {}, "2024-04-01", "2024-04-30", (job,))
        people = {
            "funnel": case.applied,
            "sources": case.applied,
            "offers": case.offered,
            "time_to_hire": case.ended("hired"),
        }
        for name, theirs in people.items():
            reply = victor.do(f"report.{name}", period="April 2024", department=department)
            assert reply.data.is_withheld == (0 < len(theirs) < 5)
            if reply.data.is_withheld:
                withheld[name] += 1
                assert not re.search(r"\d", reply.data.model_dump_json(exclude={"covers", "headline"}))
    assert len(withheld) == 4
    sources = victor.do("report.sources", period="April 2024").data.sources
    assert "Other sources" in [each.source for each in sources]
    assert all(each.applications >= 5 for each in sources)
    months = victor.do("report.time_to_hire", period="2024").data.over_time
    assert {(part.hires >= 5, part.median_days_to_hire is not None) for part in months} == {
        (True, True),
        (False, False),
    }


def test_being_an_executive_as_well_opens_no_names_or_pay_outside_the_other_role(company):
    helen = company.staff("helen")
    helen.do("user.grant", user="eve@example.com", name="Eve", role="executive")
    helen.do("user.grant", user="eve@example.com", role="hiring_manager", job="JOB-1004")
    eve = company.staff("eve")
    assert eve.ask("report.people").status == eve.ask("report.people", department="Design").status == 403
    assert eve.ask("report.funnel", job="JOB-1001").status == 404
    assert {each.job.code for each in eve.do("report.people", job="JOB-1004").data.people} == {"JOB-1004"}
    [pay] = eve.do("report.offers").data.pay
    assert pay.offers == sum(each.job == 4 and each.status == "hired" for each in EVERYONE)
