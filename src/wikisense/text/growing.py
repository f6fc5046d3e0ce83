"""A vocabulary that takes in new words as they come, and stems each one once."""

import numpy as np

from wikisense._core.arrays import I32
from wikisense._core.strings import Numbering, Strings
from wikisense.text.stems import stems


class GrowingVocabulary:
    def __init__(self, stemmer: str | None) -> None:
        self.stemmer = stemmer
        self.words, self.terms = Numbering(), Numbering()
        self._word_terms = np.zeros(0, np.int32)

    @property
    def word_terms(self) -> I32:
        return self._word_terms[: self.words.size]

    def add(self, words: Strings) -> I32:
        """The number of each word, new or known."""
        known = self.words.size
        numbers = self.words.add(words)
        if self.words.size > len(self._word_terms):
            room = (0, 2 * self.words.size - len(self._word_terms))
            self._word_terms = np.pad(self._word_terms, room)
        new = self.words.table.strings.between(known, self.words.size)
        self._word_terms[known : self.words.size] = self.terms.add(stems(new, self.stemmer))
        return numbers
