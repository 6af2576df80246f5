import pytest

from assistant.service import Assistant
from assistant.turn import Turn
from intents import confirmations, dispatcher
from services.identity.dto import CredentialKind
from services.identity.service import authenticate
from services.kernel.errors import Forbidden, Unauthenticated
from tests.company import cv_text
from tests.web.site import Site

REJECT_TOM = {"candidate": "CAN-5002", "reason": "Too little PostgreSQL"}


def test_nothing_comes_back_with_the_role(company, maya, helen):
    secrets = {kind: maya.token(kind) for kind in CredentialKind}
    preview, others = (person.ask("application.reject", **REJECT_TOM) for person in (maya, helen))
    helen.do("user.revoke", user=maya.email)
    assert company.value("SELECT count(*) FROM app.confirmation WHERE state = 'pending'") == 1
    helen.do("user.grant", user=maya.email, role="recruiter")
    for kind, secret in secrets.items():
        with pytest.raises(Unauthenticated):
            authenticate(company.runtime, secret, [kind])
    assert (maya.confirm(preview).outcome, company.standing("CAN-5002")) == ("refused", "Screening")
    assert helen.confirm(others).outcome == "done"


def test_previewing_a_revocation_ends_nothing(company, maya, helen):
    token, preview = maya.token(), maya.ask("application.reject", **REJECT_TOM)
    helen.ask("user.revoke", user=maya.email)
    assert authenticate(company.runtime, token, [CredentialKind.PERSONAL])
    assert maya.confirm(preview).outcome == "done"


def test_narrowing_keeps_the_session_but_not_what_the_wider_role_showed(site, maya, helen):
    helen.do("user.grant", user=maya.email, role="recruiter", job="JOB-1002")
    helen.do("user.grant", user=maya.email, role="recruiter", job="JOB-1001")
    browser, under_way = site.browser("maya"), maya.caller
    preview = maya.ask("application.reject", **REJECT_TOM)
    helen.do("user.revoke", user=maya.email, job="JOB-1001")
    assert "Tom" not in confirmations.review(maya.caller, preview.confirmation.id).text
    assert "roles changed" in dispatcher.run(under_way, "candidate.show", {"candidate": "CAN-5002"}).text
    assert browser.get("/jobs").status_code == 200


@pytest.mark.parametrize(("scope", "refusal"), [({}, Unauthenticated), ({"job": "JOB-1001"}, Forbidden)])
def test_a_turn_that_was_waiting_does_nothing(company, helen, scope, refusal):
    waiting = company.staff("omar").caller
    helen.do("user.revoke", user="omar@example.com", **scope)
    note = {"label": "Note", "intent": "candidate.note", "arguments": {"candidate": "CAN-5002", "text": "Fine"}}
    before = company.hiring_data()
    with pytest.raises(refusal):
        Assistant(company.runtime).respond(waiting, Turn(action=note))
    assert company.hiring_data() == before


def test_a_stream_that_follows_an_upload_ends(company, maya, helen):
    class RevokedOnceAnswered(Assistant):
        def respond(self, *arguments):
            reply = super().respond(*arguments)
            helen.do("user.revoke", user=maya.email)
            company.work()
            return reply

    widget = Site(company, assistant=RevokedOnceAnswered(company.runtime)).api("maya", CredentialKind.WIDGET)
    stream = widget.post("/assistant/turns", files={"files": ("cv.txt", cv_text())}).text
    assert ("event: update" in stream, "Dana" in stream, "has ended" in stream) == (False, False, True)


def test_an_administrator_who_steps_down_is_told_that_it_worked(company, maya, helen):
    helen.do("user.grant", user=maya.email, role="hr_administrator")
    assistant = Assistant(company.runtime)
    preview = assistant.respond(
        helen.caller, Turn(action={"label": "Leave", "intent": "user.revoke", "arguments": {"user": helen.email}})
    )
    turn = Turn(confirm=preview.confirmation.id, conversation=preview.conversation)
    assert assistant.respond(helen.caller, turn).outcome == "done"
