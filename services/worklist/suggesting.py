"""Next steps, from plain rules. Each only moves someone forward: none ends an application, whatever its score."""

import time
from datetime import datetime

from sqlalchemy import column, select, table

from services.ai_orchestration.dto import AiRun, Capability
from services.ai_orchestration.service import record_run
from services.kernel.context import Context
from services.worklist.dto import Suggestion
from services.worklist.lines import SIGNS, Line, candidate_of, job_of

_MODEL, _VERSION = "next-step-rules", "1"
_MOST, _OF_A_KIND = 3, 2
_RUN = table("run", column("id"), column("public_id"), schema="ai")
_WORDS = {
    "arrange_offer": ("Draft an offer", "In {stage} {waited}, and there is no offer."),
    "look_at": ("Read their application", "Scores {score}, in the strong band, and has had no yes or no."),
    "arrange_interview": ("Arrange an interview", "In {stage} {waited}, and no interview is booked."),
    "arrange_assessment": ("Send an assessment", "In {stage} {waited}, and none has been sent."),
}


def suggestions_from(ctx: Context, signs: list[Line], now: datetime) -> list[Suggestion]:
    started = time.perf_counter()
    chosen = [line for kind in SIGNS for line in [each for each in signs if each.kind == kind][:_OF_A_KIND]][:_MOST]
    if not chosen:
        return []
    made = [
        {"kind": line.kind, "job": job_of(line), "candidate": candidate_of(line), **_words(line, now)}
        for line in chosen
    ]
    run = AiRun(
        capability=Capability.NEXT_STEP,
        model=_MODEL,
        model_version=_VERSION,
        status="succeeded",
        summary="Suggested: " + "; ".join(_WORDS[line.kind][0].lower() for line in chosen),
        seconds=time.perf_counter() - started,
        subjects=sorted({code for line in chosen for code in (line.person_reference_code, line.job_reference_code)}),
        output={"suggestions": [{"candidate": line.person_reference_code, **_words(line, now)} for line in chosen]},
    )
    public_id = ctx.session.scalar(select(_RUN.c.public_id).filter_by(id=record_run(ctx, run)))
    return [Suggestion.model_validate(each | {"run": public_id}) for each in made]


def _words(line: Line, now: datetime) -> dict[str, str]:
    step, why = _WORDS[line.kind]
    waited = f"for {days} days" if (days := (now - line.at).days) > 1 else "for a day"
    return {"step": step, "why": why.format(stage=line.label, waited=waited, score=line.number)}
