from tests.intents.cast import INSIDERS, PRIYA

CALLS = {
    "candidate.search": (INSIDERS, {"query": "python"}),
    "candidate.similar": (INSIDERS, PRIYA),
    "search.configure": ({"helen"}, {"recency": 20}),
}
