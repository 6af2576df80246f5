from collections.abc import Collection
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Select, bindparam, column, literal_column, select, table

from services.candidate.dto import (
    DOUBTFUL,
    SURE,
    CandidateSummary,
    CandidateView,
    Cv,
    Finding,
    Profile,
    ShowCandidate,
    recency,
)
from services.candidate.lookup import likely_duplicates
from services.candidate.models import (
    Candidate,
    CandidateEducation,
    CandidateEmail,
    CandidateEmployment,
    CandidateLink,
    CandidateOnRecord,
    CandidatePhone,
    CandidateSkill,
    CurrentCv,
    OfCandidate,
)
from services.files.dto import FileView
from services.kernel.access import Subject
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.dto import CandidateName
from services.kernel.errors import Conflict
from services.kernel.permissions import Permission
from services.kernel.statements import built_once, listed

_SHOWN_AS = {"school": "education", "degree": "education", "skill": "skills", "language": "languages", "link": "links"}
_PERSON = bindparam("person", type_=BigInteger)
_LABEL = table("v_candidate_label", *map(column, ("candidate_id", "kind", "label")), schema="app")


@query(Permission.READ_CANDIDATES)
def show_cv(ctx: Context, args: ShowCandidate) -> Cv:
    """Open a candidate's current CV."""
    person = ctx.find(Candidate, args.candidate)
    cv = ctx.first(select(CurrentCv).filter_by(candidate_id=person.id))
    if cv is None:
        raise Conflict(f"There is no CV on file for {person.name}.")
    return Cv(candidate=person.name, file=FileView.model_validate(cv), received_on=cv.received_on, text=cv.text)


def find_candidate(ctx: Context, reference: str) -> CandidateName:
    """A deleted person still has their rights, so whoever handles privacy finds them too."""
    return ctx.find(CandidateOnRecord if ctx.permission is Permission.HANDLE_PRIVACY else Candidate, reference).name


def on_record_for(ctx: Context) -> type[Candidate]:
    """For a privacy command that others may use too."""
    return CandidateOnRecord if ctx.actor.can(Permission.HANDLE_PRIVACY) else Candidate


def candidate_names(ctx: Context, ids: Collection[int]) -> dict[int, CandidateName]:
    """Of those whom the actor may see."""
    may_see = ctx.visible(Subject.CANDIDATE, Candidate.id, Permission.READ_CANDIDATES)
    return {person.id: person.name for person in ctx.all(select(Candidate).where(Candidate.id.in_(ids), may_see))}


def view_candidate(ctx: Context, reference: str) -> CandidateView:
    person = ctx.find(Candidate, reference)
    may_label = ctx.visible(Subject.CANDIDATE, _PERSON, Permission.USE_POOLS)
    found = ctx.session.execute(_details(may_label, likely_duplicates(ctx)), {"person": person.id}).one()._asdict()
    [reading] = found.pop("readings") or [{}]
    profile, findings = Profile.model_validate(reading.get("profile") or {}), reading.get("findings") or ()
    return CandidateView(
        **dict(summary_of(person)),
        **found,
        languages=profile.languages,
        uncertain=_uncertain(person, profile, [Finding.model_validate(each) for each in findings]),
        corrected=person.corrected_fields,
        reading_issues=reading.get("issues") or [],
        has_cv=person.current_document_id is not None,
    )


@built_once
def _details(may_label: ColumnElement[bool], duplicates: Select[str]) -> Select[*tuple[Any, ...]]:
    def of(model: type[OfCandidate], *names: str) -> Select[*tuple[Any, ...]]:
        columns = (getattr(model, name).label(name) for name in names)
        return select(*columns).where(model.candidate_id == _PERSON).order_by(model.id)

    labels = select(_LABEL.c.label).where(_LABEL.c.candidate_id == _PERSON, may_label).order_by(_LABEL.c.label)
    parts = {
        "emails": of(CandidateEmail, "original").where(CandidateEmail.deleted_at.is_(None)),
        "phones": of(CandidatePhone, "original").where(CandidatePhone.deleted_at.is_(None)),
        "links": of(CandidateLink, "url"),
        "skills": of(CandidateSkill, "label"),
        "employment": of(CandidateEmployment, "employer", "title", "start", "end"),
        "education": of(CandidateEducation, "school", "degree", "level", "start_year", "end_year"),
        "tags": labels.where(_LABEL.c.kind == literal_column("'tag'")),
        "pools": labels.where(_LABEL.c.kind == literal_column("'pool'")),
        "likely_duplicates": duplicates,
        "readings": select(CurrentCv.profile, CurrentCv.findings, CurrentCv.issues).filter_by(candidate_id=_PERSON),
    }
    return select(*(listed(rows).label(name) for name, rows in parts.items()))


def summary_of(person: Candidate) -> CandidateSummary:
    return CandidateSummary(
        candidate=person.name,
        title=person.current_title,
        employer=person.current_employer_name,
        location=person.location_text,
        experience_months=person.total_experience_months,
    )


def _uncertain(person: Candidate, profile: Profile, findings: list[Finding]) -> list[str]:
    """Of the values that are shown. What staff have set is not uncertain, and nor is a name from another CV."""
    jobs = profile.employment
    latest = max(range(len(jobs)), key=lambda index: recency(jobs[index]), default=None)
    names: list[str] = []
    for finding in (finding for finding in findings if DOUBTFUL <= finding.confidence < SURE):
        if finding.field in ("title", "employer") and finding.entry == latest:
            names.append(finding.field)
        elif finding.field != "name" or finding.value == person.display_name:
            names.append(_SHOWN_AS.get(finding.field, finding.field if finding.entry is None else "employment"))
    return [name for name in dict.fromkeys(names) if name not in person.corrected_fields]
