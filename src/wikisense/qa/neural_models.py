"""Runs the pretrained reranker and reader. Each is loaded once, and runs one batch at a time."""

import functools
import os
import sys
import threading
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wikisense._core.arrays import F64
from wikisense._core.extras import needing_extra
from wikisense.errors import InputError

_MOST_TOKENS = 256
_QUESTION_CHARACTERS = 300
_ANSWER_TOKENS = 16
_SPANS = 3
_BATCH = 6
_LOADING = threading.Lock()


class Span(NamedTuple):
    start: int  # in code points
    end: int
    logit: float
    share: float  # of the softmax over its text's spans


class _Model:
    def __init__(self, name: str, role: str, architecture: str) -> None:
        with needing_extra("neural", "Answering with pretrained models"):
            import torch
            import transformers

        logs = transformers.utils.logging
        had_bars, verbosity = logs.is_progress_bar_enabled(), logs.get_verbosity()
        logs.set_verbosity_error()
        if not sys.stderr.isatty():
            logs.disable_progress_bar()
        try:
            # Neither pickled weights nor a repository's own code may run.
            self._model, report = getattr(transformers, architecture).from_pretrained(
                name, use_safetensors=True, trust_remote_code=False, output_loading_info=True
            )
            self._tokeniser = transformers.AutoTokenizer.from_pretrained(
                name, trust_remote_code=False
            )
        except Exception as error:  # The hub, the files' readers and PyTorch each have their own.
            cause = str(error).strip().partition("\n")[0]
            raise InputError(
                f"Cannot load the {role} {name!r}: {cause} Give a model's name on the Hugging Face "
                "hub, or a folder with its config, tokenizer and safetensors weights."
            ) from error
        finally:
            logs.set_verbosity(verbosity)
            if had_bars:
                logs.enable_progress_bar()
        if missing := sorted(report["missing_keys"]):
            raise InputError(f"{name!r} was not trained as a {role}: it lacks {missing[0]}.")
        self._torch, self._lock = torch, threading.Lock()

    def run(self, question: str, texts: list[str]) -> tuple[list[Any], Any]:
        """Each text's tokens, and the model's output for the batch."""
        question = question[:_QUESTION_CHARACTERS].encode(errors="replace").decode()
        with self._lock, self._torch.inference_mode():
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
    is_path = not isinstance(name, str) or name.startswith(".") or Path(name).is_absolute()
    if is_path and not Path(name).is_dir():
        raise InputError(f"Cannot load the {role}: there is no folder {name}.")
    with _LOADING:
        return _cached(os.fspath(name), role, architecture)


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


def read(name: str | os.PathLike[str], question: str, text: str) -> list[Span]:
    """The likeliest answers within a text."""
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
        Span(
            tokens.offsets[own[a]][0],
            tokens.offsets[own[b]][1],
            float(logits[a, b]),
            float(shares[a, b]),
        )
        for a, b in zip(firsts, lasts, strict=True)
        if is_span[a, b]
    ]
