from tests.intents.cast import RECRUITERS

CALLS = {
    "interview.invite": (RECRUITERS, {"candidate": "CAN-5002", "panel": ["omar@example.com"]}),
    "interview.revoke_link": (RECRUITERS, {"candidate": "CAN-5008"}),
}


def set_the_scene(company):
    company.staff("maya").do("interview.invite", candidate="CAN-5008")
