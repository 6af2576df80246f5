from tests.intents.cast import EVERYONE, RECRUITERS

CALLS = {
    "referral.submit": (EVERYONE, {"name": "Noor Haddad", "email": "noor@example.org", "job": "JOB-1001"}),
    "referral.list": (EVERYONE, {}),
    "agency.invite": (RECRUITERS, {"agency": "Harbour", "email": "kim@harbour.example", "job": "JOB-1001"}),
    "agency.assign": (RECRUITERS, {"agency": "Northstar", "job": "JOB-1001"}),
    "agency.withdraw": (RECRUITERS, {"agency": "Northstar"}),
    "source.open": (RECRUITERS, {"name": "Autumn fair"}),
    "source.close": (RECRUITERS, {"name": "Spring fair"}),
    "source.list": (RECRUITERS, {}),
}


def set_the_scene(company):
    maya = company.staff("maya")
    maya.do("agency.invite", agency="Northstar", email="jo@northstar.example", job="JOB-1002")
    maya.do("source.open", name="Spring fair")
