"""Embedding 100,000 generated CVs would take hours, so they share one vector for each kind of work."""

import json
from dataclasses import dataclass
from itertools import islice

from cli.demo.generator import Applicant
from cli.demo.words import trades
from services.ai_orchestration.service import load_embedder
from services.kernel.access import SYSTEM
from services.kernel.context import Caller, Runtime
from services.search.service import MODEL, embed, store_vectors

_PASSAGES_A_CV = 3


@dataclass(frozen=True)
class Pool:
    run_id: int
    vectors: dict[str, int]

    def passages_of(self, person: Applicant) -> str:
        spans = [(self.vectors[work], *span) for work, span in islice(person.work.items(), _PASSAGES_A_CV)]
        return json.dumps({"run": self.run_id, "model": MODEL, "spans": spans})


def passage_pool(runtime: Runtime) -> Pool | None:
    if not (embedder := load_embedder(runtime.settings.cache)):
        return None
    caller, kinds = Caller(runtime, SYSTEM), sorted({work for trade in trades() for work in trade["work"]})
    texts = [f"Worked on {work}." for work in kinds]
    vectors, run_id = embed(caller, embedder, texts, f"{len(kinds)} passages for generated CVs to share")
    with caller.transaction("demo.generate") as ctx:
        return Pool(run_id, dict(zip(kinds, store_vectors(ctx, vectors), strict=True)))
