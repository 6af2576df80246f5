import io
from decimal import Decimal
from fractions import Fraction
from statistics import median as plain_median

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from services.fairness.dto import Tally
from services.fairness.rates import median, rate_tables
from services.scoring.scorer import blinding
from tests.company import cv_text
from tests.web.site import Site

RACES = ["Hispanic", "White", "Black", "NHPI", "Asian", "Native American", "Two or more"]
# The worked examples in New York City's rules (6 RCNY 5-301): favoured, people, and the printed impact ratio.
SELECTION = {
    "sex": {("Male", ""): (667, 1390, "1.00"), ("Female", ""): (555, 1181, "0.979")},
    "race": dict(zip([("", race) for race in RACES], [
        (204, 408, "0.97"), (412, 797, "1.00"), (170, 390, "0.84"), (52, 119, "0.85"), (302, 616, "0.95"),
        (18, 41, "0.85"), (96, 213, "0.87")], strict=True)),
    "sex and race": dict(zip([(sex, race) for sex in ("Male", "Female") for race in RACES], [
        (90, 205, "0.841"), (215, 412, "1.000"), (95, 226, "0.806"), (37, 87, "0.815"), (167, 321, "0.997"),
        (11, 24, "0.878"), (52, 115, "0.866"), (82, 190, "0.827"), (197, 385, "0.981"), (75, 164, "0.876"),
        (15, 32, "0.898"), (135, 295, "0.877"), (7, 17, "0.789"), (44, 98, "0.860")], strict=True)),
}  # fmt: skip
SCORING = dict(zip([(sex, race) for sex in ("Male", "Female") for race in RACES], [
    (12, 16, "1.00"), (7, 20, "0.47"), (10, 20, "0.67"), (3, 4, "1.00"), (7, 12, "0.78"), (5, 8, "0.83"),
    (6, 12, "0.67"), (6, 12, "0.67"), (8, 20, "0.53"), (6, 12, "0.67"), (2, 4, "0.67"), (3, 12, "0.33"),
    (5, 8, "0.83"), (4, 8, "0.67")], strict=True))  # fmt: skip


@pytest.fixture(scope="module")
def ruth(new_company):
    with new_company() as company:
        yield company.staff("ruth")


def upload(ruth, content, **arguments):
    files = [{"filename": "set.csv", "content": content.encode() if isinstance(content, str) else content}]
    return ruth.ask("fairness.evaluate", files=files, **arguments)


def tables(reply):
    assert reply.outcome == "done", reply.text
    return {(each.measure, each.by): each for each in reply.data.tables}


def assert_as_printed(table, printed):
    found = sorted((rate.favoured, rate.people, Fraction(rate.exact_ratio)) for rate in table.groups)
    assert len(found) == len(printed)
    for (favoured, people, ratio), expected in zip(found, sorted(printed), strict=True):
        assert (favoured, people, f"{float(ratio):.{len(expected[2]) - 2}f}") == expected


@pytest.mark.parametrize("by", SELECTION)
def test_the_published_selection_rates_reproduce(ruth, by):
    rows = [
        f"{sex},{race},{'yes' if n < favoured else 'no'}"
        for (sex, race), (favoured, people, _) in SELECTION[by].items()
        for n in range(people)
    ]
    table = tables(upload(ruth, "\n".join(["sex,race,selected", *rows, *["prefer not to say,,no"] * 250])))[
        "selection", by
    ]
    assert_as_printed(table, SELECTION[by].values())
    assert table.unknown == 250
    assert {rate.people for rate in table.groups if rate.is_small} == {"sex": set(), "race": {41}}.get(by, {24, 32, 17})
    assert [rate.people for rate in table.groups if rate.is_below_four_fifths] == ([17] if by == "sex and race" else [])


def test_the_published_scoring_rates_reproduce(ruth):
    rows = [
        f"{sex},{race},{60 + n if n < above else 40 - n}"
        for (sex, race), (above, people, _) in SCORING.items()
        for n in range(people)
    ]
    found = tables(upload(ruth, "\n".join(["sex,race,score", *rows, *[",,50"] * 15])))
    assert_as_printed(found["scoring", "sex and race"], SCORING.values())
    assert_as_printed(found["scoring", "sex"], [(50, 92, "1.00"), (34, 76, "0.82")])
    races = [
        (18, 28, "1.00"),
        (15, 40, "0.58"),
        (16, 32, "0.78"),
        (5, 8, "0.97"),
        (10, 24, "0.65"),
        (10, 16, "0.97"),
        (10, 20, "0.78"),
    ]
    assert_as_printed(found["scoring", "race"], races)
    assert {table.unknown for table in found.values()} == {15}


@pytest.mark.parametrize(
    ("counts", "adverse"),
    [
        ([(60, 100), (45, 100), (48, 100), (51, 100)], [False, True, False, False]),
        ([(55, 100), (44, 100)], [False] * 2),
    ],
)
def test_exactly_four_fifths_is_not_adverse(counts, adverse):
    tallies = [
        Tally(sex=None, race=str(n), applicants=of, decided=of, selected=some) for n, (some, of) in enumerate(counts)
    ]
    [table] = rate_tables(tallies)
    assert [rate.is_below_four_fifths for rate in table.groups] == adverse


def test_one_lucky_person_is_not_the_yardstick_and_nobody_selected_is_no_ratio(ruth):
    [table] = tables(upload(ruth, "sex,count,selected\nF,100,50\nM,100,50\nX,1,1")).values()
    assert [(rate.ratio, rate.is_small) for rate in table.groups] == [("1.000", False)] * 2 + [("2.000", True)]
    [table] = tables(upload(ruth, "sex,selected\nF,no\nM,no")).values()
    assert [rate.ratio for rate in table.groups] == [None, None]


