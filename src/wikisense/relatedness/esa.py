"""Explicit Semantic Analysis (Gabrilovich and Markovitch 2007): texts as weighted articles."""

import itertools
import threading
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from wikisense.arrays import F32, F64, I32, Array, Bools, Out
from wikisense.kernel import checked, inner, kernel
from wikisense.ranking import keep_largest, scratch_size
from wikisense.relatedness.results import Concept, Explanation, SharedConcept
from wikisense.rows import Rows
from wikisense.store.esa import EsaIndex
from wikisense.store.generation import Store
from wikisense.text.terms import normalised, words_of

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

_TEXTS_AT_ONCE = 1024
_ROOM_WITHOUT_COUNTING = 1 << 24
CONCEPTS_EXPLAINED = 10


class Esa:
    def __init__(self, store: Store) -> None:
        self.index = EsaIndex.of(store.part("esa"))
        self._vocabulary = store.terms.vocabulary
        self._titles = store.pages.titles.strings
        self._per_thread = threading.local()

    def vectors(self, texts: Iterable[str]) -> Rows:
        """A row of (concept, weight) for each text, in no order. Each has length 1, or is empty."""
        return self.vectors_of_terms(self._vocabulary.count(normalised(texts)))

    def vectors_of_terms(self, terms: Rows) -> Rows:
        index, numbers = self._index_for(terms.ids)
        room = terms.size * index.vector_size
        if room > _ROOM_WITHOUT_COUNTING:
            offsets = index.weights.offsets
            room = min(room, int((offsets[numbers + 1] - offsets[numbers]).sum()))
        offsets = np.zeros(terms.size + 1, np.int64)
        vectors = Rows(offsets, np.empty(room, np.int32), np.empty(room, np.float32))
        scratch = self._take_scratch()
        size = _vectors(index, Rows(terms.offsets, numbers, terms.values), *scratch, vectors)
        self._per_thread.scratch = scratch
        return Rows(offsets, vectors.ids[:size], vectors.values[:size])

    def concepts(self, text: str, k: int) -> list[Concept]:
        _, concepts, weights = self.vectors([text])
        best = _best(weights, k)
        return list(map(Concept, self.titles_of(concepts[best]), weights[best].tolist()))

    def titles(self) -> list[str]:
        return self.titles_of(np.arange(len(self.index.concepts), dtype=np.int32))

    def matrix(self, texts: Iterable[str]) -> "csr_matrix":
        from scipy import sparse

        width, remaining = len(self.index.concepts), iter(texts)
        blocks = [sparse.csr_matrix(np.zeros((0, width), np.float32))]
        while batch := list(itertools.islice(remaining, _TEXTS_AT_ONCE)):
            offsets, concepts, weights = self.vectors(batch)
            blocks.append(sparse.csr_matrix((weights, concepts, offsets), (len(batch), width)))
        return blocks[1] if len(blocks) == 2 else sparse.vstack(blocks, "csr")

    def scores(self, texts: Sequence[str], pairs: I32) -> F64:
        """The cosine of each pair of texts, which are given by their numbers."""
        return self.cosines(self.vectors(texts), pairs)

    def cosines(self, vectors: Rows, pairs: I32) -> F64:
        cosines = np.empty(len(pairs))
        scratch = self._take_scratch()
        _cosines(vectors, pairs, scratch[0], cosines)
        self._per_thread.scratch = scratch
        return cosines

    def knows(self, texts: Sequence[str]) -> Bools:
        return self.vectors(texts).lengths > 0

    def explain(self, a: str, b: str) -> Explanation:
        return explanation(self, self.vectors([a, b]), self.unknown_words([a, b]))

    def unknown_words(self, texts: Sequence[str]) -> list[str]:
        """The words that no concept has, whole or in part, in lower case."""
        words = words_of(normalised(texts), self._vocabulary.alphabet).strings
        terms = self._vocabulary.term_table(words)
        known = terms >= 0
        index, numbers = self._index_for(terms[known])
        known[terms >= 0] = index.importances[numbers] >= 0
        return list(dict.fromkeys(words.texts_of(np.flatnonzero(~known.any(axis=1)))))

    def _index_for(self, terms: I32) -> tuple[EsaIndex, I32]:
        """An index that has these terms, and their numbers in it."""
        return self.index, terms

    def titles_of(self, concepts: I32) -> list[str]:
        return self._titles.texts_of(self.index.concepts[concepts])

    def _take_scratch(self) -> tuple[F32, I32, F32, I32]:
        """Sums for all concepts, which kernels leave at 0, and room to rank them.

        It is put back only after a kernel succeeds, so that a failure cannot leave sums behind.
        """
        count = len(self.index.concepts)
        scratch: tuple[F32, I32, F32, I32] = vars(self._per_thread).pop("scratch", None) or (
            np.zeros(count, np.float32),
            np.empty(count + 1, np.int32),
            np.empty(count, np.float32),
            np.empty(scratch_size(count), np.int32),
        )
        return scratch


