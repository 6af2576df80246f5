import pytest
from hypothesis import given
from hypothesis import strategies as st

from services.duplicate_review import detection
from services.duplicate_review.names import name_likeness
from services.kernel.access import SYSTEM
from services.kernel.context import Caller
from tests.duplicates.records import ALDER, BIRCH, CEDAR, THOMAS, TOM, WEI, arrive, cv, merge, pairs, unmerge

PHONE = "+44 7700 900555"
BOTH = (ALDER, BIRCH)


def signals(pair):
    return {signal.name: signal.value for signal in pair.signals}


def scan(company):
    detection.scan_for_duplicates.run(Caller(company.runtime, SYSTEM))
    company.work()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Robert Hale", "Bob Hale"),
        ("Hale, Robert", "Dr. Robert Hale PhD"),
        ("Jörg Schäfer", "Joerg Schaefer"),
        ("José Núñez", "JOSE NUNEZ"),
        ("Xiao Ming Li", "Li Xiaoming"),
        ("Anna Maria Rossi", "Anna Rossi"),
        ("Katherine Doyle", "Katharine Doyle"),
        ("K. Doyle", "Katherine Doyle"),
        ("Иван Петров", "Ivan Petrov"),
        ("王伟", "Wei Wang"),
        ("Sean O'Neill", "Sean ONeill"),
    ],
)
def test_spellings_of_one_name_are_alike(one, other):
    assert name_likeness(one, other) >= 0.75


@pytest.mark.parametrize(
    ("one", "other"),
    [("Ada Khan", "Ada Novak"), ("Ian Hale", "Eva Hale"), ("Ana Ruiz Gil", "Luis Ruiz Gil"), ("Hale", "Robert Hale")],
)
def test_sharing_part_of_a_name_is_not_enough(one, other):
    assert name_likeness(one, other) < 0.75


@given(st.text(max_size=30), st.text(max_size=30))
def test_likeness_is_symmetric_and_bounded(one, other):
    assert 0 <= name_likeness(one, other) == name_likeness(other, one) <= 1


def test_the_sample_company_has_one_likely_duplicate_and_nothing_is_merged(company, maya):
    [(codes, pair)] = pairs(maya).items()
    assert codes == (TOM, THOMAS)
    assert {"phone": 1, "name": 0.95, "employment": 1}.items() <= signals(pair).items()
    assert 0 < signals(pair)["name_trigram"] < 1
    assert "same phone number" in maya.do("duplicate.list", candidate=THOMAS).text
    stored = "SELECT detector_name, detector_version, matching_config_version_id FROM app.duplicate_candidate_pair"
    assert company.sql(stored) == [(detection.DETECTOR, detection.DETECTOR_VERSION, 1)]
    assert company.value("SELECT count(*) FROM app.candidate_merge") == 0


