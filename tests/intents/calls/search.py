from tests.intents.cast import INSIDERS

CALLS = {
    "candidate.search": (INSIDERS, {"query": "python"}),
}
