"""The default method: BM25 with the wiki's thesaurus, term weights and vectors, and feedback."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I8, I32, I64, U8, Array, Out, offsets_of
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense._core.topk import Ranking
from wikisense.relatedness.embeddings.arithmetic import stored_cosine
from wikisense.search import feedback
from wikisense.search.corpus import Scope
from wikisense.search.document_vectors import ConceptSpace
from wikisense.search.queries import Queries, summed_rows
from wikisense.search.thesaurus import OtherName, Thesaurus
from wikisense.search.words import TermRuns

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
_PLAIN, _STOP, _ASKED = 0, 1, 2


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
        bonuses = scaled(bonuses, np.full(asked.size, self._rarest))
        first = scope.bm25.rank(corpus.with_variants(asked), _FIRST_POOL, bonuses)
        scales: Array = 1 / np.where(first.scores[:, 0] > 0, first.scores[:, 0], np.float32(1))
        asked, bonuses = scaled(asked, scales), scaled(bonuses, scales)
        vectors = None
        if self._index.store.has("vectors"):
            vectors = self._space.reader.query_vectors(self._space.query_terms(queries.words))

        def refined(hits: Ranking) -> Ranking:
            scores = hits.scores.copy()
            scores[:, : settings.pool] += self._evidence(
                hits.first(settings.pool), queries, asked, vectors
            )
            return hits.rescored(scores)

        first = refined(first._replace(scores=first.scores * scales[:, None]))
        pinned = self._complete(first.first(_PINNED), asked, bonuses)
        if encoded is not None:
            bonuses = added(bonuses, scaled(encoded, np.full(asked.size, settings.encoder)))
            first = refined(scope.bm25.rank(corpus.with_variants(asked), _FIRST_POOL, bonuses))
        wider = feedback.expanded(
            corpus, asked, first, self._feedback_worth, settings.feedback, settings.temperature
        )
        hits = refined(scope.bm25.rank(corpus.with_variants(wider), max(k, settings.pool), bonuses))
        scores = hits.scores.copy()
        likeness = feedback.neighbour_scores(corpus, hits.first(settings.pool))
        scores[:, : settings.pool] += settings.neighbours * likeness
        hits = _with_first(hits.rescored(scores), pinned)
        if encoded is None:
            enough = min(_FILLED, int(np.count_nonzero(scope.passing)))
            for query in np.flatnonzero((hits.scores > 0).sum(axis=1) < enough).tolist():
                self._fill(hits, query, self._closeness(queries, vectors, query) * scope.passing)
        return hits.first(k), wider, aliases

    def _complete(self, hits: Ranking, asked: Csr, bonuses: Csr) -> Ranking:
        """The hits that have every word of their query, or another name for a part of it where
        some hit has every word. Feedback may not push them down: someone may want just one."""
        is_complete = self._coverage(hits, asked) > 1 - 1e-4
        for query in np.flatnonzero(is_complete.any(axis=1) & (bonuses.lengths > 0)).tolist():
            last = np.flatnonzero(is_complete[query])[-1]
            is_complete[query, :last] |= np.isin(
                hits.documents[query, :last], bonuses.row(query)[0]
            )
        return hits._replace(scores=hits.scores * is_complete)

    def _coverage(self, hits: Ranking, asked: Csr) -> F32:
        """The share of its query's weight that each hit has, of the terms that any has."""
        weights = asked.values * (self._corpus.frequencies[asked.ids] > 0)
        totals = np.maximum(np.bincount(asked.entry_rows(), weights, asked.size), 1e-9)
        return self._corpus.bm25.coverage(scaled(asked._replace(values=weights), 1 / totals), hits)

    def _evidence(self, pool: Ranking, queries: Queries, asked: Csr, vectors: I8 | None) -> F32:
        """What each hit gains by how it has the query's words, and by its dense vector."""
        settings, found = self._weights, pool.scores > 0
        documents, bounds = pool.documents[found], offsets_of(found.sum(axis=1))
        askers, titles = found.nonzero()[0], np.empty(len(documents), np.int32)
        pairs, in_title, cosines = np.zeros((3, len(documents)), np.float32)
        for segment, places, own in self._corpus.by_segment(documents):
            titles[places] = segment.part.array("title_words")[own]
            if vectors is not None:
                table = self._space.vectors(segment)
                cosines[places] = _cosines(table, own.astype(np.int32), vectors, askers[places])
        read = self._corpus.sequences(documents, feedback.DOCUMENT_TERMS)
        marks = self._marks.copy()
        _score_order(queries.sequences, asked, bounds, read, titles, marks, pairs, in_title)
        evidence = settings.coverage * self._coverage(pool, asked)
        evidence[found] += settings.pairs * pairs + settings.title * in_title
        evidence[found] += settings.vectors * np.maximum(cosines, 0)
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
            own, askers = np.arange(segment.size, dtype=np.int32), np.full(segment.size, query)
            cosines[span] = _cosines(space.vectors(segment), own, vectors, askers)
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
    def _marks(self) -> U8:
        return self._corpus.lexicon.is_stop.astype(np.uint8) * np.uint8(_STOP)


