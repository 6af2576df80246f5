"""What becomes of each kind of mail, whether it reaches the mailbox or is uploaded as a .eml file."""

import io
import random
import zipfile

import pytest

from tests.company import cv_text
from tests.outlook.mails import AGENT, bounce, mail, mailed_items, poll
from tests.web.site import Site

OLA = cv_text("Ola Berg", "ola@example.org")
LETTER = "Dear hiring team,\n\nI am writing to apply for the role.\n\nKind regards,\nDana Reyes\n"
FORGED_CV = cv_text("Priya Raman", "priya.raman@example.org | thief@example.net | +44 7911 123456").replace(
    "2018", "2026"
)
PRIYA = "Priya Raman <priya.raman@example.org>"


@pytest.fixture
def by_mailbox(company, mailbox):
    def send(*mails):
        for each in mails:
            mailbox.receive(each)
        poll(company)
        company.work()
        return mailed_items(company)

    return send


@pytest.fixture
def by_upload(company, maya):
    def send(*mails):
        maya.upload(*map(bytes, mails), filename="saved.eml")
        return mailed_items(company)

    return send


@pytest.fixture(params=["by_mailbox", "by_upload"])
def send(request):
    return request.getfixturevalue(request.param)


def contacts(company, item):
    rows = """SELECT address_original FROM app.candidate_email WHERE candidate_id = %s
              UNION SELECT original FROM app.candidate_phone WHERE candidate_id = %s"""
    return {each for (each,) in company.sql(rows, item.candidate.pk, item.candidate.pk)}


def names(items):
    return [item.candidate and item.candidate.name for item in items]


def test_three_mails_from_one_sender_for_two_jobs_give_one_person_and_two_applications(company, send):
    subjects = ["Applying for job-1001", "Application: data analyst", "Re: Senior Backend Engineer, my newer CV"]
    mails = [mail(subject=subject, files={"cv.txt": cv_text(did=subject)}) for subject in subjects]
    items = send(*mails)
    assert len({item.candidate.code for item in items}) == 1
    assert [item.application.job.code for item in items] == ["JOB-1001", "JOB-1002", "JOB-1001"]
    assert len({item.application.id for item in items}) == 2
    assert len(send(*mails)) == 3


def test_the_files_of_one_person_go_together_in_any_order(company, send):
    files = {"letter.txt": LETTER, "award.txt": "Certificate of attendance", "cv.txt": cv_text(), "card.vcf": "x"}
    message = mail(subject="JOB-1001", files=files, dmarc="none")
    message.add_attachment(random.Random(0).randbytes(20_000), "image", "png", filename="image001.png", cid="<a>")
    letter, award, cv = items = send(message)
    assert names(items) == ["Dana Reyes"] * 3
    assert (letter.is_cover_letter, award.is_current_cv, cv.is_current_cv) == (True, False, True)


def test_an_agency_sends_several_people_and_its_details_become_nobodys(company, send):
    letterhead = cv_text("Ida Frost", "aldo@northsearch.example | info@northsearch.example | +44 20 7946 0958")
    with zipfile.ZipFile(zipped := io.BytesIO(), "w") as archive:
        archive.writestr("ola.txt", OLA)
    files = {
        "dana.txt": cv_text(contact="+44 7911 123456 | aldo@northsearch.example"),
        "more.zip": zipped.getvalue(),
        "ida.txt": letterhead,
        "terms.txt": "Aldo Agent\naldo@northsearch.example\n\nOur fee is 20% of the first year's salary.",
    }
    items = send(mail(AGENT, "Three for Data Analyst", "Aldo Agent, 020 7946 0958", files))
    assert names(items) == ["Dana Reyes", "Ola Berg", None, None]
    assert [contacts(company, item) for item in items[:2]] == [{"+44 7911 123456"}, {"ola@example.org"}]
    assert {item.job.code for item in items} == {"JOB-1002"}


