import re
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

from services.candidate_access.dto import TOKEN
from services.interview.self_booking.service import close_booking_invites
from services.kernel.dto import CODE
from tests.calendar.diary import ANA, BEN, OMAR, PRIYA, invitation_in, next_week, notices, post, run, sync, words
from tests.links import link_path
from tests.outlook.mails import mail

WEDNESDAY = dict.fromkeys(["first_day", "last_day"], str(next_week(0).date()))


def invite(maya, candidate="CAN-5001", **arguments):
    maya.do("interview.invite", **{"candidate": candidate, "panel": [OMAR]} | WEDNESDAY | arguments)
    return link_path(maya.company, "booking")


def offered(page):
    return re.findall(r'name="start" value="([^"]+)"', page.text)


def booked(company):
    return [
        at for (at,) in company.sql("SELECT starts_at FROM app.interview WHERE status_key = 'scheduled' ORDER BY 1")
    ]


def test_a_candidate_books_moves_and_cancels_within_limits(company, maya, site):
    reply, web = maya.do("interview.invite", **PRIYA, **WEDNESDAY, text="Well done, {{ first_name }}."), site.client()
    assert "Link expires" in reply.text
    assert not TOKEN.search(reply.model_dump_json())
    sent = post(company)["candidate"]
    assert "Well done, Priya." in words(sent)
    path = f"/c/booking/{TOKEN.search(words(sent))[0]}"
    before = company.hiring_data()
    page = web.get(path, params={"zone": "Europe/Athens"})
    assert company.hiring_data() == before
    assert not CODE.search(page.text)
    assert "Athens time" in page.text
    assert offered(web.get(path, params={"zone": "Nowhere\0"})) == offered(web.get(path))
    first, second, third, *_ = offered(page)
    for unusable, status in [("", 422), (next_week(1).isoformat(), 409), (first[:16], 409)]:
        assert web.post(path, data={"start": unusable}).status_code == status

    assert "is booked" in web.post(path, data={"start": first, "zone": "Europe/Athens"}).text
    web.post(path, data={"start": second})
    assert booked(company) == [datetime.fromisoformat(first)], "a stale form moves nothing"
    assert "has booked an interview" in notices(maya)
    assert company.sql("SELECT status, has_booked FROM app.v_booking_invite") == [("booked", True)]
    mails = post(company)
    assert mails.keys() == {ANA, BEN, "candidate"}
    assert "Athens time" in words(mails["candidate"])
    assert web.get(f"/c/booking/{TOKEN.search(words(mails['candidate']))[0]}").status_code == 200

    web.post(path, data={"start": second, "move": "yes"})
    assert invitation_in(post(company)["candidate"])[1].start == datetime.fromisoformat(second)
    web.get(path, params={"step": "cancel"})
    assert booked(company)
    assert "is cancelled" in web.post(f"{path}/cancel").text
    assert invitation_in(post(company)["candidate"])[0] == "CANCEL"
    assert "cancelled by the candidate" in notices(maya)
    web.post(path, data={"start": third})
    assert "can no longer be changed" in web.post(path, data={"start": first, "move": "yes"}).text
    assert booked(company) == [datetime.fromisoformat(third)]

    maya.do("interview.cancel", **PRIYA)
    assert web.get(path).status_code == 404

    answer = mail(sent["To"], text=f"Thanks! https://my.example\n> {words(sent)}", In_Reply_To=sent["Message-ID"])
    maya.upload(bytes(answer), filename="reply.eml")
    assert "https://my.example" in maya.do("message.list", **PRIYA, show="replies").text
    assert not TOKEN.search(str(company.sql("SELECT * FROM app.raw_intake_mail")))
    assert not any(b"tfc_" in each.read_bytes() for each in (company.runtime.settings.home / "files").glob("*/*"))


def test_twenty_bookings_of_one_time_at_once_give_one_interview(company, maya, site):
    paths = [invite(maya, code) for code in ("CAN-5001", "CAN-5002", "CAN-5004", "CAN-5007", "CAN-5003")]
    start = offered(site.client().get(paths[0], params={"zone": "UTC"}))[0]
    with ThreadPoolExecutor(20) as pool:
        pages = list(pool.map(lambda path: site.client().post(path, data={"start": start, "zone": "UTC"}), paths * 4))
    assert booked(company) == [datetime.fromisoformat(start)]
    assert sorted(page.status_code for page in pages) == [200] * 4 + [409] * 16
    for page in pages:
        if page.status_code == 409:
            assert "just been taken" in page.text
            assert offered(page)
            assert start not in offered(page)


def test_a_link_ends_when_it_is_replaced_withdrawn_overtaken_or_out_of_date(company, maya, site):
    web = site.client()
    for end in (
        lambda: invite(maya),
        lambda: maya.do("interview.revoke_link", **PRIYA),
        lambda: maya.do("interview.schedule", **PRIYA, panel=[OMAR], start=next_week(12).isoformat()),
        lambda: maya.do("application.withdraw", **PRIYA),
    ):
        path = invite(maya)
        assert web.get(path).status_code == 200
        end()
        assert web.post(path, data={"start": next_week(14).isoformat()}).status_code == 404
    maya.do("application.reinstate", **PRIYA)
    assert web.get(path).status_code == 404
    assert "candidate" not in post(company)

    path = invite(maya, "CAN-5002")
    assert "We have told your recruiter" in web.post(f"{path}/other-times").text
    assert "found no time that suits" in notices(maya)
    company.sql("UPDATE app.booking_invite SET closes_at = now(); UPDATE app.candidate_access SET expires_at = now()")
    run(company, close_booking_invites)
    assert "no longer active" in web.get(path).text
    assert notices(maya).count("has expired with no interview") == 1


def test_a_link_outlasts_a_merge_but_offers_nothing_for_a_closed_job(company, maya, helen, site):
    maya.do("application.create", candidate="CAN-5011", job="JOB-1001")
    path, web = invite(maya, "CAN-5011", job="JOB-1001"), site.client()
    helen.do("duplicate.merge", candidate="CAN-5002", duplicate="CAN-5011", reason="Applied twice")
    web.post(path, data={"start": offered(web.get(path))[0]})
    sync(company)
    assert company.sql("SELECT candidate_code FROM app.v_interview") == [("CAN-5002",)]
    assert "Your interview on" in maya.do("message.list", candidate="CAN-5002").text
    helen.do("duplicate.unmerge", candidate="CAN-5002", reason="Cousins")
    assert web.get(path).status_code == 200

    path = invite(maya)
    maya.do("job.close", job="JOB-1001", outcome="cancelled")
    assert not offered(web.get(path))


def test_only_the_demo_lets_staff_open_a_link(company, maya, site):
    invite(maya)
    browser = site.browser("maya")
    [opener] = re.findall(r'action="(/mail/[^"]+/link)"', browser.get("/mail").text)
    assert "Choose a time" in browser.post(opener, data=browser.csrf).text
    company.sql("UPDATE app.company SET is_demo = false")
    assert opener not in browser.get("/mail").text
    assert browser.post(opener, data=browser.csrf).status_code == 404
