"""Runs the pretrained reranker and reader. Each is loaded once, and runs one batch at a time."""

import functools
import os
import threading
from typing import Any, NamedTuple

import numpy as np

from wikisense._core.arrays import F64
from wikisense.errors import InputError
from wikisense.ml.encoders.pretrained import load_pretrained, model_source

_MOST_TOKENS = 384
_QUESTION_CHARACTERS = 300
_ANSWER_TOKENS = 16
_SPANS = 6
_BATCH = 4
_LOADING = threading.Lock()


class ReaderSpan(NamedTuple):
    start: int  # in code points
    end: int
    margin: float  # of its logit over that of "no answer"
    share: float  # of the softmax over its text's spans


class _Model:
    def __init__(self, source: str, role: str, architecture: str) -> None:
        self._model, self._tokeniser, missing = load_pretrained(source, role, architecture)
        if missing:
            raise InputError(f"{source!r} was not trained as a {role}: it lacks {missing[0]}.")
        self._lock = threading.Lock()

    def run(self, question: str, texts: list[str]) -> tuple[list[Any], Any]:
        """Each text's tokens, and the model's output for the batch."""
        import torch

        question = question[:_QUESTION_CHARACTERS].encode(errors="replace").decode()
        with self._lock, torch.inference_mode():
            batch = self._tokeniser(
                [question] * len(texts),
                texts,
                padding=True,
                truncation=True,
                max_length=_MOST_TOKENS,
                return_tensors="pt",
            )
            return batch.encodings, self._model(**batch)


@functools.lru_cache(maxsize=4)
def _cached(name: str, role: str, architecture: str) -> _Model:
    return _Model(name, role, architecture)


def _model(name: str | os.PathLike[str], role: str, architecture: str) -> _Model:
    source = model_source(name, role)
    with _LOADING:
        return _cached(source, role, architecture)


def rerank(name: str | os.PathLike[str], question: str, texts: list[str]) -> F64:
    """For each text, the logit of its answering the question."""
    model = _model(name, "reranker", "AutoModelForSequenceClassification")
    # Texts of like length go together, since padding costs as much as words.
    order, scores = np.argsort([len(text) for text in texts]), np.zeros(len(texts))
    for start in range(0, len(texts), _BATCH):
        chosen = order[start : start + _BATCH]
        logits = model.run(question, [texts[at] for at in chosen])[1].logits.float().numpy()
        scores[chosen] = logits[:, -1] - (logits[:, 0] if logits.shape[1] > 1 else 0)
    return scores


def read(name: str | os.PathLike[str], question: str, text: str) -> list[ReaderSpan]:
    """The likeliest answers within a text. The first token stands for "no answer"."""
    (tokens,), output = _model(name, "reader", "AutoModelForQuestionAnswering").run(
        question, [text]
    )
    own = np.flatnonzero([part == 1 for part in tokens.sequence_ids])
    if not len(own):
        return []
    starts, ends = (
        logits[0].float().numpy() for logits in (output.start_logits, output.end_logits)
    )
    words = np.array([tokens.word_ids[at] for at in own])
    is_first, is_last = np.diff(words, prepend=-1) != 0, np.diff(words, append=-1) != 0
    lengths = own - own[:, None]
    is_span = (lengths >= 0) & (lengths < _ANSWER_TOKENS) & is_first[:, None] & is_last
    logits = np.where(is_span, starts[own, None] + ends[own], -1e4)
    shares = np.exp(logits - np.logaddexp.reduce(logits, None))
    firsts, lasts = np.unravel_index(np.argsort(-logits, None)[:_SPANS], logits.shape)
    return [
        ReaderSpan(
            tokens.offsets[own[a]][0],
            tokens.offsets[own[b]][1],
            float(logits[a, b] - starts[0] - ends[0]),
            float(shares[a, b]),
        )
        for a, b in zip(firsts, lasts, strict=True)
        if is_span[a, b]
    ]
