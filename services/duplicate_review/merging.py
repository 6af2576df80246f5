"""Deciding what a merge does. The database does it, and logs each step: see app.merge_candidates."""

from sqlalchemy import cast, func, select, text
from sqlalchemy.dialects.postgresql import JSONB

from services.candidate.dto import CvChanged
from services.candidate.service import Candidate
from services.duplicate_review.choices import choose_details, named_record
from services.duplicate_review.collisions import settle_collisions
from services.duplicate_review.detection import match_of
from services.duplicate_review.dto import Merge, MergeCandidates, NewReader
from services.duplicate_review.review import find_both, pair_of
from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.errors import Invalid
from services.kernel.permissions import ROLE_PERMISSIONS, Permission

_REASONS = ("Same contact details and work history", "They applied twice", "The candidate confirmed it")
_MOVED = text("""
    SELECT r.noun, count(*) AS moved FROM app.candidate_merge_operation o
    JOIN app.candidate_reference r ON (r.table_name, r.column_name) = (o.target_table, o.column_name)
    WHERE o.merge_id = :id AND o.op_kind = 'reparent_row' AND r.noun IS NOT NULL
      AND app.read_row(o.target_table, o.target_row_pk) ->> r.ended_by IS NULL
    GROUP BY r.noun ORDER BY r.noun
""")
_SEEING_ONLY_ONE = text("""
    WITH reading AS (SELECT * FROM app.role_grant WHERE revoked_at IS NULL AND role_key = ANY (:roles))
    SELECT u.name, min(a.subject_id) FROM app.v_candidate_access a
    JOIN reading g ON g.id = a.grant_id JOIN app.app_user u ON u.id = g.user_id
    WHERE a.subject_id IN (:one, :other) AND NOT EXISTS (
        SELECT FROM reading wide WHERE wide.user_id = u.id AND role_key <> 'interviewer'
                                   AND num_nonnulls(business_unit_id, department_id, job_id) = 0)
    GROUP BY u.id HAVING count(DISTINCT a.subject_id) = 1 ORDER BY u.name, u.id
""")


@command(Permission.MERGE_CANDIDATES)
def merge_candidates(ctx: Context, args: MergeCandidates) -> Merge:
    """Merge two records of one person. Nothing is deleted, and it can be undone at any time."""
    kept, other = find_both(ctx, args.candidate, args.duplicate)
    lock_records(ctx, kept.id, other.id)
    chosen = choose_details(ctx, args, kept, other)
    preferred = named_record(ctx, args, "application_from", kept, other)
    if not args.reason:
        question = f"How do you know that {kept.name} and {other.name} are one person?"
        raise Invalid("reason", question, {reason: reason for reason in _REASONS})
    match, pair = match_of(ctx, kept.id, other.id), pair_of(ctx, kept.id, other.id)
    collisions, superseded = settle_collisions(ctx, [kept.id, other.id], preferred.id if preferred else None)
    new_readers = _new_readers(ctx, kept, other)

    ctx.because(f"{other.reference_code} was merged into {kept.reference_code}")
    changes = cast(chosen.columns, JSONB), cast(superseded, JSONB)
    merge_id = ctx.session.scalar(select(func.app.merge_candidates(kept.id, other.id, args.reason, *changes)))
    merge = Merge(
        candidate=ctx.get(Candidate, kept.id).name,
        duplicate=ctx.get(Candidate, other.id).name,
        reason=args.reason,
        signals=match.signals,
        was_marked_distinct=bool(pair and pair.state == "confirmed_distinct"),
        choices=chosen.choices,
        moved={row.noun: row.moved for row in ctx.session.execute(_MOVED, {"id": merge_id})},
        collisions=collisions,
        new_readers=new_readers,
    )
    ctx.require_as_previewed(merge)
    # Even if the kept CV is as it was, the applications that moved were scored on the other.
    ctx.emit(CvChanged(kept.id))
    return merge


def lock_records(ctx: Context, *ids: int) -> None:
    """So strongly that nothing can be added to them between reading them and changing them."""
    ctx.session.execute(select(Candidate.id).where(Candidate.id.in_(ids)).order_by(Candidate.id).with_for_update())
    for id in ids:
        ctx.lock(Candidate, id)


def _new_readers(ctx: Context, kept: Candidate, other: Candidate) -> list[NewReader]:
    roles = [role.value for role, permissions in ROLE_PERMISSIONS.items() if Permission.READ_CANDIDATES in permissions]
    rows = ctx.session.execute(_SEEING_ONLY_ONE, {"roles": roles, "one": kept.id, "other": other.id})
    return [NewReader(colleague=name, will_see=(other if seen == kept.id else kept).name) for name, seen in rows]
