import re
from dataclasses import replace

import pytest

from intents import dispatcher
from tests.company import cv_text

PRIYA, TOM, WEI, THOMAS, AIKO = "CAN-5001", "CAN-5002", "CAN-5004", "CAN-5011", "CAN-5012"


@pytest.fixture
def rita(company, helen):
    """A recruiter for the backend job alone."""
    helen.do("user.grant", user="rita@example.com", name="Rita", role="recruiter", job="JOB-1001")
    return company.staff("rita")


def members(staff, pool):
    return {each.candidate.code for each in staff.do("pool.show", pool=pool).data.members}


def tags(staff):
    return {each.tag: each.people for each in staff.do("pool.show").data.tags}


def sizes(staff):
    return {each.name: each.size for each in staff.do("pool.show").data.groups}


def open_job(company, *requirements):
    maya = company.staff("maya")
    job = maya.do("job.draft", title="Platform Engineer", department="Engineering", requirements=list(requirements))
    maya.do("job.submit", job=job.data.job.code)
    company.staff("grace").do("job.approve", job=job.data.job.code)
    company.work()
    return job.data.job.code


def test_a_tag_has_one_spelling_and_several_people_are_previewed(maya):
    assert maya.ask("candidate.tag", candidate=PRIYA, tags=["High potential"]).outcome == "done"
    preview = maya.ask("candidate.tag", candidates=[PRIYA, TOM, WEI], tags=["high-potential"])
    assert (preview.outcome, tags(maya)) == ("needs_confirmation", {"High potential": 1})
    assert "Nothing to change for Priya" in maya.confirm(preview).text
    assert tags(maya) == {"High potential": 3}
    maya.do("action.undo")
    assert tags(maya) == {"High potential": 1}
    maya.do("candidate.tag", candidate=PRIYA, tags=["HIGH POTENTIAL"], remove=True)
    assert tags(maya) == {}
    maya.do("action.undo")
    assert tags(maya) == {"High potential": 1}


def test_labels_about_protected_traits_are_refused_and_not_stored(company, maya):
    for intent, arguments in (
        ("candidate.tag", {"candidate": PRIYA, "tags": ["strong", "pregnant"]}),
        ("pool.add", {"candidate": PRIYA, "pool": "Muslim engineers"}),
        ("segment.save", {"name": "Under 30", "query": "python"}),
    ):
        assert "must play no part" in maya.ask(intent, **arguments).text
    assert (tags(maya), sizes(maya)) == ({}, {})
    assert company.value("SELECT count(*) FROM audit.event_values WHERE content::text ~* 'pregnant|muslim'") == 0


def test_a_near_name_is_asked_about(maya):
    assert "a new pool" in maya.do("pool.add", candidate=PRIYA, pool="Silver medalists").text
    maya.do("pool.add", candidate=WEI, pool="silver-medalists pool")
    asked = maya.ask("pool.add", candidate=TOM, pool="Silver medallists")
    assert (asked.outcome, sizes(maya)) == ("needs_input", {"Silver medalists": 2})
    use, start = asked.blocks[-1].options
    maya.do("pool.add", **use.arguments)
    maya.do("pool.add", **start.arguments)
    assert sizes(maya) == {"Silver medalists": 3, "Silver medallists": 1}


def test_members_counts_and_saved_searches_follow_the_viewer(maya, rita):
    maya.do("pool.add", candidates=[PRIYA, AIKO], pool="Stars", reason="Close seconds")
    maya.do("candidate.tag", candidate=AIKO, tags=["Hidden gem"])
    maya.do("segment.save", name="Everyone", query="experience")
    maya.do("segment.save", name="Accountants", query="experience", job="JOB-1006")
    assert sizes(maya) == {"Stars": 2, "Everyone": 12, "Accountants": 2}
    assert (sizes(rita), tags(rita)) == ({"Stars": 1, "Everyone": 3}, {})
    assert (members(rita, "stars"), members(rita, "everyone")) == ({PRIYA}, {PRIYA, TOM, WEI})
    assert rita.ask("pool.remove", pool="Stars").status == 403
    assert rita.ask("pool.remove", pool="Stars", candidates=[AIKO]).status == 404


def test_a_saved_search_runs_afresh(maya):
    assert maya.do("segment.save", name="Falconers", query="falconry").data.size == 0
    [item] = maya.upload(cv_text(did="Taught falconry."))
    assert members(maya, "Falconers") == {item.candidate.code}
    assert "already the name" in maya.ask("pool.add", candidate=PRIYA, pool="falconers").text
    assert maya.ask("pool.remove", candidate=item.candidate.code, pool="Falconers").outcome == "refused"


def test_removing_a_pool_is_previewed_and_can_be_undone(maya, helen):
    maya.do("pool.add", candidates=[PRIYA, TOM], pool="Stars")
    preview = maya.ask("pool.remove", pool="Stars")
    assert "2 people, whose records stay" in preview.text
    maya.confirm(preview)
    assert sizes(maya) == {}
    maya.do("action.undo")
    assert members(maya, "Stars") == {PRIYA, TOM}

    maya.do("pool.remove", pool="Stars")
    helen.do("segment.save", name="Stars", query="python")
    assert "has been taken" in maya.ask("action.undo").text


