from datetime import date

import pytest

from services.document_parsing.reader import read_cv
from tests.document_parsing.cvs import CV, JOBS, jobs

BELOW_NAME = CV.partition("\n")[2].replace("nadia.rahman", "hello")


def read(text):
    return read_cv(text.encode())


def test_a_plain_cv_is_read_in_full():
    reading = read(CV)
    profile = reading.profile
    assert (profile.name, profile.location, reading.issues) == ("Nadia Rahman", "Leeds, UK", [])
    assert (profile.emails, profile.phones) == (["nadia.rahman@example.test"], ["+44 20 7946 0123"])
    assert jobs(reading) == JOBS
    assert [(job.start, job.end) for job in profile.employment] == [
        (date(2021, 3, 1), None),
        (date(2017, 1, 1), date(2020, 12, 1)),
    ]
    assert [(e.school, e.degree, e.level) for e in profile.education] == [
        ("University of Leeds", "BSc Mathematics", "bachelor")
    ]
    assert profile.skills == ["Oracle", "PostgreSQL", "Tableau", "Python", "Docker"]


def test_a_job_spans_its_description_and_its_subheadings():
    reading = read(CV.replace("Tableau.", "Tableau.\nAchievements:\n- Won a prize.\nTools: Jira"))
    first, second = (reading.text[slice(*job.span)] for job in reading.profile.employment)
    assert (first[:6], first[-11:]) == ("Senior", "PostgreSQL.")
    assert (second[:7], second[-11:]) == ("Analyst", "Tools: Jira")


@pytest.mark.parametrize(
    "layout",
    [
        "{title}\n{employer}, Reading, UK\n{dates}\n{detail}",
        "{employer}\tAustin, TX\n{title}\t{dates}\n- {detail}",
        "{dates}\t{title} at {employer}\n{detail}",
        "{dates}\n{employer} | {title} | Full-time\n{detail}",
        "{employer}: {title} ({dates})",
        "2019\t2021\t{employer}\t{title}",
        "{title}\n{employer}\n{detail}\n{dates}",
        "Company: {employer}\nDesignation: {title}\nDuration: {dates}\n{detail}",
        "### {title} @ {employer}\n*{dates}*\n* {detail}",
    ],
)
def test_jobs_are_read_however_they_are_set_out(layout):
    held = [("Head of Growth", "Monzo"), ("Sommelier", "The Ivy"), ("Supervisor", "Cloudberry, Inc.")]
    detail = "Worked with the Head of Sales on the 2016 budget."
    entries = [layout.format(title=t, employer=e, dates="2019 - 2021", detail=detail) for t, e in held]
    assert jobs(read("\n\n".join(["Ann Lee", "## Experience", *entries]))) == held


@pytest.mark.parametrize("stay", ["", "\t2015 – 2022"])
def test_roles_under_one_employer_share_it(stay):
    text = f"EXPERIENCE\nNorthwind{stay}\nDirector, Sales\t2019 – 2022\n- Ran it.\nAnalyst\t2015 – 2019"
    assert jobs(read(text)) == [("Director, Sales", "Northwind"), ("Analyst", "Northwind")]


@pytest.mark.parametrize(
    ("text", "job", "school"),
    [
        (
            "Beruflicher Werdegang\nseit 04/2019   Teamleiterin bei Kessler GmbH, Ulm\n"
            "Ausbildung\n2008 – 2012   Bachelor of Arts an der Universität Bremen",
            ("Teamleiterin", "Kessler GmbH"),
            "Universität Bremen",
        ),
        (
            "Expériences professionnelles\nDepuis janv. 2021 : Chef de projet chez Lumio, Lille\n"
            "Formation\n2013 - 2016 : Licence de droit, Université de Rennes",
            ("Chef de projet", "Lumio"),
            "Université de Rennes",
        ),
        (
            "Experiencia laboral\nAnalista de datos en Vientos\nmarzo de 2020 – actualidad\n"
            "Formación académica\nGrado en Estadística, Universidad de Granada, 2016",
            ("Analista de datos", "Vientos"),
            "Universidad de Granada",
        ),
    ],
)
def test_german_french_and_spanish(text, job, school):
    reading = read(text)
    assert jobs(reading) == [job]
    assert [(entry.school, entry.level) for entry in reading.profile.education] == [(school, "bachelor")]


