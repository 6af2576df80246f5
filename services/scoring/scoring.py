"""When scores are made, and how they are stored."""

import hashlib
import inspect
from dataclasses import fields
from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, func, select, text

from services.application.dto import ApplicationsOpened
from services.candidate.dto import CvChanged, Profile, months_worked
from services.config.dto import Vocabulary, mentions
from services.config.service import current_vocabulary
from services.kernel.context import Caller, Context
from services.kernel.queue import task
from services.requisition.dto import JobApproved
from services.requisition.service import current_version_id, requirements_of
from services.scoring.models import AtsResult, ConfigVersion, CriterionRow, Scorable
from services.scoring.scorer import Config, Criterion, Scorer

_BATCH = 500
_PINNED = (
    "job_version_id",
    "scoring_config_version_id",
    "vocabulary_version_id",
    "algorithm_code_version",
    "candidate_document_id",
    "parse_attempt_id",
    "present_on",
)
_SUPERSEDE = text("""
    UPDATE app.ats_result SET is_current = false, superseded_by_id = new.id
    FROM unnest(CAST(:applications AS bigint[]), CAST(:results AS bigint[])) AS new (application_id, id)
    WHERE job_application_id = new.application_id AND is_current
""")


def score_opened_applications(ctx: Context, event: ApplicationsOpened) -> None:
    _score(ctx, event.job_id, Scorable.id.in_(event.application_ids))


def score_new_cv(ctx: Context, event: CvChanged) -> None:
    theirs = Scorable.candidate_id == event.candidate_id
    for job_id in ctx.session.scalars(select(Scorable.job_id).where(theirs).order_by(Scorable.job_id)).all():
        _score(ctx, job_id, theirs)


def queue_rescore(ctx: Context, event: JobApproved) -> None:
    rescore_job.defer(ctx, job_id=event.job_id)


@task("score")
def rescore_job(caller: Caller, job_id: int) -> None:
    """In batches, so that an applicant who arrives meanwhile waits for one batch at most."""
    with caller.transaction("score.rescore") as ctx:
        ids = ctx.session.scalars(select(Scorable.id).filter_by(job_id=job_id).order_by(Scorable.id)).all()
    for start in range(0, len(ids), _BATCH):
        with caller.transaction("score.rescore") as ctx:
            _score(ctx, job_id, Scorable.id.in_(ids[start : start + _BATCH]))


@cache
def scorer_version() -> str:
    sources = (inspect.getsource(inspect.getmodule(part) or part) for part in (Scorer, mentions))
    return hashlib.sha256("".join((*sources, inspect.getsource(months_worked))).encode()).hexdigest()[:12]


def scorer_for(ctx: Context, job_version_id: int, config: ConfigVersion, vocabulary: Vocabulary) -> Scorer:
    settings = Config(**{field.name: getattr(config, field.name) for field in fields(Config)})
    return Scorer(requirements_of(ctx, job_version_id), settings, vocabulary)


def _score(ctx: Context, job_id: int, which: ColumnElement[bool]) -> None:
    # Taken before the version is read, so that no score against an old version can commit after the job's rescore.
    ctx.serialise(f"scores of {job_id}")
    current = (AtsResult.job_application_id == Scorable.id) & AtsResult.is_current
    cvs = select(Scorable.__table__, AtsResult.input_fingerprint).outerjoin(AtsResult, current)
    rows = ctx.session.execute(cvs.where(Scorable.job_id == job_id, which)).all()
    version_id = current_version_id(ctx, job_id)
    if not rows or version_id is None:
        return
    [config] = ctx.all(select(ConfigVersion).order_by(ConfigVersion.version_no.desc()).limit(1))
    vocabulary_id, vocabulary = current_vocabulary(ctx)
    scorer = scorer_for(ctx, version_id, config, vocabulary)

    results, criteria = [], []
    for row in rows:
        pinned = (
            version_id,
            config.id,
            vocabulary_id,
            scorer_version(),
            row.document_id,
            row.parse_attempt_id,
            row.received_on,
        )
        fingerprint = hashlib.sha256(" ".join(map(str, pinned)).encode()).digest()
        if fingerprint != row.input_fingerprint:
            score = scorer.score(row.text, Profile.model_validate(row.profile), row.received_on)
            results.append((row.id, *pinned, fingerprint, score.total, score.band))
            criteria.append(score.criteria)
    if results:
        _store(ctx, results, criteria)


def _store(ctx: Context, results: list[tuple[Any, ...]], criteria: list[list[Criterion]]) -> None:
    next_ids = select(func.nextval("app.ats_result_id")).select_from(func.generate_series(1, len(results)))
    ids = ctx.session.scalars(next_ids).all()
    ctx.session.execute(_SUPERSEDE, {"applications": [result[0] for result in results], "results": ids})
    ctx.add_in_bulk(
        AtsResult,
        ("id", "job_application_id", *_PINNED, "input_fingerprint", "overall_score", "band"),
        ((id, *result) for id, result in zip(ids, results, strict=True)),
    )
    ctx.add_in_bulk(
        CriterionRow,
        ("ats_result_id", *Criterion._fields),
        ((id, *criterion) for id, theirs in zip(ids, criteria, strict=True) for criterion in theirs),
    )
