"""Typos. Spellings are tried against the people whom the actor may see, so a suggestion gives nobody else away."""

import re
from string import ascii_lowercase

from anyascii import anyascii
from rapidfuzz import process
from rapidfuzz.distance import OSA
from sqlalchemy import ARRAY, Text, cast, func, literal, select
from sqlalchemy.dialects.postgresql import TSQUERY

from services.config.dto import Vocabulary
from services.kernel.context import Context
from services.search.matching import Matching, first, may_see, plan_for_the_index
from services.search.models import Entry, Person
from services.search.syntax import Word, leaves, parse
from services.search.terms import quoted, stems_of

_MOST_TYPOS = 2
_LETTERS = range(4, 25)
_LONG = 8
_ENOUGH_TO_PREFER = 20
_MOST_NAMES = 50


def unknown_words(ctx: Context, query: str, vocabulary: Vocabulary) -> list[str]:
    """Those outside quotation marks that nobody has. A known skill is no typo, however rare."""
    words = [leaf.text for leaf, is_wanted in leaves(parse(query)) if is_wanted and isinstance(leaf, Word)]
    words = [word for word in dict.fromkeys(words) if word.isalpha() and not vocabulary.get(word)]
    plan_for_the_index(ctx)
    counts = _people_with(ctx, words, 1)
    return [word for word in words if not counts.get(word)]


def corrected(ctx: Context, query: str, unknown: list[str], vocabulary: Vocabulary) -> str | None:
    """One slip of the finger in any word, or two in the name of a skill."""
    # On its own, a short word is one slip away from too many others.
    typos = [word for word in unknown if len(word) in _LETTERS and len(query) > _LETTERS.start]
    mended = query
    for typo in typos if len(typos) <= _MOST_TYPOS else ():
        plain = anyascii(typo).lower()
        slips = 2 if len(plain) >= _LONG else 1
        skill = process.extractOne(plain, list(vocabulary.names()), scorer=OSA.distance, score_cutoff=slips)
        counts = _people_with(ctx, [skill[0]], 1) if skill else {}
        counts = counts or _people_with(ctx, _one_slip_from(plain), _ENOUGH_TO_PREFER)
        if meant := max(counts, key=counts.__getitem__, default=None):
            mended = re.sub(rf'(?<!\w){typo}(?!\w)(?=(?:[^"]*"[^"]*")*[^"]*$)', meant.replace("\\", ""), mended)
    return mended if mended != query else None


def similar_names(filtered: Matching, name: str) -> list[int]:
    """The closest first, among those who meet the filters."""
    wanted = func.app.normalise(name)
    likeness = func.similarity(Person.name_normalised, wanted).label("likeness")
    rows = first(select(Person.id, likeness).where(Person.name_normalised.bool_op("%")(wanted))).c
    close = select(rows.id).where(filtered.includes(rows.id)).order_by(rows.likeness.desc(), rows.id.desc())
    return list(filtered.ctx.session.scalars(close.limit(_MOST_NAMES)))


def _one_slip_from(word: str) -> list[str]:
    """The likelier kinds of slip first."""
    cuts = [(word[:index], word[index:]) for index in range(len(word) + 1)]
    return [
        *(left + right[1] + right[0] + right[2:] for left, right in cuts if len(right) > 1),
        *(left + right[1:] for left, right in cuts if right),
        *(left + letter + right for left, right in cuts for letter in ascii_lowercase),
        *(left + letter + right[1:] for left, right in cuts if right for letter in ascii_lowercase),
    ]


def _people_with(ctx: Context, words: list[str], enough: int) -> dict[str, int]:
    """Counted up to `enough`. Words that nobody has are left out."""
    stems = {word: quoted(found[0]) for word, found in stems_of(ctx, words).items() if found}
    asked = func.unnest(cast(list(set(stems.values())), ARRAY(Text))).table_valued("stem").render_derived()
    having = select(Entry.candidate_id).where(Entry.document.bool_op("@@")(cast(asked.c.stem, TSQUERY)))
    rows = first(having.correlate(asked))
    some = select(literal(1)).where(may_see(ctx, rows.c.candidate_id)).select_from(rows).limit(enough).subquery()
    counts = dict(
        ctx.session.execute(select(asked.c.stem, select(func.count()).select_from(some).scalar_subquery())).all()
    )
    return {word: counts[stems[word]] for word in words if word in stems and counts[stems[word]]}
