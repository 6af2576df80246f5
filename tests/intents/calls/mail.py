from tests.intents.cast import PRIYA, RECRUITERS

CALLS = {
    "message.send": (RECRUITERS, PRIYA | {"text": "Could you send us two references?"}),
    "message.list": (RECRUITERS, {}),
    "message.cancel": (RECRUITERS, {"candidate": "CAN-5004"}),
    "message.resend": (RECRUITERS, {"candidate": "CAN-5003"}),
    "template.list": (RECRUITERS, {"template": "update"}),
    "template.edit": ({"helen"}, {"template": "update", "subject": "News of your application"}),
}
SEEN = [("message.list", {"show": "waiting"})]


def set_the_scene(company):
    maya = company.staff("maya")
    for candidate in ("CAN-5003", "CAN-5004"):
        maya.do("message.send", candidate=candidate, template="update")
    maya.do("message.cancel", candidate="CAN-5003")
