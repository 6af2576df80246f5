"""Reading a mail, with no database."""

import base64
import json
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from services.candidate.dto import Profile
from services.intake.dto import Sender
from services.intake.mails.mime import MAX_PARTS, read_mail
from services.intake.mails.senders import with_own_contacts
from services.intake.mails.subjects import Vacancy, job_named
from services.intake.unpacking import unpack_mail
from tests.company import cv_text
from tests.outlook.mails import AGENT, bounce, mail

SAMPLES = [
    bytes(mail(AGENT, "Fwd: Zoë", cv_text(), {"a": mail(files={"Lebenslauf ü.pdf": b"%PDF-1.7"})})),
    bounce(mail(), "gone@example.org"),
]
PIECES = [
    b"\0",
    b"\xff",
    b"\n",
    b"\n\n",
    b"=?utf-8?b?",
    b"=?x?q?=FF?=",
    b'"',
    b"(",
    b"<",
    b"*0*=idna''%ff",
    b"\n--",
    b";",
]
JOBS = [
    Vacancy(1, "JOB-1001", "Data Analyst", "London, UK", is_closed=False),
    Vacancy(2, "JOB-1002", "Data Analyst", "Karachi", is_closed=False),
    Vacancy(3, "JOB-1003", "Backend Engineer", None, is_closed=False),
    Vacancy(4, "JOB-1004", "Senior Backend Engineer", None, is_closed=False),
    Vacancy(5, "JOB-1005", "C++ Developer", None, is_closed=False),
    Vacancy(6, "JOB-1006", "Chef", None, is_closed=True),
]
words = st.text(st.characters(categories=["L", "N"]), min_size=1, max_size=30)


@given(st.sampled_from(SAMPLES), st.lists(st.tuples(st.floats(0, 1), st.integers(0, 30), st.sampled_from(PIECES))))
def test_a_damaged_mail_always_gives_something_that_can_be_stored(content, edits):
    for where, length, piece in edits:
        start = int(where * len(content))
        content = content[:start] + piece + content[start + length :]
    files = unpack_mail(content)
    assert files
    for file in files:
        assert file.original == content
        assert "\\u0000" not in json.dumps([file.filename, json.loads(file.mail.model_dump_json())])


@given(words, words, st.binary(min_size=1), st.integers(0, 4), st.sampled_from([b"\n", b"\r\n"]))
def test_a_file_comes_out_as_it_went_in_however_often_it_is_forwarded(subject, name, content, forwards, line_end):
    message = mail(subject=subject, files={f"{name}.pdf": content})
    for _ in range(forwards):
        message = mail(AGENT, "Fwd", files={"mail": message})
    [file] = unpack_mail(bytes(message).replace(b"\n", line_end))
    assert (file.filename, file.content, file.mail.subjects[-1]) == (f"{name}.pdf", content, subject)
    assert file.mail.senders[-1].address == "dana.reyes@example.org"


@given(st.lists(st.sampled_from(['"', "(", ")", ";", " ", "\\", "dmarc=pass header.from=example.org"]), max_size=8))
def test_no_return_address_can_talk_its_way_past_a_failed_check(pieces):
    header = f"spf=pass smtp.mailfrom={''.join(pieces)}@evil.example; dmarc=fail action=none header.from=example.org"
    content = f"Authentication-Results: {header}\nFrom: a@example.org\n\n".encode()
    assert read_mail(content).envelope.is_sender_confirmed is False


@pytest.mark.parametrize(
    ("headers", "is_confirmed"),
    [
        ("Authentication-Results: mx.example; dmarc=pass (p=NONE) header.from=Example.org", True),
        ("Authentication-Results: spf=pass;dmarc=bestguesspass action=none\n header.from=example.org;", True),
        ("Authentication-Results: spf=pass; dkim=pass; dmarc=none action=none header.from=example.org", False),
        ("Authentication-Results: dmarc=pass header.from=example.org.evil.example", False),
        ("Authentication-Results: dmarc=pass header.from=example.org\nFrom: b@example.org", False),
        ("Authentication-Results: dmarc=pass header.from=example.org\nFrom: <broken", False),
        ("ARC-Authentication-Results: i=1; dmarc=pass header.from=example.org", None),
    ],
)
def test_the_servers_verdict(headers, is_confirmed):
    assert read_mail(f"{headers}\nFrom: a@example.org\n\n".encode()).envelope.is_sender_confirmed is is_confirmed


def test_a_bounce_names_the_mail_and_the_address():
    returned = mail()
    envelope = read_mail(bounce(returned, "Gone@example.org")).envelope
    assert (envelope.kind, envelope.refers_to) == ("bounce", [returned["Message-ID"]])
    assert (envelope.failed_recipients, "Recipient not found" in envelope.text) == (["gone@example.org"], True)


def test_a_mail_that_was_attached_in_base64_is_opened():
    inner = base64.encodebytes(bytes(mail(files={"cv.pdf": b"%PDF-"}))).decode()
    content = f"From: {AGENT}\nContent-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n{inner}"
    assert [file.filename for file in unpack_mail(content.encode())] == ["cv.pdf"]


@pytest.mark.parametrize(
    ("size", "beside", "is_kept"), [(40_000, {}, False), (400_000, {}, True), (400_000, {"cv.pdf": b"x"}, False)]
)
def test_a_picture_in_the_text_is_a_cv_only_if_it_is_large_and_alone(size, beside, is_kept):
    message = mail(files=beside)
    message.add_attachment(bytes(size), "image", "jpeg", filename="IMG_1.jpeg", disposition="inline")
    assert ("IMG_1.jpeg" in dict(read_mail(bytes(message)).files)) is is_kept


