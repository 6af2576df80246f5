import re
from typing import Any

from anyascii import anyascii
from sqlalchemy import (
    ColumnElement,
    Select,
    SQLColumnExpression,
    Subquery,
    cast,
    column,
    func,
    literal,
    literal_column,
    select,
    table,
    text,
)
from sqlalchemy.dialects.postgresql import TSQUERY

from services.candidate.service import (
    Candidate,
    CandidateEmail,
    CandidatePhone,
    CurrentCv,
    SearchRow,
    last_digits,
    summary_of,
)
from services.config.dto import Skill, bundled_vocabulary
from services.kernel.access import Subject
from services.kernel.command import query
from services.kernel.context import Caller, Context
from services.kernel.errors import Invalid
from services.kernel.orm import named_by
from services.kernel.permissions import Permission
from services.search.dto import Hit, Hits, Meaning, Near, SearchCandidates, Wanted

_PHONE = re.compile(r"[+(]*(?:\d[ ()./-]*){7,}")
_CODE = re.compile(r"CAN[- ]?(\d+)", re.I)
_LONGEST_ALIAS = 4
_SNIPPET_LENGTH = 140
_APPLICATION = table("v_application", *map(column, ("id", "candidate_id", "job_public_id", "job_code")), schema="app")
_PARSE = text("SELECT CAST(websearch_to_tsquery('app.cv', app.searchable(:words)) AS text)")
_WIDEN = text("""
    SELECT CAST(ts_rewrite(CAST(:parsed AS tsquery), alias, alias || label) AS text)
    FROM websearch_to_tsquery('app.cv', app.searchable(:alias)) AS alias,
         to_tsquery('app.cv', quote_literal(app.searchable(:label)) || :weight) AS label
""")
_FOLLOWED_BY = re.compile(r"<(?:-|\d+)>")
# For a common word the planner prefers reading every CV's vector, which is ten times slower than the index.
# A plan that is reused for other words parses them again for every row.
_PLANNING = text(
    "SELECT set_config('enable_seqscan', 'off', true), set_config('plan_cache_mode', 'force_custom_plan', true)"
)


@query(Permission.READ_CANDIDATES)
def search_candidates(ctx: Context, args: SearchCandidates) -> Hits:
    """Find people by name, code, contact details, title, skills or anything in their CV."""
    ctx.session.execute(_PLANNING)
    if not args.query:
        raise Invalid("query", "What should I search for?")
    exact = _by_identifier(ctx, args)
    ids, total = _page(ctx, args, _by_words(ctx, args) if exact is None else exact)
    is_approximate = not total and exact is None
    if is_approximate:
        ids, total = _page(ctx, args, _by_similar_name(ctx, args))
    rows = select(Candidate, CurrentCv.text).outerjoin(CurrentCv, CurrentCv.candidate_id == Candidate.id)
    found = {person.id: (person, cv) for person, cv in ctx.session.execute(rows.where(Candidate.id.in_(ids)))}
    words = " ".join([args.query, *(skill.label for skill in _aliases_in(args.query).values())])
    hits = [Hit(**dict(summary_of(person)), snippet=_snippet(cv, words)) for person, cv in map(found.__getitem__, ids)]
    return Hits(query=args.query, hits=hits, total=total, offset=args.offset, is_approximate=is_approximate)


def people_matching(ctx: Context, wanted: Wanted) -> Select[int]:
    """The ids of everyone whom the actor may see and who has the words and meets the filters."""
    if not wanted.query:
        return select(Candidate.id).where(_in_scope(ctx, wanted, Candidate.id))
    return select(_by_words(ctx, wanted).subquery().c.candidate_id)


def meaning_of(caller: Caller, text: str) -> Meaning | None:
    """For a `prepare` step. None without the embedding model."""
    return None


def nearest_people(ctx: Context, meaning: Meaning, among: Select[int], limit: int) -> list[Near]:
    """Nearest first, of those in `among` whom the actor may see and whose CV is embedded."""
    return []


