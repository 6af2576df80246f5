import re

import pytest

PRIYA, TOM, WEI, AIKO = "CAN-5001", "CAN-5002", "CAN-5004", "CAN-5012"


def test_the_points_are_the_stored_ones_and_nobody_is_picked(maya):
    reply = maya.do("candidate.compare", candidates=[TOM, PRIYA])
    assert (reply.data.job.code, reply.data.job_version) == ("JOB-1001", 1)
    for person, code in zip(reply.data.people, (TOM, PRIYA), strict=True):
        stored = maya.do("score.explain", candidate=code).data
        assert (person.fit.score, person.fit.criteria, person.fit.is_estimate) == (stored.score, stored.criteria, False)
    assert "Python" in reply.data.shared_skills
    assert "Kafka" in reply.data.people[1].other_skills
    assert re.search("widest gaps are on|differ only on", reply.text)
    assert not re.search("better|best|stronger|winner|recommend", reply.text)


def test_the_top_of_a_job_is_its_ranking(maya):
    ranked = maya.do("application.list", job="JOB-1001", limit=2).data.applications
    compared = maya.do("candidate.compare", job="JOB-1001", top=2).data.people
    assert [each.candidate for each in compared] == [each.candidate for each in ranked]


def test_someone_who_has_not_applied_is_estimated(maya):
    assert maya.do("candidate.compare", candidates=[PRIYA, AIKO]).data.job is None
    reply = maya.do("candidate.compare", candidates=[PRIYA, AIKO], job="JOB-1001")
    assert [each.fit.is_estimate for each in reply.data.people] == [False, True]


def test_scores_stay_hidden_on_a_job_where_the_role_hides_them(company, helen):
    company.sql("""INSERT INTO app.panel_member (job_application_id, user_id)
                   SELECT a.id, u.id FROM app.v_application a, app.app_user u
                   WHERE a.candidate_code = 'CAN-5002' AND u.email = 'ben@example.com'""")
    helen.do("user.grant", user="ben@example.com", role="hiring_manager", job="JOB-1004")
    ben = company.staff("ben")
    reply = ben.do("candidate.compare", candidates=[PRIYA, TOM])
    assert [each.fit for each in reply.data.people] == [None, None]
    assert not re.search("score|points", reply.text, re.I)
    assert ben.ask("candidate.compare", job="JOB-1001", top=2).outcome == "refused"
    assert ben.ask("candidate.compare", candidates=[PRIYA, WEI]).status == 404


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"candidates": [PRIYA, PRIYA.lower()]}, "with whom"), ({"job": "JOB-1001", "top": 6}, "at most 5")],
)
def test_it_takes_two_to_five_people(maya, arguments, message):
    assert message in maya.ask("candidate.compare", **arguments).text


def test_a_score_that_was_set_aside_does_not_come_back_as_an_estimate(maya):
    maya.do("score.review", candidate=TOM, outcome="disregard", note="The dates were misread")
    people = maya.do("candidate.compare", candidates=[PRIYA, TOM]).data.people
    assert [each.fit is None for each in people] == [False, True]
