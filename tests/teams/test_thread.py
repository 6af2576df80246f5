"""The main job, from CVs to a decision, with nothing but Teams."""

import re

from channels.teams import notices
from tests.company import cv_text
from tests.teams.client import Card

CVS = {
    "Dana Reyes": "Built services in Python and PostgreSQL, on Docker, Kubernetes and AWS.",
    "Ivo Marek": "Wrote Python scripts.",
    "Nell Osei": "Ran a bakery.",
}


def test_from_cvs_to_a_decision(tenant, maya):
    company = tenant.company
    files = [
        tenant.microsoft.attachment(f"{name}.txt", cv_text(name, f"{name.split()[0]}@example.org", did).encode())
        for name, did in CVS.items()
    ]
    assert "Received 3 new files for Senior Backend Engineer" in maya.say("for JOB-1001", *files).text
    company.work()

    top = maya.say("top 5 for the senior backend engineer job")
    ranked = company.staff("maya").do("application.list", job="JOB-1001", limit=5).data.applications
    assert re.findall(r"^\d\. (.+)$", top.text, re.MULTILINE) == [str(each.candidate) for each in ranked]

    why = maya.say("why did the first one score that?")
    assert f"{ranked[0].candidate} scores" in why.text
    assert "“" in why.text

    moved = maya.say("move Dana Reyes to Interview")
    [dana] = set(re.findall(r"CAN-\d+", moved.text))
    assert company.standing(dana) == "Interview"

    preview = maya.say("reject Nell Osei, not enough backend experience")
    [nell] = set(re.findall(r"CAN-\d+", preview.text))
    jonas = tenant.person("jonas")
    jonas.press(preview, "Reject")
    assert [card.text for card in jonas.cards] == ["There is no such preview waiting for you."]
    assert company.standing(nell) == "Applied"

    response = maya.press(preview, "Reject")
    assert response["type"] == "application/vnd.microsoft.card.adaptive"
    assert Card(response["value"]).text.startswith("Rejected Nell Osei")
    assert maya.cards[-1] == Card(response["value"], preview.message_id)
    assert company.standing(nell) == "rejected"

    before, cards = company.hiring_data(), maya.cards
    assert maya.press(preview, "Reject")["value"] == notices.ALREADY_PRESSED
    assert (company.hiring_data(), maya.cards) == (before, cards)

    helen = tenant.person("helen")
    trail = helen.ask("audit.search", candidate=nell).text
    assert "Maya Okafor" in trail
    assert "application.reject" in trail
    runs = helen.ask("ai.runs").text
    assert "Read as application.reject" in runs
    assert "Reading a CV" in runs
