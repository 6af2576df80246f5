"""The `talentflow` command. It wires up the web and worker processes."""

import gc

gc.set_threshold(50_000, 20, 100)  # Importing and scoring make many objects and little garbage.
