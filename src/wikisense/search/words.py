"""Texts as runs of terms, the words that a query leaves out, and the parts of compounds."""

import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, Array, Bools, offsets_of
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings, StringTable
from wikisense.text.compounds import compound_parts
from wikisense.text.content_words import is_content
from wikisense.text.doc import Docs
from wikisense.text.lang import stop_words
from wikisense.text.stems import stems
from wikisense.text.terms import Vocabulary, counted


class TermRuns(NamedTuple):
    """The terms of many texts, in order. Any may be ABSENT."""

    terms: I32
    bounds: I64

    def counted(self) -> Csr:
        return counted(self.terms, self.bounds)

    def take(self, numbers: Array, most: int | None = None) -> "TermRuns":
        """Copies of some texts, or of the first `most` terms of each."""
        starts, ends = self.bounds[numbers], self.bounds[numbers + 1]
        ends = ends if most is None else np.minimum(ends, starts + most)
        if len(starts) and not 0 <= starts.min() <= ends.max() <= len(self.terms):
            raise IndexError("a text's terms lie outside their array")
        size = self.terms.itemsize
        data, offsets = Strings.from_spans(self.terms.view(np.uint8), starts * size, ends * size)
        return TermRuns(data.view(np.int32), offsets // size)

    @classmethod
    def joined(cls, parts: Sequence["TermRuns"]) -> "TermRuns":
        terms = np.concatenate([np.zeros(0, np.int32), *(part.terms for part in parts)])
        lengths = np.concatenate([np.zeros(0, np.int64), *(np.diff(part.bounds) for part in parts)])
        return cls(terms, offsets_of(lengths))


class QueryWords(NamedTuple):
    words: Strings
    bounds: I64
    wanted: Bools  # false for a stop word that is no part of a name, if the query has other words

    @classmethod
    def of(cls, docs: Docs) -> "QueryWords":
        (words, bounds, hashes), tokens = docs.words, docs.tokens
        wanted = is_content(docs)
        if words.size > len(wanted):
            # Pairs of characters were added, in a script without spaces.
            wanted = ~np.isin(hashes, tokens.hashes[~wanted])
        if len(docs) > 1:
            wanted |= (np.diff(offsets_of(wanted)[bounds]) == 0).repeat(np.diff(bounds))
        elif not np.count_nonzero(wanted):
            wanted = ~wanted
        return cls(words, bounds, wanted)

    def wanted_words(self) -> list[list[bytes]]:
        """Those of each query."""
        words, wanted = self.words.raws(), self.wanted.tolist()
        spans = itertools.pairwise(self.bounds.tolist())
        return [[*itertools.compress(words[a:b], wanted[a:b])] for a, b in spans]

    def of_one(self, query: int) -> "QueryWords":
        start, end = self.bounds[query : query + 2].tolist()
        bounds = np.array([0, end - start])
        return QueryWords(self.words.between(start, end), bounds, self.wanted[start:end])

    def as_terms(self, table: I32) -> TermRuns:
        """`table` has a row of terms for each word."""
        terms = np.where(self.wanted[:, None], table, np.int32(ABSENT))
        return TermRuns(terms.ravel(), self.bounds * table.shape[1])

    def in_wiki(self, vocabulary: Vocabulary) -> Csr:
        """A row of (the wiki's term, count) for each query."""
        return self.as_terms(vocabulary.term_table(self.words)).counted()


def term_table(words: Strings, wiki: Vocabulary, terms_of: Callable[[Strings], I32]) -> I32:
    """For each word, its own term and then those of the wiki's words that it is made of."""
    wholes = terms_of(words)[:, None]
    if wiki.joints is None:
        return wholes
    parts = compound_parts(words, wiki.words, wiki.word_counts, wiki.joints)
    parts[parts != ABSENT] = terms_of(wiki.words.strings.take(parts[parts != ABSENT]))
    return np.hstack([wholes, parts])


def stop_marks(terms: StringTable, lang: str, stemmer: str | None) -> Bools:
    """For each term of a table, whether it is a stop word's."""
    found = terms.find_all(stems(stop_words(lang).strings, stemmer))
    marks = np.zeros(terms.strings.size, np.bool_)
    marks[found[found != ABSENT]] = True
    return marks
