from collections.abc import Iterator

from intents.blocks import Action, Choice, Link, Row, action
from intents.catalogue.candidates import role_of
from intents.filters import facet_label, filters_of, search_page
from intents.forms import label_of
from intents.registry import Confirm, Drawn, Read
from intents.wording import Viewer, counted, duration, lead, note, shown_of, table
from services.search.dto import Hit, Hits, Lookalike, Lookalikes, RankingChange, Wanted
from services.search.service import configure_ranking, find_similar, prepare_search, search_candidates

_WORTH_NARROWING = 5
_FACETS_OFFERED = ("skills", "location", "min_years", "stage", "tags")


def how_many(found: Hits) -> str:
    matches = counted(found.total, "person matches", "people match")
    return f"About {matches}" if found.is_total_estimated else matches


def pieces_of(hit: Hit) -> Iterator[tuple[str, bool]]:
    """The snippet in pieces, each with whether it is highlighted."""
    text, reached = hit.snippet or "", 0
    for start, end in hit.highlights:
        yield from ((text[reached:start], False), (text[start:end], True))
        reached = end
    yield text[reached:], False


def _hits(found: Hits, viewer: Viewer) -> Drawn:
    yield lead(_headline(found))
    if filters := filters_of(found):
        yield note("Filters: " + " · ".join(label for label, _ in filters))
    rows = (
        Row(
            cells=[str(hit.candidate), role_of(hit), hit.location or "", _years(hit.experience_months)],
            detail=_why(hit),
            action=action("Show", "candidate.show", candidate=hit.candidate.code),
        )
        for hit in found.hits
    )
    yield table(["Candidate", "Role", "Location", "Experience"], rows, found.offset + 1)
    if found.by_meaning:
        lacking = counted(found.by_meaning, "CV lacks", "CVs lack")
        yield note(
            f"{lacking} those words but read as if about the same. Put words in quotation marks to insist on them."
        )
    changes = [*_narrowings(found), *(_search(f"Remove: {label}", rest) for label, rest in filters)]
    yield Choice(options=changes) if changes and not found.offset else None
    yield Link(label="Open the search page", path=search_page(found.wanted))


def _headline(found: Hits) -> str:
    what = f" “{found.query}”" if found.query else ""
    shown = shown_of(len(found.hits), found.total, found.offset)
    if found.corrected_query:
        return f"Nobody matches{what}. {how_many(found)} “{found.corrected_query}”.{shown}"
    if not found.total or found.is_approximate:
        return f"Nobody matches{what}." + (" These names are close." if found.total else "")
    if not found.wanted.given():
        return f"You can see {counted(found.total, 'person', 'people')}.{shown}"
    return f"{how_many(found)}{what}.{shown}"


def _why(hit: Hit) -> str | None:
    """Guillemets highlight in any channel, without markup."""
    marked = "".join(f"«{text}»" if is_marked else text for text, is_marked in pieces_of(hit))
    return f"{'Close in meaning: ' * hit.is_by_meaning}“{marked}”" if marked else None


def _years(months: int | None) -> str:
    return duration(months and (months // 12 * 12 or months))


def _narrowings(found: Hits) -> Iterator[Action]:
    """Of each facet, the value that comes nearest to halving the list."""
    for facet in found.facets if found.total >= _WORTH_NARROWING else ():
        fewer = [each for each in facet.values if each.count < found.total]
        if facet.argument in _FACETS_OFFERED and fewer:
            best = min(fewer, key=lambda each: abs(each.count - found.total / 2))
            count = f"{'about ' * found.are_facets_estimated}{best.count:,}"
            label = f"{facet_label(facet.argument, best)} ({count})"
            yield _search(label, found.wanted.narrowed(facet.argument, best.value))


def _search(label: str, wanted: Wanted) -> Action:
    return action(label, "candidate.search", **wanted.given())


def _saving(found: Hits) -> list[Action]:
    is_worth_it = found.wanted.given() and found.total > 1 and not (found.corrected_query or found.is_approximate)
    return [action("Save this search", "segment.save", **found.wanted.given())] if is_worth_it else []


def _lookalikes(found: Lookalikes, viewer: Viewer) -> Drawn:
    yield lead(f"These people are most like {found.like}." if found.people else f"I found nobody like {found.like}.")
    rows = (
        Row(
            cells=[str(each.candidate), role_of(each), each.location or "", _years(each.experience_months)],
            detail=_in_common(each),
            action=action("Show", "candidate.show", candidate=each.candidate.code),
        )
        for each in found.people
    )
    yield table(["Candidate", "Role", "Location", "Experience"], rows, 1)
    compared = "their CVs' meaning, skills and titles" if found.is_by_meaning else "skills and titles only"
    yield note(f"Compared by {compared}. Likeness says nothing of who is better.")


def _in_common(person: Lookalike) -> str:
    reasons = [f"also has {', '.join(person.shared_skills[:8])}"] * bool(person.shared_skills)
    reasons += ["a similar title"] * person.has_similar_title + ["describes similar work"] * person.has_similar_cv
    text = "; ".join(reasons)
    return text[0].upper() + text[1:]


def _weights(change: RankingChange, viewer: Viewer) -> Drawn:
    rows = (
        Row(cells=["CV" if name == "cv" else label_of(name), str(change.before[name]), str(weight)])
        for name, weight in change.after.items()
    )
    yield table(["Weight", "Before", "After"], rows)


Read(
    "candidate.search",
    search_candidates,
    prepare=prepare_search,
    title="Search for people",
    example="find people in London who know Kafka",
    show=_hits,
    next_steps=_saving,
)
Read(
    "candidate.similar",
    find_similar,
    title="Find similar people",
    example="find more people like CAN-5001",
    show=_lookalikes,
)
Confirm(
    "search.configure",
    configure_ranking,
    title="Change how search is ranked",
    example="set the search weight of recency to 20",
    ask=lambda change: f"Rank everyone's searches by these weights, as version {change.version}?",
    done=lambda change: f"Searches are now ranked by version {change.version}.",
    show=_weights,
)
