import pytest

from tests.assistant.chat import Chat


@pytest.fixture(scope="module")
def scene(new_scene):
    with new_scene() as company:
        yield company


@pytest.mark.parametrize(
    ("text", "intent", "said"),
    [
        ("has outlook been syncing properly?", "channel.status", "1 dead letter"),
        ("could you hook up the mailbox Interns@example.com", "channel.connect", "Connect the mailbox interns@"),
        ("connect grads@example.com with mail since 3 March 2026", "channel.connect", "3 Mar 2026"),
        ("connect the mailbox de@example.com using the eu credentials", "channel.connect", "TALENTFLOW_OUTLOOK_EU_"),
        ("please disconnect jobs@example.com from talentflow", "channel.remove", "Disconnect the mailbox jobs@"),
        ("those dead letters are sorted, clear them", "channel.retry", "Dismiss 1 dead letter?"),
        ("suspend the recruiting mailbox", "channel.pause", "jobs@example.com"),
    ],
)
def test_an_administrator_manages_mailboxes_in_words(scene, text, intent, said):
    reply = Chat(scene.staff("helen")).say(text)
    assert reply.intent == intent
    assert said in reply.text
