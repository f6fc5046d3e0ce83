"""Texts as runs of terms, the words that a query leaves out, and the parts of compounds."""

import functools
import re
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

_PLAIN = re.compile(r"(?!.*\d +\d)[A-Za-z0-9 ]+[?.]?")
_FEW_TERMS = 24


class TermRuns(NamedTuple):
    """The terms of many texts, in order. Any may be ABSENT."""

    terms: I32
    bounds: I64

    def counted(self) -> Csr:
        if len(self.bounds) > 2 or len(self.terms) > _FEW_TERMS:
            return counted(self.terms, self.bounds)
        # For one query, calling the kernel takes longer than this.
        terms = self.terms.tolist()
        ids = [term for term in dict.fromkeys(terms) if term != ABSENT]
        counts = np.array([terms.count(term) for term in ids], np.int32)
        return Csr(np.array([0, len(ids)][: len(self.bounds)]), np.array(ids, np.int32), counts)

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

    @classmethod
    def of_plain(cls, text: str, lang: str) -> "QueryWords | None":
        """Most queries are ASCII words whose stop words plainly do not count. For one of those,
        the fixed cost of the kernels would be a third of the search. None for any other."""
        if not _PLAIN.fullmatch(text):
            return None
        words, stops = text.rstrip("?.").encode().split(), _stop_set(lang)
        lower = [word.lower() for word in words]
        wanted = [word not in stops for word in lower]
        for at, word in enumerate(words):
            is_ordinary = word.islower() or (not at and word.istitle())
            if not (wanted[at] or (is_ordinary and (len(word) > 1 or not (at and wanted[at - 1])))):
                return None
        if not any(wanted):
            return None
        return cls(Strings.from_bytes(lower), np.array([0, len(words)]), np.array(wanted))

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


@functools.cache
def _stop_set(lang: str) -> frozenset[bytes]:
    return frozenset(stop_words(lang).strings.raws())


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
