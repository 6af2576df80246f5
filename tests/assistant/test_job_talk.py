import pytest

from tests.assistant.chat import Chat


def say(chat, text):
    reply = chat.say(text)
    return chat.say("yes") if reply.confirmation else reply


@pytest.mark.parametrize(
    ("text", "intent", "arguments"),
    [
        (
            "finance jobs need sign off from HR after the department head",
            "approval.configure",
            {"steps": ["department_head", "hr_administrator"], "department": "finance"},
        ),
        (
            "reset the engineering approval chain",
            "approval.configure",
            {"use_default": True, "department": "engineering"},
        ),
        ("send the backend job back, German isn't needed", "job.send_back", {"reason": "German isn't needed"}),
        (
            "return JOB-1001 to Maya, she needs to add a location",
            "job.send_back",
            {"reason": "she needs to add a location"},
        ),
        ("not happy with JOB-1001, send it back: too vague", "job.send_back", {"reason": "too vague"}),
        ("cancel JOB-1003 because the team merged", "job.close", {"outcome": "cancelled", "reason": "the team merged"}),
        ("the accountant role has been filled", "job.close", {"job": "JOB-1006", "outcome": "filled"}),
        ("what's different between v1 and v2 of JOB-1001", "job.history", {"version": 1, "other_version": 2}),
        ("which version of JOB-1001 was live on 20 december 2025", "job.history", {"on": "2025-12-20"}),
        ("which roles are paused", "job.list", {"status": "on_hold"}),
    ],
)
def test_arguments_are_read_from_peoples_own_words(sample, text, intent, arguments):
    reply = Chat(sample.staff("helen")).say(text)
    assert (reply.intent, {name: reply.arguments.get(name) for name in arguments}) == (intent, arguments)


def test_every_kind_of_requirement_is_added_and_weighed_in_chat(maya):
    chat = Chat(maya)

    def weights(text):
        return {each.label: round(each.weight * 100) for each in say(chat, text).data.draft.requirements}

    say(chat, "draft a Payroll Clerk job in Leeds, must have CPA certificate, nice to have Excel")
    say(chat, "add fluent German, must have, to JOB-1007")
    say(chat, "applicants for JOB-1007 should be based in Leeds or York")
    start = weights("on JOB-1007 ask 'Do you have the right to work in the UK?' must be yes")
    assert list(start.items()) == [
        ("CPA certificate", 25),
        ("Excel", 12),
        ("German at level C1", 25),
        ("Based in Leeds or York", 12),
        ("Answers yes to “Do you have the right to work in the UK?”", 25),
    ]
    assert weights("make Excel twice as important on JOB-1007")["Excel"] == 22
    assert weights("make Excel half as important on JOB-1007") == start
    assert weights("make Excel twice as important as German on JOB-1007")["Excel"] == 36


def test_a_chain_is_changed_one_approver_at_a_time(sample):
    chat = Chat(sample.staff("helen"))
    say(chat, "jobs should be approved by HR")
    assert say(chat, "include Omar in the approval chain").data.after == ["HR administrator", "Omar Siddiqui"]
    assert say(chat, "add Lucia to the chain before Omar").data.after[1:] == ["Lucia Ferreira", "Omar Siddiqui"]
    assert say(chat, "drop Omar from the chain").data.after == ["HR administrator", "Lucia Ferreira"]
    assert chat.say("remove Jonas from the chain").outcome == "refused"
