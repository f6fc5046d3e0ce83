"""A batch of queries, as an index's terms."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wikisense._core.arrays import ABSENT, Array, offsets_of, rows_of
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings
from wikisense.search.corpus import IndexCorpus
from wikisense.search.snapshot import Snapshot
from wikisense.search.words import QueryWords, TermRuns
from wikisense.store.generation import Store
from wikisense.text.doc import Docs
from wikisense.text.joined_words import joined_words
from wikisense.text.spellings import base_forms

# What another spelling counts for, beside the words that the query has.
_WORTH_OF_A_SPELLING = 0.5
# Letters beyond ASCII, or marks that may join words.
_HAS_SPELLINGS = re.compile(r"[^A-Za-z0-9 ?]|\d \d")


@dataclass
class Queries:
    texts: list[str]
    store: Store  # the wiki of their language
    words: QueryWords
    sequences: TermRuns  # the terms of the wanted words, in order
    terms: Csr  # (term, how much it counts), with those of other spellings

    @classmethod
    def of(cls, texts: list[str], index: Snapshot) -> "Queries":
        store, docs = index.store, None
        words = QueryWords.of_plain(texts[0], store.site.lang) if len(texts) == 1 else None
        if words is None:
            words = QueryWords.of(docs := Docs(texts, store))
        table = index.lexicon.term_table(words.words)
        sequences = words.as_terms(table)
        queries = cls(texts, store, words, sequences, sequences.counted())
        if docs is not None:
            queries.docs = docs
            if any(map(_HAS_SPELLINGS.search, docs.texts)):
                queries.terms = _with_spellings(queries.terms, docs, words, table[:, 0], index)
        return queries

    @cached_property
    def docs(self) -> Docs:
        return Docs(self.texts, self.store)

    def weighted(self, corpus: IndexCorpus) -> Csr:
        """The terms, with their weights for BM25."""
        offsets, terms, counts = self.terms
        return Csr(offsets, terms, counts * corpus.idf.take(terms))


def summed_rows(rows: Array, ids: Array, values: Array, size: int) -> Csr:
    """As `Csr.summed`, for a few entries: SciPy's fixed cost would double a query's time."""
    keys, places = np.unique(rows.astype(np.int64) << 32 | ids, return_inverse=True)
    offsets = offsets_of(np.bincount(keys >> 32, minlength=size))
    sums = np.bincount(places, values, len(keys)).astype(np.float32)
    return Csr(offsets, keys.astype(np.int32), sums)


def _with_spellings(terms: Csr, docs: Docs, words: QueryWords, own: Array, index: Snapshot) -> Csr:
    """Adds each word without its accents, and the words that punctuation joins."""
    lexicon, joined = index.lexicon, joined_words(docs)
    parts: list[tuple[Array, Array, Array]] = []
    if joined.words.size:
        # The parts of "3.1.2" or "AT&T" say little, and those of "well-known" say nearly all.
        worth = [_WORTH_OF_A_SPELLING if w.isalpha() else 1.0 for w in joined.words.texts()]
        found = lexicon.terms_of(base_forms(joined.words, docs.lang))
        parts.append((rows_of(joined.bounds), found, np.array(worth)))
    bases: Strings = base_forms(words.words, docs.lang)
    if bases is not words.words:
        found = lexicon.terms_of(bases)
        found[(found == own) | ~words.wanted] = ABSENT
        is_absent = (own == ABSENT) | ~np.append(index.documents.is_used, False)[own]
        parts.append((rows_of(words.bounds), found, np.where(is_absent, 1.0, _WORTH_OF_A_SPELLING)))
    if not any((found != ABSENT).any() for _, found, _ in parts):
        return terms
    rows, ids, values = map(
        np.concatenate, zip((terms.entry_rows(), *terms[1:]), *parts, strict=True)
    )
    kept = ids != ABSENT
    return summed_rows(rows[kept], ids[kept], values[kept], terms.size)
