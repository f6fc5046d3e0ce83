"""A batch of queries, as an index's terms."""

import functools
import re
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from wikisense._core.arrays import ABSENT, Array, offsets_of, rows_of
from wikisense._core.csr import Csr
from wikisense.search.corpus import IndexCorpus
from wikisense.search.snapshot import Snapshot
from wikisense.search.words import QueryWords
from wikisense.store.generation import Store
from wikisense.text.doc import Docs
from wikisense.text.joined_words import joined_words
from wikisense.text.lang import stop_words
from wikisense.text.spellings import base_forms

# What another spelling counts for, beside the words that the query has.
_WORTH_OF_A_SPELLING = 0.5
# Letters beyond ASCII, or marks that may join words.
_HAS_SPELLINGS = re.compile(r"[^A-Za-z0-9 ?]|\d \d")
_PLAIN = re.compile(r"(?:[A-Za-z ]+|\d++(?! +\d))++[?.]?", re.ASCII)


class Queries:
    """Queries are short, so they are held in lists, which cost less than arrays would.

    Args:
        texts: As the user wrote them.
        store: The wiki of their language.
        sequences: The terms of each one's wanted words, in order.
        terms: A row of (term, how much it counts) for each, with those of other spellings.
    """

    def __init__(
        self, texts: list[str], store: Store, sequences: list[list[int]], terms: Csr
    ) -> None:
        self.texts, self.store, self.sequences, self.terms = texts, store, sequences, terms

    @classmethod
    def of(cls, texts: list[str], index: Snapshot) -> "Queries":
        store, stops = index.store, _stop_set(index.store.site.lang)
        words = [plain_words(text, stops) for text in texts]
        others, spellings = [n for n, own in enumerate(words) if not own], []
        if others:
            read = QueryWords.of(docs := Docs([texts[n] for n in others], store))
            for number, own in zip(others, read.wanted_words(), strict=True):
                words[number] = own
            if any(map(_HAS_SPELLINGS.search, docs.texts)):
                spellings = [*_spellings(docs, read, index)]
        sequences = index.lexicon.sequences_of(words)
        counts: list[dict[int, float]] = [{} for _ in texts]
        for counted, sequence in zip(counts, sequences, strict=True):
            for term in sequence:
                counted[term] = counted.get(term, 0) + 1
        for place, term, worth in spellings:
            counts[others[place]][term] = counts[others[place]].get(term, 0) + worth
        return cls(texts, store, sequences, rows_of_dicts(counts))

    @cached_property
    def docs(self) -> Docs:
        return Docs(self.texts, self.store)

    @cached_property
    def words(self) -> QueryWords:
        return QueryWords.of(self.docs)

    def weighted(self, corpus: IndexCorpus) -> Csr:
        """The terms, with their weights for BM25."""
        offsets, terms, counts = self.terms
        return Csr(offsets, terms, counts * corpus.idf.take(terms))


def plain_words(text: str, stops: frozenset[bytes]) -> list[bytes]:
    """The words that count, in a query of ASCII words whose stop words plainly do not.

    Most queries are such, and analysing them takes longer than the search. Any other gets none.
    """
    if not _PLAIN.fullmatch(text):
        return []
    words, follows_wanted = [], False
    for at, word in enumerate(text.rstrip("?.").encode().split()):
        lower = word.lower()
        if lower not in stops:
            words.append(lower)
        elif (lower != word and (at or not word.istitle())) or (follows_wanted and len(word) == 1):
            return []
        follows_wanted = lower not in stops
    return words


def rows_of_dicts(rows: list[dict[int, float]]) -> Csr:
    offsets, ids, values = [0], list[int](), list[float]()
    for row in rows:
        ids += row
        values += row.values()
        offsets.append(len(ids))
    return Csr(np.array(offsets, np.int64), np.array(ids, np.int32), np.array(values, np.float32))


def summed_rows(rows: Array, ids: Array, values: Array, size: int) -> Csr:
    """As `Csr.summed`, for a few entries: SciPy's fixed cost would double a query's time."""
    keys, places = np.unique(rows.astype(np.int64) << 32 | ids, return_inverse=True)
    offsets = offsets_of(np.bincount(keys >> 32, minlength=size))
    sums = np.bincount(places, values, len(keys)).astype(np.float32)
    return Csr(offsets, keys.astype(np.int32), sums)


@functools.cache
def _stop_set(lang: str) -> frozenset[bytes]:
    return frozenset(stop_words(lang).strings.raws())


def _spellings(docs: Docs, words: QueryWords, index: Snapshot) -> Iterator[tuple[int, int, float]]:
    """The query, term and worth of words that punctuation joins, and of words without accents."""
    lexicon, joined = index.lexicon, joined_words(docs)
    if joined.words.size:
        found = lexicon.terms_of(base_forms(joined.words, docs.lang)).tolist()
        queries = rows_of(joined.bounds).tolist()
        for query, term, word in zip(queries, found, joined.words.texts(), strict=True):
            # The parts of "3.1.2" or "AT&T" say little, and those of "well-known" say nearly all.
            if term != ABSENT:
                yield query, term, _WORTH_OF_A_SPELLING if word.isalpha() else 1.0
    if (bases := base_forms(words.words, docs.lang)) is not words.words:
        own, plain, queries = *map(lexicon.terms_of, (words.words, bases)), rows_of(words.bounds)
        for at in np.flatnonzero((plain != own) & (plain != ABSENT) & words.wanted).tolist():
            is_used = own[at] != ABSENT and index.documents.is_used[own[at]]
            yield int(queries[at]), int(plain[at]), _WORTH_OF_A_SPELLING if is_used else 1.0
