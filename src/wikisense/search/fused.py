"""The default method: BM25 with the wiki's thesaurus, term weights and vectors, and feedback."""

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I8, I32, I64, U8, Array, Out
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense._core.topk import Ranking
from wikisense.relatedness.embeddings.arithmetic import stored_cosine
from wikisense.search import feedback
from wikisense.search.corpus import Scope
from wikisense.search.document_vectors import ConceptSpace
from wikisense.search.feedback import DOCUMENT_TERMS
from wikisense.search.queries import Queries, summed_rows
from wikisense.search.segment import IndexSegment
from wikisense.search.thesaurus import OtherName, Thesaurus

# How many of the best are looked at closely before feedback, and how many of those may be pinned.
_FIRST_POOL, _PINNED = 20, 10
# Where words find fewer documents than this, those nearest in meaning follow.
_FILLED = 50
_QUERY_TERMS = 200
# A document that only its meaning finds needs this cosine.
_LEAST_COSINE, _LEAST_CONCEPT_COSINE = 0.2, 0.01
# A word counts as rare as can be if one in this many of the wiki's articles has it.
_RAREST = 6000
_WORTH_OF_A_FUNCTION_WORD = 0.3
_POWER_OF_A_REPEAT = 0.6
_STOP, _ASKED = 1, 2
_NO_VECTORS = np.zeros((0, 0), np.int8)


class FusedWeights(NamedTuple):
    """The best lexical score counts as 1. benchmarks/search/quality.py compares settings."""

    rarity: float = 0.25  # the exponent of a word's idf in the wiki
    vectors: float = 0.3  # of the cosine of the wiki's dense vectors
    thesaurus: bool = True
    pairs: float = 0.45  # of the query's words side by side
    coverage: float = 0.3  # of having all the query's words
    title: float = 0.1  # of having them in the title
    feedback: float = 6.0  # the sum of the weights that feedback adds
    temperature: float = 0.15  # the lower, the more feedback keeps to the very best hits
    pool: int = 150  # how many hits are looked at closely after feedback
    neighbours: float = 1.0  # of the scores of the hits that are like a hit
    encoder: float = 2.0  # of the encoder's best passage, if the index has its vectors


