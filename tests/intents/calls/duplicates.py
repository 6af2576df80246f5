from tests.intents.cast import INSIDERS, RECRUITERS

BECKERS = {"candidate": "CAN-5002", "duplicate": "CAN-5011"}

CALLS = {
    "duplicate.list": (INSIDERS, {}),
    "duplicate.flag": (RECRUITERS, {"candidate": "CAN-5005", "duplicate": "CAN-5006"}),
    "duplicate.dismiss": ({"helen"}, BECKERS),
    "duplicate.merge": ({"helen"}, BECKERS | {"reason": "They applied twice"}),
    "duplicate.unmerge": ({"helen"}, {"candidate": "CAN-5010", "reason": "They are cousins"}),
}
SEEN = [("duplicate.list", {})]


def set_the_scene(company):
    helen = company.staff("helen")
    cousin = helen.do("candidate.add", name="Ronan Keane", email="ronan.keane@example.org").data.candidate
    helen.do("duplicate.merge", candidate="CAN-5010", duplicate=cousin.code, reason="Something to unmerge")
