import re
from typing import Any

from anyascii import anyascii
from sqlalchemy import ColumnElement, Select, column, func, literal_column, select, table, text

from services.candidate.contacts import last_digits
from services.candidate.dto import Hit, Hits, SearchCandidates
from services.candidate.models import Candidate, CandidateEmail, CandidatePhone, CurrentCv, SearchRow
from services.candidate.reading import summary_of
from services.kernel.access import Subject
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.orm import named_by
from services.kernel.permissions import Permission

_PHONE = re.compile(r"[+(]*(?:\d[ ()./-]*){7,}")
_SNIPPET_LENGTH = 140
_APPLICATION = table("v_application", *map(column, ("id", "candidate_id", "job_public_id", "job_code")), schema="app")


@query(Permission.READ_CANDIDATES)
def search_candidates(ctx: Context, args: SearchCandidates) -> Hits:
    """Find people by name, contact details, title, skills or anything in their CV."""
    ids, total = _page(ctx, args, _by_contact(args.query) if _is_contact(args.query) else _by_words(ctx, args.query))
    is_approximate = not total and not _is_contact(args.query)
    if is_approximate:
        ids, total = _page(ctx, args, _by_similar_name(args.query))
    rows = select(Candidate, CurrentCv.text).outerjoin(CurrentCv, CurrentCv.candidate_id == Candidate.id)
    found = {person.id: (person, cv) for person, cv in ctx.session.execute(rows.where(Candidate.id.in_(ids)))}
    hits = [
        Hit(**dict(summary_of(person)), snippet=_snippet(cv, args.query)) for person, cv in map(found.__getitem__, ids)
    ]
    return Hits(query=args.query, hits=hits, total=total, offset=args.offset, is_approximate=is_approximate)


def _page(ctx: Context, args: SearchCandidates, ranked: Select[int]) -> tuple[list[int], int]:
    candidate_id = ranked.selected_columns[0]
    ranked = ranked.where(ctx.visible(Subject.CANDIDATE, candidate_id))
    if args.job:
        applied = _APPLICATION.c
        on_job = named_by(args.job, applied.job_public_id, applied.job_code)
        applicants = select(applied.candidate_id).where(on_job, ctx.visible(Subject.APPLICATION, applied.id))
        ranked = ranked.where(candidate_id.in_(applicants))
    ids = list(ctx.session.scalars(ranked.offset(args.offset).limit(args.limit)))
    is_last_page = len(ids) < args.limit and (ids or not args.offset)
    return ids, args.offset + len(ids) if is_last_page else ctx.count(ranked)


def _is_contact(words: str) -> bool:
    return bool(_PHONE.fullmatch(words)) or ("@" in words and " " not in words)


def _by_contact(value: str) -> Select[int]:
    if "@" in value:
        reached = select(CandidateEmail.candidate_id).filter_by(address_normalised=value.lower())
    else:
        reached = select(CandidatePhone.candidate_id).filter_by(last_digits=last_digits(value))
    return select(Candidate.id).where(Candidate.id.in_(reached)).order_by(Candidate.id)


def _by_words(ctx: Context, words: str) -> Select[int]:
    # For a common word the planner prefers reading every CV's vector, which is ten times slower than the index.
    ctx.session.execute(text("SET LOCAL enable_seqscan = off"))
    words = re.sub(r"\bnot\s+", "-", re.sub(r"\s+and\s+", " ", words, flags=re.I), flags=re.I)
    wanted: ColumnElement[Any] = func.websearch_to_tsquery(literal_column("'app.cv'"), func.app.searchable(words))
    matches = select(SearchRow.candidate_id).where(SearchRow.document.op("@@")(wanted))
    return matches.order_by(func.ts_rank(SearchRow.summary, wanted).desc(), SearchRow.candidate_id.desc())


def _by_similar_name(name: str) -> Select[int]:
    wanted = func.app.normalise(name)
    similar = select(Candidate.id).where(Candidate.name_normalised.op("%")(wanted))
    return similar.order_by(func.similarity(Candidate.name_normalised, wanted).desc(), Candidate.id)


def _snippet(cv: str | None, words: str) -> str | None:
    """The line of the CV that has the most of the words."""
    stems = [word[: max(4, len(word) - 3)] for word in re.findall(r"[\w+#]+", anyascii(words).lower())]
    pattern = re.compile("|".join(rf"(?<!\w){re.escape(stem)}" for stem in stems) or "$^")
    best = max(
        (cv or "").splitlines(),
        key=lambda line: len(set(pattern.findall(anyascii(line).lower()))),
        default="",
    )
    if not (first := pattern.search(anyascii(best).lower())):
        return None
    start = max(0, min(first.start() - 40, len(best) - _SNIPPET_LENGTH))
    end = start + _SNIPPET_LENGTH
    return ("…" if start else "") + best[start:end].strip() + ("…" if end < len(best) else "")