def test_a_mail_past_the_limits_is_kept_whole_with_the_reason():
    nested = b"From: a@example.org\n" + b"Content-Type: message/rfc822\n\n" * 100_000
    wide = EmailMessage()
    wide["From"] = AGENT
    for _ in range(MAX_PARTS):
        wide.add_attachment(b"x", "application", "pdf")
    long = b"From: a@example.org" + b"\n" * 1_000_001
    for content, reason in ((nested, "nested deeper"), (bytes(wide), "over 200 parts"), (long, "a million lines")):
        [file] = unpack_mail(content)
        assert (file.content, reason in file.mail.problem) == (content, True)


@pytest.mark.parametrize(
    ("shown", "address", "name", "is_added", "is_left_in_the_cv"),
    [
        ("Dana Reyes", "dana.reyes@example.org", "Dana Reyes", True, True),
        ("Reyes, Dana M.", "dreyes@alder.example", "Dana Maria Reyes", True, True),
        ("Zoe Mueller", "sunflower88@gmail.com", "Zoë Müller", True, True),
        ("王伟", "wangwei@qq.com", "Wei Wang", True, True),
        ("", "a@example.test", "Dana Reyes", False, True),
        ("coolcat", "coolcat@hotmail.co.uk", "Dana Reyes", False, True),
        ("Bill Gale", "bill.gale@example.org", "William Gale", False, True),
        ("Dana", "info@danareyes.example", "Dana Reyes", False, True),
        ("Luis Reyes", "luis.reyes@example.org", "Dana Reyes", False, True),
        ("Dana Reyes", "c81f2a@relay.example", "Dana Reyes", False, True),
        ("Dana Reyes", "no-reply@board.example", "Dana Reyes", False, False),
        ("Dana Reyes", "dana.reyes@north-staffing.example", "Dana Reyes", False, True),
        ("Dana Smith", "dana@north.example", "Dana Reyes", False, False),
        ("Aldo Agent", "aldo.agent@gmail.com", "Dana Reyes", False, False),
        ("", "aldo@agency.example", "Dana Reyes", False, False),
    ],
)
def test_whose_address_it_is(shown, address, name, is_added, is_left_in_the_cv):
    senders = [Sender(name=shown, address=address)]
    assert bool(with_own_contacts(Profile(name=name), senders, []).emails) is is_added
    assert (
        bool(with_own_contacts(Profile(name=name, emails=[address.upper()]), senders, []).emails) is is_left_in_the_cv
    )


def contacts_left(message, **in_the_cv):
    [file] = unpack_mail(bytes(message))
    left = with_own_contacts(Profile(name="Wei Li", **in_the_cv), file.mail.senders, file.mail.numbers)
    return [*left.emails, *left.phones]


@pytest.mark.parametrize(
    ("sender", "address", "is_theirs"),
    [
        (AGENT, "jane.pike@northsearch.example", False),
        ("Aldo Agent <aldo@mail.northsearch.example>", "aldo@northsearch.example", False),
        ("Ann Tutor <tutor@uni.example>", "ab1234@uni.example", True),
        ("Ann Tutor <tutor@uni.example>", "weili@uni.example", True),
        ("Ann Tutor <tutor@uni.example>", "sunflower@otheruni.example", True),
        ("Aldo Agent <aldo.agent@gmail.com>", "sunflower@gmail.com", True),
    ],
)
def test_another_desk_at_the_senders_firm(sender, address, is_theirs):
    assert contacts_left(mail(sender), emails=[address]) == [address] * is_theirs


@pytest.mark.parametrize(
    "how",
    [
        {"Reply_To": AGENT},
        {"text": f"FYI\n\nOn 4 Jan 2027, at 10:02, {AGENT} wrote:\n> Hello"},
        {"text": "FYI\n\nOn Mon, Jan 4, 2027 at 10:02\u202fAM Aldo Agent <\naldo@northsearch.example> wrote:\n> Hello"},
    ],
)
def test_an_agency_behind_the_sender_is_noticed(how):
    assert contacts_left(mail("Omar Siddiqui <omar@example.com>", **how), emails=["aldo@northsearch.example"]) == []


def test_a_job_boards_reply_to_is_the_applicants():
    assert contacts_left(mail("no-reply@board.example", Reply_To="wei.li@example.org")) == ["wei.li@example.org"]


def test_an_agencys_number_is_not_taken_for_want_of_an_address():
    signed, number = "Aldo Agent, 020 7946 0958", "+44 20 7946 0958"
    assert contacts_left(mail(AGENT, text=signed), phones=[number]) == []
    assert number in contacts_left(mail(AGENT, text=signed), phones=[number], emails=["wei@example.org"])
    assert contacts_left(mail("coolcat@hotmail.com", text=number), phones=[number]) == [number]


@pytest.mark.parametrize(
    ("subject", "job", "is_unclear"),
    [
        ("RE: [job 1003] my CV", 3, False),
        ("Backend Engineer (JOB-1006)", 6, False),
        ("Application: Sr. Backend-Engineer", 4, False),
        ("backend engineer", 3, False),
        ("Data Analyst - Karachi", 2, False),
        ("C++ developer", 5, False),
        ("Data Analyst", None, True),
        ("Lead C++ Developer", None, True),
        ("Backend Engineer or C++ Developer", None, True),
        ("JOB-9999", None, True),
        ("C developer, chef, job 2027", None, False),
        ("Backend Engineering internship", None, False),
    ],
)
def test_the_job_in_a_subject(subject, job, is_unclear):
    assert job_named([subject], JOBS) == (job, is_unclear)
