"""Suggesting a job's requirements from its description: by the language model if there is one, otherwise by rules."""

import hashlib
import time
from pathlib import Path

from services.ai_orchestration.dto import AiRun, Capability
from services.ai_orchestration.service import record_run
from services.config.dto import Vocabulary
from services.config.service import current_vocabulary
from services.document_parsing import description_rules
from services.document_parsing.description_model import ask_model
from services.kernel.context import Caller
from services.requisition.dto import DraftJob, Requirement

_MOST = 15
_VERSION = hashlib.sha256(Path(description_rules.__file__).read_bytes()).hexdigest()[:12]


def suggest_requirements(caller: Caller, args: DraftJob) -> DraftJob:
    """Only for a draft that has a description and nothing else to take its requirements from."""
    if not args.description or args.requirements or args.copy_of:
        return args
    with caller.transaction("job.draft") as ctx:
        _, vocabulary = current_vocabulary(ctx)
    suggested = ask_model(caller, args.description, vocabulary) or _by_rules(caller, args.description, vocabulary)
    return args.model_copy(update={"requirements": sorted(suggested, key=lambda each: not each.must_have)[:_MOST]})


def _by_rules(caller: Caller, description: str, vocabulary: Vocabulary) -> list[Requirement]:
    started = time.perf_counter()
    suggested = description_rules.requirements_in(description, vocabulary)
    run = AiRun(
        Capability.REQUIREMENT_SUGGESTION,
        model="talentflow-description-reader",
        model_version=_VERSION,
        status="succeeded" if suggested else "unsure",
        summary=f"Requirements suggested: {len(suggested)}",
        seconds=time.perf_counter() - started,
        input={"description": description},
        output={"requirements": [requirement.model_dump(mode="json") for requirement in suggested]},
    )
    with caller.transaction("job.draft") as ctx:
        record_run(ctx, run)
    return suggested
