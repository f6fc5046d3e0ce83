"""The default method: BM25 with the wiki's term weights, dense vectors, word pairs and feedback."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32, I64, U8, Array, Out, offsets_of
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense._core.topk import Ranking, keep_largest, scratch_size
from wikisense.relatedness.embeddings.stored import I8, STORED_LENGTH
from wikisense.search.document_vectors import Meaning
from wikisense.search.queries import Queries
from wikisense.search.words import Terms
from wikisense.store.generation import Store

# How many of the best are looked at closely: before feedback, and after it.
_FIRST_POOL, _POOL = 20, 50
_FEEDBACK_DOCUMENTS = 10
# How much of a long document, and of a long query, that close look takes in.
_DOCUMENT_TERMS, _QUERY_TERMS = 2000, 200
# Feedback adds no term that has more postings than this, and than this share of the query's own.
_FEW_POSTINGS, _SHARE_OF_POSTINGS = 500, 0.05
# A document that only its meaning finds needs this cosine.
_LEAST_COSINE, _LEAST_CONCEPT_COSINE = 0.2, 0.01
# To the wiki's eye, a word is as rare as can be at one article in this many.
_RAREST = 6000
_PLAIN, _STOP, _ASKED = 0, 1, 2


class Weights(NamedTuple):
    """The best lexical score counts as 1. benchmarks/search/quality.py compares settings.

    Its grid favours more feedback than this, which makes a known document harder to find again.
    """

    rarity: float = 0.25  # the exponent of a word's idf in the wiki
    vectors: float = 0.3
    pairs: float = 0.3
    feedback: float = 6.0  # the sum of the weights that feedback adds
    feedback_terms: int = 60
    temperature: float = 0.15  # the lower, the more feedback keeps to the very best hits


def rarity_in_wiki(store: Store, terms: Array) -> F32:
    """The idf of the wiki's terms. A query's "describe" may be rare in the user's documents."""
    offsets, articles = store.terms.postings.offsets, store.pages.article_count
    frequencies = np.where(terms == ABSENT, 0, offsets[terms + 1] - offsets[terms])
    rarity: F32 = np.log(1 + articles / (frequencies + max(articles / _RAREST, 1)))
    return rarity.astype(np.float32)


