import re

import psycopg
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intents.counts import counts_in
from services.feedback.chasing import ask_for_scorecards
from services.feedback.debrief import agreement
from services.kernel.access import SYSTEM, ActorKind
from services.kernel.context import Caller
from tests.feedback.panels import PRIYA, form_in, interview, notices, scorecard, typed_into

WEI = {"candidate": "CAN-5004"}


def test_a_panel_gives_its_feedback_blind_and_then_sees_the_debrief(company, maya):
    ana, ben, omar = map(company.staff, ("ana", "ben", "omar"))
    untouched = ben.do("scorecard.show", **PRIYA)
    ana.do("scorecard.submit", **scorecard("strong hire", 5, "4/5", notes="Zebra-clear on indexes."))

    withheld = ben.do("scorecard.show", **PRIYA)
    assert withheld.model_dump() == untouched.model_dump()
    assert withheld.data.is_withheld
    assert counts_in(maya.do("scorecard.show", **PRIYA)) == []
    seen = [
        ben.ask(intent, **PRIYA).model_dump_json()
        for intent in ("scorecard.missing", "interview.brief", "candidate.show", "candidate.timeline")
    ]
    seen.append(company.staff("ben", ActorKind.AI_AGENT).do("scorecard.show", **PRIYA, user=ana.email).text)
    assert not re.search("Zebra|strong.yes", "".join(seen), re.I)
    assert "Ana" not in seen[0]
    assert ben.ask("scorecard.show", **WEI).status == 404
    assert ben.ask("scorecard.submit", **WEI, **scorecard()).status == 404

    ben.do("scorecard.submit", **PRIYA, **scorecard("no", 2, 4, comments={"python": "Stuck on generators."}))
    debrief = ben.do("scorecard.show", **PRIYA)
    assert debrief.data.tally == {"strong_yes": 1, "no": 1}
    assert [(each.criterion, each.agreement) for each in debrief.data.comparisons] == [
        ("Python", "disagree"),
        ("PostgreSQL", "agree"),
    ]
    assert all(words in debrief.text for words in ("is split", "Zebra-clear", "Stuck on generators"))
    [told] = notices(maya, "feedback_in")
    assert "No more are awaited" in told.text
    assert "Priya" not in told.text

    assert "already in" in ben.ask("scorecard.submit", **PRIYA, **scorecard()).text
    assert ben.ask("scorecard.amend", **PRIYA, recommendation="yes").asks_for == "notes"
    assert omar.ask("scorecard.amend", **PRIYA, notes="More.").status == 409
    ben.do("scorecard.amend", **PRIYA, recommendation="yes", ratings={"Python": 4}, notes="I misread my notes.")
    omar.do("scorecard.submit", **PRIYA, **scorecard(postgres="n/a"))
    amended = omar.do("scorecard.show", **PRIYA).data
    assert (amended.scorecards[1].recommendation, amended.scorecards[1].ratings["Python"]) == ("no", 2)
    assert amended.tally == {"strong_yes": 1, "yes": 2}
    assert [(len(each.ratings), each.agreement) for each in amended.comparisons] == [(3, "agree"), (2, "agree")]

    for rewriting in ("UPDATE app.scorecard SET recommendation = 'no'", "UPDATE app.scorecard_words SET notes = ''"):
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            company.sql(rewriting)
    assert not re.search("Zebra|strong_yes", str(company.sql("SELECT content FROM audit.event_values")))


def test_drafts_and_wrong_answers_lose_nothing_and_templates_keep_their_versions(company, maya):
    ana, ben, job = company.staff("ana"), company.staff("ben"), {"job": "JOB-1001"}
    first = ben.do("scorecard.template", **job).data
    assert [each.name for each in first.criteria if each.required] == ["Python", "PostgreSQL"]
    ana.do("scorecard.submit", **scorecard())

    ben.do("scorecard.save", notes="First half.", comments={"Kafka": "Ran it herself."})
    ben.do("scorecard.save", notes="Second half.", ratings={"postgres": 2})
    assert "half" not in maya.do("scorecard.show", **PRIYA).text
    wrong = ben.ask("scorecard.submit", recommendation="yes", ratings={"Python": 7, "AWS": 3})
    assert (wrong.status, "1 to 5" in wrong.text) == (422, True)
    assert typed_into(form_in(wrong)) == {
        "ratings.PostgreSQL": "2",
        "ratings.AWS": "3",
        "recommendation": "yes",
        "notes": "First half.\nSecond half.",
    }

    preview = ben.ask("scorecard.submit", recommendation="yes", ratings={"Python": 3, "Juggling": 5})
    assert "no criterion called Juggling" in preview.text
    maya.do("scorecard.configure", **job, add=["System design: how do they weigh trade-offs?"], remove=["kafka"])
    assert "System design" in ben.confirm(preview).text
    ben.do("scorecard.submit", recommendation="yes", ratings={"Python": 3, "system design": 4})
    cards = maya.do("scorecard.show", **PRIYA).data.scorecards
    assert [card.version_no for card in cards] == [1, 2]
    assert (cards[1].comments, cards[1].ratings["PostgreSQL"]) == ({"Kafka": "Ran it herself."}, 2)
    assert company.value("SELECT count(*) FROM app.scorecard_draft") == 0
    assert maya.do("scorecard.template", **job, version=1).data.criteria == first.criteria

    copied = maya.do("scorecard.configure", job="JOB-1002", copy_of="JOB-1001").data
    assert "System design" in [each.name for each in copied.criteria]
    assert maya.do("scorecard.configure", **job, reset=True).data.criteria == first.criteria
    maya.do("job.edit", **job, add_requirements=["Terraform, must have"])
    maya.do("job.submit", **job, reason="New stack")
    company.staff("grace").do("job.approve", **job)
    following = maya.do("scorecard.template", **job).data
    assert (following.version_no, following.criteria[2].name) == (4, "Terraform")


