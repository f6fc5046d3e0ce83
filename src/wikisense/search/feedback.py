"""Pseudo-relevance feedback: a query learns from its best hits.

`expanded` follows Rocchio, and `neighbour_scores` Diaz's score regularisation; `fused` uses both.
`rm3` is the usual baseline.
"""

import numpy as np

from wikisense._core.arrays import F32, I32, I64, Out, offsets_of
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense._core.topk import Ranking, keep_largest, scratch_size, top_k
from wikisense.search.corpus import IndexCorpus
from wikisense.search.queries import summed_rows

FEEDBACK_DOCUMENTS = 10
# How much of a long document feedback reads, and how much is compared with its neighbours.
DOCUMENT_TERMS, _COMPARED_TERMS = 2000, 400
_ADDED_TERMS = 60
# Feedback adds no term that has more postings than this, and than this share of the query's own.
_FEW_POSTINGS, _SHARE_OF_POSTINGS = 500, 0.05
# A neighbour counts by the cube of its cosine. One of this cosine counts as much as having none.
_HALF_COSINE = 0.2
# The best of five settings on the benchmark's collections; the usual 10 and 0.5 lose to BM25.
_RM3_TERMS, _RM3_QUERY_WEIGHT, _RM3_COMMONEST = 30, 0.7, 0.1


def expanded(
    corpus: IndexCorpus, asked: Csr, hits: Ranking, worth: F32, total: float, temperature: float
) -> Csr:
    """The queries, with the terms that their best hits are about.

    Args:
        corpus: What is searched.
        asked: A row of (term, weight) for each query.
        hits: Each query's hits so far.
        worth: For each term, a factor on the weight that it is added with.
        total: The sum of the weights that are added to a query.
        temperature: The lower, the more it keeps to the very best hits.
    """
    best = hits.first(FEEDBACK_DOCUMENTS)
    found = best.scores > 0
    trust = np.exp((best.normalised()[found] - 1) / np.float32(temperature))
    counts = corpus.sequences(best.documents[found], DOCUMENT_TERMS).counted()
    room = len(asked.ids) + asked.size * _ADDED_TERMS
    out = Csr(np.zeros_like(asked.offsets), np.empty(room, np.int32), np.empty(room, np.float32))
    statistics = corpus.content_idf, worth, corpus.frequencies
    _expand(
        asked, offsets_of(found.sum(axis=1)), trust, counts, *statistics, _ADDED_TERMS, total, out
    )
    return out.between(0, out.size)


def neighbour_scores(corpus: IndexCorpus, pool: Ranking) -> F32:
    """For each hit, the mean score of the hits that are like it, above the pool's lowest."""
    found = pool.scores > 0
    counts = corpus.sequences(pool.documents[found], _COMPARED_TERMS).counted()
    above, means = (
        (pool.scores - pool.scores.min(axis=1, keepdims=True))[found],
        np.zeros(found.shape, np.float32),
    )
    means[found] = _neighbour_means(
        offsets_of(found.sum(axis=1)), counts, corpus.content_idf, above
    )
    return means


def rm3(corpus: IndexCorpus, counts: Csr, hits: Ranking) -> Csr:
    """Rows of (term, weight for BM25): each query's own counts, mixed with a relevance model."""
    usable = ~corpus.lexicon.is_stop & (corpus.frequencies <= max(_RM3_COMMONEST * corpus.count, 2))
    parts = []
    for query, (documents, scores) in enumerate(hits.first(FEEDBACK_DOCUMENTS).rows()):
        terms, own = counts.row(query)
        parts.append((np.full(len(terms), query), terms, _RM3_QUERY_WEIGHT * own / own.sum()))
        read = corpus.sequences(documents).counted()
        owners, uses = read.entry_rows(), read.values * usable[read.ids]
        shares = uses / np.maximum(np.bincount(owners, uses), 1)[owners]
        distinct, places = np.unique(read.ids, return_inverse=True)
        model = np.bincount(places, shares * scores[owners])
        best = top_k(model, _RM3_TERMS)
        added = (1 - _RM3_QUERY_WEIGHT) * model[best] / model[best].sum()
        parts.append((np.full(len(best), query), distinct[best], added))
    rows, ids, values = map(np.concatenate, zip(*parts, strict=True))
    return summed_rows(rows, ids, values * corpus.idf[ids], counts.size)


@kernel
@checked
def _neighbour_means(hit_bounds: I64, hits: Csr, idf: F32, scores: F32) -> F32:
    """Each term chains the hits that have it, so only those that share a term are compared."""
    offsets, terms, counts = hits
    latest, earlier = np.zeros(len(idf), np.int32), np.empty(len(terms), np.int32)
    owners, weights = np.empty(len(terms), np.int32), np.empty(len(terms), np.float32)
    sums, totals = np.zeros(len(scores), np.float32), np.zeros(len(scores), np.float32)
    cosines = np.zeros(len(scores), np.float32)
    for query in range(len(hit_bounds) - 1):
        start = offsets[hit_bounds[query]]
        for hit in range(hit_bounds[query], hit_bounds[query + 1]):
            own = slice(offsets[hit], offsets[hit + 1])
            weights[own] *= 1 / _tf_idf(terms[own], counts[own], idf, weights[own])
            for at in range(offsets[hit], offsets[hit + 1]):
                if weights[at] > 0:
                    earlier[at], owners[at], latest[terms[at]] = latest[terms[at]], hit, at + 1
                    _add_products(at, start, earlier, owners, weights, cosines)
            for other in range(hit_bounds[query], hit):
                likeness, cosines[other] = cosines[other] ** 3, 0
                sums[hit] += likeness * scores[other]
                sums[other] += likeness * scores[hit]
                totals[hit] += likeness
                totals[other] += likeness
    means: F32 = sums / (totals + np.float32(_HALF_COSINE**3))
    return means


@inner
def _add_products(
    at: int, start: int, earlier: I32, owners: I32, weights: F32, cosines: F32
) -> None:
    """A link in `earlier` is a place plus one. Those up to `start` belong to other queries."""
    link, weight = earlier[at], weights[at]
    while link > start:
        place = np.uint32(link - 1)
        cosines[np.uint32(owners[place])] += weight * weights[place]
        link = earlier[place]


@inner
@checked
def _tf_idf(terms: I32, counts: I32, idf: F32, values: F32) -> float:
    """Fills `values`, and returns the vector's length."""
    squares = 1e-30
    for at in range(len(terms)):
        values[at] = idf[terms[at]] * (1.0 if counts[at] == 1 else 1 + np.log(counts[at]))
        squares += values[at] ** 2
    return float(np.sqrt(squares))


@kernel
@checked
def _expand(
    asked: Csr,
    hit_bounds: I64,
    trust: F32,
    hits: Csr,
    idf: F32,
    worth: F32,
    frequencies: I32,
    most: int,
    total: float,
    out: Out[Csr],
) -> None:
    """Add to each query the `most` heaviest terms of its hits, with weights that sum to `total`."""
    offsets, terms, weights = asked
    read_offsets, read, counts = hits
    new_offsets, new_terms, new_weights = out
    sums, room = np.zeros(len(idf), np.float32), FEEDBACK_DOCUMENTS * DOCUMENT_TERMS + 1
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
            sums[found[at]] = values[at] * worth[found[at]]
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
    scale = trust / _tf_idf(terms, counts, idf, values)
    for at in range(len(terms)):
        before, found[count] = sums[terms[at]], terms[at]
        sums[terms[at]] += values[at] * scale
        count += (before == 0) & (sums[terms[at]] > 0)
    return count
