"""Which people, and which pool or saved search, someone means."""

from collections.abc import Sequence
from typing import TypeVar

from rapidfuzz import fuzz
from sqlalchemy import Select, column, func, select, table

from services.candidate.service import Candidate
from services.config.dto import trait_spoken_of
from services.kernel.access import Subject
from services.kernel.context import Context
from services.kernel.dto import CandidateName
from services.kernel.errors import Forbidden, Invalid, NotFound
from services.requisition.service import find_job
from services.search.dto import Wanted
from services.search.service import people_matching
from services.talent_pool.dto import Kind, People
from services.talent_pool.models import Group, Membership, Pool, Segment

AnyGroup = TypeVar("AnyGroup", bound=Group)

POOL_MEMBER = table("v_pool_member", column("candidate_id"), column("name"), schema="app")

_NOUNS = ("pool", "talent pool", "bench", "list")
_NEAR = 82
_MOST_OPTIONS = 8


def people_in(ctx: Context, args: People) -> list[CandidateName]:
    """Locked, so that a merge cannot pass by what is added to them."""
    references = [args.candidate] * bool(args.candidate) + args.candidates
    ids = dict.fromkeys(ctx.find(Candidate, reference).id for reference in references if reference)
    locked = {id: ctx.lock(Candidate, id).name for id in sorted(ids)}
    return [locked[id] for id in ids]


def in_scope(ctx: Context) -> Select[int]:
    return select(Candidate.id).where(Candidate.status_key == "active", ctx.visible(Subject.CANDIDATE, Candidate.id))


def pooled(ctx: Context) -> Select[int]:
    return in_scope(ctx).where(Candidate.id.in_(select(POOL_MEMBER.c.candidate_id)))


def members_of(ctx: Context, group: Group) -> Select[int]:
    """The ids of those whom the actor may see."""
    if isinstance(group, Segment):
        wanted = Wanted.model_validate(group.criteria)
        try:
            if wanted.job:
                find_job(ctx, wanted.job)
        except NotFound:
            raise NotFound(f"“{group.name}” searches a job that you cannot see.") from None
        return in_scope(ctx).where(Candidate.id.in_(people_matching(ctx, wanted)))
    members = select(Membership.candidate_id).filter_by(talent_pool_id=group.id, deleted_at=None)
    return in_scope(ctx).where(Candidate.id.in_(members))


def every(ctx: Context, model: type[AnyGroup]) -> list[AnyGroup]:
    return ctx.all(select(model).filter_by(deleted_at=None).order_by(model.name_key))


def every_group(ctx: Context) -> list[Group]:
    return [*every(ctx, Pool), *every(ctx, Segment)]


def kind_of(group: Group) -> Kind:
    return "pool" if isinstance(group, Pool) else "saved search"


def key_of(ctx: Context, label: str) -> str:
    key: str = ctx.session.scalars(select(func.app.label_key(label))).one()
    return key


def called(ctx: Context, name: str, groups: Sequence[AnyGroup]) -> AnyGroup | None:
    """A word such as "pool" may be part of a name, or only stand beside it."""
    key, by_key = key_of(ctx, name), {group.name_key: group for group in groups}
    keys = (key, *(f"{key} {noun}" for noun in _NOUNS), key.removesuffix(" pool"))
    return next((by_key[each] for each in keys if each in by_key), None)


def near(ctx: Context, name: str, groups: Sequence[AnyGroup]) -> list[AnyGroup]:
    """Those that it may be a slip or a short form for, likeliest first."""
    key = key_of(ctx, name)
    likeness = {
        group: max(fuzz.ratio(key, group.name_key), _NEAR * (fuzz.token_set_ratio(key, group.name_key) > 95))
        for group in groups
    }
    return sorted((group for group in groups if likeness[group] >= _NEAR), key=lambda group: -likeness[group])


def find_group(ctx: Context, name: str) -> Group:
    groups = every_group(ctx)
    if found := called(ctx, name, groups):
        return found
    question = "Which do you mean?" if groups else "There are none yet."
    options = as_options(near(ctx, name, groups) or groups)
    raise Invalid("pool", f"There is no pool or saved search called “{name}”. {question}", options)


def as_options(groups: Sequence[Group]) -> dict[str, str]:
    return {group.name: group.name for group in groups[:_MOST_OPTIONS]}


def refuse_trait(label: str) -> None:
    # The refusal is audited, so it does not repeat the label.
    if trait := trait_spoken_of(label):
        raise Forbidden(f"I don't label or group people by {trait}. That must play no part in hiring.")


def they_are(people: Sequence[CandidateName]) -> str:
    return f"{people[0]} is" if len(people) == 1 else "They are"