class Fused:
    def __init__(self, meaning: Meaning, weights: Weights | None = None) -> None:
        self._meaning, self._index = meaning, meaning.index
        self._weights = weights or Weights()
        self._has_vectors = self._index.store.has("vectors")

    def rank(self, queries: Queries, k: int) -> tuple[Ranking, Csr]:
        """The hits, and the terms that found them."""
        index, meaning = self._index, self._meaning
        offsets, terms, weights = queries.weighted(index)
        rarity = rarity_in_wiki(index.store, meaning.wiki_terms[terms]) ** self._weights.rarity
        asked = Csr(offsets, terms, (weights * rarity).astype(np.float32))
        first = index.bm25.rank(asked, _FIRST_POOL)
        best = first.scores[:, 0]
        scales = 1 / np.where(best > 0, best, np.float32(1))
        asked = Csr(offsets, terms, asked.values * scales.repeat(asked.lengths))
        vectors = None
        if self._has_vectors:
            vectors = meaning.reader.query_vectors(meaning.query_terms(queries.words))

        def refined(ranking: Ranking, scores: Array) -> Ranking:
            scores[:, :_POOL] += self._evidence(ranking.first(_POOL), queries, asked, vectors)
            return ranking.rescored(scores)

        expanded = self._expanded(asked, refined(first, first.scores * scales[:, None]))
        second = index.bm25.rank(expanded, max(k, _POOL))
        ranking = refined(second, second.scores.copy())
        for query in np.flatnonzero(ranking.scores[:, min(_POOL, index.count) - 1] == 0).tolist():
            self._fill(ranking, query, self._closeness(queries, vectors, query))
        return ranking.first(k), expanded

    def _evidence(self, pool: Ranking, queries: Queries, asked: Csr, vectors: I8 | None) -> F32:
        """What each hit gains by its meaning, and by having the query's words side by side."""
        found = pool.scores > 0
        documents, bounds = pool.documents[found], offsets_of(found.sum(axis=1))
        gains = np.zeros(len(documents), np.float32)
        read = self._index.sequences(documents, _DOCUMENT_TERMS)
        _score_pairs(queries.sequences, asked, bounds, read, self._marks.copy(), gains)
        gains *= self._weights.pairs
        if vectors is not None:
            askers = found.nonzero()[0]
            for segment, places, own in self._index.by_segment(documents):
                cosines = _cosines(self._meaning.vectors(segment), own, vectors, askers[places])
                gains[places] += self._weights.vectors * np.maximum(cosines, 0)
        evidence = np.zeros(found.shape, np.float32)
        evidence[found] = gains
        return evidence

    def _expanded(self, asked: Csr, ranking: Ranking) -> Csr:
        """The queries, with the terms that their best hits are about (after Rocchio)."""
        index, settings, best = self._index, self._weights, ranking.first(_FEEDBACK_DOCUMENTS)
        found = best.scores > 0
        trust = np.exp((best.normalised()[found] - 1) / np.float32(settings.temperature))
        counts = index.sequences(best.documents[found], _DOCUMENT_TERMS).counted()
        room = len(asked.ids) + asked.size * settings.feedback_terms
        out = Csr(np.zeros_like(asked.offsets), np.empty(room, np.int32), np.empty(room, "f4"))
        bounds, idf = offsets_of(found.sum(axis=1)), self._content_idf
        most, total = settings.feedback_terms, settings.feedback
        _expand(asked, bounds, trust, counts, idf, index.frequencies, most, total, out)
        return out.between(0, out.size)

    def _closeness(self, queries: Queries, vectors: I8 | None, query: int) -> Array:
        """Every document's cosine with a query, or 0 where that says nothing."""
        index, meaning = self._index, self._meaning
        cosines = np.zeros(len(index.live), np.float32)
        if vectors is None:
            if not index.store.has("esa"):
                return cosines
            cosines[:] = meaning.cosines(
                *meaning.query_concepts(queries.words.of_one(query)).row(0)
            )
            return cosines * (cosines >= _LEAST_CONCEPT_COSINE)
        for segment in index.segments if vectors[query].any() else ():
            own, askers = np.arange(segment.size, dtype=np.int32), np.full(segment.size, query)
            cosines[segment.span] = _cosines(meaning.vectors(segment), own, vectors, askers)
        return cosines * (cosines >= _LEAST_COSINE) * index.live

    def _fill(self, ranking: Ranking, query: int, closeness: Array) -> None:
        """Where words find few documents, add those that are nearest in meaning."""
        documents, scores = ranking.documents[query], ranking.scores[query]
        all_scores = closeness * np.float32(max(self._weights.vectors, 0.01))
        all_scores[documents[scores > 0]] = scores[scores > 0]
        documents[:], scores[:] = Ranking.of_scores([all_scores], 1, len(scores))

    @cached_property
    def _marks(self) -> U8:
        return self._index.is_stop.astype(np.uint8) * np.uint8(_STOP)

    @cached_property
    def _content_idf(self) -> F32:
        return self._index.idf * ~self._index.is_stop


@kernel
def _cosines(table: I8, rows: I32, queries: I8, askers: I64) -> F32:
    cosines = np.empty(len(rows), np.float32)
    for at in range(len(rows)):
        cosines[at] = _dot(table[rows[at]], queries[askers[at]]) / STORED_LENGTH**2
    return cosines


@inner
def _dot(left: I8, right: I8) -> np.int32:
    total = np.int32(0)
    for at in range(min(len(left), len(right))):
        total = np.int32(total + np.int32(left[at]) * np.int32(right[at]))
    return total