def test_forwarded_mails_keep_their_own_sender_and_job(company, send):
    dana = mail(subject="Product Designer", files={"cv.txt": cv_text(contact="London")})
    ola = mail("ola@example.org", "JOB-1002", files={"cv.txt": OLA})
    inline = "FYI\n\nFrom: Ida Frost <ida.frost@example.org>\nSent: Monday\nSubject: Hello\n\nMy CV is attached."
    omar = "Omar Siddiqui <omar@example.com>"
    items = send(
        mail(omar, "Two for you", files={"a": mail(AGENT, "Fwd", files={"a": dana}), "b.eml": bytes(ola)}),
        mail(omar, "FW: Marketing Manager", inline, {"cv.txt": cv_text("Ida Frost", "Leeds")}),
    )
    assert {item.application.job.code: contacts(company, item) for item in items} == {
        "JOB-1003": {"dana.reyes@example.org"},
        "JOB-1002": {"ola@example.org"},
        "JOB-1004": {"ida.frost@example.org"},
    }


def test_a_cv_in_the_text_of_a_mail(company, send):
    page = mail("Ola Berg <ola@example.org>")
    page.set_content("".join(f"<p>{line}</p>" for line in OLA.splitlines()), subtype="html")
    signed = f"Hi Maya,\n\nHere is a good one.\n\n{cv_text('Ida Frost', 'ida@example.org')}\nRegards,\nAldo Agent\n"
    items = send(
        mail(text=f"Dear team,\n\nmy CV is below.\n\n{cv_text(contact='London')}"),
        page,
        mail(AGENT, text=f"{signed}aldo@northsearch.example"),
        mail(AGENT, text=f"Hi Maya,\n\n{cv_text('', '')}\nRegards,\nAldo Agent\naldo@northsearch.example"),
    )
    assert names(items) == ["Dana Reyes", "Ola Berg", "Ida Frost", None]
    addresses = [contacts(company, item) for item in items[:3]]
    assert addresses == [{"dana.reyes@example.org"}, {"ola@example.org"}, {"ida@example.org"}]


def test_what_is_no_application_creates_nobody(company, send):
    people = company.value("SELECT count(*) FROM app.candidate")
    with_cv = {"cv.txt": cv_text()}
    items = send(
        bounce(mail(files=with_cv), "gone@example.org"),
        bounce(mail(files=with_cv), "slow@example.org", action="delayed"),
        mail(subject="Away", files=with_cv, Auto_Submitted="auto-replied"),
        mail(subject="Automatic reply: your application", text=cv_text()),
        mail(text="Is the role remote?\n\nDana Reyes\ndana.reyes@example.org"),
        mail(files={"invoice.txt": "Dana Reyes\ndana.reyes@example.org\n\nInvoice 17\nTotal 200.00"}),
        b"\x00\xff not a mail",
    )
    assert [item.state for item in items] == ["set_aside"] * 4 + ["needs_review"] * 3
    assert company.value("SELECT count(*) FROM app.candidate") == people


def test_a_job_boards_automatic_mail_is_an_application(company, by_mailbox):
    board = "Dana Reyes via Board <no-reply@board.example>"
    [item] = by_mailbox(mail(board, "JOB-1001", files={"cv.txt": cv_text()}, Auto_Submitted="auto-generated"))
    assert contacts(company, item) == {"dana.reyes@example.org"}


def test_an_outsider_changes_nothing_on_a_known_person_until_a_recruiter_says_so(company, maya, send):
    before = maya.do("candidate.show", candidate="CAN-5001").data.model_dump()
    letter = LETTER.replace("Dana Reyes", "Priya Raman\npriya.raman@example.org")
    forged = mail(PRIYA, "JOB-1002", files={"cv.txt": FORGED_CV, "letter.txt": letter}, dmarc="fail")
    forged["Authentication-Results"] = "dmarc=pass action=none header.from=example.org"
    items = send(forged, mail("Priya Raman <thief@example.net>", "JOB-1002", files={"cv.txt": FORGED_CV}))
    maya.do("intake.retry")
    company.work()
    assert maya.ask("intake.resolve", item=items[0].code, job="JOB-1003").status == 422
    assert {item.state for item in mailed_items(company)} == {"needs_review"}
    assert maya.do("candidate.show", candidate="CAN-5001").data.model_dump() == before
    assert "may be forged" in maya.do("intake.list", item=items[0].code).text

    maya.do("intake.resolve", item=items[0].code, candidate="CAN-5001")
    company.work()
    assert names(mailed_items(company)) == ["Priya Raman", "Priya Raman", None]


