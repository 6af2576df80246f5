"""Putting adverts up and taking them down."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple, cast

from sqlalchemy import func, select

from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.dto import JobName
from services.kernel.errors import Conflict, Invalid
from services.kernel.permissions import Permission
from services.posting.dto import OWN_SITE, PLACES, Destination, JobAdvertised, PostingChange, Publish, Withdraw
from services.posting.listing import view_postings
from services.posting.models import Posting
from services.posting.wording import reads_differently, wording_of
from services.requisition.service import current_version_id, load_job, require_open, terms_of


class Place(NamedTuple):
    destination: Destination
    board: str | None = None

    def __str__(self) -> str:
        return self.board or PLACES[self.destination]

    def key(self, job: JobName) -> str:
        """A link that has been handed out works again whenever the job is advertised there again."""
        where = "" if self.destination in OWN_SITE else str(self).casefold()
        return hashlib.sha256(f"{job.id} {where}".encode()).hexdigest()[:10]


@command(Permission.PUBLISH)
def publish_posting(ctx: Context, args: Publish) -> PostingChange:
    """Advertise a job's approved version on the careers site, to staff only, or on job boards."""
    job = load_job(ctx, args.job)
    require_open(ctx, job.pk)
    version_id = current_version_id(ctx, job.pk) or 0
    terms, standing = terms_of(ctx, version_id), standing_postings(ctx, job.pk)
    if args.show_pay and not terms.salary:
        raise Conflict(f"{job} has no pay band to show. Add one to the job and have it approved first.")
    places = _named(args) or _to_refresh(ctx, job, standing)
    _require_rights(ctx, job, places)
    is_internal = Place("internal") in places
    if is_internal and len(places) > 1:
        raise Invalid("destinations", "An advert for staff only cannot also be public. Which should it be?")
    displaced = [each for each in standing if (each.destination == "internal") != is_internal]
    _require_rights(ctx, job, map(place_of, displaced))
    end(ctx, displaced, "withdrawn")
    added = [id for place in places if (id := _put_up(ctx, job, version_id, place, args.show_pay, standing))]
    if not added:
        raise Conflict(f"{job} is already advertised on {' and '.join(map(str, places))}, in its current words.")
    ctx.emit(advertised := JobAdvertised(job.pk))
    published = view_postings(ctx, added)
    return PostingChange(
        job=job,
        published=published,
        taken_down=view_postings(ctx, [each.id for each in displaced]),
        questions=[each.wording for each in terms.questions],
        hides_pay=bool(terms.salary) and not any(each.advert.pay for each in published),
        follow_up=advertised.follow_up,
    )


@command(Permission.PUBLISH)
def withdraw_posting(ctx: Context, args: Withdraw) -> PostingChange:
    """Take a job's adverts down. The job stays open, and those who have applied are not affected."""
    job, places = load_job(ctx, args.job), _named(args)
    keys = {place.key(job) for place in places}
    chosen = [each for each in standing_postings(ctx, job.pk) if not keys or each.key in keys]
    if not chosen:
        raise Conflict(f"{job} is not advertised{f' on {places[0]}' if places else ''}.")
    end(ctx, chosen, "withdrawn")
    return PostingChange(job=job, taken_down=view_postings(ctx, [each.id for each in chosen]))


def standing_postings(ctx: Context, job_id: int) -> list[Posting]:
    """Live or paused. A preview is shown again if they differ by the time that it is confirmed."""
    ids = ctx.session.scalars(select(Posting.id).filter_by(job_id=job_id, ended_at=None).order_by(Posting.id))
    return [ctx.lock(Posting, id) for id in ids.all()]


def place_of(posting: Posting) -> Place:
    return Place(cast(Destination, posting.destination), posting.board)


def end(ctx: Context, postings: Iterable[Posting], why: str) -> None:
    for posting in postings:
        posting.ended_at, posting.ended_as = func.now(), why
    ctx.session.flush()


def _named(args: Publish | Withdraw) -> list[Place]:
    if "other_board" in args.destinations and not args.board:
        raise Invalid("board", "Which job board?")
    places = [Place(each) for each in args.destinations if each != "other_board"]
    if args.board:
        known = (Place(each) for each in PLACES if each == args.board.casefold())
        places.append(next(known, Place("other_board", args.board)))
    return list(dict.fromkeys(places))


def _to_refresh(ctx: Context, job: JobName, standing: list[Posting]) -> list[Place]:
    places = [place for place in map(place_of, standing) if place.destination in OWN_SITE or _may_use_boards(ctx, job)]
    return places or [Place("careers_site")]


def _may_use_boards(ctx: Context, job: JobName) -> bool:
    jobs_with = ctx.job_scopes()
    jobs = jobs_with(Permission.POST_TO_BOARDS)
    return jobs is None or job.pk in jobs


def _require_rights(ctx: Context, job: JobName, places: Iterable[Place]) -> None:
    if any(place.destination not in OWN_SITE for place in places):
        load_job(ctx.under(Permission.POST_TO_BOARDS), job.code)


def _put_up(
    ctx: Context, job: JobName, version_id: int, place: Place, show_pay: bool | None, standing: list[Posting]
) -> int | None:
    """None if the same words are there already."""
    key = place.key(job)
    before = next((each for each in standing if each.key == key and not each.ended_as), None)
    shows_pay = bool(before and before.shows_pay) if show_pay is None else show_pay
    if before:
        is_reworded = reads_differently(ctx, before.job_version_id, version_id, shows_pay=shows_pay)
        if shows_pay == before.shows_pay and not is_reworded:
            return None
        end(ctx, [before], "replaced")
    words = wording_of(ctx, version_id, shows_pay=shows_pay)
    posting = Posting(key=key, job_id=job.pk, job_version_id=version_id, shows_pay=shows_pay, **place._asdict())
    posting.must_have, posting.nice_to_have = words.must_have, words.nice_to_have
    return ctx.add(posting).id
