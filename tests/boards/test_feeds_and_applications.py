import base64
import hmac
import json
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree, html

from api.web.feeds import _xml
from db.errors import SetupError
from services.boards.dto import MAX_APPLICATION_BYTES
from services.boards.service import board_settings, place_of
from services.kernel.signatures import new_secret, sign, signed_headers
from tests.company import cv_text
from tests.web.site import Scripted, Site

INDEED_SECRET = "Y0ur api secret key not shared &$%@"
AWKWARD = 'Use <script>alert(1)</script> in R&D, ]]> &lt; and "quotes".\x0b\ufffe'
QUESTION = "Do you have the right to work in the UK?"
CV = base64.b64encode(cv_text().encode()).decode()


@pytest.fixture
def visitor(company):
    return Site(company, assistant=Scripted(None)).client()


def configure(monkeypatch, **values):
    for name, value in values.items():
        monkeypatch.setenv(f"TALENTFLOW_BOARDS_{name.upper()}", value)


def revise(company, **changes):
    company.staff("maya").do("job.edit", job="JOB-1001", **changes)
    company.staff("maya").do("job.submit", job="JOB-1001")
    company.staff("grace").do("job.approve", job="JOB-1001")


def stored(company):
    return company.sql("SELECT (SELECT count(*) FROM app.raw_intake), (SELECT count(*) FROM app.stored_file)")


def applications(company):
    company.work()
    listed = company.staff("maya").do("application.list", job="JOB-1001", limit=200).data.applications
    return {each.candidate.name: each for each in listed}


def test_each_feed_holds_its_own_live_adverts_as_text(company, helen, visitor, monkeypatch):
    def jobs(name):
        return etree.fromstring(visitor.get(f"/feeds/{name}").content).findall(".//item" if "rss" in name else "job")

    assert jobs("indeed.xml") == jobs("linkedin.xml") == []
    pay = {"salary_min": 80000, "salary_max": 95000, "currency": "GBP"}
    revise(company, description=AWKWARD, location="Leeds, UK (hybrid)", **pay)
    helen.do("posting.publish", job="JOB-1001", destinations=["indeed"])
    helen.do("posting.publish", job="JOB-1001", destinations=["linkedin"], show_pay=True)
    helen.do("posting.publish", job="JOB-1002", board="CV-Library")
    helen.do("posting.publish", job="JOB-1003", destinations=["internal"])
    assert "TALENTFLOW_BOARDS_LINKEDIN_COMPANY_ID" in helen.do("channel.status").text
    configure(monkeypatch, contact_email="jobs@example.com", linkedin_company_id="1234")
    assert all(each.is_well for each in helen.do("channel.status").data.others)

    [indeed], [linkedin] = jobs("indeed.xml"), jobs("linkedin.xml")
    told = [indeed.findtext(tag) for tag in ("city", "country", "remotetype", "email", "salary", "indeed-apply-data")]
    assert told == ["Leeds", "GB", "Hybrid remote", "jobs@example.com", None, None]
    assert '＜script＞alert(1)＜/script＞ in R&D, ]]＞ ＆lt; and "quotes"' in indeed.findtext("description")
    description = html.fromstring(linkedin.findtext("description"))
    assert AWKWARD[:-2] in description.text_content()
    assert description.find(".//script") is None
    assert (linkedin.findtext("companyId"), linkedin.findtext(".//lowEnd/amount")) == ("1234", "80000.00")
    assert indeed.findtext("url") != linkedin.findtext("applyUrl")
    assert visitor.get(indeed.findtext("url")).status_code == 200

    general = visitor.get("/feeds/jobs.json")
    assert len(general.json()["jobs"]) == len(jobs("jobs.rss")) == 5
    assert "JOB-" not in general.text
    [theirs] = visitor.get("/feeds/jobs.json?board=cv library").json()["jobs"]
    assert [each.findtext("link") for each in jobs("jobs.rss?board=CV-Library")] == [theirs["url"]]
    assert visitor.get("/feeds/jobs.json?board=the careers site, for staff only").json()["jobs"] == []

    unchanged = {"If-None-Match": f"W/{general.headers['etag']}"}
    assert visitor.get("/feeds/jobs.json", headers=unchanged).status_code == 304
    helen.do("job.hold", job="JOB-1001")
    assert len(visitor.get("/feeds/jobs.json", headers=unchanged).json()["jobs"]) == 4
    assert jobs("indeed.xml") == jobs("linkedin.xml") == []


