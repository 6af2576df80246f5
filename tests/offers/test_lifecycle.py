import json
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

from services.kernel.access import SYSTEM, ActorKind
from services.kernel.context import Caller
from services.kernel.permissions import ROLE_PERMISSIONS, Permission
from services.offer.service import watch_offers
from tests.offers.steps import PRIYA, TOM, WEI, approved, issued, notices, state


def undo(person):
    return person.do("action.undo").text


def watch(company):
    watch_offers.run(Caller(company.runtime, SYSTEM))


def subjects(company):
    return company.sql("SELECT subject, state FROM app.mail_message JOIN app.mail_content USING (id) ORDER BY id")


def test_each_version_is_kept_and_needs_its_own_approval(company, maya, grace):
    first = maya.do("offer.draft", **PRIYA, base="90k", bonus="10%", other=["Relocation: 3k", "Paid leave: 28 days"])
    assert "33% of the way up the yearly band (GBP 85,000 to 100,000)" in first.text
    assert "already has an offer" in maya.ask("offer.draft", **PRIYA, base="91k").text
    assert "not been submitted" in grace.ask("offer.approve", **PRIYA).text

    maya.do("offer.submit")
    assert "needs your approval" in notices(grace)[0]
    assert "1 offer is waiting" in grace.do("approval.list").text
    stale = grace.ask("offer.approve")
    second = maya.do("offer.revise", **PRIYA, base="+5%", add_other=["relocation: 4k"], clear=["bonus"]).data
    assert second.latest.stated() == {
        "Base pay": "GBP 94,500 a year",
        "Also": "relocation: GBP 4,000; Paid leave: 28 days",
    }
    assert second.version(1).stated()["Target bonus"] == "10% of base pay"
    assert (grace.confirm(stale).outcome, notices(grace)) == ("refused", [])

    assert "version 1" in undo(maya)
    assert state(company) == ("awaiting_approval", 1, "awaiting_approval")
    assert grace.ask("offer.send_back", **PRIYA).asks_for == "reason"
    grace.do("offer.send_back", **PRIYA, reason="Too much relocation")
    assert "not approved" in maya.ask("offer.issue", **PRIYA).text
    assert maya.ask("offer.revise", **PRIYA, currency="EUR", base="100k").asks_for == "other"
    assert maya.do("offer.revise", **PRIYA, clear=["other"]).data.version_no == 3
    assert "What should change" in maya.ask("offer.revise", **PRIYA, base=90_000).text


def test_nobody_approves_their_own_offer_even_as_the_only_approver(company, maya, helen, grace):
    helen.do("user.grant", user=grace.email, role="recruiter")
    grace.do("offer.draft", **PRIYA, base=95_000)
    maya.do("offer.revise", **PRIYA, sign_on=1_000)
    assert "It is with Helen Park" in maya.do("offer.submit", **PRIYA).text
    assert "Nobody approves their own offer" in grace.ask("offer.approve", **PRIYA).text
    assert helen.do("offer.approve", **PRIYA).data.approval == "approved"

    helen.do("offer.revise", **PRIYA, sign_on=2_000)
    assert "leaves no approver" in maya.ask("offer.submit", **PRIYA).text
    assert state(company) == ("draft", 3, "draft")


def test_a_chain_runs_in_order_and_is_apart_from_that_of_jobs(company, maya, helen, grace):
    helen.do("approval.configure", subject="offer", steps=["hiring manager", "department head"])
    listed = helen.do("approval.list").text
    assert "Jobs are approved by: Department head." in listed
    assert "Offers are approved by: Hiring manager, then Department head." in listed
    maya.do("offer.draft", **PRIYA, base=95_000)
    maya.do("offer.submit", **PRIYA)
    assert "waiting for Omar Siddiqui" in grace.ask("offer.approve", **PRIYA).text
    assert "now with Grace Lindqvist" in company.staff("omar").do("offer.approve").text

    company.sql("UPDATE app.offer SET chase_at = now()")
    watch(company)
    assert "has waited 2 days" in notices(grace)[0]
    assert grace.do("offer.approve").data.approval == "approved"
    assert len(maya.do("job.history", job="JOB-1001").data.versions) == 1