class FusedRanker:
    def __init__(self, space: ConceptSpace, weights: FusedWeights | None = None) -> None:
        self._space, self._index, self._corpus = space, space.index, space.index.documents
        self._weights = weights or FusedWeights()
        self._thesaurus = Thesaurus(self._index.store, self._corpus)

    def rank(
        self, queries: Queries, k: int, scope: Scope, encoded: Csr | None
    ) -> tuple[Ranking, Csr, list[list[OtherName]]]:
        """The hits, and the terms and aliases that found them.

        `encoded` has a row of (document, the encoder's score from 0 to 1) for each query.
        """
        corpus, settings, (offsets, terms, counts) = self._corpus, self._weights, queries.terms
        worth = np.minimum(counts, counts**_POWER_OF_A_REPEAT) * self._rarity[terms]
        asked = Csr(offsets, terms, (worth * corpus.idf[terms]).astype(np.float32))
        bonuses, aliases = self._thesaurus.matches(queries, names=settings.thesaurus)
        bonuses = bonuses._replace(values=bonuses.values * np.float32(self._rarest))
        first = scope.bm25.rank(asked, _FIRST_POOL, bonuses)
        scales: Array = 1 / np.where(first.scores[:, 0] > 0, first.scores[:, 0], np.float32(1))
        asked, bonuses = scaled(asked, scales), scaled(bonuses, scales)
        vectors = None
        if self._index.store.has("vectors"):
            vectors = self._space.reader.query_vectors(self._space.query_terms(queries.words))
        order, shares = _in_order(queries, asked), self._shares(asked)

        def refined(hits: Ranking) -> tuple[Array, F32]:
            """The hits' new scores, and the coverage of those in the pool."""
            scores, pool = hits.scores.copy(), hits.first(settings.pool)
            coverage = corpus.bm25.coverage(shares, pool)
            scores[:, : settings.pool] += settings.coverage * coverage + self._evidence(
                pool, order, vectors
            )
            return scores, coverage

        scores, coverage = refined(first._replace(scores=first.scores * scales[:, None]))
        first, pinned = first.rescored(scores), _complete(first, scores, coverage, bonuses)
        if encoded is not None:
            bonuses = added(bonuses, scaled(encoded, np.full(asked.size, settings.encoder)))
            first = scope.bm25.rank(asked, _FIRST_POOL, bonuses)
            first = first.rescored(refined(first)[0])
        wider = feedback.expanded(
            corpus, asked, first, self._feedback_worth, settings.feedback, settings.temperature
        )
        hits = scope.bm25.rank(wider, max(k, settings.pool), bonuses)
        scores = refined(hits)[0]
        pool = Ranking(hits.documents, scores).first(settings.pool)
        scores[:, : settings.pool] += settings.neighbours * feedback.neighbour_scores(corpus, pool)
        hits = _with_first(Ranking(hits.documents, scores), pinned)
        if encoded is None:
            enough = min(_FILLED, int(np.count_nonzero(scope.passing)))
            for query in np.flatnonzero((hits.scores > 0).sum(axis=1) < enough).tolist():
                self._fill(hits, query, self._closeness(queries, vectors, query) * scope.passing)
        return hits.first(k), wider, aliases

    def _shares(self, asked: Csr) -> Csr:
        """Each term's share of its query's weight, among the terms that any document has."""
        weights = asked.values * (self._corpus.frequencies[asked.ids] > 0)
        totals = np.maximum(np.bincount(asked.entry_rows(), weights, asked.size), 1e-9)
        return scaled(asked._replace(values=weights), 1 / totals)

    def _evidence(self, pool: Ranking, order: Csr, vectors: I8 | None) -> F32:
        """What each hit gains by how it has the query's words, and by its dense vector."""
        settings, lexicon = self._weights, self._corpus.lexicon
        evidence = np.zeros(pool.scores.shape, np.float32)
        documents = np.where(pool.scores > 0, pool.documents, np.int32(ABSENT))
        factors = settings.pairs, settings.title, settings.vectors
        for segment, span in self._corpus.spans.items():
            dense = (
                (_NO_VECTORS,) * 2 if vectors is None else (self._space.vectors(segment), vectors)
            )
            texts = *segment.documents.sequences, segment.part.array("title_words")
            asked = order.offsets, lexicon.in_segment(segment, order.ids), order.values
            marks = self._marks[segment].copy()
            arguments = *texts, *dense, *asked, documents, span.start, *factors, marks, evidence
            _add_evidence(*arguments)
        return evidence

    def _closeness(self, queries: Queries, vectors: I8 | None, query: int) -> Array:
        """Every document's cosine with a query, or 0 where that says nothing."""
        space, cosines = self._space, np.zeros(len(self._corpus.live), np.float32)
        if vectors is None:
            if not self._index.store.has("esa"):
                return cosines
            cosines[:] = space.cosines(*space.query_concepts(queries.words.of_one(query)).row(0))
            return cosines * (cosines >= _LEAST_CONCEPT_COSINE)
        for segment, span in self._corpus.spans.items() if vectors[query].any() else ():
            _cosines(space.vectors(segment), vectors[query], cosines[span])
        return cosines * (cosines >= _LEAST_COSINE)

    def _fill(self, ranking: Ranking, query: int, closeness: Array) -> None:
        """Where words find few documents, add those that are nearest in meaning."""
        documents, scores = ranking.documents[query], ranking.scores[query]
        all_scores = closeness * np.float32(max(self._weights.vectors, 0.01))
        all_scores[documents[scores > 0]] = scores[scores > 0]
        documents[:], scores[:] = Ranking.of_scores([all_scores], 1, len(scores))

    @cached_property
    def _rarity(self) -> F32:
        """A factor for each term. "Describe" may be rare in the documents, but not in the wiki."""
        terms, lexicon = self._index.store.terms, self._corpus.lexicon
        rarity = self._rarity_at(terms.document_frequencies(self._space.wiki_terms))
        # A stop word is in a query only where it is part of a name.
        rarity[lexicon.is_function_word & ~lexicon.is_stop] *= _WORTH_OF_A_FUNCTION_WORD
        return rarity

    @cached_property
    def _rarest(self) -> float:
        return float(self._rarity_at(np.zeros(1))[0])

    def _rarity_at(self, frequencies: Array) -> F32:
        articles = self._index.store.pages.article_count
        rarity = np.log(1 + articles / (frequencies + max(articles / _RAREST, 1)))
        factors: F32 = rarity.astype(np.float32) ** np.float32(self._weights.rarity)
        return factors

    @cached_property
    def _feedback_worth(self) -> F32:
        worth: F32 = np.sqrt(self._corpus.content_idf) * self._rarity
        return worth

    @cached_property
    def _marks(self) -> dict[IndexSegment, U8]:
        """For each segment's terms."""
        lexicon = self._corpus.lexicon
        marks = lexicon.is_stop.astype(np.uint8) * np.uint8(_STOP)
        return {segment: marks[lexicon.places_of(segment)] for segment in self._corpus.spans}


def scaled(rows: Csr, factors: Array) -> Csr:
    return rows._replace(values=(rows.values * factors.repeat(rows.lengths)).astype(np.float32))


def added(first: Csr, second: Csr) -> Csr:
    entries = ((rows.entry_rows(), rows.ids, rows.values) for rows in (first, second))
    rows, ids, values = map(np.concatenate, zip(*entries, strict=True))
    return summed_rows(rows, ids, values, first.size)


