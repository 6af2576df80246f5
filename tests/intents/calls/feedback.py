from tests.intents.cast import EDITORS, INSIDERS, PRIYA, READERS, RECRUITERS

PANEL = EDITORS | {"ben"}
ZOE, WEI = {"candidate": "CAN-5003"}, {"candidate": "CAN-5004"}
SCORECARD = {"recommendation": "yes", "ratings": {"Python": 4, "PostgreSQL": 3}}

CALLS = {
    "interview.brief": (INSIDERS, PRIYA),
    "scorecard.submit": (PANEL, WEI | SCORECARD),
    "scorecard.save": (PANEL, WEI | {"notes": "Clear on caching."}),
    "scorecard.amend": (PANEL, PRIYA | {"notes": "Testing was fine.", "recommendation": "strong_yes"}),
    "scorecard.show": (INSIDERS, PRIYA),
    "scorecard.missing": (INSIDERS, {}),
    "scorecard.remind": (EDITORS, PRIYA),
    "scorecard.template": (INSIDERS, {"job": "JOB-1001"}),
    "scorecard.configure": (EDITORS, {"job": "JOB-1001", "add": ["System design"]}),
    "assessment.assign": (RECRUITERS, WEI),
    "assessment.record": (RECRUITERS, ZOE | {"result": "passed", "score": 8, "out_of": 10}),
    "assessment.list": (READERS, ZOE),
    "assessment.extend": (RECRUITERS, ZOE | {"days": 2}),
    "assessment.cancel": (RECRUITERS, ZOE),
    "assessment.templates": (READERS, {}),
    "assessment.configure": (RECRUITERS, {"template": "SQL exercise", "brief": "Write three queries."}),
}
SEEN = [("assessment.list", ZOE)]


def set_the_scene(company):
    company.staff("helen").do("scorecard.submit", **PRIYA, **SCORECARD)
    company.staff("jonas").do("assessment.assign", **ZOE)