def test_indeed_apply(company, helen, visitor, monkeypatch):
    def post(body, signature=None):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        signature = signature or base64.b64encode(hmac.digest(INDEED_SECRET.encode(), body, "sha1")).decode()
        return visitor.post("/api/boards/indeed", content=body, headers={"X-Indeed-Signature": signature}).status_code

    assert post({}) == 401
    configure(monkeypatch, indeed_secret=INDEED_SECRET, indeed_api_token="token")
    # Indeed's published example. It is not JSON, so to pass the signature is to get 400.
    example = b"{'locale':'en_US','applicant':{'fullName':'John Doe','email':'john.doe@example.com'}}"
    assert [post(each, "SGadPKocf3HD1LYXm3xGObB6hzk=") for each in (example, example + b" ")] == [400, 401]

    revise(company, add_questions=[QUESTION])
    helen.do("posting.publish", job="JOB-1001", destinations=["indeed"])
    data = parse_qs(etree.fromstring(visitor.get("/feeds/indeed.xml").content).findtext(".//indeed-apply-data"))
    assert data["indeed-apply-postUrl"][0].endswith("/api/boards/indeed")
    asked = visitor.get(data["indeed-apply-questions"][0]).json()["screenerQuestions"]["questions"]
    [question] = [each for each in asked if each["question"] == QUESTION]
    dana = {
        "fullName": "Dana Reyes",
        "email": "dana.reyes@example.org",
        "phoneNumber": "555 0100 ext. 2",
        "coverletter": "Hello\x00",
        "resume": {"file": {"fileName": "cv.txt", "contentType": "text/plain", "data": CV}},
    }
    sent = {
        "id": "a1",
        "job": {"jobId": data["indeed-apply-jobId"][0]},
        "applicant": dana,
        "screenerQuestionsAndAnswers": {
            "questionsAndAnswers": [{"question": question, "answer": question["options"][0]}]
        },
        "demographicQuestionsAndAnswers": {"questionsAndAnswers": [{"question": {"question": "Sex"}, "answer": "F"}]},
    }
    before = stored(company)
    assert visitor.post("/api/boards/indeed", json=sent).status_code == post(sent, "wrong") == 401
    assert post(sent | {"applicant": {"fullName": "No Address"}}) == 400
    assert post(sent | {"job": {"jobId": "0000000000"}}) == 404
    assert post(sent | {"applicant": dana | {"email": "nobody"}}) == 422
    assert post(sent | {"applicant": dana | {"resume": {"file": {"data": "%%"}}}}) == 422
    too_large = {"Content-Length": str(MAX_APPLICATION_BYTES + 1)}
    assert visitor.post("/api/boards/indeed", headers=too_large).status_code == 413
    assert stored(company) == before

    with ThreadPoolExecutor(4) as threads:
        assert sorted(threads.map(post, [sent | {"id": id, "padding": " " * 2**21} for id in "abcd"])) == [
            200,
            *[409] * 3,
        ]
    assert post(sent | {"applicant": dana | {"email": "Dana.Reyes@example.org"}}) == 409
    found = applications(company)["Dana Reyes"]
    assert (found.source, found.score > 0) == ("Indeed", True)
    answers = company.sql("SELECT question, value FROM app.application_answer WHERE job_application_id = %s", found.pk)
    assert dict(answers) == {QUESTION: "yes", "Phone number, as typed": "555 0100 ext. 2", "Covering note": "Hello"}

    helen.do("posting.withdraw", job="JOB-1001")
    assert post(sent | {"applicant": dana | {"email": "late@example.org"}}) == 410
    assert visitor.get(data["indeed-apply-questions"][0]).status_code == 404


