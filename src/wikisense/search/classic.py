"""The methods of Müller and Gurevych (2008): Lucene's vector model, SR-Text and SR-Word.

Each gives, for one query after another, a score for every document.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from wikisense._core.arrays import ABSENT, F64, I32
from wikisense._core.csr import Csr
from wikisense.search.corpus import IndexCorpus
from wikisense.search.document_vectors import ConceptSpace
from wikisense.search.queries import Queries
from wikisense.text.stems import stems

# The paper's: less relatedness than this counts as none.
THRESHOLD = 0.2


def tfidf(index: IndexCorpus, queries: Csr) -> Iterator[F64]:
    """Lucene's classic similarity, with its coordination factor and query norm."""
    norms = index.live / np.sqrt(np.maximum(index.lengths, 1))
    for query in range(queries.size):
        terms, counts = queries.row(query)
        used = index.frequencies[terms] > 0
        terms, counts = terms[used], counts[used]
        idf = 1 + np.log(max(index.count, 1) / (index.frequencies[terms] + 1))
        sums, matched = np.zeros((2, len(norms)))
        for places, documents, found in index.postings(terms):
            sums += np.bincount(documents, np.sqrt(found) * (counts * idf**2)[places], len(sums))
            matched += np.bincount(documents, counts[places], len(sums))
        scale = counts.sum() * np.sqrt((counts * idf**2).sum())
        yield sums * matched * norms / (scale or 1)


def sr_text(
    spaces: Sequence[ConceptSpace], queries: Queries, among: Sequence[I32] | None
) -> Iterator[F64]:
    """The cosine of ESA vectors; over several spaces, the mean."""
    vectors = [space.query_concepts(queries.words) for space in spaces]
    for query in range(queries.terms.size):
        chosen = None if among is None else among[query]
        pairs = zip(spaces, vectors, strict=True)
        yield np.mean([space.cosines(*rows.row(query), chosen) for space, rows in pairs], axis=0)


def sr_word(
    spaces: Sequence[ConceptSpace], queries: Queries, among: Sequence[I32] | None
) -> Iterator[F64]:
    """Over pairs of terms, relatedness times both tf-idf weights; divided by one more than the
    query's terms that the document lacks, and one more than those with nothing related in it."""
    index = spaces[0].index.documents
    idf = np.log((index.count + 1) / np.maximum(index.frequencies, 1))
    for query in range(queries.terms.size):
        sums, lacking, unrelated = np.zeros((3, len(index.live)))
        for own, count, relatedness in _query_terms(spaces, queries, query):
            terms = np.flatnonzero(relatedness >= THRESHOLD).astype(np.int32)
            added, has = np.zeros(len(sums)), np.zeros(len(sums), np.bool_)
            for places, documents, found in index.postings(terms):
                weights = (1 + np.log(found)) * (relatedness[terms] * idf[terms])[places]
                added += np.bincount(documents, weights, len(sums))
                has[documents[terms[places] == own]] = True
            rarity = np.log(index.count + 1) if own == ABSENT else idf[own]
            sums += added * (1 + np.log(count)) * rarity
            lacking += ~has
            unrelated += added == 0
        scores = sums * index.live / ((1 + lacking) * (1 + unrelated))
        yield scores if among is None else scores * np.bincount(among[query], None, len(scores))


def _query_terms(
    spaces: Sequence[ConceptSpace], queries: Queries, query: int
) -> Iterator[tuple[int, int, F64]]:
    """For each distinct term: its number in the index, its count, and its relatedness to all."""
    index, (strings, bounds, wanted) = spaces[0].index.documents, queries.words
    words = strings.take(bounds[query] + np.flatnonzero(wanted[bounds[query] : bounds[query + 1]]))
    keys = np.array(stems(words, index.lexicon.stemmer).raws(), object)
    _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    words = words.take(firsts)
    rows = [s.related_terms(s.asker.store.terms.vocabulary.terms_of(words)) for s in spaces]
    for own, count, *parts in zip(index.lexicon.terms_of(words), counts, *rows, strict=True):
        relatedness = np.mean(parts, axis=0)
        if own == ABSENT or not index.frequencies[own]:
            yield ABSENT, count, relatedness
        else:
            relatedness[own] = 1
            yield own, count, relatedness
