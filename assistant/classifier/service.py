"""The trained classifier of this installation, cached under a hash of everything that it was made from."""

import hashlib
import inspect
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from threading import Lock
from uuid import uuid4

import intents.catalogue  # noqa: F401  (declares every intent)
from assistant.classifier import model, wording
from assistant.classifier.model import Model, Ranking
from assistant.words import marking, message, quantities
from assistant.words.lexicon import Lexicon
from assistant.words.marking import marked_example, tokens
from assistant.words.message import Message
from db.programs import exclusively
from intents.examples import NO_REQUEST, example_sentences
from intents.registry import INTENTS
from services.ai_orchestration.service import Embedder, load_embedder

CANNOT = "cannot "
_KEPT_SECONDS = 7 * 86400
_loading = Lock()


@dataclass(frozen=True, eq=False)
class Classifier:
    version: str
    model: Model
    embedder: Embedder | None
    lexicon: Lexicon

    @property
    def name(self) -> str:
        return "talentflow-intents-" + ("minilm" if self.embedder else "lexical")

    def rank(self, message: Message) -> Ranking:
        return _ranked(self, tuple(tokens(message)))


@lru_cache(maxsize=1024)
def _ranked(classifier: Classifier, words: tuple[str, ...]) -> Ranking:
    """With names and jobs taken out, people say the same few things all day."""
    return classifier.model.rank(words, classifier.embedder)


def load_classifier(cache_folder: Path) -> Classifier:
    with _loading:
        return _load(cache_folder)


@cache
def _load(cache_folder: Path) -> Classifier:
    embedding = load_embedder(cache_folder)
    examples = _examples()
    code = [
        Path(inspect.getfile(part)).read_bytes() for part in (Embedder, model, wording, marking, message, quantities)
    ]
    version = hashlib.sha256(repr((examples, code, bool(embedding))).encode()).hexdigest()[:12]
    trained = _trained(cache_folder / "classifiers" / f"{version}.npz", examples, embedding)
    learnt = [sentence.split() for sentence in trained.sentences.tolist()]
    lexicon = Lexicon(learnt, trained.labels.tolist(), embedding.whole_words() if embedding else ())
    return Classifier(version, trained, embedding, lexicon)


def _examples() -> list[tuple[str, str]]:
    """Until an intent has sentences, the one in its declaration stands in for them."""
    sentences = example_sentences()
    known = {label for label in sentences if label in NO_REQUEST or label.startswith(CANNOT)}
    examples = [(sentence, label) for label in sorted(known) for sentence in sentences[label]]
    for name, intent in sorted(INTENTS.items()):
        examples += [(sentence, name) for sentence in sentences.get(name) or [intent.example]]
    return examples


def _trained(path: Path, examples: list[tuple[str, str]], embedder: Embedder | None) -> Model:
    """Of processes that start together, one trains. A cache that cannot be written only costs each some seconds."""
    with ExitStack() as lock:
        with suppress(OSError):
            lock.enter_context(exclusively(path.with_suffix(".lock")))
        if path.exists():
            return Model.load(path)
        sentences = [tokens(marked_example(sentence)) for sentence, _ in examples]
        trained = Model.train(sentences, [label for _, label in examples], embedder)
        with suppress(OSError):
            _keep(trained, path)
        return trained


def _keep(trained: Model, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    trained.save(unfinished := path.with_suffix(f".{uuid4().hex}"))
    unfinished.replace(path)
    for old in path.parent.iterdir():
        if old.stat().st_mtime < time.time() - _KEPT_SECONDS:
            old.unlink()
