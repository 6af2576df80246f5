import io
import zipfile
from datetime import date

import psycopg
import pytest

from services.moving_in import importing
from services.moving_in.service import carry_on
from tests.company import cv_text
from tests.moving_in.sheets import PEOPLE, as_csv, as_xlsx, file, rows_of

COUNTED = ("candidate", "job_application", "candidate_note", "candidate_search_index", "ats_result")
QUIET = ("mail_message", "notification", "new_applicant")
HISTORY = """
    SELECT candidate_name, attempt_no, stage, status_key, applied_at::date, terminal_at::date, rejection_reason
    FROM app.v_application WHERE id IN (SELECT job_application_id FROM app.import_row) ORDER BY id
"""


def sizes(company, tables=COUNTED):
    return [company.value(f"SELECT count(*) FROM app.{table}") for table in tables]


def code_of(company, name):
    return company.value("SELECT reference_code FROM app.candidate WHERE display_name = %s", name)


def test_a_sheet_is_previewed_imported_with_its_history_repeated_and_reversed(company, helen):
    before, quiet, untouched = sizes(company), sizes(company, QUIET), company.hiring_data()
    preview = helen.ask("intake.upload", files=[file(PEOPLE)])
    assert "Import 4 new candidates and 4 applications" in preview.text
    assert "Row 6 · Noor Haddad · Not imported" in preview.text
    assert company.hiring_data() == untouched

    assert "Imported 4 new candidates" in helen.confirm(preview).text
    company.work()
    assert company.sql(HISTORY) == [
        ("Ingrid Søborg", 1, "Screening", "active", date(2024, 3, 4), None, None),
        ("Kofi Mensah", 1, "Interview", "rejected", date(2024, 3, 14), date(2024, 4, 2), "Location"),
        ("Abe Lindt", 1, "Applied", "active", date(2024, 6, 7), None, None),
        ("Kofi Mensah", 2, "Hired", "hired", date(2024, 9, 2), date(2024, 9, 2), None),
    ]
    assert sizes(company, QUIET) == quiet
    assert company.value("SELECT count(DISTINCT raw_intake_id) FROM app.import_row") == 6
    sources = helen.do("report.sources", period="March 2024").data.sources
    assert [(each.source, each.applications) for each in sources] == [("Meetup", 2)]
    assert "Ingrid Søborg" in helen.do("candidate.search", query="soborg").text
    assert "Abe Lindt" in helen.do("duplicate.list", candidate=code_of(company, "Ingrid Søborg")).text
    timeline = helen.do("candidate.timeline", candidate=code_of(company, "Ingrid Søborg")).text
    assert ("Notice: 1 month" in timeline, "91000" in timeline) == (True, False)
    assert "Pastry Chef" in helen.do("candidate.timeline", candidate=code_of(company, "Renée Dubois")).text
    assert "Row 3 of IMP-1" in helen.do("audit.search", candidate=code_of(company, "Kofi Mensah")).text
    assert company.value("SELECT count(*) FROM app.raw_intake_payload WHERE payload ? 'Gender'") == 0
    assert company.value("SELECT count(*) FROM app.raw_intake_payload WHERE payload ? 'Desired Pay'") == 1

    imported = sizes(company, (*COUNTED, "raw_intake"))
    shouted = [[cell.upper() for cell in row] for row in rows_of(PEOPLE)]
    again = helen.do("intake.import", files=[file(as_xlsx(People=[["Export"], [], *shouted]), "again.xlsx")]).data
    assert (again.counts.already, again.counts.refused) == (5, 1)
    assert sizes(company, (*COUNTED, "raw_intake")) == imported

    helen.do("application.move", candidate=code_of(company, "Abe Lindt"), stage="Screening")
    reversal = helen.ask("intake.reverse", batch="imp-1")
    assert "removing 3 candidates and 3 applications" in reversal.text
    assert "staying as they are: Abe Lindt" in reversal.text
    assert helen.confirm(reversal).data.batch.state == "reversed"
    assert [now - was for now, was in zip(sizes(company), before, strict=True)] == [1, 1, 1, 1, 0]
    assert helen.ask("intake.reverse", batch="IMP-1").status == 409
    assert helen.do("intake.import", files=[file(PEOPLE)]).data.counts.new == 3
    assert company.sql("SELECT * FROM audit.v_fault") == []


