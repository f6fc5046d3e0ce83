"""The words of queries and documents: which ones a query leaves out, and the parts of compounds."""

import functools
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, U8, Bools, Out
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import kernel
from wikisense._core.strings import Strings, StringTable, find_span
from wikisense.text.compounds import compound_parts
from wikisense.text.terms import Vocabulary, counted, normalised, words_of


@functools.cache
def stop_words(lang: str) -> StringTable:
    import tomllib
    from importlib import resources

    lists = resources.files("wikisense.search").joinpath("data/stop_words.toml").read_text("utf-8")
    return StringTable.of(tomllib.loads(lists).get(lang.partition("-")[0], "").split())


class Terms(NamedTuple):
    """The terms of many texts, in order. Any may be ABSENT."""

    terms: I32
    bounds: I64

    def counted(self) -> Csr:
        return counted(self.terms, self.bounds)


class QueryWords(NamedTuple):
    words: Strings
    bounds: I64
    wanted: Bools  # false for a stop word, in a query that has other words

    @classmethod
    def of(cls, texts: Iterable[str], alphabet: I32, lang: str) -> "QueryWords":
        words, bounds, _ = words_of(normalised(texts), alphabet)
        return cls(words, bounds, wanted_among(words, bounds, lang))

    def of_one(self, query: int) -> "QueryWords":
        start, end = self.bounds[query : query + 2].tolist()
        bounds = np.array([0, end - start])
        return QueryWords(self.words.between(start, end), bounds, self.wanted[start:end])

    def as_terms(self, table: I32) -> Terms:
        """`table` has a row of terms for each word."""
        terms = np.where(self.wanted[:, None], table, np.int32(ABSENT))
        return Terms(terms.ravel(), self.bounds * table.shape[1])

    def in_wiki(self, vocabulary: Vocabulary) -> Csr:
        """A row of (the wiki's term, count) for each query."""
        return self.as_terms(vocabulary.term_table(self.words)).counted()


def wanted_among(words: Strings, bounds: I64, lang: str) -> Bools:
    wanted = np.empty(words.size, np.bool_)
    _mark_wanted(*stop_words(lang), *words, bounds, wanted)
    return wanted


def term_table(words: Strings, wiki: Vocabulary, terms_of: Callable[[Strings], I32]) -> I32:
    """For each word, its own term and then those of the wiki's words that it is made of."""
    wholes = terms_of(words)[:, None]
    if wiki.joints is None:
        return wholes
    parts = compound_parts(words, wiki.words, wiki.word_counts, wiki.joints)
    parts[parts != ABSENT] = terms_of(wiki.words.strings.take(parts[parts != ABSENT]))
    return np.hstack([wholes, parts])


@kernel
def _mark_wanted(
    stops: U8, ends: I64, slots: I64, data: U8, offsets: I64, bounds: I64, wanted: Out[Bools]
) -> None:
    table = StringTable(stops, ends, slots)
    for text in range(len(bounds) - 1):
        has_others = False
        for word in range(bounds[text], bounds[text + 1]):
            wanted[word] = find_span(table, data, offsets[word], offsets[word + 1]) == ABSENT
            has_others |= wanted[word]
        for word in range(bounds[text], bounds[text + 1]):
            wanted[word] |= not has_others
