"""The category graph without cycles, and without hidden and maintenance categories."""

from typing import NamedTuple

from wikisense._core.arrays import F32, I32
from wikisense._core.csr import Csr
from wikisense.store.parts import Part


class Taxonomy(NamedTuple):
    """Categories keep their numbers, so `store.categories.of_articles` leads into it."""

    parents: Csr  # values as in `store.categories.parents`
    depths: I32  # 1 for a root; 0 for a category that was dropped
    information: F32  # Seco's information content, from 0 to 1, by the categories below
    information_by_articles: F32  # the same, where the articles below count too

    @classmethod
    def of(cls, part: Part) -> "Taxonomy":
        return cls(part.columns("parents", Csr), *map(part.array, cls._fields[1:]))