def test_a_mailbox_needs_the_servers_verdict_and_an_upload_only_no_objection(by_mailbox, by_upload):
    unjudged = mail(PRIYA, files={"cv.txt": FORGED_CV}, dmarc=None)
    assert names(by_mailbox(unjudged)) == [None]
    assert names(by_upload(unjudged)) == [None, "Priya Raman"]


def test_a_reused_message_id_hides_no_mail(by_mailbox):
    first, second = mail(files={"cv.txt": cv_text()}), mail(files={"cv.txt": cv_text(did="Wrote Go.")})
    second.replace_header("Message-ID", first["Message-ID"])
    assert len(by_mailbox(first, second, bytes(first).replace(b"\n", b"\r\n"))) == 2


def test_an_unclear_job_is_asked_about(maya, by_mailbox):
    [item] = by_mailbox(mail(subject="JOB-1001 or JOB-1002", files={"cv.txt": cv_text()}))
    assert "which job" in item.problem
    assert maya.do("intake.resolve", item=item.code, job="JOB-1002").data.items[0].application


def test_saying_whose_it_is_does_not_drop_an_unclear_job(company, maya, by_mailbox):
    files = {"cv.txt": FORGED_CV, "award.txt": "Certificate of attendance"}
    cv, award = by_mailbox(mail(AGENT, "JOB-1002 or JOB-1003", files=files))
    asked = maya.ask("intake.resolve", item=cv.code, candidate="CAN-5001")
    assert (asked.outcome, "which job" in asked.text) == ("needs_input", True)
    [filed] = maya.do("intake.resolve", item=cv.code, candidate="CAN-5001", job="JOB-1003").data.items
    assert filed.application.job.code == "JOB-1003"
    company.work()
    assert maya.do("intake.resolve", item=award.code, candidate="CAN-5001").data.items[0].candidate


@pytest.mark.parametrize("subject", ["JOB-9999", "JOB-1002"])
def test_a_recruiter_can_file_it_under_no_job(maya, by_mailbox, subject):
    [item] = by_mailbox(mail(AGENT, subject, files={"cv.txt": FORGED_CV}))
    whose = {"item": item.code, "candidate": "CAN-5001", "without_job": True}
    assert maya.ask("intake.resolve", job="JOB-1003", **whose).status == 422
    [filed] = maya.do("intake.resolve", **whose).data.items
    assert (filed.candidate.code, filed.application) == ("CAN-5001", None)


def test_an_uploaders_job_wins_and_a_subject_reaches_only_their_own_jobs(company, helen, maya):
    saved = bytes(mail(subject="Data Analyst", files={"cv.txt": cv_text()}))
    assert maya.upload(saved, job="JOB-1003", filename="a.eml")[0].job.code == "JOB-1003"
    helen.do("user.grant", user="rita@example.com", name="Rita", role="recruiter", job="JOB-1001")
    [item] = company.staff("rita").upload(saved, filename="a.eml")
    assert (item.job, item.candidate) == (None, None)


def test_a_mail_that_unpacks_to_too_much_is_kept_whole(company, by_mailbox):
    with zipfile.ZipFile(zipped := io.BytesIO(), "w") as archive:
        for number in range(201):
            archive.writestr(f"{number}.txt", str(number))
    [item] = by_mailbox(mail(files={"all.zip": zipped.getvalue()}))
    assert "over 200 files" in item.problem


def test_the_original_can_be_downloaded_by_those_who_see_the_item(company, by_mailbox):
    original = bytes(mail(files={"cv.txt": cv_text()}))
    [item], site = by_mailbox(original), Site(company)
    assert site.api("maya").get(f"/inbox/{item.id}/mail").content == original
    assert site.api("omar").get(f"/inbox/{item.id}/mail").status_code == 403
