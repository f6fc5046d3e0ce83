"""The linker's stored tables. docs/maintainers/linking.md describes each array."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I8, I32, I64, U8, U16, Array, Bools
from wikisense._core.csr import Csr
from wikisense.store.generation import Store
from wikisense.store.parts import Part
from wikisense.store.types import first_types, labels_of

# Words are hashed into this many cells.
WORD_CELLS = 1 << 18
# Weights are stored as whole numbers: so many stand for 1.
VECTOR_SCALE, NOUN_SCALE, SHARE_SCALE = 255, 16, 255
# The value of a key's entry that is a phrase.
PHRASE_ENTRY = 0
# A bit of any other entry's value: the key is the last word of a person's name.
SURNAME = 16


class IdLists(NamedTuple):
    """Row `i` holds the ids from `offsets[i]` to `offsets[i + 1]`, in rising order."""

    offsets: I64
    ids: I32


class Keys(NamedTuple):
    """Phrases that differ only in accents and endings share a key."""

    slots: I64
    of_phrases: I32
    # For a key that has no phrase and is only part of titles: at most how many articles use it.
    part_uses: U8


class LinkerTerms(NamedTuple):
    frequencies: F32  # each term's share of all words
    idfs: F32  # 0 for a stop word


class UsageTables(NamedTuple):
    """`training/usage.py` and `training/redirects.py` explain each."""

    redirects: I32  # rows of a page and its target; none for a whole wiki
    regions: I32  # pages
    name_words: U16  # for each term
    people: I32  # one number: how many pages are of people
    noun_weights: I8  # three rows, each with a value for each cell of words
    after_numbers: U8  # for each cell


class LinkerTables(NamedTuple):
    keys: Keys
    terms: LinkerTerms
    # For each key: its phrases; then the pages of whose title it is a part, with the kind of part.
    key_entries: Csr
    # For each article: its heaviest terms; the pages that it is most closely tied to; and its
    # categories with their ancestors.
    vectors: Csr
    ties: Csr
    topics: Csr
    # For each page, the terms of its title; none for a page with a plain title and one link.
    title_terms: IdLists
    # For each page, what stands around a sample of the links to it; see `features/collocations.py`.
    collocations: IdLists
    usage: UsageTables
    collocation_sampling: float
    # `usage.redirects` as a target for each page, up to the last that has one.
    targets: I32

    @classmethod
    def of(cls, part: Part) -> "LinkerTables":
        return cls.read(part.columns, part.facts["collocation_sampling"])

    @classmethod
    def read(cls, columns: Callable[[str, Any], Any], sampling: float) -> "LinkerTables":
        """`columns` reads a part that is finished, or one that is being written."""
        kinds = list(cls.__annotations__.items())[:-2]
        stored = {name: columns(name, kind) for name, kind in kinds}
        pages, meant = stored["usage"].redirects.T
        targets = np.arange(pages.max(initial=ABSENT) + 1, dtype=np.int32)
        targets[pages] = meant
        return cls(**stored, collocation_sampling=sampling, targets=targets)


def narrowed(values: Array, dtype: type[np.integer]) -> Array:
    """The nearest whole numbers that this type can hold."""
    bounds = np.iinfo(dtype)
    return np.rint(values).clip(bounds.min, bounds.max).astype(dtype)


def in_link_count(store: Store, page: int) -> int:
    offsets = store.links.incoming.offsets
    return int(offsets[page + 1]) - int(offsets[page])


def are_people(store: Store, pages: Array) -> Bools:
    if not store.has("types") or "PER" not in labels_of(store):
        return np.zeros(len(pages), np.bool_)
    people: Bools = first_types(store).codes[pages] == labels_of(store).index("PER") + 1
    return people


def precisions(part: Part, method: str) -> F32:
    """Rows of (confidence, the precision on hidden links from there up), the highest first."""
    return part.array(f"precisions_{method}")
