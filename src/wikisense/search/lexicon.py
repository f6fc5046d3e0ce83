"""One numbering of the terms of all segments, made in memory when a snapshot is first searched.

The largest segment's terms keep their numbers, so the work is in proportion to the others.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from wikisense._core.arrays import ABSENT, I32, Array, Bools, IdIndex
from wikisense._core.strings import Numbering, Strings
from wikisense.search.segment import IndexSegment
from wikisense.search.words import term_table
from wikisense.store.generation import Store
from wikisense.text.lang import function_words, stop_words
from wikisense.text.stems import stems

_WORDS_REMEMBERED = 1 << 15


class IndexLexicon:
    def __init__(self, segments: Sequence[IndexSegment], store: Store, stemmer: str | None) -> None:
        self.stemmer, self._store, self._segments = stemmer, store, segments
        self._base = max(segments, key=lambda segment: segment.part.facts["terms"], default=None)
        self._table = self._base.terms if self._base else Numbering().table
        self._first_other, others = self._table.strings.size, Numbering()
        # For each segment but the largest, the common number of each of its terms.
        self._numbers: dict[IndexSegment, I32] = {}
        self._words = [self._base.words] if self._base else []
        for segment in (segment for segment in segments if segment is not self._base):
            numbers, known = self._table.find_all(segment.terms.strings), others.size
            new = np.flatnonzero(numbers == ABSENT)
            numbers[new] = self._first_other + others.add(segment.terms.strings.take(new))
            self._words.append(segment.words.take(numbers >= self._first_other + known))
            self._numbers[segment] = numbers
        self._others = others.table if others.size else None
        self.size = self._first_other + others.size
        self._places = {segment: IdIndex(numbers) for segment, numbers in self._numbers.items()}
        self._remembered: dict[bytes, list[int]] = {}

    @cached_property
    def words(self) -> Strings:
        """For each term, a word that has it."""
        return self._words[0] if len(self._words) == 1 else Strings.joined(self._words)

    @cached_property
    def is_stop(self) -> Bools:
        return self._marks(stop_words(self._store.site.lang).strings)

    @cached_property
    def is_function_word(self) -> Bools:
        return self._marks(Strings.from_texts(function_words(self._store.site.lang)))

    def terms_of(self, words: Strings) -> I32:
        """Each word's term, or ABSENT."""
        stemmed = stems(words, self.stemmer)
        terms = self._table.find_all(stemmed)
        if self._others is None:
            return terms
        others = self._others.find_all(stemmed)
        return np.where(others == ABSENT, terms, others + np.int32(self._first_other))

    def term_table(self, words: Strings) -> I32:
        return term_table(words, self._store.terms.vocabulary, self.terms_of)

    def rows_of(self, words: list[bytes]) -> list[list[int]]:
        """`term_table` for a query's few words. They recur, so their rows are remembered."""
        known = self._remembered
        if new := [word for word in words if word not in known]:
            if len(known) > _WORDS_REMEMBERED:
                known, new = {}, words
            known.update(zip(new, self.term_table(Strings.from_bytes(new)).tolist(), strict=True))
            self._remembered = known
        return [known[word] for word in words]

    def sequences_of(self, queries: list[list[bytes]]) -> list[list[int]]:
        """The terms of each query's words, without those that no text has."""
        if len(queries) > 1:
            self.rows_of([word for words in queries for word in words])
        return [[t for row in self.rows_of(words) for t in row if t != ABSENT] for words in queries]

    def from_segment(self, segment: IndexSegment, terms: I32) -> I32:
        """The common numbers of a segment's terms."""
        return terms if segment is self._base else self._numbers[segment][terms]

    def in_segment(self, segment: IndexSegment, terms: I32) -> I32:
        """A segment's numbers for terms; ABSENT for those that it lacks."""
        if segment is not self._base:
            return self._places[segment].find(terms)
        if self._others is None:
            return terms
        return np.where(terms < self._first_other, terms, np.int32(ABSENT))

    def places_of(self, segment: IndexSegment) -> Array | slice:
        """Where a segment's terms stand in an array over all terms."""
        return slice(self._first_other) if segment is self._base else self._numbers[segment]

    def _marks(self, words: Strings) -> Bools:
        terms, marks = self.terms_of(words), np.zeros(self.size, np.bool_)
        marks[terms[terms != ABSENT]] = True
        return marks