@pytest.mark.parametrize(
    "name",
    [
        "Zoë van der Meer",
        "Liam O'Connor",
        "Grace Baker",
        "Dev Page",
        "Ana Pastor",
        "Иван Петров",
        "محمد الفارسي",
        "王伟",
        "अनिल शर्मा",
    ],
)
def test_names_in_any_script(name):
    assert read(f"{name}\n{BELOW_NAME}").profile.name == name


@pytest.mark.parametrize(
    "top",
    [
        "Frontend Intern\nAnn Lee",
        "Line Cook\nAnn Lee",
        "Curriculum Vitae\nDr. Ann Lee, PhD",
        "Ann Lee – Staff Nurse",
        "Name: Lee, Ann",
        "A N N  L E E",
        "Ann LEE",
        "Hi, I'm Ann Lee",
        "Vorname: Ann\nNachname: Lee",
    ],
)
def test_the_name_is_told_from_what_surrounds_it(top):
    assert read(f"{top}\n{BELOW_NAME}").profile.name == "Ann Lee"


@pytest.mark.parametrize(
    "text",
    [
        f"Frontend Intern\n{BELOW_NAME}",
        "Blue Heron\nInvoice 2291\nbilling@heron.test\nBill to: Ann Lee\nTotal 400.00",
        "Peter Holt\njobs@heron.test\nDear Mr Holt,\nI am writing to apply for the post.",
        "import os\nfor name in os.listdir():\n    print(name)",
        "Shopping List\nMilk\nEggs",
    ],
)
def test_no_name_is_invented(text):
    reading = read(text)
    assert reading.profile.name is None
    assert any("No name" in issue for issue in reading.issues)


@pytest.mark.parametrize("opening", ["REFERENCES\n", "Referee: "])
def test_a_referees_contacts_are_not_the_candidates(opening):
    without_own = CV.replace(CV.splitlines()[1], "")
    profile = read(f"{without_own}{opening}Peter Holt, peter@example.test, +44 161 496 0000").profile
    assert (profile.name, profile.emails, profile.phones) == ("Nadia Rahman", [], [])


def test_a_job_title_that_no_list_knows_is_not_the_name():
    below = BELOW_NAME.replace("Analyst", "Dog Walker")
    assert read(f"Dog Walker\nAnn Lee\n{below}").profile.name == "Ann Lee"


@pytest.mark.parametrize(
    ("line", "place"),
    [
        ("Hauptstr. 5, 94032 Passau", "Passau"),
        ("14 Rose Lane, Hebden Bridge, HX7 8AB", "Hebden Bridge"),
        ("12 Acacia Avenue\nKettering", "Kettering"),
        ("½ Sunnyvale, CA ® ann.example.com", "Sunnyvale, CA"),
        ("Portfolio | GitHub", None),
    ],
)
def test_the_location_is_a_town_without_its_street(line, place):
    assert read(f"Ann Lee\nann@example.test\n{line}").profile.location == place


def test_other_numbers_are_not_phones():
    text = "Ann Lee\nBorn 12.03.1985\n01.2019 - 12.2021\nRoll No.: 190101012\nFax: 030 1234 5679\nTel: 030 1234 5678"
    assert read(text).profile.phones == ["030 1234 5678"]


def test_two_numbers_on_a_line_and_an_address_that_is_spelt_out():
    profile = read("Ann Lee\nTel: +254 712 000 111 / 0733 000 222\nann [at] example [dot] test").profile
    assert (profile.phones, profile.emails) == (["+254 712 000 111", "0733 000 222"], ["ann@example.test"])


def test_an_address_broken_by_a_narrow_column_is_mended():
    assert read("Ann Lee\nann-\nlee@example.test").profile.emails == ["ann-lee@example.test"]


def test_an_employers_name_is_no_skill():
    text = "Dana Reyes\nEXPERIENCE\nEngineer, Fenwick Logistics, Jan 2019 - Present\nBuilt services in Python."
    assert read(text).profile.skills == ["Python"]


def test_skills_are_not_taken_from_the_name_or_contacts():
    profile = read("Ruby Swift\nruby@python.example | github.com/java\nSKILLS\nAirﬂow, SQL").profile
    assert profile.skills == ["Airflow", "SQL"]
