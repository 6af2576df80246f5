"""Finding people by the words of their name, among those whom the actor may see.

The name on a merged record finds the person whom it was merged into.
"""

from collections.abc import Collection, Sequence
from uuid import UUID

from sqlalchemy import (
    ARRAY,
    ColumnElement,
    Select,
    SQLColumnExpression,
    Text,
    any_,
    bindparam,
    column,
    func,
    literal_column,
    select,
    table,
    text,
)
from sqlalchemy.orm import aliased

from services.candidate.models import Candidate
from services.kernel.access import Subject
from services.kernel.context import Context
from services.kernel.deleted import is_not_deleted
from services.kernel.dto import CandidateName
from services.kernel.permissions import Permission
from services.kernel.statements import built_once

_NAME_WORDS = func.app.name_words(Candidate.name_normalised)
_PERSON_ID = func.coalesce(Candidate.merged_into_candidate_id, Candidate.id)
_PERSON = aliased(Candidate)
_IS_LIVE = is_not_deleted(_PERSON_ID)
_APPLICATION = table("job_application", *map(column, ("id", "candidate_id", "job_id")), schema="app")
_STANDING = table(
    "v_application", *map(column, ("id", "candidate_id", "job_title", "stage", "status_key")), schema="app"
)
_DUPLICATE = table("v_duplicate", *map(column, ("candidate_id", "other_id", "state", "match_score")), schema="app")
_MOST_DUPLICATES = 3
_BY_INDEX = text("SET LOCAL enable_seqscan = off")


def name_words_among(ctx: Context, words: Collection[str]) -> dict[str, str]:
    """Those that are part of someone's name, each with its spelling in the index. Call it before `people_named`."""
    # Expecting an early match, the planner would read the whole table for every word that is nobody's name.
    ctx.session.execute(_BY_INDEX)
    return dict(ctx.session.execute(_borne(_visible(ctx)), {"words": list(words)}).all())


def people_named(
    ctx: Context, words: Sequence[Collection[str]], *, among: Collection[str] = (), job_id: int = 0, limit: int
) -> list[CandidateName]:
    """Whoever has, for every word, one of its spellings. `among` narrows that to some codes, `job_id` to applicants."""
    applications = _visible(ctx, Subject.APPLICATION, _APPLICATION.c.id) if job_id else None
    spellings = {f"word_{index}": list(each) for index, each in enumerate(words)}
    named = _named(len(words), _visible(ctx), bool(among), applications)
    rows = ctx.session.execute(named, {**spellings, "codes": list(among), "job": job_id, "limit": limit})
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


def likely_duplicates(ctx: Context) -> Select[str]:
    """Of the parameter `person`. As labels rather than records, so that a reply about one person stays about them."""
    return _duplicates(_visible(ctx, id=Candidate.id))


@built_once
def _borne(visible: ColumnElement[bool]) -> Select[str, str]:
    word = func.unnest(_texts("words")).column_valued("word")
    spelling = func.app.normalise(word)
    # In a subquery of its own, the scope is checked for the first bearers only, rather than listed in full.
    is_visible = select(visible & _IS_LIVE).correlate(Candidate).scalar_subquery()
    bearers = select(Candidate.id).where(_NAME_WORDS.op("&&")(func.string_to_array(spelling, " ")), is_visible)
    return select(word, spelling).where(bearers.limit(literal_column("1")).scalar_subquery().is_not(None))


@built_once
def _named(
    words: int, visible: ColumnElement[bool], by_code: bool, applications: ColumnElement[bool] | None
) -> Select[int, UUID, str, str]:
    has_each = (_NAME_WORDS.op("&&")(_texts(f"word_{index}")) for index in range(words))
    ids = select(_PERSON_ID.label("id")).where(*has_each, visible, _IS_LIVE)
    if by_code:
        ids = ids.where(_PERSON_ID.in_(select(_PERSON.id).where(_PERSON.reference_code == any_(_texts("codes")))))
    if applications is not None:
        applicants = select(_APPLICATION.c.candidate_id).where(_APPLICATION.c.job_id == bindparam("job"), applications)
        ids = ids.where(_PERSON_ID.in_(applicants))
    found = ids.distinct().order_by("id").limit(bindparam("limit")).subquery()
    people = select(_PERSON.id, _PERSON.public_id, _PERSON.reference_code, _PERSON.display_name)
    return people.join(found, found.c.id == _PERSON.id).order_by(_PERSON.id)


@built_once
def _duplicates(visible: ColumnElement[bool]) -> Select[str]:
    others = select(Candidate.display_name + " (" + Candidate.reference_code + ")").join(
        _DUPLICATE, _DUPLICATE.c.other_id == Candidate.id
    )
    waiting = (_DUPLICATE.c.state == "open") | (_DUPLICATE.c.state == "confirmed_duplicate")
    others = others.where(_DUPLICATE.c.candidate_id == bindparam("person"), waiting, visible)
    return others.order_by(_DUPLICATE.c.match_score.desc(), Candidate.id).limit(_MOST_DUPLICATES)


def _texts(parameter: str) -> ColumnElement[Sequence[str]]:
    return bindparam(parameter, type_=ARRAY(Text))


def _visible(
    ctx: Context, subject: Subject = Subject.CANDIDATE, id: SQLColumnExpression[int] = _PERSON_ID
) -> ColumnElement[bool]:
    return ctx.visible(subject, id, Permission.READ_CANDIDATES)
