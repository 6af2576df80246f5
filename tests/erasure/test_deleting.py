"""A deleted candidate is hidden from everyone but whoever handles privacy, and loses nothing."""

from cli.checks import verification
from intents.registry import INTENTS, Read
from tests.assistant.chat import Chat
from tests.calendar.diary import ANA, next_week
from tests.company import cv_text
from tests.erasure.traces import traces
from tests.intents.calls import CALLS
from tests.mail.post import deliver, go_live
from tests.web.site import Site

CV = cv_text("Dana Vzqxarr", "zqx@example.org")
MAY_NAME_THEM = ("candidate.deleted", "audit.", "privacy.", "retention.")
WIDER = [
    ("application.list", {"job": "JOB-1001", "status": "withdrawn"}),
    ("intake.list", {"show": "all", "limit": 200}),
    ("offer.list", {"status": "all"}),
    ("interview.list", {"job": "JOB-1001", "show": "all"}),
    ("candidate.search", {"query": "Vzqxar"}),
    ("pool.show", {"pool": "Later"}),
    ("source.list", {}),
]
PAGES = ("/candidates", "/inbox", "/mail", "/offers", "/interviews", "/jobs/JOB-1001", "/duplicates", "/")


def test_deleting_hides_someone_everywhere_and_can_be_reversed(company, maya, helen):
    go_live(company)
    figures = helen.do("report.funnel").text, helen.do("pipeline.show").text
    [item] = maya.upload(CV, job="JOB-1001")
    dana = {"candidate": item.candidate.code}
    maya.do("pool.add", **dana, pool="Later")
    maya.do("task.create", **dana, title="Ring her")
    maya.do("message.send", **dana, text="Sent")
    deliver(company)
    maya.do("interview.schedule", **dana, panel=[ANA], start=next_week(10).isoformat())
    maya.do("assessment.assign", **dana)
    maya.do("offer.draft", **dana, base="80k")
    maya.do("application.share", **dana, user="helen@example.com")
    maya.do("duplicate.flag", **dana, duplicate="CAN-5004")
    shown = maya.do("candidate.show", **dana).data

    chat = Chat(maya)
    preview = chat.say("please delete Dana Vzqxarr, it was only a test")
    assert (preview.intent, "eras" in preview.text.lower()) == ("candidate.delete", False)
    assert chat.say("yes").outcome == "done"
    company.work()
    assert "zqx@example.org" not in [each["To"] for each in deliver(company)]
    reads = [(name, CALLS[name][1]) for name, intent in INTENTS.items() if isinstance(intent, Read)] + WIDER
    replies = {f"{name} {args}": helen.ask(name, **args) for name, args in reads if not name.startswith(MAY_NAME_THEM)}
    texts = {name: reply.text for name, reply in replies.items()}
    browser = Site(company).browser("helen")
    texts |= {path: browser.get(path).text for path in PAGES}
    assert "; ".join(name for name, text in texts.items() if "Vzqxarr" in text) == ""
    assert maya.ask("candidate.show", **dana).status == maya.ask("message.send", **dana, text="Hi").status == 404
    assert "CAN-" not in Chat(maya).say("show Dana Vzqxarr").text
    assert (helen.do("report.funnel").text, helen.do("pipeline.show").text) == figures
    assert (
        company.value("SELECT deleted_by_user_id FROM app.task WHERE title = 'Ring her'") == maya.caller.actor.user_id
    )

    chat.say("undelete Dana Vzqxarr")
    assert "Active again" in chat.say("yes").text
    restored = maya.do("candidate.show", **dana).data
    assert restored.model_dump(exclude={"applications", "likely_duplicates"}).items() <= shown.model_dump().items()
    assert "Ring her" in maya.do("task.list").text

    maya.do("candidate.delete", **dana)
    [again] = maya.upload(CV, job="JOB-1001")
    assert again.application.status == "active"
    assert again.candidate.code != dana["candidate"]
    assert dana["candidate"] in Chat(helen).say("is there a deleted record for vzqxarr?").text
    preview = helen.ask("privacy.erase", **dana)
    assert f"({again.candidate.code}) has the same e-mail address" in preview.text
    helen.confirm(preview)
    assert "Built services" in maya.do("candidate.cv", candidate=again.candidate.code).data.text
    helen.do("privacy.erase", candidate=again.candidate.code)
    company.work()
    assert traces(company, "zqx") == {}
    assert [line for _, holds, line in verification(company.runtime) if not holds] == []


def test_a_removed_cv_gives_way_to_another_and_comes_back(company, maya):
    def seen():
        person = maya.do("candidate.show", candidate=code).data
        score = maya.do("score.explain", candidate=code).data
        return person.skills, score.score, score.inputs.cv, maya.do("candidate.cv", candidate=code).data.file.filename

    [first] = maya.upload(CV, job="JOB-1001", filename="right.txt")
    code = first.candidate.code
    right = seen()
    assert "only readable CV" in maya.ask("candidate.remove_cv", candidate=code).text
    maya.upload(cv_text("Dana Vzqxarr", "zqx@example.org\n+44 20 7946 0777", "Drove a forklift."), filename="wrong.txt")
    wrong = seen()
    assert (wrong[1] < right[1], wrong[2:]) == (True, ("wrong.txt", "wrong.txt"))

    chat = Chat(maya)
    preview = chat.say(f"delete the cv of {code}")
    assert (preview.intent, preview.data.contacts, seen()) == ("candidate.remove_cv", ["+44 20 7946 0777"], wrong)
    assert chat.say("yes").outcome == "done"
    assert seen() == right
    removed = (
        """SELECT filename, u.name FROM app.candidate_document d JOIN app.app_user u ON u.id = deleted_by_user_id"""
    )
    assert company.sql(removed) == [("wrong.txt", "Maya Okafor")]
    assert "CV removed" in maya.do("candidate.timeline", candidate=code).text
    assert "only readable CV" in maya.ask("candidate.remove_cv", candidate=code).text
    assert all(is_well for _, is_well, _ in verification(company.runtime))

    assert chat.say("undo").outcome == "done"
    assert (seen(), company.sql(removed)) == (wrong, [])


def test_the_longest_reason_leaves_room_for_the_withdrawals_own_words(company, maya):
    maya.do("candidate.delete", candidate="CAN-5008", reason="spam " * 399 + "again")
    assert maya.ask("candidate.show", candidate="CAN-5008").outcome == "refused"
