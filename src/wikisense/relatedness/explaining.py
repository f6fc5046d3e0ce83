"""The pieces that every measure's explanation is made of."""

from typing import NamedTuple

import numpy as np

from wikisense import limits
from wikisense._core.arrays import Array, Bools
from wikisense.relatedness.results import SharedConcept

CONCEPTS_EXPLAINED = 10


class Support(NamedTuple):
    concepts: list[SharedConcept]
    paths: list[list[str]]


def no_known_word(known: Bools) -> str:
    return f"{which_lacks(known, 'has')} word that the knowledge base knows, stop words aside."


def which_lacks(known: Bools, verb: str) -> str:
    """The start of a sentence on which of two texts is unknown, up to its noun."""
    if not known.any():
        return f"Neither text {verb} a"
    return f"The {'second' if known[0] else 'first'} text {verb} no"


def unknown_texts(a: str, b: str, known: Bools) -> list[str]:
    """Those that could have been names."""
    texts = (text.strip() for text, is_known in zip((a, b), known, strict=True) if not is_known)
    return list(dict.fromkeys(text for text in texts if 0 < len(text) <= limits.TITLE_BYTES))


def heaviest(weights: Array) -> Array:
    """The places of as many of the largest weights as an explanation shows."""
    return np.argsort(-weights, stable=True)[:CONCEPTS_EXPLAINED]


def shared_concepts(titles: list[str], shares: Array, score: float) -> list[SharedConcept]:
    return list(map(SharedConcept, titles, (shares * score).tolist(), shares.tolist()))
