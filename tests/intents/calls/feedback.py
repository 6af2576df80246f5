from tests.intents.cast import EDITORS, INSIDERS, PRIYA

PANEL = EDITORS | {"ben"}
TOM = {"candidate": "CAN-5002"}
SCORECARD = {"recommendation": "yes", "ratings": {"Python": 4, "PostgreSQL": 3}}

CALLS = {
    "interview.brief": (INSIDERS, PRIYA),
    "scorecard.submit": (PANEL, {"candidate": "CAN-5004"} | SCORECARD),
    "scorecard.save": (PANEL, {"candidate": "CAN-5004", "notes": "Clear on caching."}),
    "scorecard.amend": (PANEL, PRIYA | {"notes": "Testing was fine.", "recommendation": "strong_yes"}),
    "scorecard.show": (INSIDERS, PRIYA),
    "scorecard.missing": (INSIDERS, {}),
    "scorecard.remind": (EDITORS, PRIYA),
    "scorecard.template": (INSIDERS, {"job": "JOB-1001"}),
    "scorecard.configure": (EDITORS, {"job": "JOB-1001", "add": ["System design"]}),
}


def set_the_scene(company):
    company.staff("helen").do("scorecard.submit", **PRIYA, **SCORECARD)
