"""The linker's tables and models. docs/linking.md describes each array."""

from collections.abc import Callable
from typing import Any, NamedTuple

from wikisense._core.arrays import F32, I32, I64
from wikisense._core.csr import Csr
from wikisense.ml.gbdt import Trees
from wikisense.store.parts import Part


class Keys(NamedTuple):
    """Phrases that differ only in accents and endings share a key."""

    slots: I64
    of_phrases: I32
    # As in `Phrases`, summed over each key's phrases.
    used_in: I32
    linked_in: I32


class TermWeights(NamedTuple):
    frequencies: F32  # each term's share of all words
    idfs: F32  # 0 for a stop word


class LinkerTables(NamedTuple):
    keys: Keys
    terms: TermWeights
    # For each key, its phrases; and the pages of whose title it is a part.
    variants: Csr
    name_parts: Csr
    # For each article: its heaviest terms; the pages that it is most closely tied to; and its
    # categories with their ancestors.
    vectors: Csr
    ties: Csr
    topics: Csr
    # For each page, the terms of its title.
    title_terms: Csr
    # For each page, (cue, count): what stands around a sample of the links to it.
    cues: Csr
    cue_sampling: float

    @classmethod
    def of(cls, columns: Callable[[str, Any], Any], facts: dict[str, Any]) -> "LinkerTables":
        """`columns` reads a part that is finished, or one that is being written."""
        kinds = list(cls.__annotations__.items())[:-1]
        return cls._make([*(columns(name, kind) for name, kind in kinds), facts["cue_sampling"]])


class LinkerModels(NamedTuple):
    ranker: Trees
    confidence: Trees
    detector: Trees
    wholeness: Trees
    weights: "LinearModels"

    @classmethod
    def of(cls, part: Part) -> "LinkerModels":
        trees = (
            part.columns(name, Trees) for name in ("ranker", "confidence", "detector", "wholeness")
        )
        return cls._make([*trees, part.columns("weights", LinearModels)])


class LinearModels(NamedTuple):
    topic_words: F32  # the ranking SVM of the method `taxonomy`
    pairwise_ranker: F32  # 3W's
    pairwise_confidence: F32


def precisions(part: Part, method: str) -> F32:
    """Rows of (confidence, the precision on hidden links from there up), the highest first."""
    return part.array(f"precisions_{method}")
