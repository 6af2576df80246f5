from tests.intents.calls.interviews import DAY
from tests.triage.cast import JOB, OMAR, PRIYA, TOM, WEI, press, shown


def notices(staff, kind):
    return [each.text for each in staff.do("notification.list").data.notifications if each.kind == kind]


def test_a_shortlist_is_answered_and_decides_nothing(company, maya, helen):
    omar = company.staff("omar")
    for outsider in ("lucia", "ana", "victor"):
        assert (
            "gives nobody access" in maya.ask("application.share", candidate=PRIYA, user=f"{outsider}@example.com").text
        )
    maya.do("application.share", candidate=WEI, user=OMAR)
    assert "already been asked" in maya.ask("application.share", candidate=WEI).text
    maya.do("action.undo")
    assert notices(omar, "opinion_wanted") == []

    preview = maya.ask("application.share", candidates=[TOM, PRIYA], note="Look at the system design")
    assert "Ask Omar Siddiqui" in preview.text
    maya.confirm(preview)
    [wanted] = notices(omar, "opinion_wanted")
    assert "2 are waiting" in wanted
    assert "Tom" not in wanted

    card = omar.do("application.triage")
    assert (shown(card), "Look at the system design" in card.text) == (TOM, True)
    assert shown(press(omar, card, "No")) == PRIYA
    assert "1 no, and 1 still to come" in notices(maya, "opinion_given")[0]
    assert "begun to answer" in maya.ask("action.undo").text
    maya.do("application.create", candidate=PRIYA, job="JOB-1002")
    omar.do("application.verdict", candidate=PRIYA, verdict="yes", comment="Strong on databases")
    answers = maya.do("application.opinions").data
    assert [(each.answer, each.comment) for each in answers.opinions] == [("no", None), ("yes", "Strong on databases")]
    assert (answers.owed, notices(omar, "opinion_wanted")) == (0, [])
    stages = [each.stage for each in maya.do("application.list", job=JOB, order="longest_waiting").data.applications]
    assert (company.standing(TOM), stages.count("Interview"), "Offer" in stages) == ("Screening", 1, False)
    assert company.staff("lucia").do("application.opinions", user=OMAR).data.total == 0

    maya.do("application.share", candidate=WEI, user="jonas@example.com")
    press(company.staff("jonas"), company.staff("jonas").do("application.triage"), "Yes")
    assert company.standing(WEI) == "Screening", "A recruiter who is asked gives an opinion too."

    maya.do("application.share", candidate=WEI)
    maya.do("application.withdraw", candidate=WEI)
    assert omar.do("application.triage", asked=True).data.left == 0


def test_a_request_follows_a_merge_and_its_reversal(company, maya, helen, ranked):
    kept, merged = ranked[:2]
    maya.do("application.share", candidate=merged)
    maya.do("application.move", candidate=kept, stage="Interview")
    helen.do("duplicate.merge", candidate=kept, duplicate=merged, reason="One person")
    assert shown(company.staff("omar").do("application.triage")) == kept
    helen.do("duplicate.unmerge", candidate=kept, reason="Two people")
    assert shown(company.staff("omar").do("application.triage")) == merged


def test_a_transfer_is_no_rejection(company, maya):
    assert maya.ask("application.transfer", candidate=TOM).asks_for == "to_job"
    assert "already in Screening" in maya.ask("application.transfer", candidate=TOM, to_job=JOB).text
    assert maya.ask("application.transfer", candidate=TOM, to_job="JOB-1002", stage="Hired").asks_for == "stage"
    maya.do("job.hold", job="JOB-1004", reason="Budget")
    assert "on hold" in maya.ask("application.transfer", candidate=TOM, to_job="JOB-1004").text

    maya.do("interview.schedule", candidate=TOM, panel=[OMAR], start=f"{DAY}T10:00")
    preview = maya.ask("application.transfer", candidate=TOM, to_job="JOB-1002", stage="Screening")
    assert "does not count as a rejection" in preview.text
    assert "will be cancelled" in preview.text
    new = maya.confirm(preview).data.application
    assert (new.job.code, new.stage, new.score is not None) == ("JOB-1002", "Screening", True)
    assert company.sql("""
        SELECT old.status_key, old.rejection_reason_id, old.raw_intake_id = new.raw_intake_id, new.reference_code
        FROM app.application_transfer JOIN app.job_application old ON old.id = from_application_id
        JOIN app.job_application new ON new.id = to_application_id""") == [("transferred", None, True, new.code)]
    [pipeline] = maya.do("pipeline.show", job=JOB).data.pipelines
    assert (pipeline.rejected, pipeline.withdrawn, pipeline.transferred) == (0, 0, 1)
    assert company.value("SELECT count(*) FROM app.mail_message WHERE is_rejection") == 0
    assert "Transferred from another job" in maya.do("candidate.timeline", candidate=TOM).text

    back = maya.do("application.transfer", candidate=TOM, to_job=JOB).data.application
    assert (back.attempt_no, back.stage) == (2, "Applied")