def test_another_boards_signed_webhook(company, helen, visitor, monkeypatch):
    secret = new_secret()

    def post(sent, *, board="cv-library", secret=secret, age=0):
        body = json.dumps(sent).encode()
        headers = signed_headers(secret, "msg_1", int(time.time()) - age, body)
        return visitor.post(f"/api/boards/applications?board={board}", content=body, headers=headers)

    def advert(board):
        helen.do("posting.publish", job="JOB-1001", board=board)
        return visitor.get(f"/feeds/jobs.json?board={board}").json()["jobs"][0]["id"]

    sent = {"id": 77, "job": advert("CV-Library"), "name": "Dana Reyes", "email": "dana.reyes@example.org"}
    sent |= {"cv": {"filename": "cv.txt", "content": CV}, "answers": [{"question": "Notice?", "answer": 4}]}
    before = stored(company)
    assert post(sent).status_code == 401
    configure(monkeypatch, secret_cv_library=secret, secret_otta=new_secret())
    refused = post(sent, age=400), post(sent, age=-400), post(sent, secret=new_secret()), post(sent, board="otta")
    assert {each.status_code for each in refused} == {401}
    assert visitor.post("/api/boards/applications?board=cv-library", json=sent).status_code == 401
    assert post(sent | {"job": advert("Otta")}).status_code == 404
    assert post({"id": "1", "job": sent["job"]}).json()["detail"] == "name: Field required."
    assert post(sent | {"email": None}).status_code == 422
    assert stored(company) == before

    assert [post(sent).status_code for _ in range(2)] == [202, 200]
    assert post(sent | {"id": 78, "name": "Sara Khan", "email": "sara.khan@example.org"}).status_code == 202
    found = applications(company)
    assert (found["Dana Reyes"].source, "Sara Khan" in found) == ("Job board: CV-Library", False)
    helen.do("posting.withdraw", job="JOB-1001")
    assert [post(sent | {"id": id}).status_code for id in (77, 79)] == [200, 410]
    company.sql("UPDATE app.rate_limit SET allowance = -100")
    assert post(sent).status_code == 429

    configure(monkeypatch, secret_otta="hunter22")
    with pytest.raises(SetupError, match="SECRET_OTTA") as refusal:
        board_settings()
    assert "hunter22" not in str(refusal.value)


def test_the_standard_webhooks_example():
    secret, body = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", b'{"test": 2432232314}'
    signature = sign(secret, "msg_p5jXN8AQM9LWM0D4loKWxJek", "1614265330", body)
    assert signature == "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="


@pytest.mark.parametrize(
    ("location", "parts"),
    [
        ("London", ("London", None, None)),
        ("San Francisco, CA", ("San Francisco", "CA", None)),
        ("Austin, TX", ("Austin", "TX", None)),
        ("Toronto, ON, CA", ("Toronto", "ON", "CA")),
        ("Atlanta, Georgia", ("Atlanta", "Georgia", None)),
        ("Austin, TX, U.S.A.", ("Austin", "TX", "US")),
        ("Berlin, germany or remote", ("Berlin", None, "DE")),
        ("Remote (UK)", (None, None, "GB")),
        ("Singapore", ("Singapore", None, "SG")),
        (None, (None, None, None)),
    ],
)
def test_places(location, parts):
    place = place_of(location)
    assert (place.city, place.state, place.country) == parts


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(["]]>", "]", ">", "<a>", "&amp;", "é", "😀"]), min_size=1).map("".join),
    st.text("\0\x0b\ufffe\r<a"),
)
def test_any_text_stays_one_element(text, noise):
    root = etree.fromstring(_xml(etree.Element("source"), {"title": text, "noise": f"x{noise}"}))
    assert (root.findtext("title"), len(list(root.iter()))) == (text, 3)
