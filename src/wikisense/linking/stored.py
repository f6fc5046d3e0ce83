"""The linker's stored tables. docs/linking.md describes each array."""

from collections.abc import Callable
from typing import Any, NamedTuple

from wikisense._core.arrays import F32, I32, I64
from wikisense._core.csr import Csr
from wikisense.migrations.linker_features import OLD_NAMES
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
    # For each page, (collocation, count): what stands around a sample of the links to it.
    collocations: Csr
    collocation_sampling: float

    @classmethod
    def of(cls, part: Part) -> "LinkerTables":
        sampling = part.facts[stored_name(part, "collocation_sampling")]
        return cls.read(lambda name, kind: part.columns(stored_name(part, name), kind), sampling)

    @classmethod
    def read(cls, columns: Callable[[str, Any], Any], sampling: float) -> "LinkerTables":
        """`columns` reads a part that is finished, or one that is being written."""
        kinds = list(cls.__annotations__.items())[:-1]
        return cls._make([*(columns(name, kind) for name, kind in kinds), sampling])


def stored_name(part: Part, name: str) -> str:
    """A part that does not name its features is of format 1, where some arrays had other names."""
    return name if "features" in part.facts else OLD_NAMES.get(name, name)


def precisions(part: Part, method: str) -> F32:
    """Rows of (confidence, the precision on hidden links from there up), the highest first."""
    return part.array(f"precisions_{method}")
