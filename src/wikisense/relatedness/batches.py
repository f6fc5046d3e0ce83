"""Cuts a stream of texts, or of pairs, into batches, so that memory stays bounded."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from wikisense._core.arrays import F64, I32

_Item = TypeVar("_Item")

_TEXTS_AT_ONCE = 1024
_PAIRS_AT_ONCE = 2048
_CHARACTERS_AT_ONCE = 1 << 23

# The `pairs` argument for a batch of just two texts.
ONE_PAIR = np.array([[0, 1]], np.int32)


def text_batches(texts: Iterable[str]) -> Iterator[list[str]]:
    return _batches(texts, _TEXTS_AT_ONCE, lambda text: (text,))


def scores_in_batches(
    score: Callable[[Sequence[str], I32], F64], pairs: Iterator[tuple[str, str]]
) -> F64:
    """`score` gets a batch's distinct texts, and each pair as the numbers of two of them."""
    batches = []
    for batch in _batches(pairs, _PAIRS_AT_ONCE, tuple):
        texts: dict[str, int] = {}
        numbers = [texts.setdefault(text, len(texts)) for pair in batch for text in pair]
        batches.append(score(list(texts), np.array(numbers, np.int32).reshape(-1, 2)))
    return batches[0] if len(batches) == 1 else np.concatenate([np.zeros(0), *batches])


def used_texts(texts: Sequence[str], pairs: I32) -> tuple[list[str], I32]:
    """The texts that some pairs use, and the pairs by their numbers among those."""
    used, numbers = np.unique(pairs, return_inverse=True)
    return [texts[n] for n in used.tolist()], numbers.astype(np.int32).reshape(pairs.shape)


def _batches(
    items: Iterable[_Item], most: int, texts_of: Callable[[_Item], Iterable[str]]
) -> Iterator[list[_Item]]:
    """A batch ends early once its distinct texts are long."""
    batch: list[_Item] = []
    seen: set[str] = set()
    characters = 0
    for item in items:
        batch.append(item)
        for text in texts_of(item):
            if text not in seen:
                seen.add(text)
                characters += len(text)
        if len(batch) == most or characters >= _CHARACTERS_AT_ONCE:
            yield batch
            batch, seen, characters = [], set(), 0
    if batch:
        yield batch
