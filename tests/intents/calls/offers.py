from tests.intents.cast import EDITORS, RECRUITERS

DRAFTED, SUBMITTED, APPROVED, ISSUED = ({"candidate": f"CAN-{number}"} for number in (5009, 5003, 5006, 5008))
WEI = {"candidate": "CAN-5004"}

CALLS = {
    "offer.draft": (RECRUITERS, WEI | {"base": "91k"}),
    "offer.revise": (RECRUITERS, DRAFTED | {"base": "72k"}),
    "offer.submit": (RECRUITERS, DRAFTED),
    "offer.approve": ({"grace"}, SUBMITTED),
    "offer.send_back": ({"grace"}, SUBMITTED | {"reason": "Too high"}),
    "offer.issue": (RECRUITERS, APPROVED),
    "offer.respond": (RECRUITERS, ISSUED | {"answer": "accepted"}),
    "offer.rescind": (RECRUITERS, ISSUED | {"reason": "The budget is gone"}),
    "offer.show": (EDITORS, WEI),
    "offer.list": (EDITORS, {}),
    "application.hire": (RECRUITERS, WEI),
    "rate.list": (EDITORS, {}),
    "rate.set": ({"helen"}, {"currency": "CAD", "rate": 0.58, "to": "GBP"}),
    "rate.import": (
        {"helen"},
        {"files": [{"filename": "rates.csv", "content": b"currency,to,rate,date\nUSD,GBP,0.79,2026-01-05\n"}]},
    ),
    "letter.show": (RECRUITERS, {}),
    "letter.edit": ({"helen"}, {"template": "short", "text": "Dear {{ name }},\n\n{{ terms }}"}),
}
SEEN = [("offer.list", {})]


def set_the_scene(company):
    maya, grace = company.staff("maya"), company.staff("grace")
    steps = [(maya, "offer.submit"), (grace, "offer.approve"), (maya, "offer.issue")]
    for done, whom in enumerate((DRAFTED, SUBMITTED, APPROVED, ISSUED)):
        maya.do("offer.draft", **whom, base="77,777")
        for person, step in steps[:done]:
            person.do(step, **whom)