@given(st.dictionaries(st.integers(0, 100).map(Decimal), st.integers(1, 5), min_size=1))
def test_the_median_is_that_of_everyone(counts):
    assert median(counts) == plain_median(score for score, people in counts.items() for _ in range(people))


def test_totals_refusals_and_a_separate_ethnicity_column_make_no_false_groups(ruth):
    rows = """Ethnicity,Race,count,selected
        Hispanic or Latino,White,10,5
        Not Hispanic or Latino,White,20,10
        Non-Hispanic,Did not disclose,3,3
        Rather not say,I do not want to answer,4,0
        Total,,37,18"""
    [table] = tables(upload(ruth, rows)).values()
    assert ([(rate.group, rate.people) for rate in table.groups], table.unknown) == (
        [("Hispanic or Latino", 10), ("White", 20)],
        7,
    )


def workbook(*rows):
    book = openpyxl.Workbook()
    book.active.append(["About this file"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "Audit 2026\n\nGender;Race / Ethnicity;Score;Hired\r\nwoman;WHITE;61,5;Y\r\n"
        ";;;\r\n M ;white (not Hispanic or Latino);40;N\r\n",
        "SEX\tRACE\tSCORE\tSELECTED\nf\tCaucasian\t61.5%\tTRUE\nm\tWhite\t40\tFALSE".encode("utf-16"),
        "\ufeffid,selected,score,race,sex\n1,1,61.5,White,Female\n2,0,40.0,White,Male\n\n",
        workbook(
            ["Audit"], [], ["Sex", "Race", "Score", "Selected"], ["F", "White", 61.5, True], ["M", "White", 40, False]
        ),
    ],
    ids=["semicolons", "utf-16", "reordered", "xlsx"],
)
def test_a_set_as_people_save_it_gives_the_same_tables(ruth, content):
    clean = "sex,race,score,selected\nFemale,White,61.5,yes\nMale,White,40,no"
    assert tables(upload(ruth, content)) == tables(upload(ruth, clean))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name,score\nA,1", "no header row with these columns: “sex” or “race”"),
        ("sex,score\n", "no rows"),
        ("sex,score\nF,1\nM,high", "Row 3: “high” is not a score"),
        ('sex,score\nF,"1,200"', "thousands or decimals"),
        ("sex,selected\nF,maybe", "Row 2: “maybe” under selected"),
        ("sex,count,selected\nF,3,4", "4 selected out of 3"),
        ("sex,gender,score\nF,F,1", "both “sex” and “gender”"),
        ("sex,score\nF,61,5", "more cells than the header"),
        ("sex,score\n" + "\n".join(f"person {n},1" for n in range(50)), "Is it the right column?"),
        ("sex,candidate\nF,CAN-5001", "Against which job"),
        (b"PK\x03\x04 not a workbook", "cannot be read as a table"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_faulty_set_is_refused_with_its_cause(ruth, content, cause):
    before = ruth.company.hiring_data()
    assert cause in upload(ruth, content).text
    assert ruth.company.hiring_data() == before


def test_a_set_can_name_applicants_and_no_label_is_kept_about_them(ruth):
    company, files = ruth.company, ruth.company.value("SELECT count(*) FROM app.stored_file")
    before = company.hiring_data()
    reply = upload(ruth, "code,sex\ncan-5001,F\nCAN-5002,M\nCAN-5004,M", job="JOB-1001")
    scores = sorted(company.sql("SELECT score FROM app.v_application WHERE job_code = 'JOB-1001'"))
    assert (reply.data.median,) == scores[1]
    changed = {table for table, digest in company.hiring_data().items() if digest != before[table]}
    assert changed == {"app.evaluation_dataset", "app.evaluation_metric", "app.undo_step"}
    assert company.value("SELECT count(*) FROM app.stored_file") == files
    assert "not the code of an applicant" in upload(ruth, "code,sex\nCAN-5003,F", job="JOB-1001").text


def test_a_set_of_cvs_is_scored_by_the_real_scorer(ruth):
    rows = [
        ("F", cv_text(did="Python, PostgreSQL, Kafka, Kubernetes and AWS.")),
        ("M", cv_text(did="Sold shoes.")),
        ("M", ""),
    ]
    reply = upload(ruth, "sex,cv\n" + "\n".join(f'{sex},"{cv}"' for sex, cv in rows), job="JOB-1001")
    for table in tables(reply).values():
        assert [(rate.favoured, rate.people) for rate in table.groups] == [(1, 1), (0, 1)]
        assert table.unmeasured == 1
    assert (reply.data.configuration, reply.data.job_version_no) == ("Default version 1", 1)


def test_the_report_is_a_page_for_compliance_only(ruth):
    upload(ruth, "race,count,selected\nWhite,100,60\nAsian,100,45", name="<b>Spring</b>")
    site = Site(ruth.company)
    page = site.browser("ruth").get("/fairness").text
    for expected in ("&lt;b&gt;Spring", "0.750", "3/4", "Below four fifths", "Passed: 85 swaps"):
        assert expected in page
    assert site.browser("maya").get("/fairness").status_code == 403


def test_a_scorer_that_can_see_names_fails_the_gate(company, helen, monkeypatch):
    blind = blinding.BlindCv.__init__
    monkeypatch.setattr(
        blinding.BlindCv,
        "__init__",
        lambda cv, text, profile, present: blind(cv, text, profile.model_copy(update={"personal_spans": []}), present),
    )
    before = company.hiring_data()
    reply = helen.ask("scoring.configure", strong_from=80)
    assert reply.outcome == "refused"
    assert "failed its fairness evaluation" in reply.text
    assert company.hiring_data() == before