@pytest.mark.parametrize(
    ("first", "second", "signal"),
    [
        (cv("Ida Frost", "ida.frost@gmail.com"), cv("Ida Lund", "idafrost+cv@gmail.com", posts=[CEDAR]), "email"),
        (cv("Robert Frost", "a@example.org", PHONE), cv("Bob Frost", "b@example.org", "07700 900555"), "phone"),
        (
            cv("Ida Frost", "a@example.org", "linkedin.com/in/ida-f"),
            cv("Ida Lund", "b@example.org", "https://uk.linkedin.com/in/Ida-F/", posts=[CEDAR]),
            "linkedin",
        ),
        (cv("Zoé Frost", "a@example.org"), cv("Frost Zoe", "b@example.org"), "employment"),
        (cv("Robert Frost", "a@example.org", posts=BOTH), cv("Bob Frost", "b@example.org", posts=[BIRCH]), "name"),
        (cv("Ida Frost", "a@example.org", posts=BOTH), cv("Ida Lund", "b@example.org", posts=BOTH), "more_employment"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_each_signal_flags_a_pair_on_arrival(maya, first, second, signal):
    codes = arrive(maya, first), arrive(maya, second)
    assert signals(pairs(maya)[codes])[signal] > 0.9


def test_one_file_filed_under_two_people_is_flagged(company, maya):
    text = cv("Ida Frost")
    codes = []
    for job, name in (("JOB-1001", "Ida Frost"), ("JOB-1002", "Mira Lund")):
        [item] = maya.upload(text, job=job)
        resolved = maya.do("intake.resolve", item=item.code, name=name, email=f"{job}@example.org")
        codes.append(resolved.data.items[0].candidate.code)
    company.work()
    assert signals(pairs(maya)[tuple(codes)])["document"] == 1


def test_namesakes_families_colleagues_and_agencies_are_not_flagged(company, maya):
    maya.upload(
        cv("John Smith", "js1@example.org", posts=[ALDER], school="University of York"),
        cv("John Smith", "js2@example.org", posts=[CEDAR], school="Leiden University"),
        cv("Ida Frost", "ida@example.org", PHONE, posts=[BIRCH]),
        cv("Nils Frost", "nils@example.org", PHONE, posts=[CEDAR]),
        cv("Mira Lund", "jobs@agency.example", posts=BOTH),
        cv("Mira Holm", "jobs@agency.example", posts=[CEDAR]),
        cv("Olaf Berg", "olaf@example.org", posts=BOTH),
    )
    for number in range(5):
        maya.do("candidate.add", name="John Smith", email=f"john{number}@example.org", location="Leeds")
    for name in ("Karl Dahl", "Per Ek", "Liv Moen", "Carl Dahl"):
        maya.do("candidate.add", name=name, phone="+44 20 7946 0000")
    company.work()
    scan(company)
    assert set(pairs(maya)) == {(TOM, THOMAS)}


def test_a_change_of_details_flags_a_pair_and_correcting_it_takes_the_flag_away(company, maya):
    code = maya.do("candidate.add", name="Chen Wei", email="cw@example.org").data.candidate.code
    phone = maya.do("candidate.show", candidate=WEI).data.phones[0]
    for number, expected in ((phone, {(WEI, code)}), (PHONE, set())):
        maya.do("candidate.update", candidate=code, phone=number)
        company.work()
        assert set(pairs(maya, candidate=WEI)) == expected


def test_the_nightly_scan_takes_only_those_not_checked_under_todays_configuration(company, maya, monkeypatch):
    monkeypatch.setattr(detection, "_BATCH", 5)
    company.sql("DELETE FROM app.duplicate_candidate_pair")
    scan(company)
    assert pairs(maya) == {}
    company.sql("""INSERT INTO app.matching_config_version (version_no, flag_from, most_sharers, weights)
                   SELECT 2, 0.9, most_sharers, weights FROM app.matching_config_version""")
    scan(company)
    assert set(pairs(maya)) == {(TOM, THOMAS)}
    assert company.sql("SELECT matching_config_version_id, count(*) FROM app.duplicate_check GROUP BY 1") == [(2, 12)]


def test_a_dismissed_pair_never_returns_even_after_one_of_them_is_merged(company, helen, maya):
    helen.do("duplicate.dismiss", candidate=THOMAS)
    maya.do("candidate.update", candidate=THOMAS, name="Tom Becker")
    third = maya.do("candidate.add", name="T. Becker", email="tb@example.org").data.candidate.code
    merge(helen, third, THOMAS, name_from=THOMAS)
    company.sql("DELETE FROM app.duplicate_check")
    scan(company)
    assert pairs(maya) == {}
    assert set(pairs(maya, show="dismissed")) == {(TOM, third)}
    assert "marked" in maya.ask("duplicate.flag", candidate=TOM, duplicate=third).text
    unmerge(helen)
    company.work()
    assert (TOM, THOMAS) in pairs(maya, show="dismissed")
    assert (TOM, THOMAS) not in pairs(maya)


def test_a_flag_outlasts_the_detector_and_an_administrator_can_overrule_a_dismissal(company, helen, maya):
    maya.do("duplicate.flag", candidate=WEI, duplicate="CAN-5001", reason="She told me")
    maya.do("candidate.update", candidate=WEI, location="Oslo")
    company.work()
    first = next(iter(pairs(helen).values()))
    assert (first.state, first.reviewed_by, first.note) == ("confirmed_duplicate", "Maya Okafor", "She told me")
    helen.do("duplicate.dismiss", candidate=WEI)
    helen.do("duplicate.flag", candidate=WEI, duplicate="CAN-5001")
    assert len(pairs(helen)) == 2


def test_a_pair_shows_only_to_someone_who_sees_both(company, helen):
    helen.do("user.grant", user="rita@example.com", name="Rita", role="recruiter", job="JOB-1001")
    rita = company.staff("rita")
    assert set(pairs(company.staff("omar"))) == {(TOM, THOMAS)}
    assert rita.do("duplicate.list").data.total == rita.do("duplicate.list", candidate=TOM).data.total == 0
    assert THOMAS not in rita.ask("duplicate.flag", candidate=TOM).model_dump_json()
    assert rita.ask("duplicate.flag", candidate=TOM, duplicate=THOMAS).status == 404


def test_the_count_of_namesakes_is_only_for_those_who_can_see_them(company, maya):
    for number in range(3):
        maya.do("candidate.add", name="Tom Becker", email=f"tom{number}@example.org")
    compared = {"candidate": TOM, "duplicate": THOMAS}
    company.sql("DELETE FROM app.duplicate_candidate_pair")
    assert "2 other people of that name" in maya.do("duplicate.list", **compared).text
    assert "namesakes" not in company.staff("omar").do("duplicate.list", **compared).model_dump_json()
