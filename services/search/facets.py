"""What the matches have in common, counted as each filter would count it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Select, func, literal, null, select, union_all

from services.candidate.dto import EducationLevel
from services.config.dto import Skill, Vocabulary
from services.kernel.access import Subject
from services.kernel.permissions import Permission
from services.search.dto import MAX_NAMES, Facet, FacetValue
from services.search.matching import Matching, one_of
from services.search.models import FACET, LABEL, Applied

_ORDER = ("skills", "location", "min_years", "stage", "job", "tags", "pool", "education", "languages", "status")
_MOST_VALUES = 8
_YEARS = (2, 5, 10, 15)
_LONGEST_VALUE = 200

People = dict[str, set[int]]


def facets_of(found: Matching, sample: list[int], total: int, vocabulary: Vocabulary) -> list[Facet]:
    """Counts are scaled up from the sample to the total."""
    if not sample:
        return []
    rows = union_all(*_sources(found, sample)).subquery().c
    grouped = select(rows.facet, rows.value, func.max(rows.title), func.array_agg(rows.candidate_id))
    usable = func.length(rows.value) <= _LONGEST_VALUE
    having: dict[str, People] = defaultdict(dict)
    titles = {}
    for facet, value, title, people in found.ctx.session.execute(grouped.where(usable).group_by(*rows[:2])):
        if value.isprintable():
            having[facet][value], titles[facet, value] = set(people), title
    facets = []
    for name in _ORDER:
        chosen = getattr(found.wanted, name)
        if chosen and (name == "pool" or (isinstance(chosen, list) and len(chosen) == MAX_NAMES)):
            continue
        taken = {str(each).casefold() for each in (chosen if isinstance(chosen, list) else [chosen])}
        values = [
            FacetValue(value=value, title=titles.get((name, value)), count=round(len(people) * total / len(sample)))
            for value, people in _as_filtered(name, having[name], vocabulary)
            if people and value.casefold() not in taken and not (chosen and len(people) == len(sample))
        ]
        facets += [Facet(argument=name, values=values[:_MOST_VALUES])] if values else []
    return facets


def _sources(found: Matching, sample: list[int]) -> Iterator[Select[*tuple[Any, ...]]]:
    ctx = found.ctx
    yield select(FACET.c.facet, FACET.c.value, null().label("title"), FACET.c.candidate_id).where(
        one_of(FACET.c.candidate_id, sample)
    )
    if ctx.actor.can(Permission.READ_PIPELINE):
        applied = select(Applied.candidate_id, Applied.job_code, Applied.job_title, Applied.stage, Applied.status)
        its = applied.where(found.applications_of(sample)).cte().c
        is_in_its_stage = its.status.in_([found.wanted.status] if found.wanted.status else ["active", "hired"])
        yield select(literal("job"), its.job_code, its.job_title, its.candidate_id)
        yield select(literal("stage"), its.stage, null(), its.candidate_id).where(is_in_its_stage)
        yield select(literal("status"), its.status, null(), its.candidate_id)
    if ctx.actor.can(Permission.USE_POOLS):
        visible = ctx.visible(Subject.CANDIDATE, LABEL.c.candidate_id, Permission.USE_POOLS)
        labelled = select(func.replace(LABEL.c.kind, "tag", "tags"), LABEL.c.label, null(), LABEL.c.candidate_id)
        yield labelled.where(one_of(LABEL.c.candidate_id, sample), visible)


def _as_filtered(name: str, having: People, vocabulary: Vocabulary) -> list[tuple[str, set[int]]]:
    """A filter also finds those with more years, a higher degree, or a skill that implies the one asked for."""

    def anyone_with(values: Iterator[str] | list[str]) -> set[int]:
        return set().union(*(having.get(value, ()) for value in values))

    if name == "min_years":
        return [(str(least), anyone_with(years for years in having if int(years) >= least)) for least in _YEARS]
    if name == "education":
        levels = [level.value for level in EducationLevel]
        return [(level, anyone_with(levels[index:])) for index, level in enumerate(levels) if level in having]
    if name == "skills":
        commonest = sorted(having, key=lambda label: (-len(having[label]), label))[: _MOST_VALUES * 4]
        implying = {label: vocabulary.implying(Skill(label, ())) for label in commonest}
        having = {label: anyone_with([label, *(each.label for each in implying[label])]) for label in commonest}
    return sorted(having.items(), key=lambda each: (-len(each[1]), each[0]))