@kernel
@checked
def _score_pairs(
    queries: Terms, asked: Csr, hit_bounds: I64, hits: Terms, marks: Out[U8], gains: Out[F32]
) -> None:
    sequences, sequence_bounds = queries
    offsets, terms, weights = asked
    read, read_bounds = hits
    order, worth = np.empty(_QUERY_TERMS, np.int32), np.empty(_QUERY_TERMS, np.float32)
    counts = np.empty(_QUERY_TERMS, np.int32)
    for query in range(len(offsets) - 1):
        size = 0
        for term in sequences[sequence_bounds[query] : sequence_bounds[query + 1]]:
            if term != ABSENT and marks[term] != _STOP and size < _QUERY_TERMS:
                place = offsets[query]
                while terms[place] != term:
                    place += 1
                order[size], worth[size], marks[term] = term, weights[place], _ASKED
                size += 1
        for hit in range(hit_bounds[query], hit_bounds[query + 1] if size > 1 else 0):
            counts[:size] = 0
            _count_pairs(read[read_bounds[hit] : read_bounds[hit + 1]], marks, order[:size], counts)
            for at in range(1, size):
                gains[hit] += (worth[at - 1] + worth[at]) / 2 * counts[at] / (counts[at] + 1.5)
        for term in order[:size]:
            marks[term] = _PLAIN


@inner
@checked
def _count_pairs(text: I32, marks: U8, order: I32, counts: I32) -> None:
    """How often each of the query's terms follows the one before it, stop words aside."""
    previous = ABSENT
    for term in text:
        mark = marks[term]
        if (mark == _ASKED) & (previous != ABSENT):
            for at in range(1, len(order)):
                counts[at] += order[at] == term and order[at - 1] == previous
        previous = previous if mark == _STOP else term if mark == _ASKED else ABSENT


@kernel
@checked
def _expand(
    asked: Csr,
    hit_bounds: I64,
    trust: F32,
    hits: Csr,
    idf: F32,
    frequencies: I32,
    most: int,
    total: float,
    out: Out[Csr],
) -> None:
    """Add to each query the `most` heaviest terms of its hits, with weights that sum to `total`."""
    offsets, terms, weights = asked
    read_offsets, read, counts = hits
    new_offsets, new_terms, new_weights = out
    sums, room = np.zeros(len(idf), np.float32), _FEEDBACK_DOCUMENTS * _DOCUMENT_TERMS + 1
    found, values = np.empty(room, np.int32), np.empty(room, np.float32)
    scratch, size = np.empty(scratch_size(room), np.int32), 0
    for query in range(len(offsets) - 1):
        count = 0
        for hit in range(hit_bounds[query], hit_bounds[query + 1]):
            own = slice(read_offsets[hit], read_offsets[hit + 1])
            count = _add_unit(read[own], counts[own], idf, trust[hit], sums, found, values, count)
        for at in range(count):
            values[at], sums[found[at]] = sums[found[at]], 0
        count = keep_largest(found[:count], values[:count], most, scratch)[0]
        mass = postings = 0.0
        for at in range(count):
            sums[found[at]] = values[at] * np.sqrt(idf[found[at]])
            mass += sums[found[at]]
        scale = total / max(mass, 1e-30)
        for at in range(offsets[query], offsets[query + 1]):
            new_terms[size], new_weights[size] = terms[at], weights[at] + scale * sums[terms[at]]
            size, sums[terms[at]], postings = size + 1, 0, postings + frequencies[terms[at]]
        for term in found[:count]:
            if sums[term] and frequencies[term] <= max(
                _FEW_POSTINGS, _SHARE_OF_POSTINGS * postings
            ):
                new_terms[size], new_weights[size] = term, scale * sums[term]
                size += 1
            sums[term] = 0
        new_offsets[query + 1] = size


@inner
@checked
def _add_unit(
    terms: I32, counts: I32, idf: F32, trust: float, sums: F32, found: I32, values: F32, count: int
) -> int:
    """Add a document's tf-idf vector, at length `trust`, and note the terms that are new."""
    squares = 1e-30
    for at in range(len(terms)):
        values[at] = idf[terms[at]] * (1.0 if counts[at] == 1 else 1 + np.log(counts[at]))
        squares += values[at] ** 2
    scale = trust / np.sqrt(squares)
    for at in range(len(terms)):
        before, found[count] = sums[terms[at]], terms[at]
        sums[terms[at]] += values[at] * scale
        count += (before == 0) & (sums[terms[at]] > 0)
    return count
