from services.application.dto import ApplicationView, Dossier, ListApplications, OneApplication
from services.application.service import list_applications, show_candidate
from services.candidate.dto import CandidateSummary, ShowCandidate
from services.comparison.dto import MOST_COMPARED, Compared, ComparePeople, Comparison, Fit
from services.config.service import current_vocabulary
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.errors import Conflict, Invalid, NotFound
from services.kernel.permissions import Permission
from services.requisition.dto import JobView, ShowJob
from services.requisition.service import show_job
from services.scoring.service import estimate, explain_score

_TOP = 3


@query(Permission.READ_CANDIDATES)
def compare_people(ctx: Context, args: ComparePeople) -> Comparison:
    """Put two to five candidates, or a job's top few, side by side: background, skills and each requirement."""
    people = _people(ctx, args)
    reference = args.job or _job_in_common(people)
    job = show_job.function(ctx, ShowJob(job=reference)) if reference else None
    shared = _shared_skills(ctx, people)
    return Comparison(
        job=job.job if job else None,
        job_version=job.version_no if job else None,
        people=[_compared(ctx, person, job, shared) for person in people],
        shared_skills=shared,
    )


def _people(ctx: Context, args: ComparePeople) -> list[Dossier]:
    too_many = Conflict(f"I can put at most {MOST_COMPARED} people side by side. Name fewer, or ask for the top few.")
    references = list(dict.fromkeys(args.candidates))
    if max(len(references), args.top or 0) > MOST_COMPARED:
        raise too_many
    if args.top or (args.job and not references):
        references += _top(ctx, args)
    found = (show_candidate(ctx, ShowCandidate(candidate=reference)) for reference in references)
    people = list({person.candidate.pk: person for person in found}.values())
    if len(people) > MOST_COMPARED:
        raise too_many
    if len(people) < 2:
        raise Invalid("candidates", f"Compare {people[0].candidate} with whom?" if people else "Compare whom?")
    return people


def _top(ctx: Context, args: ComparePeople) -> list[str]:
    if not args.job:
        raise Invalid("job", "The top of which job?")
    ctx.actor.require(Permission.SEE_SCORES)
    ranked = list_applications(ctx, ListApplications(job=args.job, order="best", limit=args.top or _TOP))
    codes = [each.candidate.code for each in ranked.applications if each.score is not None]
    if len(codes) + len(args.candidates) < 2:
        raise Conflict(f"That leaves fewer than two scored, active applicants of {ranked.job} to compare.")
    return codes


def _job_in_common(people: list[Dossier]) -> str | None:
    for statuses in (("active",), ("active", "hired", "rejected", "withdrawn")):
        theirs = ({each.job.code for each in person.applications if each.status in statuses} for person in people)
        if len(common := set.intersection(*theirs)) == 1:
            return common.pop()
    return None


def _shared_skills(ctx: Context, people: list[Dossier]) -> list[str]:
    """Someone who lists Django has Python too."""
    _, vocabulary = current_vocabulary(ctx)

    def is_shared(label: str) -> bool:
        proofs = {label, *(skill.label for skill in vocabulary.implying(vocabulary.resolve(label)))}
        return all(proofs.intersection(person.skills) for person in people)

    return list(filter(is_shared, dict.fromkeys(label for person in people for label in person.skills)))


def _compared(ctx: Context, person: Dossier, job: JobView | None, shared: list[str]) -> Compared:
    latest = next((each for each in reversed(person.applications) if job and each.job.pk == job.job.pk), None)
    return Compared(
        **{name: getattr(person, name) for name in CandidateSummary.model_fields},
        education=person.education,
        other_skills=[label for label in person.skills if label not in shared],
        standing=latest and (latest.stage if latest.status == "active" else latest.status.capitalize()),
        fit=_fit(ctx, person, job, latest) if job and ctx.actor.can(Permission.SEE_SCORES) else None,
    )


def _fit(ctx: Context, person: Dossier, job: JobView, application: ApplicationView | None) -> Fit | None:
    """Points against different versions of a job cannot be compared, so an older score gives way to an estimate."""
    if application:
        named = OneApplication(candidate=person.candidate.code, job=job.job.code)
        try:
            stored = explain_score.function(ctx.under(Permission.SEE_SCORES), named)
        except (NotFound, Conflict):  # They may see scores, but not on this job.
            return None
        if stored.review and stored.review.outcome == "disregard":
            return None
        if stored.score is not None and stored.inputs and stored.inputs.job_version == job.version_no:
            return Fit(score=stored.score, criteria=stored.criteria, is_estimate=False)
    fit = estimate(ctx, job.job.pk, [person.candidate.pk]).get(person.candidate.pk)
    return Fit(score=fit.score, criteria=fit.criteria, is_estimate=True) if fit else None
