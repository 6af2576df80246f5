"""Each test walks the registry, so a new intent is held to the same promises as the rest."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Barrier

import pytest

from intents import confirmations, dispatcher
from intents.blocks import Choice, Table
from intents.forms import form_for
from intents.registry import INTENTS, Confirm, Read, Write
from services.kernel.access import ActorKind
from tests.intents.calls import CALLS, SEEN, someone_allowed
from tests.intents.cast import EVERYONE

READS = [name for name, intent in INTENTS.items() if isinstance(intent, Read)]
CHANGES = [name for name, intent in INTENTS.items() if isinstance(intent, Write)]
CONFIRMS = [name for name, intent in INTENTS.items() if isinstance(intent, Confirm)]
UNDOABLE = [name for name in CHANGES if INTENTS[name].undo]


@pytest.fixture(scope="module")
def untouched(new_scene):
    """Shared by the tests that must change nothing, which it checks when they are done."""
    with new_scene() as company:
        before = company.hiring_data()
        yield company
        assert company.hiring_data() == before


@pytest.fixture
def scene(new_scene):
    with new_scene() as company:
        yield company


def preview(company, name):
    person = someone_allowed(company, name)
    reply = dispatcher.run(person.caller, name, CALLS[name][1], preview=True)
    assert reply.outcome == "needs_confirmation", reply.text
    return person, reply


def test_every_intent_has_a_call():
    assert CALLS.keys() == INTENTS.keys()


@pytest.mark.parametrize("name", INTENTS)
def test_only_the_right_roles_are_let_in(untouched, name):
    allowed, arguments = CALLS[name]
    for person in EVERYONE:
        reply = dispatcher.run(untouched.staff(person).caller, name, arguments, preview=True)
        assert (reply.status == 403) == (person not in allowed), f"{person}: {reply.text}"


@pytest.mark.parametrize("name", INTENTS)
def test_someone_with_no_role_is_refused_and_that_is_audited(untouched, name):
    helen = untouched.staff("helen")
    nobody = replace(helen.caller, actor=replace(helen.caller.actor, grants=()))
    before = untouched.hiring_data()
    reply = dispatcher.run(nobody, name, CALLS[name][1])
    assert (reply.outcome, reply.data) == ("refused", None)
    assert untouched.hiring_data() == before
    assert helen.do("audit.search", show="refusals").data.events[0].action == name


@pytest.mark.parametrize("name", READS)
def test_a_read_answers_and_leaves_an_access_event(untouched, name):
    reply = someone_allowed(untouched, name).ask(name, **CALLS[name][1])
    assert reply.outcome == "answered"
    assert reply.blocks[0].tone == "lead"
    latest = "SELECT action, kind FROM audit.audit_event ORDER BY id DESC LIMIT 1"
    assert untouched.sql(latest) == [(name, "access")]


@pytest.mark.parametrize("name", READS)
def test_every_button_is_a_call_that_the_intent_understands(untouched, name):
    person = someone_allowed(untouched, name)
    for block in person.ask(name, **CALLS[name][1]).blocks:
        actions = block.options if isinstance(block, Choice) else []
        actions += [row.action for row in block.rows[:1] if row.action] if isinstance(block, Table) else []
        for action in actions:
            assert action.arguments.keys() <= INTENTS[action.intent].input_model.model_fields.keys()
            assert dispatcher.run(person.caller, action.intent, action.arguments, preview=True).status in (200, 422)


@pytest.mark.parametrize("name", INTENTS)
def test_a_form_offers_every_required_argument(name):
    required = {key for key, field in INTENTS[name].input_model.model_fields.items() if field.is_required()}
    assert required <= {field.name for field in form_for(INTENTS[name], {}).fields}


@pytest.mark.parametrize("name", INTENTS)
def test_no_database_key_leaves_the_service_layer(untouched, name):
    reply = dispatcher.run(someone_allowed(untouched, name).caller, name, CALLS[name][1], preview=True)
    assert reply.data is not None, reply.text
    assert '"pk"' not in reply.model_dump_json()


@pytest.mark.parametrize("name", CONFIRMS)
def test_a_confirm_intent_changes_nothing_until_it_is_confirmed(scene, name):
    person, before = someone_allowed(scene, name), scene.hiring_data()
    reply = person.ask(name, **CALLS[name][1])
    assert reply.outcome == "needs_confirmation"
    assert scene.hiring_data() == before
    assert person.confirm(reply).outcome == "done"
    assert scene.hiring_data() != before


@pytest.mark.parametrize("name", CHANGES)
def test_an_agent_can_only_propose(untouched, name):
    agent, before = someone_allowed(untouched, name, kind=ActorKind.AI_AGENT), untouched.hiring_data()
    reply = agent.ask(name, **CALLS[name][1])
    assert reply.outcome == "needs_confirmation", reply.text
    assert agent.confirm(reply).status == 403
    assert untouched.hiring_data() == before
    acted = "SELECT actor_kind FROM audit.audit_event WHERE action = %s ORDER BY id DESC LIMIT 1"
    assert untouched.value(acted, name) == "ai_agent"


@pytest.mark.parametrize("name", CHANGES)
def test_a_confirmation_is_useless_to_another_person_late_or_cancelled(untouched, name):
    before = untouched.hiring_data()
    person, reply = preview(untouched, name)
    for other in EVERYONE - {person.email.partition("@")[0]}:
        assert untouched.staff(other).confirm(reply).status == 404
        assert confirmations.cancel(untouched.staff(other).caller, reply.confirmation.id).status == 404

    untouched.sql("UPDATE app.confirmation SET expires_at = now() WHERE public_id = %s", reply.confirmation.id)
    again = person.confirm(reply)
    assert again.outcome == "needs_confirmation"
    assert "expired" in again.text
    assert person.confirm(reply).status == 409

    assert confirmations.cancel(person.caller, again.confirmation.id).outcome == "answered"
    assert person.confirm(again).status == 409
    assert untouched.hiring_data() == before


@pytest.mark.parametrize("name", CHANGES)
def test_a_confirmation_works_once_even_when_pressed_at_once(scene, name):
    person, reply = preview(scene, name)
    caller, together = person.caller, Barrier(4)

    def press(_):
        together.wait()
        return confirmations.confirm(caller, reply.confirmation.id).outcome

    with ThreadPoolExecutor(4) as threads:
        assert sorted(threads.map(press, range(4))) == ["done", "refused", "refused", "refused"]
    after = scene.hiring_data()
    assert person.confirm(reply).status == 409
    assert scene.hiring_data() == after


@pytest.mark.parametrize("name", sorted(set(CHANGES) - {name for name, call in CALLS.items() if call[0] == EVERYONE}))
def test_confirming_checks_the_permission_again(untouched, name):
    person, reply = preview(untouched, name)
    demoted = replace(
        person.caller, actor=replace(person.caller.actor, grants=untouched.staff("victor").caller.actor.grants)
    )
    assert confirmations.confirm(demoted, reply.confirmation.id).status == 403


@pytest.mark.parametrize("name", UNDOABLE)
def test_undo_puts_back_what_people_see(scene, name):
    person = someone_allowed(scene, name)

    def seen():
        shown = [person.do(intent, **arguments).data.model_dump() for intent, arguments in SEEN]
        return shown, person.do("candidate.show", candidate="CAN-5001").data.model_dump(exclude={"applications"})

    before = seen()
    person.do(name, **CALLS[name][1])
    assert seen() != before
    person.do("action.undo")
    assert seen() == before


def test_a_preview_refers_to_no_record_that_only_its_rehearsal_made(untouched):
    assert [record.code for record in preview(untouched, "candidate.add")[1].records] == ["JOB-1001"]


@pytest.mark.parametrize("confirmation", ["", " ", "x", "00000000-0000-0000-0000-000000000000"])
def test_a_blank_or_made_up_confirmation_confirms_nothing(untouched, confirmation):
    person, _ = preview(untouched, "application.reject")
    assert confirmations.confirm(person.caller, confirmation).status == 404
