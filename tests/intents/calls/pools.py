from tests.intents.cast import INSIDERS, PRIYA, RECRUITERS

CALLS = {
    "candidate.ask": (INSIDERS, PRIYA | {"question": "Does she know Kafka?"}),
    "candidate.compare": (INSIDERS, {"candidates": ["CAN-5001", "CAN-5002"], "job": "JOB-1001"}),
    "candidate.tag": (RECRUITERS, PRIYA | {"tags": ["Relocating"]}),
    "pool.add": (RECRUITERS, PRIYA | {"pool": "Payments people", "reason": "Built a settlement platform"}),
    "pool.remove": (RECRUITERS, PRIYA | {"pool": "Runners-up"}),
    "pool.rematch": (RECRUITERS, {"job": "JOB-1002"}),
    "pool.show": (RECRUITERS, {"pool": "Runners-up"}),
    "segment.save": (RECRUITERS, {"name": "Python people", "query": "python"}),
}
SEEN = [("pool.show", {})]


def set_the_scene(company):
    company.staff("maya").do("pool.add", **PRIYA, pool="Runners-up")
