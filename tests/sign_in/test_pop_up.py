import socket

from playwright.sync_api import expect
from starlette.responses import HTMLResponse

from tests.sign_in.entra import member
from tests.web import test_browser
from tests.web.site import Site
from tests.web.test_browser import serving

chromium, pytestmark = test_browser.chromium, test_browser.pytestmark


def test_the_widget_signs_in_with_microsoft(new_company, chromium, tenant):
    ours, theirs = (socket.create_server(("127.0.0.1", 0)) for _ in range(2))
    url, host = f"http://127.0.0.1:{ours.getsockname()[1]}", f"http://localhost:{theirs.getsockname()[1]}"
    tenant.person, tenant.redirect_uri = member("maya@example.com"), f"{url}/sign-in/microsoft/callback"
    script = f'<script src="{url}/widget/talentflow-assistant.js"></script>'
    with (
        new_company(base_url=url, widget_origins=host) as company,
        serving(Site(company).app, ours),
        serving(HTMLResponse(f"<!doctype html><talentflow-assistant></talentflow-assistant>{script}"), theirs),
        chromium.new_context() as context,
    ):
        page = context.new_page()
        page.goto(host)
        frame = page.frame_locator("iframe").first
        with context.expect_page() as pop_up:
            frame.get_by_role("button", name="Sign in").click()
        pop_up.value.get_by_role("link", name="Sign in with Microsoft").click()
        expect(frame.get_by_text("Hello, Maya")).to_be_visible()
