from datetime import date

from services.assignment.service import owners_of

MAYA, JONAS, OMAR = (f"{name}@example.com" for name in ("maya", "jonas", "omar"))
JOB, TOM = {"job": "JOB-1001"}, {"candidate": "CAN-5002"}


def owners(staff, **which):
    """Oldest first."""
    return [each.user.name.split()[0] for each in reversed(staff.do("assignment.history", **which).data.tenures)]


def mine(staff):
    return {each.candidate.code[-2:] for each in staff.do("application.list", mine=True, limit=50).data.applications}


def loads(staff, **which):
    return {load.user.name.split()[0]: load for load in staff.do("assignment.workload", **which).data.loads}


def told(staff):
    return [each.text for each in staff.do("notification.list").data.notifications if "assign" in each.kind]


def backdate(company, statement):
    company.sql(f"SET session_replication_role = replica; {statement}")


def test_reassigning_keeps_touching_intervals_and_tells_both(company, helen, maya):
    done = helen.ask("assignment.set", **JOB, user=JONAS, reason="Parental leave")
    assert "Made Jonas Weber primary recruiter of Senior Backend Engineer (JOB-1001), in place of Maya" in done.text
    new, old = maya.do("assignment.history", **JOB).data.tenures
    assert (old.valid_to, new.valid_to, new.assigned_by, new.reason) == (
        new.valid_from,
        None,
        "Helen Park",
        "Parental leave",
    )
    assert maya.do("job.show", **JOB).data.owner == "Jonas Weber"
    assert told(maya)[0].endswith("(JOB-1001). Jonas Weber has taken over.")
    assert told(company.staff("jonas"))[0].startswith("Helen Park made you primary recruiter")
    assert "already" in helen.ask("assignment.set", **JOB, user=JONAS).text


def test_undo_goes_back_step_by_step_but_not_over_another_change(company, helen, maya):
    helen.do("assignment.set", **JOB, user=JONAS)
    helen.do("assignment.set", **JOB, remove=True)
    helen.do("action.undo")
    helen.do("action.undo")
    assert owners(maya, **JOB) == ["Maya", "Jonas", "Jonas", "Maya"]
    helen.do("user.grant", user=JONAS, role="hr_administrator")
    helen.do("assignment.set", **JOB, remove=True)
    company.staff("jonas").do("assignment.set", **JOB, user=JONAS)
    assert helen.ask("action.undo").outcome == "refused"


def test_an_application_belongs_to_its_own_owner_or_else_its_jobs(company, helen, maya):
    jonas = company.staff("jonas")
    helen.do("assignment.set", **TOM, user=JONAS)
    assert ("02" in mine(maya), "02" in mine(jonas), "01" in mine(maya)) == (False, True, True)
    with maya.caller.transaction("test") as ctx:
        assert owners_of(ctx, 1, [1, 2, 4]) == {ctx.actor.user_id: [1, 4], jonas.caller.actor.user_id: [2]}
    assert "1 is now assigned to you" in told(jonas)[0]
    assert "Tom" not in " ".join(told(jonas) + told(maya))
    assert len(maya.ask("application.withdraw", **JOB, matching={"mine": True}).data.changes) == 2
    helen.do("assignment.set", **TOM, remove=True)
    assert owners(maya, **TOM) == ["Maya", "Jonas", "Maya"]
    assert "02" in mine(maya)


def test_who_owned_it_on_a_day_is_answered_in_the_viewers_zone(company, helen, maya):
    helen.do("assignment.set", **JOB, user=JONAS)
    backdate(
        company,
        """UPDATE app.job_assignment SET valid_from = '2026-02-01', valid_to = '2026-03-04 02:00Z'
           WHERE job_id = 1 AND valid_to IS NOT NULL;
           UPDATE app.job_assignment SET valid_from = '2026-03-04 02:00Z' WHERE job_id = 1 AND valid_to IS NULL""",
    )
    helen.do("user.grant", user=OMAR, role="hiring_manager", **JOB, time_zone="America/Chicago")

    def on(day, staff=maya):
        return staff.do("assignment.history", **JOB, since=day, until=day).text.split(" owned")[0]

    assert [on(f"2026-{day}") for day in ("01-31", "03-03", "03-05")] == ["Nobody", "Maya Okafor", "Jonas Weber"]
    assert on("2026-03-03", company.staff("omar")) == "Maya Okafor, then Jonas Weber"


