"""The passages nearest to a question, in words and in meaning."""

from collections.abc import Iterator

from services.ai_orchestration.service import Embedder
from services.candidate.dto import Span
from services.cv_questions.cv import Cv

# Chosen on benchmarks/cv_questions.toml.
_WORDS_COUNT, _NEAR_ENOUGH, _AS_GOOD = 0.1, 0.43, 0.12
_MOST_PASSAGES, _MOST_SHOWN = 300, 3


def nearest_passages(cv: Cv, words: list[str], names: list[str], embedder: Embedder | None) -> list[Span]:
    """A passage must hold all of `names`: Kafka is near RabbitMQ in meaning, but no answer to it."""
    wanted, needed = cv.stems_in(" ".join(words)), cv.stems_in(" ".join(names))
    stems = {span: cv.stems_in(cv.at(span)) for span in _with_headings(cv)}
    shares = {span: len(wanted & held) / len(wanted or {""}) for span, held in stems.items() if needed <= held}
    spans = sorted(shares, key=lambda span: -shares[span])[:_MOST_PASSAGES]
    if not wanted or not spans:
        return []
    if embedder is None:
        return [span for span in spans if shares[span] == 1][:_MOST_SHOWN]
    asked, *passages = embedder.embed([" ".join(words), *map(cv.at, spans)])
    scores = {
        span: float(asked @ each) + _WORDS_COUNT * shares[span] for span, each in zip(spans, passages, strict=True)
    }
    least = max(_NEAR_ENOUGH, max(scores.values()) - _AS_GOOD)
    near = [span for span in spans if scores[span] >= least or shares[span] == 1]
    # A passage that came with its heading is not shown again without it.
    once = {span[1]: span for span in sorted(near, reverse=True)}.values()
    return sorted(once, key=lambda span: -scores[span])[:_MOST_SHOWN]


def _with_headings(cv: Cv) -> Iterator[Span]:
    """One word alone, such as "Awards", answers nothing without what follows it."""
    for span, following in zip(cv.passages, [*cv.passages[1:], *cv.passages[-1:]], strict=True):
        yield span if " " in cv.at(span) else (span[0], following[1])
