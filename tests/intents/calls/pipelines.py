from tests.intents.cast import READERS

CALLS = {
    "pipeline.stages": (READERS, {"job": "JOB-1001"}),
    "pipeline.configure": ({"helen"}, {"job": "JOB-1001", "remove": "Screening", "move_to": ["Assessment"]}),
}
SEEN = [("pipeline.stages", {"job": "JOB-1001"})]