def test_whoever_covers_for_the_approver_can_approve_on_her_behalf(company, maya, helen):
    company.sql(
        """SET app.actor_kind = 'user'; SET app.actor_user_id = 1;
           INSERT INTO app.cover (absent_user_id, covering_user_id, starts_at, ends_at)
           SELECT away.id, here.id, now(), now() + interval '1 day' FROM app.app_user away, app.app_user here
           WHERE (away.email, here.email) = ('grace@example.com', 'helen@example.com')"""
    )
    maya.do("offer.draft", **PRIYA, base=95_000)
    assert "Grace Lindqvist or Helen Park" in maya.do("offer.submit", **PRIYA).text
    assert "Helen Park (for Grace Lindqvist)" in helen.do("offer.approve", **PRIYA).text


def test_issuing_waits_for_a_person_and_time_only_reminds_and_expires(company, maya):
    approved(company)
    proposed = company.staff("maya", ActorKind.AI_AGENT).ask("offer.issue", **PRIYA)
    watch(company)
    assert (proposed.outcome, state(company)[0], subjects(company)) == ("needs_confirmation", "approved", [])
    maya.confirm(proposed)
    assert subjects(company) == [("Your offer: Senior Backend Engineer", "waiting")]

    soon = datetime.now(UTC).date() + timedelta(days=9)
    assert maya.do("offer.list", expires_by=soon).data.total == 1
    assert maya.do("offer.list", expires_by=soon - timedelta(days=5)).data.total == 0
    company.sql("UPDATE app.offer SET remind_at = now()")
    watch(company)
    watch(company)
    assert [subject for subject, _ in subjects(company)][1:] == ["A reminder of your offer: Senior Backend Engineer"]

    company.sql("UPDATE app.offer SET expires_at = now()")
    watch(company)
    assert (state(company)[0], company.standing("CAN-5001")) == ("expired", "Interview")
    assert "has expired" in notices(maya)[0]
    assert maya.ask("offer.revise", **PRIYA, extend_days=7).outcome == "needs_confirmation"
    maya.do("offer.revise", **PRIYA, extend_days=7)
    assert state(company) == ("issued", 1, "issued")


def test_an_ending_cancels_open_offers_and_none_can_be_drafted_afterwards(company, maya):
    issued(company)
    preview = maya.ask("application.reject", **PRIYA, reason="References")
    assert "1 open offer will be cancelled" in preview.text
    assert "1 open offer cancelled" in maya.confirm(preview).text
    assert (state(company)[0], subjects(company)[0][1]) == ("cancelled", "cancelled")
    for intent in ("offer.draft", "offer.revise"):
        assert "was rejected" in maya.ask(intent, **PRIYA, base=99_000).text
    assert maya.do("offer.list").data.total == 0

    maya.do("application.reinstate", **PRIYA)
    again = maya.do("offer.revise", **PRIYA).data
    assert (again.state, again.version_no, again.latest.pay) == ("draft", 1, "GBP 95,000 a year")
    assert "is discarded" in undo(maya)


def test_a_hire_takes_a_vacancy_and_reneging_gives_it_back(company, maya):
    issued(company)
    maya.do("offer.revise", **PRIYA, base=99_000)
    preview = maya.ask("application.move", **PRIYA, stage="Hired")
    assert preview.intent == "application.hire"
    assert "recorded as accepted" in preview.text
    maya.confirm(preview)
    assert state(company) == ("accepted", 1, "issued")
    assert "none of its vacancies left" in maya.ask("application.hire", **TOM).text

    gone = maya.do("offer.respond", **PRIYA, answer="declined", reason="Counter-offer")
    assert (gone.data.state, company.standing("CAN-5001")) == ("reneged", "withdrawn")
    issued(company, TOM)
    maya.do("application.hire", **TOM, start_date="2099-05-03")
    assert "3 May 2099" in maya.do("offer.show", **TOM).text
    assert maya.ask("offer.rescind", **TOM, reason="He is too old").asks_for == "reason"
    maya.do("offer.rescind", **TOM, reason="No right to work")
    assert (state(company, TOM)[0], company.standing("CAN-5002")) == ("rescinded", "Offer")


