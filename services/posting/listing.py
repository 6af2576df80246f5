from collections.abc import Sequence
from functools import cache, partial

from sqlalchemy import column, func, select, table

from services.kernel.access import Subject
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.permissions import Permission
from services.posting.dto import Advert, ListPostings, Postings, PostingView
from services.posting.models import AdvertRow, Posting
from services.posting.wording import reads_differently
from services.requisition.service import find_job, job_names, open_jobs

_JOB = table("job", column("id"), column("current_version_id"), schema="app").c
_SUBMISSION = table("submission", column("job_posting_id"), schema="app").c


@query(Permission.READ_JOBS)
def list_postings(ctx: Context, args: ListPostings) -> Postings:
    """List adverts: where each job is published, its link, and how many applied through it."""
    job = find_job(ctx, args.job) if args.job else None
    ids = select(Posting.id).where(Posting.job_id == job.pk if job else ctx.visible(Subject.JOB, Posting.job_id))
    ids = ids if args.history else ids.where(Posting.ended_at.is_(None))
    ids = ids.where(Posting.destination == args.destination) if args.destination else ids
    page = ctx.session.scalars(ids.order_by(Posting.job_id, Posting.id.desc()).offset(args.offset).limit(args.limit))
    views = view_postings(ctx, page.all(), by_wording=args.history)
    advertised = set(ctx.session.scalars(select(Posting.job_id).where(Posting.ended_at.is_(None))))
    missing = [each for each in open_jobs(ctx) if each.pk not in advertised and job in (None, each)]
    return Postings(job=job, postings=views, not_advertised=missing, total=ctx.count(ids), offset=args.offset)


def view_postings(ctx: Context, ids: Sequence[int], *, by_wording: bool = False) -> list[PostingView]:
    """In the order given. Applications are counted over all wordings at an address, unless `by_wording`."""
    rows = {row.id: row for row in ctx.all(select(AdvertRow).where(AdvertRow.id.in_(ids)))}
    jobs = job_names(ctx, {row.job_id for row in rows.values()})
    in_force = dict(ctx.session.execute(select(_JOB.id, _JOB.current_version_id).where(_JOB.id.in_(jobs))).all())
    group = Posting.id if by_wording else Posting.key
    counting = select(group, func.count()).where(_SUBMISSION.job_posting_id == Posting.id, Posting.job_id.in_(jobs))
    counts = dict(ctx.session.execute(counting.group_by(group)).all())
    differs = cache(partial(reads_differently, ctx))
    return [
        PostingView(
            job=jobs[row.job_id],
            advert=(advert := Advert.model_validate(row)),
            url=ctx.caller.runtime.settings.base_url + advert.path,
            version_no=row.version_no,
            ended_at=row.ended_at,
            is_outdated=not row.ended_at and differs(row.job_version_id, in_force[row.job_id], shows_pay=row.shows_pay),
            applications=counts.get(row.id if by_wording else row.key, 0),
        )
        for row in map(rows.__getitem__, ids)
    ]
