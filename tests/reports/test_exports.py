import csv
import io
import re
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from services.analytics import exporting
from services.identity.dto import CredentialKind
from services.kernel.workbooks import Sheet, write_csv, write_xlsx
from tests.web.site import Site

FORMULA = '=HYPERLINK("http://example.org","Dana")'
AWKWARD = st.text('=+-@;,"\t\r\n #A1\x00＝', max_size=8)


@pytest.fixture
def site(company):
    return Site(company)


def path_of(reply):
    return next(block.path for block in reply.blocks if block.type == "file")


def rows_of(content, separator=","):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), delimiter=separator))


@given(st.lists(AWKWARD, min_size=2, max_size=2))
def test_no_cell_of_a_csv_file_starts_a_formula_whatever_it_is_split_at(cells):
    content = write_csv([Sheet("People", ["Code", *cells], [["CAN-1", *cells]])])
    for separator in ",;\t":
        assert not [cell for row in rows_of(content, separator) for cell in row if re.match(r"\s*[=+\-@＝]", cell)]


@settings(max_examples=5)
@given(st.lists(AWKWARD, min_size=30, max_size=30))
def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers(texts):
    content = write_xlsx([Sheet("People", ["=Name", "Days"], [[text, -1.5] for text in (FORMULA, "#N/A", *texts)])])
    assert b"<f" not in zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")
    _, first, second, *_ = openpyxl.load_workbook(io.BytesIO(content)).active.rows
    assert [(cell.value, cell.data_type) for cell in (*first, second[0])] == [
        (FORMULA, "s"),
        (-1.5, "n"),
        ("#N/A", "s"),
    ]


def test_a_report_is_exported_once_confirmed_to_its_requester_for_a_day(company, site, maya):
    preview = maya.ask("report.export", report="Funnel", job="JOB-1001")
    assert company.value("SELECT count(*) FROM app.report_export") == 0
    path = path_of(maya.confirm(preview))
    fetched = site.api("maya").get(path)
    assert re.fullmatch(
        r'attachment; filename="talentflow-funnel-JOB-1001-[\d-]+\.xlsx"', fetched.headers["content-disposition"]
    )
    book = openpyxl.load_workbook(io.BytesIO(fetched.content))
    assert [row[:3] for row in book["Stages"].values][:3] == [
        ("Stage", "Reached", "Conversion (%)"),
        ("Applied", 3, 100),
        ("Screening", 3, 33.3),
    ]
    assert "An undone move" in dict(book["About"].values)["Definition"]
    assert site.browser("maya").get(path).status_code == 200
    others = site.api("helen"), site.api("maya", CredentialKind.AGENT), site.client()
    assert [client.get(path).status_code for client in others] == [404, 404, 401]
    assert site.api("maya").get("/reports/exports/x").status_code == 404

    company.sql("UPDATE app.report_export SET expires_at = now()")
    assert site.api("maya").get(path).status_code == 404
    exporting.forget_old_exports.run(maya.caller)
    assert company.value("SELECT count(*) FROM app.report_export") == 0


@pytest.mark.parametrize("name", ["kpis", "time to hire", "sources", "recruiters", "offers"])
def test_an_executive_exports_only_what_they_can_read(company, site, name):
    victor = company.staff("victor")
    content = site.api("victor").get(path_of(victor.do("report.export", report=name, format="CSV"))).content
    assert ["Covers", "all jobs, all time"] in rows_of(content)
    assert b"CAN-" not in content
    assert victor.ask("report.export", report=name, job="JOB-1001").status == 403


def test_people_are_exported_as_confirmed_with_todays_rights_and_each_is_audited(company, site, helen, maya):
    assert maya.ask("report.export", report="people").status == 403
    assert helen.ask("report.export", report="people", who="hired").status == 409
    assert helen.ask("report.export", report="funnel", source="upload").asks_for == "report"
    maya.do("candidate.update", candidate="CAN-5002", name=FORMULA)
    path = path_of(helen.do("report.export", report="people", job="JOB-1001", format="csv"))
    maya.do("application.create", candidate="CAN-5005", job="JOB-1001")
    maya.do("candidate.update", candidate="CAN-5004", name="王伟")

    header, *rows = rows_of(site.api("helen").get(path).content)
    assert header[:2] == ["Code", "Name"]
    assert sorted(row[:2] for row in rows) == [
        ["CAN-5001", "Priya Raman"],
        ["CAN-5002", f"'{FORMULA}"],
        ["CAN-5004", "王伟"],
    ]
    trail = """SELECT action, subjects @> '{CAN-5001,CAN-5002,CAN-5004}' FROM audit.audit_event
               WHERE action IN ('report.export', 'report.download') AND outcome = 'success' ORDER BY id DESC LIMIT 2"""
    assert company.sql(trail) == [("report.download", True), ("report.export", False)]

    helen.do("user.grant", user="maya@example.com", role="hr_administrator")
    maya.do("user.grant", user="helen@example.com", role="recruiter")
    maya.do("user.revoke", user="helen@example.com", role="hr_administrator")
    assert site.api("helen").get(path).status_code == 403


def test_the_page_draws_every_report_and_offers_only_the_filters_that_a_role_has(site):
    helen, victor = site.browser("helen"), site.browser("victor")
    for name in ("kpis", "funnel", "time_to_hire", "sources", "recruiters", "offers", "schedules"):
        assert helen.get("/reports", params={"show": name}).status_code == 200
    assert 'class="chart funnel"' in helen.get("/reports?show=funnel&job=JOB-1001&since=2020-01-01").text
    assert "JOB-1006" in helen.get("/reports").text
    assert "JOB-1006" not in site.browser("maya").get("/reports").text
    assert "JOB-" not in victor.get("/reports").text
    unread = helen.get("/reports", params={"period": "<soon>"})
    assert (unread.status_code, "“&lt;soon&gt;” is not a period" in unread.text) == (422, True)
    assert site.browser("omar").get("/reports").status_code == 403
