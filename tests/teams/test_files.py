import httpx
import pytest

from channels.teams import downloads, notices
from services.intake.dto import MAX_FILE_BYTES
from tests.company import cv_text
from tests.teams.microsoft import Microsoft


def test_a_file_that_cannot_be_had_is_explained_and_the_rest_go_on(tenant, maya):
    attachment = tenant.microsoft.attachment
    moved = attachment("moved.txt", cv_text().encode())["content"]["downloadUrl"]
    answer = maya.say(
        "",
        attachment("expired.pdf", b"", 401),
        attachment("huge.pdf", bytes(MAX_FILE_BYTES + 1)),
        attachment("phone.pdf", b"<html>Sign in</html>", headers={"Content-Type": "text/html; charset=utf-8"}),
        attachment("dana.txt", b"", 302, {"Location": moved}),
        {"contentType": "text/html", "content": "<p></p>"},
    )
    assert "expired.pdf: it could not be downloaded" in answer.text
    assert "huge.pdf: the limit is 25 MB" in answer.text
    assert "phone.pdf: Teams gave me a web page" in answer.text
    assert "Received 1 new file" in answer.text
    tenant.company.work()
    assert "Dana Reyes" in maya.ask("intake.list", show="all").text


def test_nothing_is_fetched_from_another_host_even_by_redirect(tenant, maya):
    with Microsoft() as elsewhere:
        direct = elsewhere.attachment("direct.txt", b"A CV")
        redirected = tenant.microsoft.attachment("moved.txt", b"", 302, {"Location": direct["content"]["downloadUrl"]})
        answer = maya.say("for JOB-1001", direct, redirected, direct | {"name": "nowhere.txt", "content": None})
    assert answer.text.splitlines() == [
        f"I did not take in {name}.txt: it is not kept in OneDrive or SharePoint."
        for name in ("direct", "moved", "nowhere")
    ]
    assert elsewhere.requests == []


def test_the_files_of_one_message_share_a_limit(tenant, maya, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_UPLOAD_BYTES", 15)
    answer = maya.say("", *(tenant.microsoft.attachment(f"{name}.txt", name.encode() * 10) for name in "ab"))
    assert "I did not take in b.txt: the limit is" in answer.text
    assert "Received 1 new file" in answer.text


def test_a_pasted_picture_is_not_passed_over_in_silence(tenant, maya):
    picture = {"contentType": "image/*", "contentUrl": f"{tenant.microsoft.origin}/picture"}
    assert maya.say("", picture).text == notices.PASTED_PICTURE


@pytest.mark.parametrize(
    ("url", "is_allowed"),
    [
        ("https://contoso-my.sharepoint.com/personal/maya/_layouts/15/download.aspx?UniqueId=1", True),
        ("https://CONTOSO-my.sharepoint.us:443/cv", True),
        ("http://contoso.sharepoint.com/cv", False),
        ("https://contoso.sharepoint.com:8443/cv", False),
        ("https://contoso.sharepoint.com.example/cv", False),
        ("https://contoso.sharepoint.com@files.example/cv", False),
        ("https://files.example/.sharepoint.com", False),
    ],
)
def test_which_addresses_count_as_microsofts(url, is_allowed):
    assert downloads.is_file_host(httpx.URL(url), None) is is_allowed
