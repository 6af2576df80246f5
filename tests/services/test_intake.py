import io
import zipfile
from email.message import EmailMessage

import pytest
from reportlab.pdfgen.canvas import Canvas

from services.document_parsing import intake as parsing
from services.intake import unpacking
from services.intake.dto import MAX_FILE_BYTES
from services.kernel.worker import MAX_ATTEMPTS
from tests.company import cv_text


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def pdf(**options):
    canvas = Canvas(content := io.BytesIO(), **options)
    for number, line in enumerate(cv_text("Ola Berg", "ola@example.org").splitlines()):
        canvas.drawString(72, 750 - 16 * number, line)
    canvas.save()
    return content.getvalue()


def test_a_cv_becomes_a_scored_application(maya):
    [item] = maya.upload(cv_text(), job="JOB-1001")
    person = maya.do("candidate.show", candidate=item.candidate.code).data
    assert (item.state, item.application.stage, item.application.score > 50) == ("new_candidate", "Applied", True)
    assert (person.candidate.name, person.emails, person.employer) == (
        "Dana Reyes",
        ["dana.reyes@example.org"],
        "Alder Systems",
    )


def test_bad_files_are_kept_and_explained_and_the_rest_go_on(company, maya):
    files = [b"", pdf()[:300], pdf(encrypt="secret"), b"<?php system($_GET['c']);", pdf()]
    *bad, good = maya.upload(*files, job="JOB-1001", filename="cv.pdf")
    assert good.candidate.name == "Ola Berg"
    assert {item.state for item in bad} == {"needs_review"}
    assert len({item.problem for item in bad}) == 4
    assert ("empty" in bad[0].problem, "password" in bad[2].problem) == (True, True)
    stored = {path.read_bytes() for path in (company.runtime.settings.home / "files").rglob("*") if path.is_file()}
    assert stored >= set(files)


def test_the_same_file_twice_changes_nothing(company, maya):
    [first] = maya.upload(cv_text(), job="JOB-1001")
    before = company.hiring_data()
    for who, job in (("maya", "JOB-1001"), ("jonas", "JOB-1001"), ("maya", None)):
        assert company.staff(who).upload(cv_text(), job=job, filename="renamed.txt")[0].code == first.code
    assert company.hiring_data() | {"app.undo_step": ""} == before | {"app.undo_step": ""}


def test_one_person_can_apply_to_jobs_of_two_brands(company, maya):
    items = [maya.upload(cv_text(), job=job)[0] for job in ("JOB-1001", "JOB-1004")]
    assert items[0].candidate == items[1].candidate
    assert [item.application.job.code for item in items] == ["JOB-1001", "JOB-1004"]
    assert (
        company.value("SELECT count(*) FROM app.candidate_document WHERE candidate_id = %s", items[0].candidate.pk) == 1
    )


def test_cvs_of_one_person_read_at_once_make_one_candidate_with_the_last_cv(company, maya):
    files = [
        {"filename": f"{number}.txt", "content": cv_text(did=f"Project {number}.").encode()} for number in range(8)
    ]
    maya.do("intake.upload", files=files, job="JOB-1001")
    company.work(concurrency=4)
    [hit] = maya.do("candidate.search", query="Dana Reyes").data.hits
    assert maya.do("score.explain", candidate=hit.candidate.code).data.inputs.cv == "7.txt"
    assert maya.do("intake.list").data.total == 0


def test_a_new_cv_rescores_but_keeps_corrections_and_a_cover_letter_does_neither(maya):
    [first] = maya.upload(cv_text(did="Answered the phone."), job="JOB-1001")
    code = first.candidate.code
    maya.do("candidate.update", candidate=code, title="Principal Engineer")
    [second] = maya.upload(cv_text(name="REYES Dana"), job="JOB-1001")
    maya.upload("Dana Reyes\ndana.reyes@example.org\n\nDear Ms Okafor,\nPlease find my CV attached.\nYours sincerely")
    person = maya.do("candidate.show", candidate=code).data
    assert (second.state, person.title, person.candidate.name) == (
        "existing_candidate",
        "Principal Engineer",
        "Dana Reyes",
    )
    assert person.applications[0].score == second.application.score > first.application.score


def test_an_outdated_cv_is_kept_aside_until_a_person_chooses_it(maya):
    def score():
        return maya.do("score.explain", candidate="CAN-5002").data.score

    before = score()
    [old] = maya.upload(cv_text("Tom Becker", "tom.becker@example.org", "Made tea."))
    assert (old.state, old.is_current_cv, score()) == ("existing_candidate", False, before)
    assert maya.ask("intake.resolve", item=old.code, candidate="CAN-5001", make_current=True).outcome == "refused"
    maya.do("intake.resolve", item=old.code, make_current=True)
    assert score() < before
    maya.do("intake.resolve", item="IN-7002", make_current=True)
    assert score() == before


def test_a_known_address_under_another_name_changes_nobody(maya):
    before = maya.do("candidate.show", candidate="CAN-5001").data
    [item] = maya.upload(cv_text("Mallory Grant", "Priya.Raman@example.org"), job="JOB-1001")
    assert (item.state, maya.do("candidate.show", candidate="CAN-5001").data) == ("needs_review", before)
    assert maya.do("intake.list", item=item.code).data.likely_candidate.code == "CAN-5001"
    [resolved] = maya.do("intake.resolve", item=item.code, email="mallory@example.org").data.items
    assert maya.do("candidate.show", candidate=resolved.candidate.code).data.emails == ["mallory@example.org"]


