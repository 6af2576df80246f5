"""When people are compared, and what is kept of it. It only ever flags: merging takes a person."""

import time
from typing import Any

from sqlalchemy import delete, exists, select
from sqlalchemy.dialects.postgresql import insert

from services.candidate.dto import CvChanged, DetailsChanged
from services.candidate.service import Candidate
from services.duplicate_review.facts import facts_of, shortlist
from services.duplicate_review.matching import DETECTOR, DETECTOR_VERSION, Match, compare
from services.duplicate_review.models import Check, MatchingConfig, PairRow, StoredPair
from services.kernel.context import Caller, Context
from services.kernel.errors import Changed
from services.kernel.queue import is_reading_files, task

_GIVE_WAY_SECONDS = 1
_BATCH = 200


def queue_duplicate_check(ctx: Context, event: CvChanged | DetailsChanged) -> None:
    """Once, however many changes come before the worker does."""
    due = (
        insert(Check)
        .values(candidate_id=event.candidate_id)
        .on_conflict_do_update(
            index_elements=[Check.candidate_id],
            set_={"matching_config_version_id": None, "detector_version": None},
            where=Check.detector_version.is_not(None),
        )
    )
    if ctx.session.scalar(due.returning(Check.candidate_id)):
        check_for_duplicates.defer(ctx, candidate_id=event.candidate_id)


@task("duplicates")
def check_for_duplicates(caller: Caller, candidate_id: int) -> None:
    with caller.transaction("duplicate.detect") as ctx:
        is_importing = is_reading_files(ctx)
    if is_importing:
        time.sleep(_GIVE_WAY_SECONDS)
    with caller.transaction("duplicate.detect") as ctx:
        config = current_config(ctx)
        # First, so that a change made during the check waits for it and then asks for another.
        done = {"matching_config_version_id": config.id, "detector_version": DETECTOR_VERSION}
        checked = insert(Check).values(candidate_id=candidate_id, **done)
        ctx.session.execute(checked.on_conflict_do_update(index_elements=[Check.candidate_id], set_=done))
        if matches := matches_of(ctx, candidate_id, config):
            _store(ctx, candidate_id, matches, config)


@task("duplicates", cron="37 2 * * *")
def scan_for_duplicates(caller: Caller, after: int = 0) -> None:
    """Checks whoever today's detector and configuration have not seen. Each batch queues the next."""
    with caller.transaction("duplicate.scan") as ctx:
        is_checked = exists().where(
            Check.candidate_id == Candidate.id,
            Check.matching_config_version_id == current_config(ctx).id,
            Check.detector_version == DETECTOR_VERSION,
        )
        due = select(Candidate.id).where(Candidate.id > after, Candidate.status_key == "active", ~is_checked)
        ids = ctx.session.scalars(due.order_by(Candidate.id).limit(_BATCH)).all()
    for candidate_id in ids:
        check_for_duplicates.run(caller, candidate_id)
    if len(ids) == _BATCH:
        with caller.transaction("duplicate.scan") as ctx:
            scan_for_duplicates.defer(ctx, after=ids[-1])


def current_config(ctx: Context) -> MatchingConfig:
    [config] = ctx.all(select(MatchingConfig).order_by(MatchingConfig.version_no.desc()).limit(1))
    return config


def match_of(ctx: Context, one: int, other: int) -> Match:
    config = current_config(ctx)
    found = facts_of(ctx, [one, other], config.most_sharers, of=one)
    if len(found) < 2:
        raise Changed
    return compare(found[one][0], *found[other], config.weights)


def matches_of(ctx: Context, candidate_id: int, config: MatchingConfig) -> dict[int, Match]:
    """With everyone who could be the same person."""
    if not (found := facts_of(ctx, [candidate_id], config.most_sharers, of=candidate_id)):
        return {}
    person, _ = found[candidate_id]
    ids = shortlist(ctx, person)
    others = facts_of(ctx, ids, config.most_sharers, of=candidate_id) if ids else {}
    return {id: compare(person, other, trigram, config.weights) for id, (other, trigram) in others.items()}


def pair_columns(one: int, other: int, match: Match, config: MatchingConfig) -> dict[str, Any]:
    return {
        "candidate_a_id": min(one, other),
        "candidate_b_id": max(one, other),
        "match_score": match.score,
        "signals": [signal.model_dump() for signal in match.signals],
        "detector_name": DETECTOR,
        "detector_version": DETECTOR_VERSION,
        "matching_config_version_id": config.id,
    }


def _store(ctx: Context, candidate_id: int, matches: dict[int, Match], config: MatchingConfig) -> None:
    """A pair that someone has reviewed is left alone, under whichever records it was reviewed."""
    known = {row.other_id: row for row in ctx.all(select(PairRow).filter_by(candidate_id=candidate_id))}
    is_open = StoredPair.state == "open"
    for other_id, match in sorted(matches.items()):
        pair = known.get(other_id)
        if pair and pair.state != "open":
            continue
        if match.score >= config.flag_from:
            columns = pair_columns(candidate_id, other_id, match, config)
            found = {name: value for name, value in columns.items() if not name.startswith("candidate_")}
            records = [StoredPair.candidate_a_id, StoredPair.candidate_b_id]
            flag = insert(StoredPair).values(columns)
            ctx.session.execute(flag.on_conflict_do_update(index_elements=records, set_=found, where=is_open))
        elif pair:
            is_ours = StoredPair.detector_name == DETECTOR  # An import flags pairs too.
            ctx.session.execute(delete(StoredPair).where(StoredPair.id == pair.pair_id, is_open, is_ours))
