"""What the merged record takes from which of the two."""

from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import select

from services.candidate.service import Candidate, CandidateDocument
from services.duplicate_review.dto import Choice, Detail, MergeCandidates
from services.kernel.context import Context
from services.kernel.errors import Invalid

COLUMNS: dict[Detail, str] = {
    "name": "display_name",
    "location": "location_text",
    "title": "current_title",
    "employer": "current_employer_name",
}


@dataclass
class Chosen:
    choices: list[Choice] = field(default_factory=list)
    columns: dict[str, Any] = field(default_factory=dict)
    """What to overwrite on the kept record."""


def choose_details(ctx: Context, args: MergeCandidates, kept: Candidate, other: Candidate) -> Chosen:
    """The kept record's own, unless it has none or the other's is asked for. What a CV says goes with that CV."""
    chosen = _choose_cv(ctx, named_record(ctx, args, "cv_from", kept, other), kept, other)
    takes_cv = bool(chosen.columns)
    for detail, column in COLUMNS.items():
        mine, theirs = getattr(kept, column), getattr(other, column)
        follows_cv = takes_cv and detail != "name" and detail not in kept.corrected_fields
        by_default = other if theirs and (follows_cv or not (mine or detail in kept.corrected_fields)) else kept
        source = named_record(ctx, args, f"{detail}_from", kept, other) or by_default
        if mine == theirs:
            continue
        value, passed_over = (mine, theirs) if source is kept else (theirs, mine)
        chosen.choices.append(Choice(detail=detail, source=source.reference_code, value=value, passed_over=passed_over))
        if source is other:
            chosen.columns[column] = theirs
    if corrected := {detail for detail in COLUMNS if COLUMNS[detail] in chosen.columns} & {*other.corrected_fields}:
        chosen.columns["corrected_fields"] = sorted({*kept.corrected_fields, *corrected})
    return chosen


def named_record(ctx: Context, args: MergeCandidates, argument: str, *records: Candidate) -> Candidate | None:
    if not (reference := getattr(args, argument)):
        return None
    named = ctx.find(Candidate, reference)
    if named not in records:
        options = {record.reference_code: str(record.name) for record in records}
        raise Invalid(argument, f"{named.name} is not one of the two records. Which of them do you mean?", options)
    return named


def _choose_cv(ctx: Context, asked: Candidate | None, kept: Candidate, other: Candidate) -> Chosen:
    if asked and not asked.current_document_id:
        raise Invalid("cv_from", f"{asked.name} has no CV.")
    if not other.current_document_id:
        return Chosen()
    mine = ctx.get(CandidateDocument, kept.current_document_id) if kept.current_document_id else None
    theirs = ctx.get(CandidateDocument, other.current_document_id)
    if mine and mine.stored_file_id == theirs.stored_file_id:
        return Chosen()
    source = asked or (kept if mine and (mine.parse_attempt_id or not theirs.parse_attempt_id) else other)
    labels = [cv and f"{cv.filename}, received {cv.received_on:%-d %b %Y}" for cv in (mine, theirs)]
    value, passed_over = labels if source is kept else labels[::-1]
    chosen = Chosen([Choice(detail="cv", source=source.reference_code, value=value, passed_over=passed_over)])
    if source is other:
        # A file that both have does not move, so the kept record's own copy serves.
        copy = ctx.first(
            select(CandidateDocument).filter_by(candidate_id=kept.id, stored_file_id=theirs.stored_file_id)
        )
        chosen.columns = {
            "current_document_id": (copy or theirs).id,
            "total_experience_months": other.total_experience_months,
        }
    return chosen