def test_the_worker_carries_on_in_the_name_of_whoever_confirmed(company, helen, monkeypatch):
    monkeypatch.setattr(importing, "_AT_ONCE", 2)
    before = sizes(company)
    assert helen.do("intake.import", files=[file(PEOPLE)]).data.batch.counts.rows == 0
    assert "still importing" in helen.ask("intake.import", files=[file(PEOPLE)]).text
    assert carry_on(helen.caller, "IMP-1").counts.rows == 2

    def crash():
        with helen.caller.transaction("intake.import") as ctx:
            importing._advance(ctx, 1)
            raise MemoryError

    with pytest.raises(MemoryError):
        crash()
    company.work()
    [batch] = helen.do("intake.imports").data.batches
    assert (batch.state, batch.counts.rows, len(company.sql(HISTORY))) == ("imported", 6, 4)
    ended_by = """SELECT DISTINCT actor_kind, actor_user_id FROM app.job_application_status_history
                  JOIN app.import_row USING (job_application_id) WHERE status_key <> 'active'"""
    assert company.sql(ended_by) == [("user", helen.caller.actor.user_id)]

    helen.do("intake.reverse")
    company.work()
    assert sizes(company) == before
    pretend = "SET ROLE talentflow_app; SET app.importing = on; SELECT 1 / app.is_importing()::integer"
    with pytest.raises(psycopg.errors.DivisionByZero):
        company.sql(pretend)


def test_cvs_are_matched_and_scored_and_known_people_are_left_as_they_are(company, maya, helen):
    before = sizes(company)
    priya = helen.do("candidate.show", candidate="CAN-5001").data.model_dump(exclude={"applications", "notes"})
    address = company.value("SELECT address_original FROM app.candidate_email WHERE candidate_id = 1")
    name = company.value("SELECT display_name FROM app.candidate WHERE id = 1")
    sheet = f"Who;Reach at;Added;Skills\nDana Reyes;dana.reyes@example.org;01/02/2024;Python\n{name};{address};;Chess\n"
    with zipfile.ZipFile(zipped := io.BytesIO(), "w") as archive:
        archive.writestr("cvs/CV_Reyes-Dana.txt", cv_text())
        archive.writestr("stranger.txt", "Nobody")
    [item] = maya.upload(sheet, filename="tracker.csv")
    assert maya.ask("intake.import", item=item.code).status == 403

    asked = helen.ask("intake.import", item=item.code, files=[file(zipped.getvalue(), "cvs.zip")], job="JOB-1003")
    assert "holds the names" in asked.text
    asked = helen.ask("intake.import", **asked.arguments, columns={"who": "name", "Reach at": "email"})
    assert (asked.asks_for, "01/02/2024" in asked.text) == ("dates", True)
    plan = helen.do("intake.import", **asked.arguments, dates="month_first").data
    assert (plan.counts.new, plan.counts.known, plan.cvs, "stranger.txt" in plan.warnings[-1]) == (1, 1, 1, True)
    company.work()
    dana = code_of(company, "Dana Reyes")
    assert helen.do("score.explain", candidate=dana).data.score is not None
    assert company.sql(HISTORY)[0][4] == date(2024, 1, 2)
    assert helen.do("intake.list", item=item.code).data.items[0].state == "set_aside"
    assert helen.do("candidate.show", candidate="CAN-5001").data.model_dump(exclude={"applications", "notes"}) == priya

    helen.do("intake.reverse")
    assert sizes(company) == before


def test_a_merged_person_is_recognised_and_stays(company, helen):
    sheet = [file(as_csv([["Name", "Email"], ["Becker, Tommy", "tommy@example.org"]]))]
    helen.do("intake.import", files=sheet)
    tommy = code_of(company, "Tommy Becker")
    helen.do("duplicate.merge", candidate="CAN-5002", duplicate=tommy, reason="One person")
    assert helen.ask("intake.import", files=sheet).data.counts.already == 1
    assert helen.ask("intake.reverse").data.staying == 1
    helen.do("duplicate.unmerge", candidate=tommy, reason="Two people")
    assert helen.ask("intake.import", files=sheet).data.counts.already == 1
    assert helen.do("intake.reverse").data.batch.counts.kept == 1
