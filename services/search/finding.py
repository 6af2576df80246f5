"""One search: words and filters first, then a corrected spelling or similar names, and meaning beside them."""

from dataclasses import dataclass, field, replace

from sqlalchemy import Select, select

from services.config.dto import Vocabulary, protected_trait_in
from services.config.service import current_vocabulary
from services.kernel.command import query
from services.kernel.context import Caller, Context
from services.kernel.permissions import Permission
from services.search.dto import Hit, Hits, Meaning, Near, PreparedSearch, SearchCandidates, Standing, Wanted
from services.search.facets import facets_of
from services.search.interpreting import interpreted
from services.search.matching import Matching, identifier_in, matches, matching, one_of
from services.search.meaning import meaning_of, nearest_people
from services.search.models import Applied, Cv, Entry, Person, Ranking
from services.search.ranking import Survey, current_ranking, ranked_in_full, survey, the_rest
from services.search.snippets import Highlighter
from services.search.spelling import corrected, similar_names, unknown_words
from services.search.syntax import is_only_words
from services.search.terms import quoted, skill_at

CLOSE_ENOUGH = 0.38
_WITHIN_OF_THE_NEAREST = 0.1
_MOST_BY_MEANING = 20
_LONGEST_NAME = 4
_SKILLS_SHOWN = 12


@dataclass(frozen=True)
class _Results:
    found: Matching
    surveyed: Survey
    near: dict[int, Near] = field(default_factory=dict)
    are_names: bool = False

    @property
    def by_meaning(self) -> list[int]:
        return [person for person in self.near if person not in self.surveyed.best]


def prepare_search(caller: Caller, args: SearchCandidates) -> PreparedSearch:
    """Turns a plain request into filters, and embeds the words that are left."""
    with caller.transaction("candidate.search") as ctx:
        _, vocabulary = current_vocabulary(ctx)
        wanted = interpreted(ctx, args, vocabulary)
        words = wanted.query or ""
        is_described = _describes_someone(words, vocabulary) and current_ranking(ctx).meaning
        unknown = unknown_words(ctx, words, vocabulary) if is_described and " " not in words else None
    is_a_keyword = unknown == []
    meaning = meaning_of(caller, words) if is_described and not is_a_keyword else None
    return PreparedSearch(**wanted.given(), limit=args.limit, offset=args.offset, meaning=meaning, unknown=unknown)


@query(Permission.READ_CANDIDATES)
def search_candidates(ctx: Context, args: PreparedSearch) -> Hits:
    """Find people by name, code, contact details, skills, place, experience or anything in their CV."""
    wanted, (_, vocabulary), ranking = Wanted(**args.given()), current_vocabulary(ctx), current_ranking(ctx)
    results = _search(matching(ctx, wanted, vocabulary), args, ranking, vocabulary)
    found, surveyed, by_meaning = results.found, results.surveyed, results.by_meaning
    page = _page(results, ranking, args.offset, args.limit + 1)
    has_more, seen = len(page) > args.limit, args.offset + len(page)
    total, is_estimated = surveyed.total + len(by_meaning), surveyed.is_estimated
    if is_estimated and (page or not args.offset):
        total, is_estimated = max(total, seen) if has_more else seen, has_more
    sample = [] if results.are_names else [*surveyed.sample, *by_meaning]
    return Hits(
        wanted=wanted,
        job_title=found.job.title if found.job else None,
        query=wanted.query,
        hits=_hits(results, page[: args.limit], vocabulary),
        total=total,
        offset=args.offset,
        has_more=has_more,
        by_meaning=len(by_meaning),
        is_total_estimated=is_estimated,
        facets=facets_of(found, sample, total, vocabulary) if total > 1 else [],
        are_facets_estimated=0 < len(sample) < total,
        corrected_query=found.wanted.query if found.wanted.query != wanted.query else None,
        is_approximate=results.are_names,
        ranking_version=ranking.version_no,
    )


def people_matching(ctx: Context, wanted: Wanted) -> Select[int]:
    """The ids of everyone whom the actor may see, who has the words as typed and who meets the filters."""
    _, vocabulary = current_vocabulary(ctx)
    return matching(ctx, interpreted(ctx, wanted, vocabulary), vocabulary).ids()


def _describes_someone(words: str, vocabulary: Vocabulary) -> bool:
    """Meaning must never soften what was asked for exactly: a phrase, an operator, a skill or an identifier."""
    if not is_only_words(words) or identifier_in(words) or protected_trait_in(words):
        return False
    rest = [word for word in words.replace(",", " ").split() if word != "and"]
    while found := skill_at(rest, vocabulary):
        rest = rest[found[1] :]
    return any(map(str.isalpha, "".join(rest)))


