from tests.intents.cast import RECRUITERS

INSIDE = RECRUITERS | {"grace"}
REPORTERS = INSIDE | {"victor"}

CALLS = {
    "report.kpis": (REPORTERS, {"period": "the last 12 months"}),
    "report.funnel": (INSIDE, {"job": "JOB-1001"}),
    "report.time_to_hire": (REPORTERS, {"department": "Engineering"}),
    "report.sources": (REPORTERS, {}),
    "report.recruiters": (REPORTERS, {}),
    "report.offers": (REPORTERS, {}),
    "report.people": (INSIDE, {"reached": "Screening"}),
    "report.export": ({"helen"}, {"report": "people", "format": "csv"}),
    "report.schedule": (INSIDE, {"report": "funnel", "job": "JOB-1001", "on": "monday"}),
    "report.schedules": (REPORTERS, {}),
}
SEEN = [("report.schedules", {})]