def test_the_assignee_needs_a_role_that_reaches_the_job(helen):
    helen.do("user.grant", user="rita@example.com", name="Rita", role="recruiter", job="JOB-1002")
    for user, role in [("rita", None), ("omar", None), ("lucia", "hiring_manager"), ("victor", "interviewer")]:
        assert "hold no role" in helen.ask("assignment.set", **JOB, user=f"{user}@example.com", role=role).text
    assert "JOB-1001" in helen.ask("assignment.set", from_user=MAYA, user="rita@example.com").text
    assert helen.ask("assignment.set", **JOB, user="nobody@example.com").status == 404
    for user, role in [("omar", "hiring_manager"), ("ben", "interviewer"), ("jonas", "sourcer"), ("maya", "sourcer")]:
        helen.do("assignment.set", **JOB, user=f"{user}@example.com", role=role)
    assert helen.do("job.show", **JOB).data.owner == "Maya Okafor"


def test_a_leavers_jobs_show_as_orphans_until_they_are_handed_over(company, helen):
    helen.do("assignment.set", candidate="CAN-5012", user=MAYA)
    for user in (MAYA, JONAS):
        helen.do("assignment.set", job="JOB-1003", user=user, role="sourcer")
    helen.do("user.revoke", user=MAYA)
    report = helen.do("assignment.workload")
    assert "Maya Okafor (no longer has access)" in report.text
    assert [(each.job.code[-1], each.is_whole_job) for each in report.data.orphans] == [
        *(("1", True), ("2", True), ("4", True), ("6", False))
    ]
    assert "no longer has a role" in helen.do("assignment.history", **JOB).text

    preview = helen.ask("assignment.set", from_user=MAYA, user=JONAS)
    assert "Hand 4 jobs and 1 application from Maya Okafor to Jonas Weber?" in preview.text
    helen.confirm(preview)
    assert (helen.do("assignment.workload").data.orphans, len(mine(company.staff("jonas")))) == ([], 12)
    helen.do("action.undo")
    assert helen.do("assignment.workload").data.orphans == report.data.orphans
    assert sum(not each.valid_to for each in helen.do("assignment.history", job="JOB-1003").data.tenures) == 3


def test_a_handover_is_previewed_again_if_there_is_more_to_hand_over(helen, maya):
    preview = helen.ask("assignment.set", from_user=MAYA, user=JONAS)
    maya.do("job.draft", title="Cook")
    again = helen.confirm(preview)
    assert (again.outcome, "Cook" in again.text) == ("needs_confirmation", True)


def test_workload_credits_whoever_owned_it_at_the_time(company, helen, maya):
    maya.do("application.withdraw", candidate="CAN-5004")
    helen.do("assignment.set", **TOM, user=JONAS)
    maya.do("application.move", **TOM, stage="Hired")
    helen.do("assignment.set", candidate="CAN-5005", user=JONAS)
    helen.do("assignment.set", job="JOB-1004", user=JONAS)
    maya.do("application.reject", candidate="CAN-5006", reason="Too junior")
    figures = {
        name: (len(load.jobs), load.jobs_held, load.active, load.received, load.hired, load.ended)
        for name, load in loads(helen).items()
    }
    assert figures == {"Maya": (2, 3, 2, 7, 0, 1), "Jonas": (4, 4, 7, 5, 1, 1)}
    assert [figures[name][2] for name in ("Maya", "Jonas")] == [len(mine(maya)), len(mine(company.staff("jonas")))]
    before = loads(helen, until=date(2020, 1, 31))["Maya"]
    assert (before.active, before.jobs_held, before.received, before.ended) == (2, 0, 0, 0)
    assert helen.ask("assignment.workload", since="2026-02-01", until="2026-01-01").status == 422


def test_workload_is_ones_own_or_within_ones_scope(company, helen, maya):
    assert list(loads(maya)) == ["Maya"]
    assert maya.ask("assignment.workload", user=JONAS).status == 403
    helen.do("user.grant", user=JONAS, role="department_head", department="engineering")
    seen = loads(company.staff("jonas"))
    assert ([job.code for job in seen["Maya"].jobs], seen["Maya"].active, len(seen["Jonas"].jobs)) == (
        ["JOB-1001"],
        3,
        3,
    )
