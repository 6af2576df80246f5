from sqlalchemy import func, select

from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.dto import CandidateName
from services.kernel.errors import Conflict, Invalid
from services.kernel.permissions import Permission
from services.talent_pool.dto import Reverse, TagCount, Tagging, TagPeople
from services.talent_pool.finding import in_scope, key_of, people_in, refuse_trait, they_are
from services.talent_pool.models import Tag

_MOST_COUNTED = 40


@command(Permission.USE_POOLS)
def tag_people(ctx: Context, args: TagPeople) -> Tagging:
    """Put tags on one or more candidates, or take them off."""
    people = people_in(ctx, args)
    if not people:
        raise Invalid("candidate", "Which candidate?")
    labels = {key_of(ctx, label): label for label in args.tags}
    theirs = select(Tag).filter_by(deleted_at=None).where(Tag.candidate_id.in_(person.pk for person in people))
    held = ctx.all(theirs.where(Tag.label_key.in_(labels)))
    changed = [_end(ctx, tag) for tag in held] if args.remove else _add(ctx, people, labels, held)
    touched = {tag.candidate_id for tag in changed}
    if not changed:
        raise Conflict(f"{they_are(people)} {'not' if args.remove else 'already'} tagged that way.")
    tagging = Tagging(
        tags=list({tag.label_key: tag.label for tag in changed}.values()),
        is_removal=args.remove,
        people=[person for person in people if person.pk in touched],
        unchanged=[person for person in people if person.pk not in touched],
    )
    codes = [person.code for person in tagging.people]
    ctx.undo_with(Reverse(summary="The tags are as they were", candidates=codes, tags=[tag.id for tag in changed]))
    return tagging


def count_tags(ctx: Context) -> list[TagCount]:
    """The most used."""
    used = select(func.min(Tag.label), func.count()).where(
        Tag.deleted_at.is_(None), Tag.candidate_id.in_(in_scope(ctx))
    )
    rows = ctx.session.execute(
        used.group_by(Tag.label_key).order_by(func.count().desc(), Tag.label_key).limit(_MOST_COUNTED)
    )
    return [TagCount(tag=tag, people=people) for tag, people in rows]


def _add(ctx: Context, people: list[CandidateName], labels: dict[str, str], held: list[Tag]) -> list[Tag]:
    added, already = [], {(tag.candidate_id, tag.label_key) for tag in held}
    for key, label in labels.items():
        refuse_trait(label)
        in_use = select(Tag.label).filter_by(label_key=key, deleted_at=None).where(Tag.candidate_id.in_(in_scope(ctx)))
        spelling = ctx.session.scalar(in_use.limit(1)) or label
        added += [
            ctx.add(Tag(candidate_id=each.pk, label=spelling)) for each in people if (each.pk, key) not in already
        ]
    return added


def _end(ctx: Context, tag: Tag) -> Tag:
    ctx.lock(Tag, tag.id).deleted_at = func.now()
    return tag
