"""The pieces that every measure's explanation is made of."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wikisense import limits
from wikisense._core.arrays import Array, Bools
from wikisense.relatedness.results import BlendPart, SharedConcept, SharedWord

CONCEPTS_EXPLAINED = 10


class Support(NamedTuple):
    """What one measure shows for its score. The fields are those of `Explanation`."""

    concepts: list[SharedConcept]
    paths: Sequence[list[str]] = ()
    senses: Sequence[str] = ()
    words: Sequence[SharedWord] = ()


def no_known_word(known: Bools) -> str:
    return f"{which_lacks(known, 'has')} word that the knowledge base knows, stop words aside."


def which_lacks(known: Bools, verb: str) -> str:
    """The start of a note on which text is unknown, such as "The first text has no"."""
    if not known.any():
        return f"Neither text {verb} a"
    return f"The {'second' if known[0] else 'first'} text {verb} no"


def unknown_texts(texts: Sequence[str], known: Bools) -> list[str]:
    """The unknown ones of two texts, if they are short enough to have been names."""
    unknown = (text.strip() for text, is_known in zip(texts, known, strict=True) if not is_known)
    return list(dict.fromkeys(text for text in unknown if 0 < len(text) <= limits.TITLE_BYTES))


def heaviest(weights: Array) -> Array:
    """The places of as many of the largest weights as an explanation shows."""
    return np.argsort(-weights, stable=True)[:CONCEPTS_EXPLAINED]


def shared_concepts(titles: list[str], shares: Array, score: float) -> list[SharedConcept]:
    return list(map(SharedConcept, titles, (shares * score).tolist(), shares.tolist()))


def pooled_concepts(parts: list[BlendPart], score: float) -> list[SharedConcept]:
    """The concepts of all the parts of a score, each weighted by what its part adds."""
    weights: dict[str, float] = defaultdict(float)
    for part in parts:
        for concept in part.concepts:
            weights[concept.title] += concept.share * part.weight
    best = sorted(weights, key=lambda title: -weights[title])[:CONCEPTS_EXPLAINED]
    return [SharedConcept(title, weights[title], weights[title] / score) for title in best]