def test_of_hires_confirmed_together_only_one_gets_the_last_vacancy(company, maya):
    previews = [maya.ask("application.hire", **whom) for whom in (PRIYA, TOM, WEI)]
    with ThreadPoolExecutor() as pool:
        outcomes = sorted(reply.outcome for reply in pool.map(maya.confirm, previews))
    assert outcomes == ["done", "refused", "refused"]
    assert company.value("SELECT count(*) FROM app.job_application WHERE status_key = 'hired'") == 1


def test_a_merge_never_drops_an_open_offer(company, maya, helen):
    thomas, pair = (
        {"candidate": "CAN-5011", "job": "JOB-1001"},
        {"candidate": "CAN-5002", "duplicate": "CAN-5011", "reason": "Applied twice"},
    )
    maya.do("application.create", **thomas)
    maya.do("offer.draft", **thomas, base=88_000)
    assert "has an open offer" in helen.ask("duplicate.merge", **pair).text
    maya.do("application.move", **thomas, stage="Offer")
    helen.do("duplicate.merge", **pair)
    assert maya.do("offer.show", **TOM).data.offer.candidate.code == "CAN-5002"
    helen.do("duplicate.unmerge", candidate="CAN-5002", reason="Two people")
    assert maya.do("offer.show", **TOM).data.offer is None
    assert maya.do("offer.show", **thomas).data.offer.is_open


def test_pay_reaches_no_role_that_may_not_see_it(company, maya, grace):
    offering = {Permission.READ_OFFERS, Permission.MAKE_OFFERS, Permission.APPROVE_OFFERS}
    assert all(Permission.SEE_PAY in held for held in ROLE_PERMISSIONS.values() if held & offering)
    issued(company, base=91_357, sign_on=7_531, other=["Car: 8,642"], equity="9753 options", reason="Wants 91357")
    maya.ask("offer.draft", **PRIYA, base=91_357)
    maya.do("offer.respond", **PRIYA, answer="negotiating", reason="Asks for 97531")
    maya.do("offer.rescind", **PRIYA, reason="Cannot pay 97531")

    ruth = company.staff("ruth")
    seen = [
        ruth.do("audit.search", show="all", limit=200).model_dump_json(),
        ruth.do("candidate.timeline", **PRIYA).model_dump_json(),
        *notices(grace),
        *(
            json.dumps(company.sql(f"SELECT t::text FROM {table} t"))
            for table in ("audit.event_values", "app.notification", "app.undo_step")
        ),
        json.dumps(company.sql("SELECT args::text FROM procrastinate_jobs")),
    ]
    figures = [f"{number:{style}}" for number in (91_357, 7_531, 8_642, 97_531) for style in ("", ",")]
    words = {word.strip(".") for text in seen for word in re.findall(r"[\w,.-]+", text)}
    assert words & {*figures, *(f"{figure}.000" for figure in figures), "9753"} == set()
    assert "Offer issued" in maya.do("candidate.timeline", **PRIYA).text
    assert "Offer issued" not in ruth.do("candidate.timeline", **PRIYA).text
    assert "offer" not in company.staff("ben").do("candidate.show", **PRIYA).text.lower()
    for name in ("ruth", "ben", "victor"):
        assert company.staff(name).ask("offer.show", **PRIYA).status == 403
    lucia = company.staff("lucia")
    assert (lucia.ask("offer.show", **PRIYA).status, lucia.do("offer.list", status="all").data.total) == (404, 0)
