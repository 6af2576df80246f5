import shutil
import socket

import pytest
from playwright.sync_api import expect

from services.identity.dto import CredentialKind
from tests.triage.cast import JOB, TOM
from tests.web.site import Site
from tests.web.test_browser import chromium, serving  # noqa: F401

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed.")


def test_keys_and_dragging(new_queue, chromium):  # noqa: F811
    listener = socket.create_server(("127.0.0.1", 0))
    url, complaints = f"http://127.0.0.1:{listener.getsockname()[1]}", []
    with new_queue(base_url=url) as company, serving(Site(company).app, listener), chromium.new_context() as context:
        page = context.new_page()
        page.on("pageerror", complaints.append)
        page.on("console", complaints.append)
        page.goto(f"{url}/sign-in/{company.staff('maya').token(CredentialKind.SIGN_IN)}")
        triage_by_keyboard(company, page, url)
        drag_on_the_board(company, page, url)
    assert complaints == []


def triage_by_keyboard(company, page, url):
    with page.expect_response("**/triage/ahead*"):
        page.goto(f"{url}/triage?job={JOB}")
    card = page.locator("#card")
    first = card.get_attribute("data-candidate")
    page.keyboard.type("cmany years\ny")
    expect(page.locator("#said")).to_contain_text("moved to Screening")
    assert company.sql("SELECT answer, comment FROM app.verdict") == [("yes", "many years")]
    expect(card).not_to_have_attribute("data-candidate", first)
    page.keyboard.press("u")
    expect(card).to_have_attribute("data-candidate", first)
    assert company.standing(first) == "Applied"


def drag_on_the_board(company, page, url):
    def column(stage):
        return page.locator(f".column[data-stage={stage}]")

    company.staff("helen").do("pipeline.configure", job=JOB, going_back="forbidden")
    page.set_viewport_size({"width": 1600, "height": 900})
    page.goto(f"{url}/jobs/{JOB}")
    tom = page.locator(f".card[data-candidate={TOM}]")
    tom.drag_to(column("Applied").locator("header"))
    expect(page.locator("#toast")).to_contain_text("going back is forbidden")
    expect(column("Screening").locator(tom)).to_be_visible()

    tom.drag_to(column("Hired"))
    expect(page.locator("dialog")).to_contain_text("Nothing changes until you confirm")
    page.keyboard.press("Escape")
    expect(column("Screening").locator(tom)).to_be_visible()
    assert company.standing(TOM) == "Screening"

    tom.get_by_role("link").press("Shift+ArrowRight")
    expect(page.locator("#toast")).to_contain_text("Moved Tom Becker")
    expect(column("Assessment").locator(".count")).to_have_text("1")
    expect(tom.get_by_role("link")).to_be_focused()
    assert company.standing(TOM) == "Assessment"
