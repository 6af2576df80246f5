"""Scans, cover letters, and reading a filed CV again."""

import asyncio

import pytest

from db import programs
from services.document_parsing import intake as parsing
from services.document_parsing import reader, readers, tesseract
from services.document_parsing.readers import NO_TESSERACT, read_quickly
from services.intake.dto import Reading
from services.kernel.settings import Settings
from services.kernel.worker import work
from services.wiring import TASKS
from tests.company import cv_text
from tests.document_parsing.cvs import encoded, pdf, picture_of, write
from tests.duplicates.records import TOM, merge, unmerge

SCAN = encoded(picture_of(pdf(write)), "PNG")
LETTER = """Dana Reyes
dana.reyes@example.org

Dear Hiring Manager,

I am writing to apply for the role of backend engineer. I would be glad to tell you more at an interview.

Yours sincerely,
Dana Reyes
"""


def now(staff, item):
    staff.company.work()
    return staff.do("intake.list", item=item.code).data.items[0]


def scores(company):
    return dict(company.sql("SELECT job_application_id, id FROM app.ats_result WHERE is_current"))


def test_a_scan_has_its_own_queue_so_that_text_goes_first(company, maya):
    files = [{"filename": "cv", "content": content} for content in (SCAN, cv_text().encode())]
    scan, _ = (each.item for each in maya.do("intake.upload", files=files, job="JOB-1001").data.arrivals)
    asyncio.run(work(company.runtime, TASKS, queues=["parse"], until_empty=True))
    assert [item.code for item in maya.do("intake.list").data.items] == [scan.code]
    scan = now(maya, scan)
    assert (scan.candidate.name, scan.application.score > 0) == ("Nadia Rahman", True)


def test_without_tesseract_a_scan_waits_until_it_is_read_again(new_company, tmp_path, monkeypatch):
    async def offline(*_):
        raise OSError("no network")

    installed = tesseract.provide_tesseract(Settings().cache)
    monkeypatch.setattr(programs, "_install", offline)
    monkeypatch.setattr(readers, "_INSTALL_AGAIN_SECONDS", 0)
    monkeypatch.setenv("PATH", str(tmp_path))
    with new_company(cache=tmp_path) as company:
        maya = company.staff("maya")
        [item] = maya.upload(SCAN)
        assert (item.state, item.problem) == ("needs_review", NO_TESSERACT)
        monkeypatch.setenv("PATH", str(installed.program.parent))
        maya.do("intake.retry", item=item.code)
        assert now(maya, item).candidate.name == "Nadia Rahman"


@pytest.mark.parametrize("order", [1, -1], ids=["letter first", "cv first"])
def test_a_cover_letter_is_kept_with_its_writer_and_is_never_their_cv(maya, order):
    letter, cv = maya.upload(*[LETTER, cv_text()][::order], job="JOB-1001")[::order]
    assert (letter.candidate, letter.application) == (cv.candidate, cv.application)
    assert (letter.is_cover_letter, letter.is_current_cv, cv.is_current_cv) == (True, False, True)


def test_a_strangers_cover_letter_waits_and_gives_no_cv_even_when_filed(maya):
    [letter] = maya.upload(LETTER)
    assert (letter.state, "cover letter" in letter.problem) == ("needs_review", True)
    [filed] = maya.do("intake.resolve", item=letter.code, name="Dana Reyes").data.items
    assert "no CV on file" in maya.ask("candidate.cv", candidate=filed.candidate.code).text


def test_reading_a_cv_again_rescores_only_its_owner_and_keeps_corrections(company, maya, monkeypatch):
    [item] = maya.upload(cv_text(did="Built services."), job="JOB-1001")
    maya.do("candidate.update", candidate=item.candidate.code, employer="Alder Systems plc")
    before, better = scores(company), cv_text().replace("Backend", "Platform").encode()
    monkeypatch.setattr(parsing, "read_quickly", lambda content: read_quickly(better))
    maya.do("intake.retry", candidate=item.candidate.code)
    assert now(maya, item).application.score > item.application.score
    assert [key for key, _ in scores(company).items() - before.items()] == [item.application.pk]
    person = maya.do("candidate.show", candidate=item.candidate.code).data
    assert (person.title, person.employer) == ("Platform Engineer", "Alder Systems plc")


def test_a_failure_to_read_again_is_shown_and_changes_nothing(company, maya, monkeypatch):
    [item] = maya.upload(cv_text(), job="JOB-1001")
    before = scores(company)
    monkeypatch.setattr(parsing, "read_quickly", lambda content: Reading(failure="It took too long."))
    maya.do("intake.retry", item=item.code)
    assert (now(maya, item).state, scores(company)) == ("new_candidate", before)
    shown = maya.do("intake.list", item=item.code)
    assert ("It took too long." in shown.text, shown.data.read.name) == (True, "Dana Reyes")


def test_reading_a_file_again_that_an_unmerge_took_away_says_so(helen, maya):
    toms = cv_text("Tom Becker", "other.tom@example.net")
    [first] = maya.upload(toms)
    merge(helen, TOM, first.candidate.code)
    [second] = maya.upload(toms, job="JOB-1003")
    unmerge(helen, TOM)
    maya.do("intake.retry", item=second.code)
    assert "belongs to another record" in now(maya, second).problem


def test_an_administrator_has_what_an_older_parser_read_read_again(company, maya, helen, monkeypatch):
    monkeypatch.setattr(reader, "PARSER_VERSION", "newer")
    maya.upload(cv_text())
    assert maya.ask("intake.retry", outdated=True).outcome == "refused"
    assert helen.ask("intake.retry", outdated=True).outcome == "needs_confirmation"
    attempts = company.value("SELECT count(*) FROM app.intake_parse_attempt")
    for _ in range(2):
        helen.do("intake.retry", outdated=True)
        company.work()
        assert company.value("SELECT count(*) FROM app.intake_parse_attempt") == 2 * attempts - 1
    used = "SELECT DISTINCT parser_version FROM app.v_cv JOIN app.v_intake USING (parse_attempt_id)"
    assert company.sql(used) == [("newer",)]
    assert company.value("SELECT count(*) FROM app.v_cv JOIN app.v_intake USING (parse_attempt_id)") == attempts
