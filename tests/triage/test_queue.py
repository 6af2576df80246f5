from concurrent.futures import ThreadPoolExecutor

from tests.triage.cast import JOB, PRIYA, button, press, shown


def test_a_recruiter_works_a_queue_and_rejects_the_noes_once(company, maya, ranked):
    first, second, third, fourth = ranked
    card = maya.do("application.triage", job=JOB)
    assert (shown(card), card.data.left) == (first, 4)
    assert "Built services in Python" in card.text

    moved = press(maya, card, "Yes")
    assert (company.standing(first), shown(moved)) == ("Screening", second)
    assert press(maya, card, "Yes").status == 409, "A second press moves nobody twice."
    assert press(maya, moved, "Undo").outcome == "done"
    assert (company.standing(first), shown(maya.do("application.triage"))) == ("Applied", first)

    reply = card
    for verdict, following in (("Maybe", second), ("No", third), ("No", fourth), ("Yes", first)):
        reply = press(maya, reply, verdict)
        assert shown(reply) == following
    assert "You said maybe before" in reply.text
    assert shown(maya.do("application.triage", job=JOB, noes=True)) == second
    reply = press(maya, reply, "Yes")
    assert (shown(reply), company.standing(second), company.standing(third)) == (None, "Applied", "Applied")

    question = press(maya, reply, "Reject the noes (2)")
    preview = press(maya, question, "Missing required skills")
    assert button(preview, "Mail them now")
    assert company.standing(second) == "Applied"
    maya.confirm(preview)
    assert [company.standing(each) for each in ranked] == ["Screening", "rejected", "rejected", "Screening"]

    maya.do("action.undo")
    assert maya.do("application.triage", job=JOB).data.noes == 2
    maya.do("application.reject", candidate=second, reason="Stronger candidates")
    maya.do("application.reinstate", candidate=second)
    again = maya.do("application.triage", job=JOB)
    assert (shown(again), again.data.noes) == (second, 1), "Someone reinstated is not left among the noes."


def test_two_recruiters_on_one_job_get_different_people(company, maya, ranked):
    jonas = company.staff("jonas")
    hers, his = (each.do("application.triage", job=JOB) for each in (maya, jonas))
    assert (shown(hers), shown(his)) == (ranked[0], ranked[2])

    press(maya, hers, "No")
    queue = jonas.do("application.triage", job=JOB).data
    assert (queue.left, queue.noes, queue.colleagues_noes) == (3, 0, 1)
    assert jonas.ask("application.reject", job=JOB, matching={"noes": True}, reason="Location").status == 409
    company.sql("UPDATE app.job_application SET stage_entered_at = now() - interval '9 days'")
    company.sql("UPDATE app.verdict SET answered_at = now() - interval '8 days'")
    company.sql(
        "SET session_replication_role = replica;"
        "UPDATE app.job_application_status_history SET valid_from = now() - interval '9 days'"
    )
    assert jonas.do("application.triage", job=JOB).data.left == 4, "A no that is never acted on strands nobody."

    with ThreadPoolExecutor(2) as threads:
        outcomes = threads.map(lambda staff: press(staff, his, "Yes").outcome, (maya, jonas))
    assert (sorted(outcomes), company.standing(ranked[2])) == (["done", "refused"], "Screening")


def test_limits_of_a_verdict(company, maya, helen, ranked):
    assert maya.do("application.triage", job=JOB, score_at_least=100).data.left < 4
    assert maya.ask("application.verdict", candidate=ranked[0], verdict="no", comment="too old").asks_for == "comment"
    maya.do("application.move", candidate=PRIYA, stage="Offer")
    assert maya.ask("application.triage", job=JOB, stage="Offer").asks_for == "stage"
    assert "hires nobody" in maya.ask("application.verdict", candidate=PRIYA, verdict="Yes").text

    omar = company.staff("omar")
    assert omar.ask("application.triage", job="JOB-1004").status == 404
    helen.do("scoring.configure", hide_scores_from="hiring_manager")
    card = omar.do("application.triage", job=JOB)
    oldest = company.value("SELECT min(candidate_code) FROM app.v_application WHERE candidate_code = ANY (%s)", ranked)
    assert shown(card) == oldest != ranked[0], "Not even the order tells of a hidden score."
    assert (card.data.card.explanation, card.data.card.application.score) == (None, None)
    assert omar.ask("application.triage", job=JOB, score_at_least=50).status == 403
    assert shown(press(omar, card, "Yes")) != oldest
    assert company.standing(oldest) == "Applied"
    assert "Omar Siddiqui said yes" in maya.do("application.triage", job=JOB, candidate=oldest).text
