"""Finding skills in CVs, with the bundled vocabulary and with one the size of ESCO added."""

import random
import re
from collections.abc import Iterator

from benchmarks.demo import Demo
from benchmarks.timing import Row, measure, timed
from services.config.bundled import bundled_vocabulary
from services.config.extending import extended
from services.config.skills import Vocabulary
from services.config.taxonomies import Entry


def finding(demo: Demo) -> Iterator[Row]:
    texts = [text for (text,) in demo.sql("SELECT text FROM app.v_cv WHERE text <> '' LIMIT 200")]
    own = bundled_vocabulary()
    for vocabulary in (own, Vocabulary(extended(own, invented_entries(texts)))):
        yield _finding_with(vocabulary, texts)


def invented_entries(texts: list[str]) -> list[Entry]:
    """14,000 skills of seven names each, made of the CVs' own words so that many nearly match."""
    chance, words = random.Random(0), re.findall(r"[a-z]{2,}", " ".join(texts).lower())
    names = ([" ".join(chance.sample(words, chance.randint(2, 5))) for _ in range(7)] for _ in range(14_000))
    return [Entry(label, label, tuple(others)) for label, *others in names]


def _finding_with(vocabulary: Vocabulary, texts: list[str]) -> Row:
    vocabulary.skills_in("")  # builds the index
    what = f"Find the skills in a CV, of {len(vocabulary.skills):,}"
    return measure(what, None, texts, lambda text: (timed(lambda: vocabulary.skills_in(text))[0], True))