def scaled(rows: Csr, factors: Array) -> Csr:
    return rows._replace(values=(rows.values * factors.repeat(rows.lengths)).astype(np.float32))


def added(first: Csr, second: Csr) -> Csr:
    entries = ((rows.entry_rows(), rows.ids, rows.values) for rows in (first, second))
    rows, ids, values = map(np.concatenate, zip(*entries, strict=True))
    return summed_rows(rows, ids, values, first.size)


def _with_first(hits: Ranking, pinned: Ranking) -> Ranking:
    """The pinned documents in their order, and then the other hits."""
    is_pinned = pinned.scores > 0
    if not is_pinned.any():
        return hits
    chosen = np.where(is_pinned, pinned.documents, ABSENT)
    others = hits.scores * (hits.documents[:, :, None] != chosen[:, None]).all(axis=2)
    scores = np.hstack([(pinned.scores + hits.scores[:, :1]) * is_pinned, others])
    return Ranking(np.hstack([pinned.documents, hits.documents]), scores).rescored(scores)


@kernel
def _cosines(table: I8, rows: I32, queries: I8, askers: I64) -> F32:
    cosines = np.empty(len(rows), np.float32)
    for at in range(len(rows)):
        cosines[at] = stored_cosine(table[rows[at]], queries[askers[at]])
    return cosines


@kernel
@checked
def _score_order(
    queries: TermRuns,
    asked: Csr,
    hit_bounds: I64,
    hits: TermRuns,
    titles: I32,
    marks: Out[U8],
    pairs: Out[F32],
    in_title: Out[F32],
) -> None:
    """Weighs the query's words that each hit has side by side, and those in its title."""
    sequences, sequence_bounds = queries
    offsets, terms, weights = asked
    read, read_bounds = hits
    order, worth = np.empty(_QUERY_TERMS, np.int32), np.empty(_QUERY_TERMS, np.float32)
    counts, before = np.empty(_QUERY_TERMS, np.int32), np.empty(_QUERY_TERMS, np.uint8)
    for query in range(len(offsets) - 1):
        size = 0
        for term in sequences[sequence_bounds[query] : sequence_bounds[query + 1]]:
            if term != ABSENT and size < _QUERY_TERMS:
                place = offsets[query]
                while terms[place] != term:
                    place += 1
                order[size], worth[size], before[size] = term, weights[place], marks[term]
                marks[term], size = _ASKED, size + 1
        for hit in range(hit_bounds[query], hit_bounds[query + 1]):
            text, counts[:size] = read[read_bounds[hit] : read_bounds[hit + 1]], 0
            _count_pairs(text, marks, order[:size], counts)
            for at in range(1, size):
                pairs[hit] += (worth[at - 1] + worth[at]) / 2 * counts[at] / (counts[at] + 1.5)
            in_title[hit] = _weight_among(text[: titles[hit]], order[:size], worth)
        for at in range(size - 1, -1, -1):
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
def _count_pairs(text: I32, marks: U8, order: I32, counts: I32) -> None:
    """How often each of the query's terms follows the one before it, stop words aside."""
    previous = ABSENT
    for term in text:
        mark = marks[term]
        if (mark == _ASKED) & (previous != ABSENT):
            for at in range(1, len(order)):
                counts[at] += order[at] == term and order[at - 1] == previous
        previous = previous if mark == _STOP else term if mark == _ASKED else ABSENT
