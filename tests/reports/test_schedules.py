import io

import openpyxl

from services.analytics.delivery import find_due_reports


def deliver(company):
    company.sql("UPDATE app.report_schedule SET next_at = now() - interval '3 weeks' WHERE next_at IS NOT NULL")
    for _ in range(2):
        find_due_reports.run(company.staff("helen").caller)
    company.work()


def reports_to(staff):
    return sorted(each.text for each in staff.do("notification.list").data.notifications if each.kind == "report")


def listed(staff):
    return [(each.report, each.when.partition(" (")[0]) for each in staff.do("report.schedules").data.schedules]


def test_each_recipient_gets_the_figures_of_their_own_role_once(company, helen, maya):
    for user in ("helen", "maya"):
        helen.do("report.schedule", report="kpis", period="all time", user=f"{user}@example.com")
    maya.do("report.schedule", report="funnel", job="JOB-1001", every="monthly", by="email")
    deliver(company)
    assert reports_to(helen) == ["Headline figures report. All jobs, all time: 0 hires and 12 applications."]
    assert reports_to(maya) == ["Headline figures report. Your jobs, all time: 0 hires and 7 applications."]
    [(address, body, workbook)] = company.sql(
        "SELECT address, body, content FROM app.mail_content c JOIN app.mail_attachment ON mail_message_id = c.id"
    )
    assert (address, "3 applications led to 0 hires" in body) == ("maya@example.com", True)
    assert openpyxl.load_workbook(io.BytesIO(workbook))["Stages"]["B2"].value == 3
    assert company.value("SELECT bool_and(next_at > now()) FROM app.report_schedule")


def test_a_report_that_its_recipient_may_no_longer_see_stops_and_says_so(company, helen, maya):
    maya.do("report.schedule", report="sources", job="JOB-1001")
    helen.do("report.schedule", report="offers", user="victor@example.com", by="mail")
    helen.do("assignment.set", job="JOB-1001", user="jonas@example.com")
    helen.do("user.revoke", user="victor@example.com")
    deliver(company)
    [told] = reports_to(maya)
    assert told.startswith("I have stopped your scheduled sources report. Your role reports only on")
    assert listed(maya) == listed(helen) == company.sql("SELECT id FROM app.mail_attachment") == []


def test_one_for_a_colleague_is_previewed_and_only_if_their_role_allows_it(company, helen):
    for user, filters in (("omar", {}), ("victor", {"job": "JOB-1001"}), ("jonas", {"job": "JOB-1001"})):
        assert helen.ask("report.schedule", report="funnel", user=f"{user}@example.com", **filters).status == 409
    preview = helen.ask("report.schedule", report="funnel", user="victor@example.com", every="quarter")
    [one] = helen.confirm(preview).data.schedules
    assert company.staff("maya").ask("report.schedule", stop=True, schedule=str(one.id)).status == 404
    company.staff("victor").do("report.schedule", stop=True)
    assert listed(helen) == []


def test_asking_again_moves_it_and_stopping_can_be_undone(maya):
    maya.do("report.schedule", report="funnel", on="monday")
    maya.do("report.schedule", report="funnel", on="Friday", at="4:30pm")
    maya.do("report.schedule", report="sources", day_of_month=31)
    both = [("funnel", "every Friday at 16:30"), ("sources", "on the last day of every month at 08:00")]
    assert listed(maya) == both
    assert maya.ask("report.schedule", report="kpis", every="day", on="monday").asks_for == "every"
    assert maya.ask("report.schedule", report="kpis", period="whenever").asks_for == "period"
    assert maya.ask("report.schedule", stop=True).outcome == "needs_confirmation"
    assert maya.ask("report.schedule", stop=True, report="sources", every="week").status == 404
    assert maya.ask("report.schedule", stop=True, report="sources").outcome == "done"
    assert listed(maya) == both[:1]
    maya.do("action.undo")
    assert listed(maya) == both


def test_reports_follow_a_department_and_a_source_through_new_names(company, helen):
    before = helen.do("report.kpis", department="Engineering").data.applications
    helen.do("report.schedule", report="kpis", department="Engineering", period="all time")
    [source] = helen.do("report.sources").data.sources
    for vocabulary, name, change in (
        ("department", "Engineering", {"rename_to": "Technology"}),
        ("department", "Engineering", {}),
        ("department", "Technology", {"retire": True}),
        ("source", source.source, {"rename_to": "Drop box", "retire": True}),
    ):
        helen.do("vocabulary.edit", vocabulary=vocabulary, name=name, **change)
    deliver(company)
    assert reports_to(helen) == [f"Headline figures report. Technology, all time: 0 hires and {before} applications."]
    assert helen.do("report.sources").data.sources == [source.model_copy(update={"source": "Drop box"})]
    assert helen.do("report.people", who="applied", source="Drop box").data.total == source.applications
    helen.do("report.schedule", stop=True, department="technology")
    assert listed(helen) == []
