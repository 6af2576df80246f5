from services.mail.dto import SECRET
from services.mail.service import mail_staff
from tests.mail.post import states
from tests.web.test_pages import HOSTILE, parsed, press, words


def test_waiting_mail_is_shown_as_text_and_can_be_stopped(company, site, maya):
    maya.do("message.send", candidate="CAN-5001", subject=HOSTILE, text=HOSTILE)
    browser = site.browser("maya")
    page = browser.get("/mail")
    assert "The demo sends nothing" in words(page)
    assert HOSTILE in words(page)
    assert not parsed(page).xpath("//main//img")
    press(browser, page, "Don't send")
    assert states(company) == ["cancelled"]
    assert site.browser("omar").get("/mail").status_code == 403


def test_mail_to_staff_is_shown_to_nobody_else_and_its_link_to_nobody(site, maya):
    with maya.caller.transaction("test") as ctx:
        mail_staff(ctx, ctx.actor.user_id, "Your link", f"Open {SECRET}", secret="opensesame")
    own = words(site.browser("maya").get("/mail?show=to_me"))
    assert ("Your link" in own, "opensesame" in own) == (True, False)
    helen = site.browser("helen")
    assert not any(
        "Your link" in words(helen.get(path)) for path in ("/mail", "/mail?show=to_me", "/mail?show=waiting")
    )
