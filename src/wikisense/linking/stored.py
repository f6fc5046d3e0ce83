"""The linker's stored tables. docs/linking.md describes each array."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from wikisense._core.arrays import F32, I32, I64
from wikisense._core.csr import Csr
from wikisense.store.generation import Store
from wikisense.store.parts import Part
from wikisense.store.types import PageTypes

# Words are hashed into this many cells.
WORD_CELLS = 1 << 18


class Keys(NamedTuple):
    """Phrases that differ only in accents and endings share a key."""

    slots: I64
    of_phrases: I32
    # As in `Phrases`, summed over each key's phrases.
    used_in: I32
    linked_in: I32


class LinkerTerms(NamedTuple):
    frequencies: F32  # each term's share of all words
    idfs: F32  # 0 for a stop word


class UsageTables(NamedTuple):
    """`training/usage.py` explains each."""

    redirects: I32  # for each page outside a slice; empty if there is none
    regions: I32  # pages
    name_words: I32  # for each term
    people: I32  # one number: how many pages are of people
    noun_weights: F32  # three rows, each with a value for each cell of words
    after_numbers: F32  # for each cell

    @classmethod
    def empty(cls, terms: int) -> "UsageTables":
        none, weights = np.zeros(0, np.int32), np.zeros((4, WORD_CELLS), np.float32)
        return cls(
            none, none, np.zeros(terms, np.int32), np.zeros(1, np.int32), weights[:3], weights[3]
        )


class LinkerTables(NamedTuple):
    keys: Keys
    terms: LinkerTerms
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
    # For each page, (collocation, count): what stands around a sample of the links to it.
    collocations: Csr
    usage: UsageTables
    collocation_sampling: float

    @classmethod
    def of(cls, part: Part) -> "LinkerTables":
        def columns(name: str, kind: Any) -> Any:
            if name == "usage" and "names" not in part.facts["features"]:
                return UsageTables.empty(len(part.array("terms.idfs")))
            return part.columns(name, kind)

        return cls.read(columns, part.facts["collocation_sampling"])

    @classmethod
    def read(cls, columns: Callable[[str, Any], Any], sampling: float) -> "LinkerTables":
        """`columns` reads a part that is finished, or one that is being written."""
        kinds = list(cls.__annotations__.items())[:-1]
        return cls._make([*(columns(name, kind) for name, kind in kinds), sampling])


def typed_pages(store: Store) -> PageTypes:
    """Without what lists add, which a build may or may not have when it trains the linker."""
    return store.part("types").columns("pages", PageTypes)


def precisions(part: Part, method: str) -> F32:
    """Rows of (confidence, the precision on hidden links from there up), the highest first."""
    return part.array(f"precisions_{method}")
