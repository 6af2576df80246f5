"""MiniLM sentence vectors, on ONNX Runtime."""

import functools
import logging
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from services.kernel.logs import Public

Vectors = NDArray[np.float32]

EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"
_WEIGHTS, _TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
_WIDTH = 384
_BATCH = 64
_loading = Lock()


class Embedder:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        # A message is too short to share out, and idle threads would spin on the cores that requests need.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False  # It would keep all the memory that the largest batch ever took.
        self._session = onnxruntime.InferenceSession(str(folder / _WEIGHTS), options)
        self._tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER)).compile()

    def whole_words(self) -> frozenset[str]:
        """Its vocabulary, which serves as a list of ordinary English words."""
        return frozenset(self._tokenizer.get_vocab())

    def embed(self, sentences: Sequence[str]) -> Vectors:
        """Each of length one. Sentences are batched by their number of tokens, so that none needs padding."""
        encoded = [self._tokenizer.encode(sentence, padding=None).ids for sentence in sentences]
        by_length = defaultdict(list)
        for index, ids in enumerate(encoded):
            by_length[len(ids)].append(index)
        vectors = np.empty((len(sentences), _WIDTH), np.float32)
        for alike in by_length.values():
            for start in range(0, len(alike), _BATCH):
                rows = alike[start : start + _BATCH]
                batch = np.array([encoded[row] for row in rows], np.int64)
                inputs = {"input_ids": batch, "attention_mask": np.ones_like(batch), "token_type_ids": batch * 0}
                vectors[rows] = self._session.run(None, inputs)[0].mean(axis=1)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors


def is_downloaded(cache: Path) -> bool:
    return all((_folder(cache) / name).exists() for name in (_WEIGHTS, _TOKENIZER))


def load_embedder(cache: Path) -> Embedder | None:
    """One for the whole process. Downloads the model on the first run, and is None if that fails."""
    with _loading:
        return _load(cache)


@functools.cache
def _load(cache: Path) -> Embedder | None:
    if not is_downloaded(cache):
        from huggingface_hub import hf_hub_download

        try:
            for name in (_TOKENIZER, _WEIGHTS):
                hf_hub_download(EMBEDDING_MODEL, name, local_dir=_folder(cache))
        except Exception as error:  # The hub's client raises its own errors, its HTTP library's and the system's.
            logging.getLogger(__name__).warning(
                "Cannot download %s, so only words are matched: %s", Public(EMBEDDING_MODEL), error
            )
            return None
    return Embedder(_folder(cache))


def _folder(cache: Path) -> Path:
    return cache / "models" / EMBEDDING_MODEL.split("/")[1]