def _in_order(queries: Queries, asked: Csr) -> Csr:
    """Each query's first terms as they were written, repeats too, with their weights."""
    offsets, (terms, weights) = asked.offsets.tolist(), (column.tolist() for column in asked[1:])
    bounds, order, worth = [0], list[int](), list[float]()
    for sequence, (start, end) in zip(queries.sequences, pairwise(offsets), strict=True):
        order += sequence[:_QUERY_TERMS]
        worth += map(
            dict(zip(terms[start:end], weights[start:end], strict=True)).__getitem__,
            order[len(worth) :],
        )
        bounds.append(len(order))
    return Csr(np.array(bounds), np.array(order, np.int32), np.array(worth, np.float32))


def _complete(hits: Ranking, scores: Array, coverage: F32, bonuses: Csr) -> Ranking | None:
    """Of the best hits by `scores`, those that have every word of their query, or another name
    for a part of it where some hit has every word. Feedback may not push them down: someone may
    want just one. None if there are none."""
    if not (is_complete := coverage > 1 - 1e-4).any():
        return None
    best = np.arange(len(scores))[:, None], np.lexsort((hits.documents, -scores))[:, :_PINNED]
    documents, is_complete = hits.documents[best], is_complete[best]
    for query in (is_complete.any(axis=1) & (bonuses.lengths > 0)).nonzero()[0].tolist():
        last = is_complete[query].nonzero()[0][-1]
        is_complete[query, :last] |= np.isin(documents[query, :last], bonuses.row(query)[0])
    return Ranking(documents, scores[best] * is_complete)


def _with_first(hits: Ranking, pinned: Ranking | None) -> Ranking:
    """The pinned documents in their order, and then the other hits, best first."""
    if pinned is None:
        return hits.rescored(hits.scores)
    is_pinned, best = pinned.scores > 0, hits.scores.max(axis=1, keepdims=True)
    chosen = np.where(is_pinned, pinned.documents, ABSENT)
    others = hits.scores * (hits.documents[:, None] != chosen[:, :, None]).all(axis=1)
    scores = np.concatenate([(pinned.scores + best) * is_pinned, others], axis=1)
    return Ranking(np.concatenate([pinned.documents, hits.documents], axis=1), scores).rescored(
        scores
    )


@kernel
def _cosines(table: I8, query: I8, cosines: Out[F32]) -> None:
    for row in range(min(len(table), len(cosines))):
        cosines[row] = stored_cosine(table[row], query)


@kernel
@checked
def _add_evidence(
    sequences: I32,
    sequence_bounds: I64,
    title_words: I32,
    vectors: I8,
    query_vectors: I8,
    bounds: I64,
    terms: I32,
    weights: F32,
    documents: I32,
    first: int,
    of_pairs: float,
    of_title: float,
    of_vectors: float,
    marks: Out[U8],
    evidence: Out[F32],
) -> None:
    """For the hits in one segment, weighs the query's words that each has side by side, those in
    its title, and the cosine of its vector. The arguments are the segment, the queries and hits."""
    counts, before = np.empty(_QUERY_TERMS, np.int32), np.empty(_QUERY_TERMS, np.uint8)
    for query in range(len(documents)):
        order, worth = terms[bounds[query] : bounds[query + 1]], weights[bounds[query] :]
        for at in range(len(order)):
            if order[at] != ABSENT:
                before[at], marks[order[at]] = marks[order[at]], _ASKED
        for hit in range(documents.shape[1]):
            own = documents[query, hit] - first
            if 0 <= own < len(title_words):
                start = sequence_bounds[own]
                text = sequences[start : min(sequence_bounds[own + 1], start + DOCUMENT_TERMS)]
                gain = of_pairs * _weight_of_pairs(text, marks, order, worth, counts)
                gain += of_title * _weight_among(text[: title_words[own]], order, worth)
                if len(vectors):
                    gain += of_vectors * max(stored_cosine(vectors[own], query_vectors[query]), 0)
                evidence[query, hit] = gain
        for at in range(len(order) - 1, -1, -1):
            if order[at] != ABSENT:
                marks[order[at]] = before[at]


@inner
def _weight_among(text: I32, terms: I32, weights: F32) -> float:
    total = 0.0
    for at in range(len(terms)):
        is_there = False
        for term in text:
            is_there |= term == terms[at]
        total += weights[at] * is_there
    return total


@inner
@checked
def _weight_of_pairs(text: I32, marks: U8, order: I32, weights: F32, counts: I32) -> float:
    """By how often each of the query's terms follows the one before it, stop words aside."""
    previous, total = ABSENT, 0.0
    for at in range(len(order)):
        counts[at] = 0
    for term in text:
        mark = marks[term]
        if (mark == _ASKED) & (previous != ABSENT):
            for at in range(1, len(order)):
                counts[at] += order[at] == term and order[at - 1] == previous
        previous = previous if mark == _STOP else term if mark == _ASKED else ABSENT
    for at in range(1, len(order)):
        total += (weights[at - 1] + weights[at]) / 2 * counts[at] / (counts[at] + 1.5)
    return total
