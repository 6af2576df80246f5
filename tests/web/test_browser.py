"""The real thing: Chromium, a web server, the worker, and a host page on a second origin."""

import re
import shutil
import socket
import threading
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright
from starlette.responses import HTMLResponse

from intents.reply import Reply
from intents.wording import lead
from services.identity.dto import CredentialKind
from tests.company import cv_text
from tests.web.site import Scripted, Site

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed.")
expect.set_options(timeout=20_000)

DROP = """(target, files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
    target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)


@contextmanager
def serving(app, listener):
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off", timeout_graceful_shutdown=1))
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join()


@pytest.fixture
def world(new_company, chromium):
    """Maya is signed in. `host` may embed the widget, and `stranger` serves the same page but may not."""
    ours, theirs = (socket.create_server(("127.0.0.1", 0)) for _ in range(2))
    url, port = f"http://127.0.0.1:{ours.getsockname()[1]}", theirs.getsockname()[1]
    host, stranger = f"http://localhost:{port}", f"http://127.0.0.1:{port}"

    async def host_page(scope, receive, send):
        placed = '<talentflow-assistant job="JOB-1001"></talentflow-assistant>' if scope["path"] == "/placed" else ""
        kind = 'type="module"' if placed else ""
        script = f'<script {kind} src="{url}/widget/talentflow-assistant.js"></script>'
        await HTMLResponse(f"<!doctype html><h1>Intranet</h1>{placed}{script}")(scope, receive, send)

    with (
        new_company(base_url=url, widget_origins=host) as company,
        serving(app := Site(company).app, ours),
        serving(host_page, theirs),
        chromium.new_context() as context,
    ):
        faults = []
        context.on("weberror", lambda error: faults.append(error.error))
        context.add_init_script("window.heard = []; addEventListener('message', (event) => heard.push(event.data))")
        page = context.new_page()
        page.goto(f"{url}/sign-in/{company.staff('maya').token(CredentialKind.SIGN_IN)}")
        yield SimpleNamespace(company=company, app=app, page=page, url=url, host=host, stranger=stranger)
        assert faults == []


def work(company):
    """In a thread, because Playwright keeps an event loop in this one."""
    worker = threading.Thread(target=company.work)
    worker.start()
    worker.join()


def say(chat, text):
    """Returns the reply."""
    replies = chat.locator(".message.blocks:not([aria-busy])")
    before = replies.count()
    chat.get_by_label("Message", exact=True).fill(text)
    chat.get_by_label("Message", exact=True).press("Enter")
    expect(replies).to_have_count(before + 1)
    return replies.nth(before)


def signed_in_widget(world):
    world.page.goto(f"{world.host}/placed")
    widget = world.page.frame_locator("iframe")
    widget.get_by_role("button", name="Sign in").click()
    expect(widget.get_by_text("Hello, Maya")).to_be_visible()
    return widget


def test_the_whole_thread_in_the_widget(world):
    company, widget = world.company, signed_in_widget(world)
    best = cv_text(did="Ran Python, PostgreSQL and Kafka on Kubernetes in AWS.")
    widget.locator(".chat").evaluate(DROP, {"dana.txt": best, "copy.txt": best, "broken.pdf": "%PDF-1.4 cut off"})
    expect(widget.get_by_label("Remove broken.pdf")).to_be_visible()
    receipt = say(widget, "")
    expect(receipt).to_contain_text("Being read")
    work(company)
    expect(receipt).to_contain_text(re.compile(r"(Dana Reyes \(CAN-\d+\), score 100.*){2}Needs review", re.S))

    ranking = say(widget, "top five for the backend engineer job")
    expect(ranking.locator("tbody th").first).to_contain_text("Dana Reyes")
    expect(say(widget, "why did the first one score like that?")).to_contain_text("Ran Python, PostgreSQL and Kafka")
    moved = say(widget, "move Dana to Interview")
    assert company.standing(re.search(r"CAN-\d+", moved.inner_text())[0]) == "Interview"

    preview = say(widget, "reject Tom Becker, not enough experience")
    expect(preview).to_contain_text("Reject Tom Becker")
    assert company.standing("CAN-5002") == "Screening"
    preview.get_by_role("button", name="Confirm").click()
    expect(widget.get_by_text("Rejected Tom Becker")).to_be_visible()
    expect(preview.get_by_role("button", name="Confirm")).to_be_hidden()
    assert company.standing("CAN-5002") == "rejected"

    world.page.context.clear_cookies()
    with world.page.expect_download() as download:
        say(widget, "open Dana's CV").get_by_role("link", name="dana.txt").click()
    assert download.value.path().read_text() == best
    assert world.page.evaluate("[heard, sessionStorage.length]") == [[], 0]


def test_the_host_gets_no_token_and_a_stranger_no_frame(world):
    page = world.page
    page.goto(world.host)
    page.get_by_role("button", name="TalentFlow assistant").click()
    expect(page.frame_locator("iframe").get_by_role("button", name="Sign in")).to_be_visible()
    with page.expect_popup() as opened:
        page.evaluate("url => void open(url)", f"{world.url}/widget/sign-in")
    expect(opened.value.get_by_text("Close this window")).to_be_visible()
    assert page.evaluate("heard") == []
    assert world.company.value("SELECT count(*) FROM app.credential WHERE kind = 'widget'") == 0

    page.goto(f"{world.stranger}/placed")
    assert [frame.url.startswith("chrome-error:") for frame in page.main_frame.child_frames] == [True]


def test_an_expired_widget_keeps_what_was_typed(world):
    widget = signed_in_widget(world)
    world.company.sql("UPDATE app.credential SET revoked_at = now() WHERE kind = 'widget'")
    widget.get_by_label("Message", exact=True).fill("which jobs are open?")
    widget.get_by_role("button", name="Send").click()
    widget.get_by_role("button", name="Sign in").click()
    widget.get_by_role("button", name="Send").click()
    expect(widget.get_by_role("rowheader", name="Staff Accountant")).to_be_visible()


def test_words_show_before_the_reply_is_whole(world):
    page, seen = world.page, threading.Event()
    world.app.state.assistant = Scripted(lambda: seen.wait(30) and Reply(outcome="answered", blocks=[lead("Whole")]))
    page.keyboard.type("hello\n")
    expect(page.locator("[aria-busy]")).to_have_text("One two")
    seen.set()
    expect(page.locator(".message.blocks")).to_have_text("Whole")


def test_a_dropped_folder_gives_its_files(world, tmp_path):
    (tmp_path / "inner").mkdir()
    for name in ("a.txt", ".DS_Store", "inner/b.txt"):
        (tmp_path / name).write_text(name)
    mouse = world.page.context.new_cdp_session(world.page)
    for step in ("dragEnter", "dragOver", "drop"):
        dragged = {"items": [], "files": [str(tmp_path)], "dragOperationsMask": 1}
        mouse.send("Input.dispatchDragEvent", {"type": step, "x": 600, "y": 200, "data": dragged})
    expect(world.page.locator(".attached li")).to_have_count(2)
    expect(say(world.page, "for JOB-1001")).to_contain_text("Received 2 new files for Senior Backend Engineer")


def test_the_assistant_page_takes_forms_and_files_and_fits_a_phone(world):
    page, hostile = world.page, "<img src=x onerror=alert(1)>"
    page.set_viewport_size({"width": 320, "height": 640})
    say(page, hostile)
    say(page, "show JOB-1001").get_by_role("button", name="Upload CVs").click()
    page.locator(".form [type=file]").set_input_files(
        {"name": f"{hostile}.txt", "mimeType": "text/plain", "buffer": cv_text().encode()}
    )
    page.locator(".form").get_by_role("button", name="Upload CVs").click()
    expect(page.get_by_text("Received 1 new file for Senior Backend Engineer")).to_be_visible()
    work(world.company)
    expect(page.get_by_text("Dana Reyes")).to_be_visible()
    page.locator(".composer [type=file]").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": b"a"})
    page.get_by_label("For job").select_option("JOB-1003")
    expect(say(page, "")).to_contain_text("Received 1 new file for Product Designer")
    for path in ("/jobs", "/jobs/JOB-1001", "/candidates", "/candidates/CAN-5001", "/inbox?show=all", "/"):
        page.goto(world.url + path)
        assert page.evaluate("document.documentElement.scrollWidth") == 320, path
    expect(page.get_by_text(hostile)).to_have_count(2)
    page.get_by_role("button", name="New chat").click()
    expect(page.get_by_text("Hello, Maya")).to_be_visible()


def test_someone_applies_on_a_phone_without_javascript_and_is_found_in_chat(world, chromium):
    with chromium.new_context(viewport={"width": 360, "height": 740}, java_script_enabled=False) as phone:
        page = phone.new_page()
        page.goto(f"{world.url}/careers")
        page.get_by_label("Search jobs").fill("python london")
        page.get_by_role("button", name="Search").click()
        page.get_by_role("link", name="Senior Backend Engineer").click()
        page.get_by_label("Full name").fill("Dana Reyes")
        page.get_by_label("E-mail address").fill("dana.reyes@example.org")
        cv = {"name": "cv.txt", "mimeType": "text/plain", "buffer": cv_text().encode()}
        page.get_by_label("CV", exact=True).set_input_files(cv)
        page.get_by_label("I agree").check()
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        page.get_by_role("button", name="Send application").click()
        expect(page.get_by_role("heading", name="Thank you for applying")).to_be_visible()
    work(world.company)
    say(world.page, "show Dana Reyes")
    score = world.company.value("SELECT round(score) FROM app.v_application WHERE candidate_name = 'Dana Reyes'")
    expect(world.page.get_by_role("row", name="Careers site")).to_contain_text(re.compile(rf"Applied\s*{score}"))
