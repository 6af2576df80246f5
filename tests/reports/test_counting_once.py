"""People with an odd past, made through the real intents and counted by hand."""

import io
from datetime import UTC, datetime, timedelta

import openpyxl

from services.analytics.delivery import deliver_report

PRIYA, TOM, WEI, THOMAS = "CAN-5001", "CAN-5002", "CAN-5004", "CAN-5011"
HISTORIES = ("job_application_stage_history", "job_application_status_history")


def let_days_pass(company, days):
    """Row by row, oldest first, so that no two intervals ever overlap."""
    by = f"interval '{days} days'"
    shifts = (
        f"""FOR past IN SELECT id FROM app.{table} ORDER BY id LOOP
                UPDATE app.{table} SET valid_from = valid_from - {by}, valid_to = valid_to - {by} WHERE id = past.id;
            END LOOP;"""
        for table in HISTORIES
    )
    company.sql(f"""
        SET session_replication_role = replica;
        UPDATE app.job_application SET applied_at = applied_at - {by}, terminal_at = terminal_at - {by};
        DO $$ DECLARE past record; BEGIN {" ".join(shifts)} END $$""")


def reached(staff, **filters):
    return [stage.reached for stage in staff.do("report.funnel", **filters).data.stages]


def totals(staff, **filters):
    report = staff.do("report.kpis", **filters).data
    return report.applications, report.rejected, report.withdrawn, report.active_applications


def test_an_undone_move_never_happened_even_once_its_reason_is_erased(company, maya):
    assert reached(maya, job="JOB-1001") == [3, 3, 1, 1, 0, 0]
    let_days_pass(company, 3)
    for stage in ("Assessment", "Offer"):
        maya.do("application.move", candidate=TOM, stage=stage)
    maya.do("action.undo")
    assert reached(maya, job="JOB-1001") == [3, 3, 2, 1, 0, 0]
    let_days_pass(company, 2)
    maya.do("application.move", candidate=TOM, stage="Screening")
    company.sql("UPDATE app.change_reason SET body = NULL")
    stages = maya.do("report.funnel", job="JOB-1001").data.stages
    assert [stage.reached for stage in stages] == [3, 3, 2, 1, 0, 0]
    assert [stage.median_days for stage in stages] == [0, 3, 2, None, None, None]
    assert maya.do("report.people", job="JOB-1001", reached="assessment").data.total == 2


def test_someone_reinstated_is_no_rejection_and_their_time_away_is_no_stay(company, maya):
    let_days_pass(company, 2)
    maya.do("application.reject", candidate=WEI, reason="Missing required skills")
    let_days_pass(company, 40)
    assert totals(maya, job="JOB-1001") == (3, 1, 0, 2)
    maya.do("application.reinstate", candidate=WEI)
    maya.do("action.undo")
    assert totals(maya, job="JOB-1001", period="the last 7 days")[1] == 0
    assert totals(maya, job="JOB-1001")[1] == 1
    maya.do("application.reinstate", candidate=WEI)
    let_days_pass(company, 1)
    maya.do("application.move", candidate=WEI, stage="Interview")
    assert totals(maya, job="JOB-1001") == (3, 0, 0, 3)
    assert maya.do("report.funnel", job="JOB-1001").data.stages[1].median_days == 3


def test_an_application_that_was_added_and_undone_is_not_counted(company, helen):
    helen.do("application.create", candidate=PRIYA, job="JOB-1002")
    assert totals(helen) == (13, 0, 0, 13)
    helen.do("action.undo")
    assert totals(helen) == (12, 0, 0, 12)
    assert [each.source for each in helen.do("report.sources").data.sources] == ["CV upload"]


def test_a_merged_duplicate_counts_once_until_it_is_unmerged(company, helen):
    helen.do("application.create", candidate=THOMAS, job="JOB-1001")
    assert reached(helen, job="JOB-1001")[:2] == [4, 3]
    helen.do("duplicate.merge", candidate=TOM, duplicate=THOMAS, reason="Same person, he told me")
    assert (reached(helen, job="JOB-1001")[:2], totals(helen)) == ([3, 3], (12, 0, 0, 12))
    helen.do("duplicate.unmerge", candidate=THOMAS, reason="Two people after all")
    assert (reached(helen, job="JOB-1001")[:2], totals(helen)) == ([4, 3], (13, 0, 0, 13))