def test_an_agency_mailbox_does_not_make_its_candidates_one_person(maya):
    items = maya.upload(*(cv_text(name, "cvs@agency.example") for name in ("Ola Berg", "Ida Frost")), job="JOB-1001")
    assert [item.candidate.name for item in items] == ["Ola Berg", "Ida Frost"]


def test_a_person_resolves_what_the_cv_lacks(maya):
    no_contact, unreadable = maya.upload(cv_text(contact=""), b"\0\1\2", job="JOB-1001")
    assert maya.ask("intake.resolve", item=no_contact.code).asks_for == "email"
    [scored] = maya.do("intake.resolve", item=no_contact.code, phone="020 7946 0000").data.items
    [unscored] = maya.do("intake.resolve", item=unreadable.code, name="Ida Frost", email="ida@example.org").data.items
    assert (scored.application.score > 0, unscored.application.score) == (True, None)
    assert "no readable CV" in maya.do("score.explain", candidate=unscored.candidate.code).text
    assert "already become" in maya.ask("intake.resolve", item=no_contact.code).text


def test_a_discarded_item_leaves_the_inbox_but_is_not_lost(maya):
    [item] = maya.upload(cv_text(contact=""))
    maya.do("intake.discard", item=item.code, reason="Spam")
    assert maya.do("intake.list").data.items == []
    assert maya.do("intake.resolve", item=item.code, email="dana@example.org").data.items[0].state == "new_candidate"


def test_zips_and_mails_are_unpacked_and_a_sender_is_never_the_candidate(company, maya):
    mail = EmailMessage()
    mail["From"] = "Aldo Agent <aldo@agency.example>"
    mail.set_content("Aldo Agent\naldo@agency.example\nSee attached.")
    bare = mail.as_bytes()
    mail.add_attachment(pdf(), "application", "pdf", filename="ola.pdf")
    inner = {"../../dana.txt": cv_text(), "__MACOSX/._dana.txt": "x", "a.eml": mail.as_bytes(), "b.eml": bare}
    items = maya.upload(
        zipped(inner | {"broken.zip": "PK", "list.csv": "Name,Email\nIda Frost,ida@example.org"}), filename="all.ZIP"
    )
    assert {item.file.filename: item.candidate and item.candidate.name for item in items} == {
        "dana.txt": "Dana Reyes",
        "ola.pdf": "Ola Berg",
        "b.eml": None,
        "broken.zip": None,
        "list.csv": None,
    }
    maya.do("intake.retry")
    company.work()
    assert maya.do("intake.list", show="needs_review").data.total == 3


def test_limits_refuse_a_huge_file_alone_and_a_bomb_whole(company, maya, monkeypatch):
    huge = zipped({"huge.pdf": b"0" * (MAX_FILE_BYTES + 5), "fine.txt": cv_text()})
    receipt = maya.do("intake.upload", files=[{"filename": "a.zip", "content": huge}]).data
    assert ([file.filename for file in receipt.refused], len(receipt.arrivals)) == (["huge.pdf"], 1)

    monkeypatch.setattr(unpacking, "MAX_FILES", 10)
    stored = company.value("SELECT count(*) FROM app.stored_file")
    many = zipped({f"{number}.txt": str(number) for number in range(11)})
    assert maya.ask("intake.upload", files=[{"filename": "a.zip", "content": many}]).status == 413
    assert company.value("SELECT count(*) FROM app.stored_file") == stored


def test_the_ai_run_is_kept_when_what_follows_fails_and_the_inbox_hears_in_the_end(company, maya, helen, monkeypatch):
    def crash(*_):
        raise OSError

    monkeypatch.setattr(parsing, "accept_reading", crash)
    [item] = maya.upload(cv_text())
    assert (item.state, helen.do("ai.runs", candidate=item.code).data.total) == ("reading", 1)
    company.sql("UPDATE procrastinate_jobs SET attempts = %s, scheduled_at = NULL", MAX_ATTEMPTS)
    company.work()
    assert "several times" in maya.do("intake.list", item=item.code).data.items[0].problem

    monkeypatch.undo()
    maya.do("intake.retry", item=item.code)
    company.work()
    assert maya.do("intake.list", item=item.code).data.items[0].state == "new_candidate"


def test_a_killed_workers_job_is_resumed(company, maya):
    [arrival] = maya.do("intake.upload", files=[{"filename": "a.txt", "content": cv_text().encode()}]).data.arrivals
    company.sql("""
        WITH dead AS (INSERT INTO procrastinate_workers (last_heartbeat) VALUES (now() - interval '5 min') RETURNING id)
        UPDATE procrastinate_jobs SET status = 'doing', worker_id = (SELECT id FROM dead)""")
    company.work()
    assert maya.do("intake.list", item=arrival.item.code).data.items[0].state == "new_candidate"


@pytest.mark.parametrize("job", ["JOB-9999", "nonsense"])
def test_nothing_is_stored_for_a_job_that_does_not_exist(company, maya, job):
    assert maya.ask("intake.upload", job=job, files=[{"filename": "a.txt", "content": b"x"}]).status == 404
    assert company.value("SELECT count(*) FROM app.stored_file") == 12
