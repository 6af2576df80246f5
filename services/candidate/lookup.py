"""Finding people by the words of their name, among those whom the actor may see.

The name on a merged record finds the person whom it was merged into.
"""

from collections.abc import Collection, Sequence

from sqlalchemy import ARRAY, ColumnElement, SQLColumnExpression, Text, cast, column, func, select, table, text
from sqlalchemy.orm import aliased

from services.candidate.models import Candidate
from services.kernel.access import Subject
from services.kernel.context import Context
from services.kernel.dto import CandidateName
from services.kernel.permissions import Permission

_NAME_WORDS = func.app.name_words(Candidate.name_normalised)
_PERSON_ID = func.coalesce(Candidate.merged_into_candidate_id, Candidate.id)
_PERSON = aliased(Candidate)
_APPLICATION = table("job_application", *map(column, ("id", "candidate_id", "job_id")), schema="app")
_STANDING = table(
    "v_application", *map(column, ("id", "candidate_id", "job_title", "stage", "status_key")), schema="app"
)
_DUPLICATE = table("v_duplicate", *map(column, ("candidate_id", "other_id", "state", "match_score")), schema="app")
_MOST_DUPLICATES = 3


def name_words_among(ctx: Context, words: Collection[str]) -> dict[str, str]:
    """Those that are part of someone's name, each with its spelling in the index. Call it before `people_named`."""
    # Expecting an early match, the planner would read the whole table for every word that is nobody's name.
    ctx.session.execute(text("SET LOCAL enable_seqscan = off; SET LOCAL plan_cache_mode = force_custom_plan"))
    word = func.unnest(cast(list(words), ARRAY(Text))).column_valued("word")
    spelling = func.app.normalise(word)
    # In a subquery of its own, the scope is checked for the first bearers only, rather than listed in full.
    is_visible = select(_visible(ctx)).correlate(Candidate).scalar_subquery()
    bearers = select(Candidate.id).where(_NAME_WORDS.op("&&")(func.string_to_array(spelling, " ")), is_visible)
    return dict(ctx.session.execute(select(word, spelling).where(bearers.limit(1).scalar_subquery() > 0)).all())


def people_named(
    ctx: Context, words: Sequence[Collection[str]], *, among: Collection[str] = (), job_id: int = 0, limit: int
) -> list[CandidateName]:
    """Whoever has, for every word, one of its spellings. `among` narrows that to some codes, `job_id` to applicants."""
    ids = select(_PERSON_ID.label("id")).where(
        *(_NAME_WORDS.op("&&")(cast(list(spellings), ARRAY(Text))) for spellings in words), _visible(ctx)
    )
    if among:
        ids = ids.where(_PERSON_ID.in_(select(_PERSON.id).where(_PERSON.reference_code.in_(among))))
    if job_id:
        applicants = select(_APPLICATION.c.candidate_id).where(_APPLICATION.c.job_id == job_id)
        ids = ids.where(_PERSON_ID.in_(applicants.where(_visible(ctx, Subject.APPLICATION, _APPLICATION.c.id))))
    found = ids.distinct().order_by("id").limit(limit).subquery()
    people = select(_PERSON.id, _PERSON.public_id, _PERSON.reference_code, _PERSON.display_name)
    rows = ctx.session.execute(people.join(found, found.c.id == _PERSON.id).order_by(_PERSON.id))
    return [CandidateName(pk=pk, id=id, code=code, name=name) for pk, id, code, name in rows]


def tell_apart(ctx: Context, people: Sequence[CandidateName]) -> dict[str, str]:
    """For each code, a label with the person's latest job and stage."""
    latest = select(_STANDING).where(_STANDING.c.candidate_id.in_(person.pk for person in people))
    latest = latest.where(_STANDING.c.status_key != "merged", _visible(ctx, Subject.APPLICATION, _STANDING.c.id))
    latest = latest.order_by(_STANDING.c.id)
    standing = {
        row.candidate_id: f", {row.job_title}, {row.stage if row.status_key == 'active' else row.status_key}"
        for row in ctx.session.execute(latest)
    }
    return {person.code: f"{person}{standing.get(person.pk, '')}" for person in people}


def likely_duplicates(ctx: Context, candidate_id: int) -> list[str]:
    """As labels rather than records, so that a reply about one person stays about that person."""
    others = select(Candidate).join(_DUPLICATE, _DUPLICATE.c.other_id == Candidate.id)
    waiting = _DUPLICATE.c.state.in_(("open", "confirmed_duplicate"))
    others = others.where(_DUPLICATE.c.candidate_id == candidate_id, waiting, _visible(ctx, id=Candidate.id))
    likeliest = others.order_by(_DUPLICATE.c.match_score.desc(), Candidate.id).limit(_MOST_DUPLICATES)
    return [str(other.name) for other in ctx.all(likeliest)]


def _visible(
    ctx: Context, subject: Subject = Subject.CANDIDATE, id: SQLColumnExpression[int] = _PERSON_ID
) -> ColumnElement[bool]:
    return ctx.visible(subject, id, Permission.READ_CANDIDATES)