def explanation(space: Esa, vectors: Rows, unknown: list[str]) -> Explanation:
    """The cosine of two vectors, and the concepts that add most to it."""
    score = float(space.cosines(vectors, np.array([[0, 1]], np.int32))[0])
    (a_ids, a_weights), (b_ids, b_weights) = vectors.row(0), vectors.row(1)
    shared, in_a, in_b = np.intersect1d(a_ids, b_ids, assume_unique=True, return_indices=True)
    products = a_weights[in_a] * b_weights[in_b]
    best = _best(products, CONCEPTS_EXPLAINED)
    weights, shares = products[best].tolist(), (products[best] / products.sum()).tolist()
    concepts = list(map(SharedConcept, space.titles_of(shared[best]), weights, shares))
    note = None if score else _why_zero(vectors.lengths.tolist())
    return Explanation(score, concepts, [], unknown, note)


def _best(weights: F32, k: int) -> Array:
    """The places of the `k` largest, largest first."""
    if k >= len(weights):
        return (-weights).argsort(kind="stable")
    lightest = np.partition(weights, -k)[-k] if k else np.inf
    places = (weights >= lightest).nonzero()[0]
    return places[(-weights[places]).argsort(kind="stable")[:k]]


def _why_zero(sizes: list[int]) -> str:
    if all(sizes):
        return "The texts have no concept in common."
    which = (
        "Neither text has a"
        if not any(sizes)
        else f"The {'second' if sizes[0] else 'first'} text has no"
    )
    return f"{which} word that the knowledge base knows, stop words aside."


@kernel
@checked
def _vectors(
    index: EsaIndex,
    terms: Rows,
    sums: Out[F32],
    touched: Out[I32],
    weights: Out[F32],
    scratch: Out[I32],
    vectors: Out[Rows],
) -> int:
    size = 0
    for text in range(len(terms.offsets) - 1):
        count = 0
        for at in range(terms.offsets[text], terms.offsets[text + 1]):
            term = terms.ids[at]
            factor = np.float32((1 + np.log(terms.values[at])) * index.importances[term])
            row = slice(index.weights.offsets[term], index.weights.offsets[term + 1])
            count = _add(
                index.weights.ids[row], index.weights.values[row], factor, sums, touched, count
            )
        _drain(sums, touched[:count], weights)
        kept, lightest = keep_largest(touched[:count], weights[:count], index.vector_size, scratch)
        _write_unit_vector(
            touched[:kept],
            weights[:kept],
            index.shrinkage * lightest,
            vectors.ids[size:],
            vectors.values[size:],
        )
        size += kept
        vectors.offsets[text + 1] = size
    return size


@inner
def _add(
    concepts: I32, weights: F32, factor: np.float32, sums: F32, touched: I32, count: int
) -> int:
    for at in range(min(len(concepts), len(weights))):
        concept, added = np.uint32(concepts[at]), weights[at] * factor
        if concept >= len(sums) or not added > 0:
            raise IndexError("an ESA index holds a concept or weight that it cannot have")
        touched[np.uint64(count)] = concept
        count += sums[concept] == 0
        sums[concept] += added
    return count


@inner
def _drain(sums: F32, touched: I32, weights: F32) -> None:
    for at in range(len(touched)):
        concept = np.uint32(touched[at])
        weights[at], sums[concept] = sums[concept], 0


@inner
def _write_unit_vector(concepts: I32, weights: F32, less: float, ids: I32, values: F32) -> None:
    squares = 0.0
    for weight in weights:
        squares += (weight - less) ** 2
    scale = 1 / np.sqrt(squares)
    for at in range(len(weights)):
        ids[at], values[at] = concepts[at], (weights[at] - less) * scale


@kernel
def _cosines(vectors: Rows, pairs: I32, dense: Out[F32], cosines: Out[F64]) -> None:
    offsets, ids, values = vectors
    for pair in range(len(pairs)):
        a, b = pairs[pair, 0], pairs[pair, 1]
        for at in range(offsets[a], offsets[a + 1]):
            dense[np.uint32(ids[at])] = values[at]
        total = 0.0
        for at in range(offsets[b], offsets[b + 1]):
            total += np.float64(dense[np.uint32(ids[at])]) * values[at]
        for at in range(offsets[a], offsets[a + 1]):
            dense[np.uint32(ids[at])] = 0
        # Weights have seven digits. Beyond those, order would matter and equal texts miss 1.
        cosines[pair] = 1.0 if total > 1 - 1e-6 else np.float32(total)