def test_someone_transferred_twice_counts_once_from_their_first_day(company, helen):
    for job in ("JOB-1002", "JOB-1004"):
        let_days_pass(company, 10)
        helen.do("application.transfer", candidate=WEI, to_job=job)
    assert totals(helen) == (12, 0, 0, 12)
    assert [totals(helen, job=f"JOB-{number}")[0] for number in (1001, 1002, 1004)] == [2, 2, 3]
    assert totals(helen, period="the last 15 days")[0] == 0
    [wei] = [each for each in helen.do("report.people", job="JOB-1004").data.people if each.candidate.code == WEI]
    assert (wei.source, (datetime.now(UTC) - wei.occurred_at) // timedelta(days=1)) == ("CV upload", 20)


def test_an_erased_person_stays_in_the_figures(company, helen):
    before = totals(helen), reached(helen)
    company.sql("""SET session_replication_role = replica;
                   UPDATE app.candidate SET status_key = 'erased', display_name = 'Erased' WHERE id = 1""")
    assert (totals(helen), reached(helen)) == before
    assert "Priya" not in helen.do("report.people", limit=200).text


def test_one_job_shows_its_own_stages_and_several_go_by_kind(company, helen):
    stages = ["Applied", "Screening", "Tech interview", "Final interview", "Offer", "Hired"]
    helen.do("pipeline.configure", job="JOB-1004", stages=stages)
    helen.do("application.move", candidate="CAN-5006", stage="Final interview")
    helen.do("application.move", candidate="CAN-5008", stage="Tech interview")
    own = helen.do("report.funnel", job="JOB-1004").data.stages
    assert [(each.stage, each.reached) for each in own] == list(zip(stages, [2, 2, 2, 1, 0, 0], strict=True))
    assert reached(helen, department="Marketing") == [2, 2, 2, 2, 0, 0]
    assert helen.do("report.people", job="JOB-1004", reached="Final interview").data.total == 1


def test_an_application_with_an_owner_of_its_own_is_credited_to_them(company, helen):
    helen.do("assignment.set", candidate=PRIYA, user="jonas@example.com")
    rows = helen.do("report.recruiters", job="JOB-1001").data.recruiters
    credited = {row.recruiter: (row.applications, row.active_applications) for row in rows}
    assert credited == {"Maya Okafor": (3, 2), "Jonas Weber": (0, 1)}


def test_a_revised_offer_counts_once_at_the_pay_that_was_accepted(company, maya, grace):
    for candidate, base in ((PRIYA, "90k"), (PRIYA, "95k"), (TOM, "88k")):
        maya.do("offer.revise" if base == "95k" else "offer.draft", candidate=candidate, base=base)
        for person, step in ((maya, "offer.submit"), (grace, "offer.approve"), (maya, "offer.issue")):
            person.do(step, candidate=candidate)
    maya.do("offer.draft", candidate=WEI, base="86k")
    assert maya.do("report.offers").data.waiting == 2
    maya.do("offer.respond", candidate=TOM, answer="declined")
    maya.do("offer.respond", candidate=PRIYA, answer="accepted")
    let_days_pass(company, 12)
    maya.do("application.hire", candidate=PRIYA)
    offers = maya.do("report.offers").data
    assert (offers.sent, offers.accepted, offers.declined, offers.acceptance_percent) == (2, 1, 1, 50)
    assert [(each.currency, each.median) for each in offers.pay] == [("GBP", 95_000)]
    assert offers.converted_pay == []
    company.staff("helen").do("rate.set", currency="GBP", to="EUR", rate="1.2")
    converted = maya.do("report.offers")
    assert [(each.currency, each.median) for each in converted.data.converted_pay] == [("EUR", 114_000)]
    assert "Converted to EUR" in converted.text
    assert maya.do("report.time_to_hire").data.median_days_to_hire == 12
    maya.do("report.schedule", report="offers", period="all time", by="mail")
    company.sql("UPDATE app.report_schedule SET next_at = now()")
    deliver_report.run(maya.caller, company.value("SELECT id FROM app.report_schedule"))
    workbook = company.value("SELECT content FROM app.mail_attachment WHERE filename LIKE '%%.xlsx'")
    assert openpyxl.load_workbook(io.BytesIO(workbook)).sheetnames == ["Figures", "Over time", "About"]
