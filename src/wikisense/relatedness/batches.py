"""Scores a stream of pairs in bounded memory."""

import itertools
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from wikisense.arrays import F64, I32

_PAIRS_AT_ONCE = 2048


def scores_in_batches(
    score: Callable[[Sequence[str], I32], F64], pairs: Iterator[tuple[str, str]]
) -> F64:
    """`score` gets a batch's distinct texts, and each pair as the numbers of two of them."""
    batches = [np.zeros(0)]
    while batch := list(itertools.islice(pairs, _PAIRS_AT_ONCE)):
        texts: dict[str, int] = {}
        numbers = [texts.setdefault(text, len(texts)) for pair in batch for text in pair]
        batches.append(score(list(texts), np.array(numbers, np.int32).reshape(-1, 2)))
    return np.concatenate(batches)