def test_undoing_a_new_pool_keeps_what_a_colleague_added(maya, helen):
    maya.do("pool.add", candidate=PRIYA, pool="Stars")
    helen.do("pool.add", candidate=TOM, pool="Stars")
    maya.do("action.undo")
    assert members(maya, "Stars") == {TOM}


def test_rematch_finds_those_not_on_the_job_and_stores_no_score(company, maya):
    maya.do("application.reject", candidate=PRIYA, reason="Another candidate was stronger")
    scores = company.value("SELECT count(*) FROM app.ats_result")
    reply = maya.do("pool.rematch", job="JOB-1001")
    first, *others = reply.data.matches
    assert (first.candidate.code, first.fit.band, first.before.stage) == (PRIYA, "strong", "Interview")
    assert not {TOM, WEI} & {each.candidate.code for each in others}
    assert re.search(r"Meets .*Python.* Reached Interview .*rejected .* Cooling off", reply.text)
    assert company.value("SELECT count(*) FROM app.ats_result") == scores


def test_rematch_works_for_a_draft_a_pool_and_a_narrow_scope(company, maya, rita):
    draft = maya.do("job.draft", title="Platform Engineer", requirements=["Python"]).data.job.code
    maya.do("pool.add", candidates=[WEI, AIKO], pool="Stars")
    reply = maya.do("pool.rematch", job=draft, pool="Stars")
    assert [each.candidate.code for each in reply.data.matches] == [WEI]
    assert "Add to the job" not in reply.model_dump_json()

    maya.upload(cv_text(did="Built services in Python and PostgreSQL on AWS with Kubernetes and Kafka."))
    assert "Dana" in maya.do("pool.rematch", job="JOB-1001").text
    assert rita.do("pool.rematch", job="JOB-1001").data.matches == []


@pytest.mark.parametrize("few", [3, 100])
def test_the_shortlist_prefers_the_weightiest_skills(company, maya, monkeypatch, few):
    monkeypatch.setattr("services.talent_pool.matching._FEW", few)
    monkeypatch.setattr("services.talent_pool.matching._BY_SKILLS", 2)
    monkeypatch.setattr("services.talent_pool.matching._BY_MEANING", 0)
    job = open_job(company, "Python", "Kafka")
    found = maya.do("pool.rematch", job=job).data
    assert (found.considered, {each.candidate.code for each in found.matches}) == (2, {PRIYA, WEI})


def test_rematch_leaves_out_the_hired_and_offers_to_add_the_rest(company, maya):
    job = open_job(company, "Python")
    maya.do("application.move", candidate=PRIYA, stage="Hired")
    reply = maya.do("pool.rematch", job=job)
    assert PRIYA not in reply.text
    add = reply.blocks[1].rows[0].action
    maya.do(add.intent, **add.arguments)
    assert add.arguments["candidate"] not in maya.do("pool.rematch", job=job).text


def test_a_new_jobs_recruiter_hears_of_strong_fits_in_pools(company, maya):
    told = "SELECT text FROM app.notification WHERE kind = 'pool_fits'"
    maya.do("pool.add", candidates=[PRIYA, AIKO], pool="Stars")
    open_job(company, "Falconry")
    assert company.sql(told) == []
    job = open_job(company, "Python")
    assert company.value(told) == f"Your talent pools hold 1 person who is a strong fit for Platform Engineer ({job})."


def test_a_merged_person_is_counted_and_matched_once(company, maya, helen):
    maya.do("pool.add", candidates=[TOM, THOMAS], pool="Stars")
    maya.do("candidate.tag", candidates=[TOM, THOMAS], tags=["Keen"])
    helen.do("duplicate.merge", candidate=TOM, duplicate=THOMAS, reason="Applied twice")
    assert (sizes(maya), tags(maya)) == ({"Stars": 1}, {"Keen": 1})
    found = maya.do("pool.rematch", job=open_job(company, "SQL")).data
    assert (found.considered, len({TOM, THOMAS} & {each.candidate.code for each in found.matches})) == (11, 1)


def test_without_the_right_to_scores_a_rematch_goes_by_listed_skills(company, maya):
    job, caller = open_job(company, "Python", "Kafka"), maya.caller
    grants = tuple(replace(grant, sees_scores=False) for grant in caller.actor.grants)
    reply = dispatcher.run(replace(caller, actor=replace(caller.actor, grants=grants)), "pool.rematch", {"job": job})
    assert [(each.candidate.code, each.skills) for each in reply.data.matches[:2]] == [
        (WEI, ["Kafka", "Python"]),
        (PRIYA, ["Kafka", "Python"]),
    ]
    assert not any(each.fit or each.before.score for each in reply.data.matches)
    assert "stimate" not in reply.text


def test_a_saved_search_does_not_give_away_its_hidden_job(maya, rita):
    maya.do("segment.save", name="Finalists", job="JOB-1002")
    for intent, arguments in (("pool.show", {}), ("pool.rematch", {"job": "JOB-1001"})):
        reply = rita.ask(intent, pool="Finalists", **arguments)
        assert "searches a job that you cannot see" in reply.text
        assert "JOB-1002" not in reply.model_dump_json()
