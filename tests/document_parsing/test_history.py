"""Jobs and education in the many ways that CVs set them out."""

from datetime import date

import pytest

from services.candidate.dto import months_worked
from services.document_parsing.reader import read_cv
from tests.document_parsing.cvs import jobs, pdf, write


def read(text):
    return read_cv(f"Ann Lee\nann@example.test\n\n{text}".encode())


def studies(reading):
    return [(each.school, each.degree, each.start_year, each.end_year) for each in reading.profile.education]


def test_an_unknown_title_is_known_by_its_place_in_the_other_entries():
    held = [("Analyst", "Monzo"), ("Zymurgy", "Quellan"), ("Designer", "Fellow")]
    entries = (f"{employer}, Slough\n{title}\t2019 – 2021\n- Did it." for title, employer in held)
    assert jobs(read("EXPERIENCE\n" + "\n\n".join(entries))) == held


def test_an_unknown_town_is_known_by_its_place_too():
    text = "Northwind\nDirector\n2020 – 2022\nLeeds, UK\n\nAnalyst\n2018 – 2020\nKettering"
    text += "\n\nMonzo\nClerk\n2016 – 2018\nLondon"
    assert jobs(read(f"EXPERIENCE\n{text}")) == [
        ("Director", "Northwind"),
        ("Analyst", "Northwind"),
        ("Clerk", "Monzo"),
    ]


@pytest.mark.parametrize(
    "entry",
    [
        "Client: Aetna, Hartford, CT\tMar 2018 – Dec 2020\nRole: Java Developer",
        "- Worked as a Java Developer with Aetna from March 2018 to December 2020.",
        "03/2018 – 12/2020\tJava Developer bei der Firma Aetna in Celle",
        "Dates\t3/18 - 12/20\nPosition held\tJava Developer\nMain activities\tWrote it.\nEmployer\tAetna",
        "2018-03 -\n2020-12\nJava Developer\nAetna",
        "Décembre 2020\tJava Developer, Aetna\nMars 2018\t- Écriture du code.",
        "Java Developer, Aetna\tMar 2018 – Dec 2020\n- Cloud migration (2019 - 2020)",
    ],
)
def test_one_job_with_its_dates(entry):
    [job] = read(f"EXPERIENCE\n{entry}").profile.employment
    assert (job.title, job.employer) == ("Java Developer", "Aetna")
    assert (job.start, job.end) == (date(2018, 3, 1), date(2020, 12, 1))


def test_an_employer_with_a_line_about_it_heads_its_roles():
    text = """EXPERIENCE
Vantage Foods (NYSE: VFI), Dallas, TX\t2012 – Present
A maker of frozen foods with six plants.
Chief Operating Officer\t2018 – Present
- Opened two plants.
SVP, Supply Chain\t2012 – 2018"""
    assert jobs(read(text)) == [("Chief Operating Officer", "Vantage Foods"), ("SVP, Supply Chain", "Vantage Foods")]


def test_overlaps_count_once_and_leave_not_at_all():
    text = """EXPERIENCE
Analyst, Monzo\tJan 2020 – Dec 2020
Tutor, Elm Ltd\tJul 2020 – Jun 2021
Parental leave\tJul 2021 – Jun 2022"""
    assert months_worked(read(text).profile.employment, date(2026, 1, 1)) == 18


def test_with_no_headings_jobs_and_degrees_are_told_apart():
    reading = read("Analyst, Monzo\t2019 – 2021\nClerk, 3M\t2017 – 2019\nBSc in Physics, Virginia Tech\t2013 – 2017")
    assert jobs(reading) == [("Analyst", "Monzo"), ("Clerk", "3M")]
    assert studies(reading) == [("Virginia Tech", "BSc in Physics", 2013, 2017)]


def test_a_heading_may_run_over_two_lines_of_a_margin():
    def draw(canvas):
        write(canvas, "Ann Lee\nann@example.test")
        write(canvas, "PROFESSIONAL\nEXPERIENCE", top=700)
        write(canvas, "Analyst\t2019 – 2021\nMonzo, London", left=170, top=700)

    assert jobs(read_cv(pdf(draw))) == [("Analyst", "Monzo")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "University of California, Berkeley\t2014 – Present\nPhD",
            ("University of California, Berkeley", "PhD", 2014, None),
        ),
        ("University at Buffalo, BS, Physics\t2016", ("University at Buffalo", "BS, Physics", None, 2016)),
        ("Penn University\t2000 – 2005\n- M.S.E. in Robotics", ("Penn University", "M.S.E. in Robotics", 2000, 2005)),
        ("2017\tMBA, Wharton\nExchange semester at Lund University", ("Wharton", "MBA", None, 2017)),
        ("Parsons\t2017\nBFA\nCollege of Arts", ("Parsons", "BFA", None, 2017)),
        ("2007\tMaster MIAGE de l'Université de Nice", ("Université de Nice", "Master MIAGE", None, 2007)),
        ("Degree\tInstitute\tYear\nB.Tech\tIIT Guwahati\t2019", ("IIT Guwahati", "B.Tech", None, 2019)),
    ],
)
def test_one_school_with_its_degree_and_years(text, expected):
    assert studies(read(f"EDUCATION\n{text}")) == [expected]


@pytest.mark.parametrize(
    ("award", "levels"),
    [
        ("Certified Scrum Master, Scrum Alliance", []),
        ("Six Sigma Master Black Belt, Leeds College", []),
        ("MS Office Specialist, Leeds College", []),
        ("Forklift licence, Leeds College", []),
        ("MSc Finance with CFA certification, University of Leeds", ["master"]),
    ],
)
def test_a_certificate_is_no_level_of_education(award, levels):
    profile = read_cv(f"Ada Byrne\nada@example.org\n\nEducation\n{award}, 2019\n".encode()).profile
    assert [each.level for each in profile.education if each.level] == levels
