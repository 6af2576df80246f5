from tests.intents.cast import PRIYA, READERS

CALLS = {
    "score.explain": (READERS, PRIYA),
}