def _page(ctx: Context, args: SearchCandidates, matches: Select[int, float]) -> tuple[list[int], int]:
    """`matches` gives ids and their relevance. They are ranked and counted in one pass."""
    candidate_id, relevance = _first(matches).c
    ranked = select(candidate_id, func.count().over()).order_by(relevance.desc(), candidate_id.desc())
    page = ctx.session.execute(ranked.offset(args.offset).limit(args.limit)).all()
    if not page:
        return [], ctx.count(matches) if args.offset else 0
    return [row[0] for row in page], page[0][1]


def _in_scope(ctx: Context, args: Wanted, candidate_id: SQLColumnExpression[int]) -> ColumnElement[bool]:
    visible = ctx.visible(Subject.CANDIDATE, candidate_id)
    if not args.job:
        return visible
    applied = _APPLICATION.c
    on_job = named_by(args.job, applied.job_public_id, applied.job_code)
    return visible & candidate_id.in_(
        select(applied.candidate_id).where(on_job, ctx.visible(Subject.APPLICATION, applied.id))
    )


def _first(rows: Select[*tuple[Any, ...]]) -> Subquery:
    """Keeps the planner from merging these rows' conditions with those applied to them afterwards."""
    return rows.offset(literal_column("0")).subquery()


def _by_identifier(ctx: Context, args: Wanted) -> Select[int, float] | None:
    assert args.query
    if code := _CODE.fullmatch(args.query):
        reached = select(Candidate.id).filter_by(reference_code=f"CAN-{code[1]}").correlate(None)
    elif "@" in args.query and " " not in args.query:
        reached = select(CandidateEmail.candidate_id).filter_by(address_normalised=args.query.lower())
    elif _PHONE.fullmatch(args.query):
        reached = select(CandidatePhone.candidate_id).filter_by(last_digits=last_digits(args.query))
    else:
        return None
    return select(Candidate.id, literal(1.0)).where(Candidate.id.in_(reached), _in_scope(ctx, args, Candidate.id))


def _by_words(ctx: Context, args: Wanted) -> Select[int, float]:
    """The index first, then the scope. Only a phrase needs whole CVs read, which is slow, so that comes last."""
    assert args.query
    words = re.sub(r"\bnot\s+", "-", re.sub(r"\s+and\s+", " ", args.query, flags=re.I), flags=re.I)
    parsed: str = ctx.session.scalars(_PARSE, {"words": words}).one()
    for alias, skill in _aliases_in(words).items():
        # Skills are indexed by label, with weight C. "Golang" must not find every "go".
        weight = ":C" if skill.is_ordinary_word else ""
        widened = {"parsed": parsed, "alias": alias, "label": skill.label, "weight": weight}
        parsed = ctx.session.scalars(_WIDEN, widened).one()
    # Where something is ruled out, ignoring the order of words could lose a match.
    in_any_order = parsed if "!" in parsed else _FOLLOWED_BY.sub("&", parsed)
    wanted = cast(parsed, TSQUERY)
    rows = _first(select(SearchRow).where(SearchRow.document.bool_op("@@")(cast(in_any_order, TSQUERY)))).c
    rows = _first(select(*rows).where(_in_scope(ctx, args, rows.candidate_id))).c
    matches = select(rows.candidate_id, func.ts_rank(rows.summary, wanted))
    if in_any_order == parsed:
        return matches
    return matches.where(rows.summary.bool_op("@@")(wanted) | rows.document.bool_op("@@")(wanted))


def _aliases_in(query: str) -> dict[str, Skill]:
    """The skills that it calls by another name than their label, outside quotation marks."""
    words = [word.lstrip("-") for word in re.sub(r'"[^"]*"|[,;()]', " ", query).lower().split()]
    runs = (words[start : start + 1 + more] for start in range(len(words)) for more in range(_LONGEST_ALIAS))
    named = {name: bundled_vocabulary().get(name) for name in map(" ".join, runs)}
    return {name: skill for name, skill in named.items() if skill and skill.label.lower() != name}


def _by_similar_name(ctx: Context, args: Wanted) -> Select[int, float]:
    wanted = func.app.normalise(args.query)
    likeness = func.similarity(Candidate.name_normalised, wanted)
    rows = _first(select(Candidate.id, likeness).where(Candidate.name_normalised.bool_op("%")(wanted))).c
    return select(*rows).where(_in_scope(ctx, args, rows.id))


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
