import re
from concurrent.futures import ThreadPoolExecutor

from tests.company import cv_text
from tests.mail.post import deliver, go_live
from tests.mail.test_staff_mail import tables_with
from tests.web.site import Site

DANA = {"name": "Dana Reyes", "email": "dana.reyes@example.org", "agrees": "true"}
CV = {"files": ("cv.txt", cv_text().encode())}
CODES = r"(CAN|JOB|IN|APP)-\d|[Ss]core \d"


def invite(company, staff, agency, **given):
    reply = staff.do("agency.invite", agency=agency, **given)
    [mail] = deliver(company, after="0 seconds")
    assert "tfc_" not in reply.model_dump_json()
    return mail["To"], re.search(r"/c/agency/\w+", mail.get_content())[0]


def jobs_on(page):
    return {title: value for value, title in re.findall(r'<option value="([^"]+)"[^>]*>([^<,]+)', page.text)}


def test_agencies_see_only_their_own_and_recruiters_see_who_was_first(company, maya, helen):
    go_live(company)
    assert maya.ask("agency.invite", agency="Northstar", email="kim@northstar.example").status == 409
    deliver(company)  # The worker finds its way to send mail.
    to, north = invite(company, maya, "Northstar", email="kim@northstar.example", job="JOB-1001")
    _, harbour = invite(company, maya, "Harbour", email="jo@harbour.example", jobs=["JOB-1001", "JOB-1002"])
    assert (to, tables_with(company, north[-40:])) == ("kim@northstar.example", [])
    site = Site(company)
    web = site.client()
    jobs = jobs_on(web.get(harbour))
    backend = DANA | {"job": jobs["Senior Backend Engineer"]}
    assert list(jobs_on(web.get(north))) == ["Senior Backend Engineer"]
    for fields, files, why in [
        (DANA | {"job": jobs["Data Analyst"]}, CV, "no longer on offer"),
        (backend, None, "Attach their CV"),
        (backend | {"agrees": ""}, CV, "Confirm that"),
        (backend | {"email": "dana"}, CV, "does not look right"),
        (backend | {"email": ""}, CV, "or a phone number"),
    ]:
        refused = web.post(north, data=fields, files=files)
        assert (refused.status_code, why in refused.text, 'value="Dana Reyes"' in refused.text) == (422, True, True)

    def send(path, fields, files=CV):
        return web.post(path, data=fields, files=files, follow_redirects=False).headers["location"].partition("=")[2]

    assert [send(north, backend), send(north, backend), send(harbour, backend)] == ["new", "again", "new"]
    scan = {"files": ("scan.txt", cv_text("Priya Raman", "priya.raman@example.org").encode() + b" " * 2**21)}
    assert send(harbour, backend | {"name": "Priya Raman", "email": "priya.raman@example.org"}, scan) == "new"
    company.work()
    [first] = maya.do("source.list", name="northstar").data.claims
    priya, second = maya.do("source.list", name="Harbour").data.claims
    assert (first.first_source, second.first_source, priya.first_source) == (None, "Agency: Northstar", "CV upload")
    assert "Not first: Agency: Northstar" in site.browser("maya").get("/sources?name=Harbour").text
    maya.do("application.move", candidate=first.candidate.code, stage="Screening")
    for claim in (priya, second):
        maya.do("intake.resolve", item=claim.item)
    ours, theirs = web.get(north).text, web.get(harbour).text
    assert ("In progress" in ours, "Priya" in ours, theirs.count(">Received<")) == (True, False, 2)
    assert not re.search(f"{CODES}|Northstar", theirs)

    helen.do("user.grant", user="rita@example.com", name="Rita", role="recruiter", job="JOB-1002")
    rita = company.staff("rita")
    assert rita.ask("agency.invite", agency="Harbour", email="rita@example.com").status == 403
    assert not re.search("Dana|Priya|JOB-1001", rita.do("source.list", name="Harbour").model_dump_json())

    maya.do("agency.assign", agency="Harbour", job="JOB-1001", remove=True)
    assert list(jobs_on(web.get(harbour))) == ["Data Analyst"]
    _, renewed = invite(company, maya, "Harbour")
    maya.do("agency.withdraw", agency="Northstar")
    assert [web.get(path).status_code for path in (north, harbour, renewed)] == [404, 404, 200]
    assert maya.ask("source.list").data.agencies[1].sent == 1
    company.sql("UPDATE app.candidate_access SET expires_at = now()")
    assert web.post(renewed, data=backend, files=CV).status_code == 404
    assert site.browser("maya").get("/sources/portal?agency=Harbour").status_code == 404


def test_a_form_takes_people_and_forgets_them(company, maya):
    site = Site(company)
    web, staff = site.client(), site.browser("maya")
    fair = maya.do("source.open", name="Leeds <b>fair</b>").data
    path = f"/c/form/{fair.key}"
    page = web.get(path)
    backend = jobs_on(page)["Senior Backend Engineer"]
    assert not re.search(f"{CODES}|<b>", page.text)

    def send(_):
        return web.post(f"{path}?kiosk=1", data=DANA | {"job": backend}, files=CV, follow_redirects=False)

    with ThreadPoolExecutor(4) as threads:
        [thanks] = {each.headers["location"] for each in threads.map(send, range(4))}
    assert "Dana" not in web.get(thanks).text
    assert f'url={path}?kiosk=1"' in web.get(thanks).text
    noor = {"name": "Noor Haddad", "phone": "+44 7700 900999", "job": "general"}
    assert web.post(path, data=noor).status_code == 422
    web.post(path, data=noor | {"agrees": "true"})

    employees = f"/c/form/{maya.do('source.open', kind='referral').data.key}"
    ivo = {"name": "Ivo Brandt", "email": "ivo@example.org", "job": backend, "agrees": "true"}
    assert web.post(employees, data=ivo).status_code == 422
    web.post(employees, data=ivo | {"referrer_name": "Omar Siddiqui", "referrer_email": "omar@example.com"})
    company.work()
    listed = maya.do("application.list", job="JOB-1001").data.applications
    assert {"Campus: Leeds <b>fair</b>", "Referral: employee form, unverified"} <= {each.source for each in listed}
    assert maya.do("source.list", name="leeds").data.total == 2
    assert "Noor Haddad" in maya.do("pool.show", pool=fair.name).text
    assert company.value("SELECT count(*) FROM app.consent_event WHERE purpose = 'talent_pool'") == 1
    assert company.staff("omar").do("referral.list").data.total == 0
    assert "omar@example.com (unverified)" in staff.get("/sources").text
    assert fair.url in staff.get(f"/sources/poster/{fair.key}").text
    assert staff.get(f"/sources/poster/{fair.key}/qr.svg").headers["content-type"] == "image/svg+xml"

    company.sql("UPDATE app.rate_limit SET allowance = -100 WHERE allowance BETWEEN 250 AND 300")
    assert web.post(path, data=noor | {"agrees": "true"}).status_code == 429
    maya.do("source.close", name="Leeds fair")
    closed, unknown = web.post(path, data=noor | {"agrees": "true"}), web.get("/c/form/nothing")
    assert (closed.status_code, closed.text) == (404, unknown.text)