def test_people_are_asked_once_their_interview_has_ended_and_not_before(company, maya):
    ana, ben, omar = map(company.staff, ("ana", "ben", "omar"))

    def owing():
        return [each.name.split()[0] for each in maya.do("scorecard.missing", **WEI).data.owed]

    def times_asked():
        ask_for_scorecards.run(Caller(company.runtime, SYSTEM))
        return company.value("SELECT count(*) FROM app.scorecard_reminder")

    interview(company, "CAN-5004", "omar", "ana", hours=24 * 7)
    assert (owing(), times_asked()) == ([], 0)
    assert maya.ask("scorecard.remind", **WEI).status == 409
    assert omar.do("scorecard.show", **WEI).data.is_withheld
    brief = ana.do("interview.brief", **WEI)
    assert brief.data.interviews[0].panel_names == ["Omar Siddiqui", "Ana Petrova"]
    assert "Python" in brief.data.probes[0].quote
    assert not re.search(r'85,?000|"score"|"band"|"findings"', brief.model_dump_json())

    interview(company, "CAN-5004", "ben", "ana", hours=-2)
    assert (owing(), times_asked(), times_asked()) == (["Ana", "Ben"], 2, 2)
    [asked] = notices(ben, "feedback_owed")
    assert "ratings.Python" in [field.name for field in form_in(ben.ask(asked.intent, **asked.arguments)).fields]
    assert ben.ask("scorecard.submit").asks_for == "candidate"
    for person in (ben, ana):
        person.do("scorecard.submit", **WEI, **scorecard())
    assert (owing(), notices(ben, "feedback_owed")) == ([], [])
    assert ben.do("scorecard.show", **WEI).data.scorecards[1].interview == "Technical interview"
    assert [card.by for card in ana.do("scorecard.show", **WEI).data.scorecards] == ["Ana Petrova"]
    assert "has not begun" in omar.ask("scorecard.submit", **WEI, **scorecard()).text

    interview(company, "CAN-5002", "ben", hours=-30)
    assert times_asked() == 3
    company.sql("UPDATE app.scorecard_reminder SET sent_at = now() - interval '28 hours' WHERE id = 3")
    assert (times_asked(), times_asked()) == (4, 4)
    maya.do("application.withdraw", candidate="CAN-5002")
    assert notices(ben, "feedback_owed") == []

    ana.do("notification.configure", feedback="off")
    reminded = omar.do("scorecard.remind", **PRIYA)
    assert reminded.text.startswith("Reminded Ben Carter about")
    assert "Ana Petrova has turned" in reminded.text
    assert (len(notices(ben, "feedback_owed")), notices(ana, "feedback_owed")) == (1, [])


def test_feedback_follows_a_merge_and_goes_home_after_it(company, maya, helen):
    twin = {"candidate": "CAN-5011", "job": "JOB-1001"}
    maya.do("application.create", **twin)
    maya.do("scorecard.submit", **twin, **scorecard(notes="On the second record."))
    maya.do("assessment.record", **twin, result="passed")

    def counts(candidate):
        named = {"candidate": candidate, "job": "JOB-1001"}
        return len(maya.do("scorecard.show", **named).data.scorecards), maya.do("assessment.list", **named).data.total

    helen.do("duplicate.merge", candidate="CAN-5002", duplicate="CAN-5011", reason="They applied twice")
    assert counts("CAN-5002") == (1, 1)
    maya.do("scorecard.amend", candidate="CAN-5002", job="JOB-1001", notes="Same person.")
    helen.do("duplicate.unmerge", candidate="CAN-5002", reason="Two people")
    assert (counts("CAN-5002"), counts("CAN-5011")) == ((0, 0), (1, 1))
    assert "Same person." in maya.do("scorecard.show", **twin).text


@given(st.lists(st.integers(1, 5), min_size=2, max_size=8))
def test_a_panel_never_agrees_across_the_bar(ratings):
    if agreement(ratings) == "agree":
        assert len({rating >= 3 for rating in ratings}) == 1
    else:
        assert len(set(ratings)) > 1