def _search(found: Matching, args: PreparedSearch, ranking: Ranking, vocabulary: Vocabulary) -> _Results:
    ctx, words, meaning = found.ctx, found.wanted.query, args.meaning
    results = _Results(found, Survey([], False, [], 0, is_estimated=False) if args.unknown else survey(found, ranking))
    if not words or found.identifier or results.surveyed.has_rest:
        return results
    if results.surveyed.best and (not meaning or _is_a_name(results)):
        return results
    filtered = matching(ctx, found.wanted.without("query", None), vocabulary)
    unknown = [] if results.surveyed.best else args.unknown or unknown_words(ctx, words, vocabulary)
    if mended := corrected(ctx, words, unknown, vocabulary):
        again = matching(ctx, found.wanted.model_copy(update={"query": mended}), vocabulary)
        if (surveyed := survey(again, ranking)).total:
            return _Results(again, surveyed)
    # With a word that nobody has, a misspelt name is likelier than a description.
    ways = (_by_name, _by_meaning) if unknown else (_by_meaning, _by_name)
    return next(filter(None, (way(results, filtered, meaning) for way in ways)), results)


def _by_name(results: _Results, filtered: Matching, _: Meaning | None) -> _Results | None:
    words = results.found.wanted.query or ""
    may_be_a_name = not results.surveyed.best and is_only_words(words) and len(words.split()) <= _LONGEST_NAME
    if may_be_a_name and (names := similar_names(filtered, words)):
        return _Results(results.found, Survey(names, False, names, len(names), is_estimated=False), are_names=True)
    return None


def _by_meaning(results: _Results, filtered: Matching, meaning: Meaning | None) -> _Results | None:
    among = None if filtered.is_everyone else filtered.ids()
    near = nearest_people(filtered.ctx, meaning, among, _MOST_BY_MEANING) if meaning else []
    least = max(CLOSE_ENOUGH, near[0].similarity - _WITHIN_OF_THE_NEAREST) if near else 0
    close = {each.candidate_id: each for each in near if each.similarity >= least}
    return replace(results, near=close) if close else None


def _is_a_name(results: _Results) -> bool:
    in_the_name = " & ".join(f"{quoted(stem)}:A" for stem in results.found.terms.stems)
    named = select(Entry.candidate_id).where(one_of(Entry.candidate_id, results.surveyed.best))
    return bool(results.found.ctx.session.scalar(named.where(matches(Entry.summary, in_the_name)).limit(1)))


def _page(results: _Results, ranking: Ranking, offset: int, limit: int) -> list[int]:
    best, nearness = results.surveyed.best, {person: near.similarity for person, near in results.near.items()}
    if not results.are_names and (best or nearness):
        best = ranked_in_full(results.found, ranking, best, nearness)
    page = best[offset : offset + limit]
    if results.surveyed.has_rest and len(page) < limit:
        page += the_rest(results.found, ranking, results.surveyed, max(0, offset - len(best)), limit - len(page))
    return page


def _hits(results: _Results, page: list[int], vocabulary: Vocabulary) -> list[Hit]:
    found = results.found
    rows = select(Person, Cv.text).outerjoin(Cv, Cv.candidate_id == Person.id).where(one_of(Person.id, page))
    people = {person.id: (person, cv or "") for person, cv in found.ctx.session.execute(rows)}
    highlighter, standings, by_meaning = (
        Highlighter(found.terms, vocabulary),
        _standings(found, page),
        results.by_meaning,
    )
    asked_for = {skill.label for skill in found.terms.skills}
    hits = []
    for person, cv in (people[each] for each in page if each in people):
        if person.id in by_meaning:
            snippet, highlights = highlighter.passage(cv, results.near[person.id].span)
        else:
            snippet, highlights = highlighter.best_line(cv, person.skills, person.display_name)
        hits.append(
            Hit(
                **dict(person.summary()),
                skills=sorted(person.skills, key=lambda label: label not in asked_for)[:_SKILLS_SHOWN],
                matched_skills=[label for label in person.skills if label in asked_for],
                snippet=snippet,
                highlights=highlights,
                is_by_meaning=person.id in by_meaning,
                standing=standings.get(person.id),
            )
        )
    return hits


def _standings(found: Matching, page: list[int]) -> dict[int, Standing]:
    """An active application comes before a later one that has ended."""
    theirs = select(Applied).where(found.applications_of(page))
    return {
        each.candidate_id: Standing(job=each.job_code, job_title=each.job_title, stage=each.stage, status=each.status)
        for each in found.ctx.all(theirs.order_by(Applied.status == "active", Applied.applied_at))
    }
