from tests.intents.cast import INSIDERS, RECRUITERS

CALLS = {
    "posting.publish": (RECRUITERS, {"job": "JOB-1001", "show_pay": True}),
    "posting.withdraw": (RECRUITERS, {"job": "JOB-1001"}),
    "posting.list": (INSIDERS, {}),
}
