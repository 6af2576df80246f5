"""The files are invented, in the layouts of ESCO 1.2 and of O*NET's database."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from services.config import vocabularies
from services.config.bundled import bundled_vocabulary, read_skill
from services.config.extending import extended
from services.config.service import (
    ImportSkills,
    current_vocabulary,
    import_skills,
    preview_skills_import,
    read_taxonomy,
    stored_vocabulary,
)
from services.config.skills import Vocabulary, fold, mentions
from services.config.taxonomies import Entry
from services.kernel.errors import Forbidden, Invalid, TooLarge


def esco(*skills, kind="KnowledgeSkillCompetence"):
    out = io.StringIO()
    table = csv.writer(out)
    table.writerow(["conceptType", "conceptUri", "reuseLevel", "preferredLabel", "altLabels", "status", "description"])
    for number, label, others, *reuse in skills:
        uri = f"http://data.europa.eu/esco/skill/{number}"
        table.writerow([kind, uri, *(reuse or ["sector-specific"]), label, others, "released", 'With, "quotes".'])
    return out.getvalue().encode()


ENGLISH = esco(
    (1, "thatch roofs", "lay reed thatch\nreed\nwork with natural materials"),
    (2, "weave willow", "willow weaving\nwork with natural materials\nPostgres"),
    (3, "Python (computer programming)", "snake scripting"),
    (4, "write Welsh", "", "transversal"),
    (5, "learn", ""),
    (6, "IT", ""),
    (7, "Buddhism", ""),
)
GERMAN = esco((1, "Dächer mit Reet decken", "Reetdachdeckerei"))
ONET = b"""O*NET-SOC Code\tExample\tCommodity Code\tCommodity Title\tHot Technology\tIn Demand
11-1011.00\tAcme LedgerPal software\t43231601\tAccounting software\tN\tN
11-1021.00\tAcme LedgerPal software\t43231601\tAccounting software\tN\tN
11-1021.00\tKiln firing system KFS\t43231602\tIndustrial control software\tN\tN
11-1021.00\tDiary software\t43231603\tCalendar software\tN\tN
11-1021.00\tOnTime\t43231603\tCalendar software\tN\tN
11-1021.00\t12" rulers\t41111604\tRulers\tN\tN
"""
AUDITED = "SELECT count(*) FROM audit.audit_event WHERE action = 'vocabulary.import' AND kind = 'command'"


def files(*contents):
    return ImportSkills(files=[read_taxonomy(f"skills{n}.csv", content) for n, content in enumerate(contents)])


def run(staff, function, *arguments):
    with staff.caller.transaction("vocabulary.import") as ctx:
        return function(ctx, *arguments)


@pytest.fixture(scope="module")
def wider():
    entries = (entry for file in files(ENGLISH, GERMAN, ONET).files for entry in file.entries)
    return Vocabulary(extended(bundled_vocabulary(), entries))


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("I lay reed thatch", ["thatch roofs"]),
        ("Kenntnisse: Reetdachdeckerei, Python", ["thatch roofs", "Python"]),
        ("Ran Acme LedgerPal and the kiln firing system", ["Acme LedgerPal software", "Kiln firing system KFS"]),
        ('Scheduled in OnTime with 12" rulers', ["OnTime", '12" rulers']),
        ("Postgres", ["PostgreSQL"]),
        ("Always ontime, I keep a diary and learn about reed beds. IT, KFS, reed", []),
        ("work with natural materials, snake scripting, write Welsh, Buddhism", []),
        ("We learn, excel, and grow", []),
    ],
)
def test_imported_names_match_only_where_they_are_safe(wider, text, labels):
    assert wider.skills_in(text) == labels


def test_an_import_loses_no_match_for_a_word_that_a_job_asks_for(wider):
    text = "Quick to learn new tools"
    assert wider.get("learn")
    assert list(mentions(wider.resolve("learn"), text, fold(text), wider)) == [(9, 14)]


@pytest.mark.parametrize(
    "resaved",
    [
        b"\xef\xbb\xbfESCO skills\n\n" + GERMAN + b",,,,,,\n",
        GERMAN.decode().encode("utf-16"),
        GERMAN.replace("ä".encode(), "a\u0308".encode()),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(resaved):
    assert files(resaved) == files(GERMAN)


def test_onets_newer_heading_is_read():
    assert files(ONET.replace(b"\tExample", b"\tWorkplace Example")) == files(ONET)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (esco((1, "thatcher", ""), kind="Occupation"), "Row 2 .* “Occupation”, not a skill"),
        (esco((1, "", "reed")), "Row 2 .* no skill's name"),
        (esco(), "no skills"),
        (b"name,level\nthatching,3\n", "preferredLabel"),
    ],
)
def test_another_kind_of_file_is_refused(content, cause):
    with pytest.raises(Invalid, match=cause):
        files(content)


NAMES = st.sampled_from(["SQL", "=Go", "?", "reed", "Reed", "lay reed", "lay-reed", "l'osier vif"]) | st.text(
    max_size=12
)


@settings(max_examples=150)
@given(st.lists(st.builds(Entry, st.sampled_from("abcd"), NAMES, st.lists(NAMES, max_size=3).map(tuple))))
def test_our_skills_stay_as_they_are_and_no_name_has_two_meanings(entries):
    own = Vocabulary(map(read_skill, ["SQL", "?Go | Golang"]))
    skills = extended(own, entries)
    names = [fold(name) for skill in skills for name in skill.names]
    assert tuple(skills[:2]) == own.skills
    assert len(names) == len(set(names))
    assert all(skill.names[0] == skill.label for skill in skills)


def test_an_import_makes_a_version_and_leaves_earlier_ones_and_scores_alone(company, helen):
    first, _ = run(helen, current_vocabulary)
    before = company.hiring_data()
    plan = run(helen, preview_skills_import, files(ENGLISH))
    assert (plan.new_skills, plan.examples) == (3, ["thatch roofs", "weave willow", "learn"])
    assert company.hiring_data() == before

    second = run(helen, import_skills, files(ENGLISH)).version
    third = run(helen, import_skills, files(GERMAN)).version
    changed = {table for table, digest in company.hiring_data().items() if digest != before[table]}
    assert changed == {"ref.imported_skill", "ref.skill", "ref.vocabulary_version"}
    assert run(helen, stored_vocabulary, first).skills == bundled_vocabulary().skills
    assert run(helen, stored_vocabulary, second).skills == tuple(
        extended(bundled_vocabulary(), files(ENGLISH).files[0].entries)
    )
    version, vocabulary = run(helen, current_vocabulary)
    assert (version, vocabulary.get("Dächer mit Reet decken").label) == (third, "thatch roofs")
    assert vocabulary is run(helen, stored_vocabulary, third)
    assert company.value(AUDITED) == 2

    after = company.hiring_data()
    assert run(helen, import_skills, files(GERMAN, ENGLISH)).version is None
    assert company.hiring_data() == after


def test_a_release_with_other_skills_of_its_own_keeps_the_imports(helen, monkeypatch):
    imported = run(helen, import_skills, files(ENGLISH)).version
    as_imported = run(helen, stored_vocabulary, imported).skills
    release = Vocabulary([read_skill("Thatching | thatch roofs")])
    monkeypatch.setattr(vocabularies, "bundled_vocabulary", lambda: release)
    monkeypatch.setattr(vocabularies, "_bundled_digest", lambda: b"next release")
    monkeypatch.setattr(vocabularies, "_loaded", {})

    version, vocabulary = run(helen, current_vocabulary)
    assert version > imported
    assert vocabulary.skills_in("thatch roofs and willow weaving") == ["Thatching", "weave willow"]
    assert run(helen, stored_vocabulary, imported).skills == as_imported


def test_an_import_needs_the_permission_and_room(company, maya, helen, monkeypatch):
    before = company.hiring_data()
    for function in (preview_skills_import, import_skills):
        with pytest.raises(Forbidden):
            run(maya, function, files(ENGLISH))
    monkeypatch.setattr(vocabularies, "MAX_IMPORTED_NAMES", 5)
    with pytest.raises(TooLarge):
        run(helen, import_skills, files(ENGLISH))
    assert company.hiring_data() == before
