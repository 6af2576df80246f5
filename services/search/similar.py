"""People who are like someone. It compares stored vectors, so no model runs."""

from dataclasses import replace

import numpy as np
from pgvector.sqlalchemy import HALFVEC
from sqlalchemy import func, select

from services.ai_orchestration.service import Vectors
from services.candidate.service import find_candidate
from services.config.service import current_vocabulary
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.errors import Conflict
from services.kernel.permissions import Permission
from services.search.dto import FindSimilar, Lookalike, Lookalikes, Meaning, Wanted
from services.search.embedding import MODEL
from services.search.matching import matching, one_of
from services.search.meaning import nearest_people
from services.search.models import VECTOR, Entry, Passage, Person
from services.search.ranking import current_ranking, survey
from services.search.terms import Terms, quoted, stems_of

_CONSIDERED = 100
_MOST_SKILLS = 8
_SIMILAR_CV = 0.75
_SENIORITY = {"senior", "junior", "lead", "principal", "staff", "head", "chief", "of", "and", "the", "i", "ii", "iii"}


@query(Permission.READ_CANDIDATES)
def find_similar(ctx: Context, args: FindSimilar) -> Lookalikes:
    """Find people whose CV, skills and title are most like this candidate's. It is not a score."""
    name = find_candidate(ctx, args.candidate)
    model = ctx.get(Person, name.pk)
    gist = _gists(ctx, [model.id]).get(model.id)
    if gist is None and not model.skills and not model.title:
        raise Conflict(f"{name} has no CV, skills or title to compare.")
    ids = set(_with_skills_or_title(ctx, model))
    if gist is not None:
        near = nearest_people(ctx, Meaning(model=MODEL, vector=gist.tolist()), None, _CONSIDERED)
        ids |= {each.candidate_id for each in near}
    gists = {} if gist is None else _gists(ctx, list(ids))
    rated = []
    for person in ctx.all(select(Person).where(one_of(Person.id, ids - {model.id}))):
        cosine = float(gists[person.id] @ gist) if gist is not None and person.id in gists else None
        rated.append((*_compared(model, person, cosine), person.id))
    rated.sort(key=lambda each: (each[0], each[2]), reverse=True)
    alike = [each for _, each, _ in rated if each.shared_skills or each.has_similar_title or each.has_similar_cv]
    return Lookalikes(people=alike[: args.limit], like=name, is_by_meaning=gist is not None)


def _compared(model: Person, person: Person, cosine: float | None) -> tuple[float, Lookalike]:
    titles = _overlap(_title_words(model), _title_words(person))
    stated = 0.7 * _overlap(set(model.skills), set(person.skills)) + 0.3 * titles
    # Unrelated CVs still have a cosine of about a half.
    likeness = stated if cosine is None else (stated + max(0, 2 * cosine - 1)) / 2
    return likeness, Lookalike(
        **dict(person.summary()),
        shared_skills=[label for label in model.skills if label in person.skills],
        has_similar_title=titles >= 0.5,
        has_similar_cv=(cosine or 0) >= _SIMILAR_CV,
    )


def _with_skills_or_title(ctx: Context, model: Person) -> list[int]:
    """Those with the title and one of the first skills or, if they are few, with either. The closest come first."""
    skills, title = model.skills[:_MOST_SKILLS], " ".join(sorted(_title_words(model)))
    stems = stems_of(ctx, [title, *skills])
    titled = " & ".join(quoted(f"=title {stem}") for stem in stems[title])
    marks = [f"({each})" for each in (titled, " | ".join(quoted(f"=skill {label}") for label in skills)) if each]
    everyone, ranking = matching(ctx, Wanted(), current_vocabulary(ctx)[1]), current_ranking(ctx)
    best: list[int] = []
    for wanted in filter(None, (" & ".join(marks), " | ".join(marks))):
        terms = Terms(wanted, wanted, sorted({stem for each in stems.values() for stem in each}), [])
        if len(best := survey(replace(everyone, terms=terms), ranking).best) >= _CONSIDERED:
            break
    return best[:_CONSIDERED]


def _gists(ctx: Context, people: list[int]) -> dict[int, Vectors]:
    """The mean of each CV's passages, of length one."""
    mean = func.l2_normalize(func.avg(VECTOR.c.embedding), type_=HALFVEC())
    rows = (
        select(Entry.candidate_id, mean)
        .join(Passage, Passage.parse_attempt_id == Entry.parse_attempt_id)
        .join(VECTOR, VECTOR.c.id == Passage.vector_id)
        .where(one_of(Entry.candidate_id, people), VECTOR.c.model == MODEL)
    )
    found = ctx.session.execute(rows.group_by(Entry.candidate_id))
    return {person: np.asarray(gist, np.float32) for person, gist in found}


def _title_words(person: Person) -> set[str]:
    return set((person.title or "").casefold().replace(",", " ").split()) - _SENIORITY


def _overlap(one: set[str], other: set[str]) -> float:
    return len(one & other) / (len(one | other) or 1)
