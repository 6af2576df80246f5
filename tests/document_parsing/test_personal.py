from itertools import pairwise

import pytest

from services.document_parsing.reader import read_cv
from tests.document_parsing.cvs import CV


def blind(text):
    reading = read_cv(text.encode())
    spans = reading.profile.personal_spans
    assert all(left[0] < left[1] < right[0] for left, right in pairwise(spans))
    return "".join(c for i, c in enumerate(reading.text) if not any(start <= i < end for start, end in spans))


@pytest.mark.parametrize(
    ("line", "secrets"),
    [
        ("Date of birth: 12 March 1985 | Nationality: Nigerian | Gender: Female", "March 1985 Nigerian Female"),
        ("Born 12.03.1985 in Lagos • married, two children • (she/her)", "1985 Lagos married children she"),
        ("Marital status\tSingle\nReligion\tMuslim\nFather's name: Karim", "Single Muslim Karim"),
        ("Nationality\nBritish\nAge\n41", "British 41"),
        ("Flat 2, 14 Acacia Avenue, Leeds LS6 2AB | 41 years old | British citizen", "Acacia LS6 41 British"),
        (
            "Geburtsdatum/-ort: 12.03.1985, Köln\nledig, katholisch\nLindenstraße 12, 50674 Köln",
            "1985 ledig kath Linden 506",
        ),
        ("Née le 12 mars 1985 à Lille\n41 ans - Célibataire\n12 rue des Lilas, 59000 Lille", "1985 41 libataire Lilas"),
        ("Fecha de nacimiento: 12/03/1985\nEstado civil: casada\nC/ Mayor 12, 3º B", "1985 casada Mayor"),
        ("Photo: Nadia at her wedding", "wedding"),
        ("linkedin.com/in/nrahman", "nrahman"),
    ],
)
def test_personal_details_are_marked(line, secrets):
    seen = blind(CV.replace("\n\nEXPERIENCE", f"\n{line}\n\nEXPERIENCE"))
    assert [word for word in secrets.split() if word in seen] == []
    assert "EXPERIENCE\nSenior Data Engineer, Brightwave Ltd\tMar 2021 – Present" in seen


def test_the_name_contacts_and_years_of_study_are_marked_wherever_they_stand():
    seen = blind(f"{CV}PROFILE\nNadia is calm. Rahman, N. wrote it.\nNADIA RAHMAN, +44 20 7946 0123, page 2")
    assert [word for word in ("nadia", "rahman", "7946", "2014") if word in seen.lower()] == []
    assert "2017 – 2020" in seen
    assert "BSc Mathematics, University of Leeds" in seen


def test_a_summary_under_no_heading_is_not_taken_for_an_address():
    summary = "Software Engineering 2019, then 5 years of Python to drive growth"
    assert summary in blind(CV.replace("\n\nEXPERIENCE", f"\n{summary}\nEXPERIENCE"))


def test_work_that_only_sounds_personal_stays():
    work = (
        "- Built single sign-on and age checks for a photo app in Ruby and Swift.\n- Address matching, race conditions."
    )
    assert work in blind(CV.replace("Nadia Rahman", "Ruby Swift").replace("- Built weekly reports in Tableau.", work))


@pytest.mark.parametrize(
    ("line", "secrets", "rest"),
    [
        ("Nationality: Swiss, fluent French, full driving licence", "Swiss", "fluent French, full driving licence"),
        ("Date of birth: March 3, 1985; Tools: Figma, Jira", "March 1985", "Tools: Figma, Jira"),
        ("Nationality: Swiss, Greek. Willing to relocate", "Swiss Greek", "Willing to relocate"),
        ("Gender: Female. Religion: Sikh, forklift licence, Age: 41", "Female Sikh 41", "forklift licence"),
    ],
)
def test_a_label_marks_only_its_own_value(line, secrets, rest):
    seen = blind(CV.replace("\n\nEXPERIENCE", f"\n{line}\n\nEXPERIENCE"))
    assert [word for word in secrets.split() if word in seen] == []
    assert rest in seen


def jobs(lines):
    reading = read_cv(f"Ada Byrne\nada@example.org\n\nExperience\n{lines}\n".encode())
    return [(job.title, job.start.year, reading.text[slice(*job.span)]) for job in reading.profile.employment]


@pytest.mark.parametrize(
    "inside",
    [
        "Maternity leave: Mar 2020 - Jan 2021",
        "Payroll in QuickBooks (maternity leave 2020-2021).",
        "- Parental leave, 2019 - 2020",
        "03/2020 - 01/2021 Elternzeit",
        "Sick leave\nMar 2020 - Jan 2021",
        "Maternity leave: 2017 - 2018\nMaternity leave: Mar 2025 - present",
    ],
)
def test_leave_during_a_job_takes_none_of_its_lines(inside):
    first = f"Accountant, Elbe Handel GmbH, 2015 - present\n{inside}\nRan payroll in QuickBooks."
    read = jobs(f"{first}\nClerk, Alder Foods Ltd, 2012 - 2014\nKept the books.")
    assert [job[:2] for job in read] == [("Accountant", 2015), ("Clerk", 2012)]
    assert read[0][2].endswith("Ran payroll in QuickBooks.")


def test_a_break_after_a_job_is_no_part_of_it():
    [job] = jobs("Clerk, Alder Foods Ltd, 2012 - 2014\nKept the books.\nCareer break, 2014 - 2017\nLearned Python.")
    assert job[2].endswith("Kept the books.")
