"""All documents of a snapshot, or all passages, as one collection with one set of statistics.

Its texts are numbered through the segments in order, and its terms as the lexicon has them.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32, I64, Array, Bools, offsets_of
from wikisense._core.idf import idf
from wikisense.search.bm25 import Bm25, Shard, length_norms
from wikisense.search.lexicon import IndexLexicon
from wikisense.search.postings import phrase_counts
from wikisense.search.segment import IndexSegment, SearchableTexts
from wikisense.search.words import TermRuns

WHOLE = np.iinfo(np.int32).max
# What a variant counts for beside the exact form, where the collection has both.
_WORTH_OF_A_VARIANT = 0.5


class Scope(NamedTuple):
    """The texts that a search may find."""

    passing: Bools
    bm25: Bm25


class IndexCorpus:
    def __init__(
        self, texts: dict[IndexSegment, SearchableTexts], live: Bools, lexicon: IndexLexicon
    ) -> None:
        self.texts, self.live, self.lexicon = texts, live, lexicon
        self.count = int(np.count_nonzero(live))
        sizes = [len(own.sequences.bounds) - 1 for own in texts.values()]
        self._firsts = offsets_of(np.array(sizes, np.int64))
        self.spans = dict(zip(texts, map(slice, self._firsts, self._firsts[1:]), strict=False))

    @cached_property
    def lengths(self) -> I64:
        lengths = [np.diff(own.sequences.bounds) for own in self.texts.values()]
        return np.concatenate([np.zeros(0, np.int64), *lengths])

    @property
    def frequencies(self) -> I32:
        """For each term, how many of the live texts have it as written."""
        frequencies: I32 = self._frequencies[0]
        return frequencies

    @cached_property
    def is_used(self) -> Bools:
        """For each term, whether any live text has it, if only as a variant."""
        is_used: Bools = self._frequencies.sum(axis=0) > 0
        return is_used

    @cached_property
    def idf(self) -> F32:
        return idf(self.frequencies, self.count)

    @cached_property
    def content_idf(self) -> F32:
        """0 for a stop word."""
        return self.idf * ~self.lexicon.is_stop

    @cached_property
    def bm25(self) -> Bm25:
        norms = length_norms(self.lengths, self.live)
        return Bm25(
            [
                Shard(
                    int(span.start),
                    self.texts[segment].postings,
                    norms[span],
                    partial(self.lexicon.in_segment, segment),
                    self._variant_factors[self.lexicon.places_of(segment)],
                )
                for segment, span in self.spans.items()
            ]
        )

    @cached_property
    def everything(self) -> Scope:
        return Scope(self.live, self.bm25)

    def by_segment(self, numbers: Array) -> Iterator[tuple[IndexSegment, Array | slice, Array]]:
        """Each segment that has some of these texts, their places, and their numbers in it."""
        return by_segment([*self.texts], self._firsts, numbers)

    def sequences(self, numbers: Array, most: int = WHOLE) -> TermRuns:
        """The first `most` terms of each text."""
        order, parts, done = np.empty(len(numbers), np.int64), [], 0
        for segment, places, own in self.by_segment(numbers):
            terms, bounds = self.texts[segment].sequences.take(own, most)
            parts.append(TermRuns(self.lexicon.from_segment(segment, terms), bounds))
            order[places] = np.arange(done, done := done + len(own))
        return parts[0] if len(parts) == 1 else TermRuns.joined(parts).take(order)

    def postings(self, terms: I32) -> Iterator[tuple[Array, Array, Array]]:
        """By segment, each posting's place among `terms`, its text and its count."""
        for segment, span in self.spans.items():
            rows = self.texts[segment].postings.take(self.lexicon.in_segment(segment, terms))
            yield rows.entry_rows(), rows.ids + span.start, rows.values.astype(np.float64)

    def phrase_postings(self, phrase: I32) -> I32:
        """Three rows: the live texts that have the phrase, how often, and at which term first."""
        parts = [np.zeros((3, 0), np.int32)]
        for segment, span in self.spans.items():
            if (own := self.lexicon.in_segment(segment, phrase)).min() != ABSENT:
                texts = self.texts[segment]
                parts.append(phrase_counts(own, texts.sequences, texts.postings))
                parts[-1][0] += span.start
        found = np.hstack(parts)
        live: I32 = found[:, self.live[found[0]]]
        return live

    @cached_property
    def _frequencies(self) -> I32:
        """A row for terms as written, and one for variants."""
        frequencies = np.zeros((2, self.lexicon.size), np.int32)
        for segment, span in self.spans.items():
            texts, dead = self.texts[segment], np.flatnonzero(~self.live[span])
            own = texts.postings.frequencies.astype(np.int64).reshape(2, -1)
            for row, terms in zip(own, (texts.sequences, texts.variants), strict=True):
                if len(dead):
                    row -= np.bincount(terms.take(dead).counted().ids, minlength=len(row))
            frequencies[:, self.lexicon.places_of(segment)] += own
        return frequencies

    @cached_property
    def _variant_factors(self) -> F32:
        """For each term, its weight as a variant over its weight as written."""
        written, as_variant = self._frequencies
        terms, factors = np.flatnonzero(as_variant), np.zeros(len(written), np.float32)
        ratios = idf(as_variant[terms], self.count) / self.idf[terms]
        counts_fully = (written[terms] == 0) | self.lexicon.is_stop[terms]
        factors[terms] = np.where(counts_fully, ratios, _WORTH_OF_A_VARIANT * np.minimum(ratios, 1))
        return factors


def by_segment(
    segments: Sequence[IndexSegment], firsts: I64, numbers: Array
) -> Iterator[tuple[IndexSegment, Array | slice, Array]]:
    """`firsts` has the first number of each segment."""
    if len(segments) == 1:
        yield segments[0], slice(None), numbers
        return
    owners = np.searchsorted(firsts, numbers, "right") - 1
    for owner in np.unique(owners).tolist():
        places = np.flatnonzero(owners == owner)
        yield segments[owner], places, numbers[places] - int(firsts[owner])
