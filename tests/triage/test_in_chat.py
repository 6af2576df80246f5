from tests.assistant.chat import Chat
from tests.triage.cast import JOB, PRIYA, TOM, WEI, shown


def test_yes_no_and_maybe_answer_the_card_and_never_a_preview(company, maya, ranked):
    first, second, third, fourth = ranked
    chat = Chat(maya)
    assert chat.say("reject Tom Becker, no experience of payments").confirmation
    assert shown(chat.say("let's sift the applicants for JOB-1001")) == first
    assert shown(chat.say("yes")) == second
    assert (company.standing(first), company.standing(TOM)) == ("Screening", "Screening")
    assert shown(chat.say("undo")) == first
    assert chat.say("why did she get that score?").data.application.candidate.code == first
    assert chat.say("Maybe, ask about notice").data.comment == "ask about notice"
    assert shown(chat.say("skip")) == third
    assert shown(chat.say("no")) == fourth

    assert chat.say("withdraw Wei Chen").confirmation
    assert chat.say("maybe").outcome != "done"
    assert chat.say("no").text == "Cancelled. Nothing changed."
    assert "Nothing is waiting" in chat.say("yes").text
    assert (company.standing(fourth), company.standing(WEI)) == ("Applied", "Screening")

    assert shown(chat.say("resume triage")) == second
    assert chat.say("no, I meant the other one").outcome != "done"
    assert chat.say("reject Sara").outcome == "needs_input"
    assert chat.say("yes").outcome != "done", "Our question has closed the card."
    assert chat.say(f"put {fourth} in the maybe pile").data.verdict == "maybe"
    preview = chat.say("reject the noes, not enough experience")
    assert [each.application.candidate.code for each in preview.data.changes] == [third]
    chat.say("yes")
    assert (company.standing(third), company.standing(second)) == ("rejected", "Applied")


def test_shortlists_and_transfers_in_words(company, maya):
    chat, omar = Chat(maya), Chat(company.staff("omar"))
    assert chat.say("could you ask Omar what he makes of Priya Raman").data.colleague == "Omar Siddiqui"
    preview = chat.say("send Tom Becker and Wei Chen to the hiring manager for a yes or no")
    assert [each.candidate.code for each in preview.data.applications] == [TOM, WEI]
    chat.say("yes")
    assert omar.say("yes to Priya, no to Tom Becker: too little depth").outcome == "done"
    assert shown(omar.say("let me see the people Maya sent me")) == WEI
    omar.say("👍")
    answers = chat.say("has Omar answered my shortlist?").data.opinions
    assert {(each.candidate.code, each.answer, each.comment) for each in answers} == {
        (PRIYA, "yes", None),
        (TOM, "no", "too little depth"),
        (WEI, "yes", None),
    }

    preview = chat.say("move Wei Chen off the backend role and onto the data analyst job")
    assert (preview.arguments["job"], preview.arguments["to_job"]) == (JOB, "JOB-1002")
    assert chat.say("transfer Will Mayer to product designer").data.application.job.code == "JOB-1003"
    said = chat.say("transfer Tom Becker over to data analyst at the screening stage").arguments
    assert said == {"candidate": TOM, "to_job": "JOB-1002", "stage": "Screening"}
