"""A batch of texts, read once for all the measures that take part in a score."""

import enum
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from wikisense import limits
from wikisense._core.arrays import I32, Array
from wikisense._core.csr import Csr
from wikisense.relatedness.esa.measure import Esa
from wikisense.relatedness.graph.senses import candidates
from wikisense.store.generation import Store
from wikisense.text.terms import normalised

_TERMS_OF_A_PHRASE = 4


class TextKind(enum.IntEnum):
    """A pair is of the later of its two texts' kinds."""

    ENTITY = 0  # names a page, and is written as a name
    WORD = 1  # or a short phrase
    TEXT = 2


class TextBatch:
    def __init__(self, store: Store, esa: Esa, texts: Sequence[str]) -> None:
        self._store = store
        self._esa = esa
        self.texts = texts
        self.terms = store.terms.vocabulary.count(normalised(texts))

    @cached_property
    def concepts(self) -> Csr:
        return self._esa.vectors_of_terms(self.terms)

    @cached_property
    def senses(self) -> Csr:
        """For each text, (page, share) for the pages that it names as a whole."""
        if not self._store.has("phrases"):
            return Csr.empty(len(self.texts))
        names = [text if len(text) <= limits.TITLE_BYTES else "" for text in self.texts]
        return candidates(self._store, names, lambda pages: pages >= 0)

    @cached_property
    def kinds(self) -> Array:
        kinds = np.where(self.terms.lengths > _TERMS_OF_A_PHRASE, TextKind.TEXT, TextKind.WORD)
        for number in np.flatnonzero(self.senses.lengths).tolist():
            kinds[number] = TextKind.WORD if self.texts[number].islower() else TextKind.ENTITY
        return kinds

    def kinds_of(self, pairs: I32) -> Array:
        kinds: Array = self.kinds[pairs].max(axis=1)
        return kinds

    def are_equal(self, pairs: I32) -> Array:
        """Whether the texts of each pair differ at most in case and in the space around them."""
        numbers: dict[str, int] = {}
        keys = [numbers.setdefault(text.strip().casefold(), len(numbers)) for text in self.texts]
        first, second = np.array(keys, np.int32)[pairs.T]
        equal: Array = first == second
        return equal
