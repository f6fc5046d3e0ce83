"""Explicit Semantic Analysis (Gabrilovich and Markovitch 2007): texts as weighted articles."""

import threading
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from wikisense._core.arrays import F32, F64, I32, I64, U8, Bools, Out
from wikisense._core.csr import Csr, row_span
from wikisense._core.jit.kernel import checked, inner, kernel, prefetch
from wikisense._core.topk import keep_largest, safe_floor, scratch_size, top_k
from wikisense.relatedness.batches import ONE_PAIR, text_batches
from wikisense.relatedness.esa.stored import EsaIndex, read_concept
from wikisense.relatedness.esa.weights import INDEX_FACTOR
from wikisense.relatedness.explaining import CONCEPTS_EXPLAINED, no_known_word
from wikisense.relatedness.results import Concept, Explanation, SharedConcept
from wikisense.store.generation import Store
from wikisense.text.doc import Docs

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

_ROOM_WITHOUT_COUNTING = 1 << 24
_FEW_TOUCHED = 2
_FULL_SIZES = np.frombuffer(b"", np.int32)


class Esa:
    """A concept space: turns texts into sparse vectors of articles, and compares those."""

    def __init__(self, store: Store) -> None:
        self.index = EsaIndex.of(store.part("esa"))
        self._store = store
        self._titles = store.pages.titles.strings
        self._per_thread = threading.local()

    def vectors(self, texts: Iterable[str]) -> Csr:
        """A row of (concept, weight) for each text, in no order. Each has length 1, or is empty."""
        return self.vectors_of_terms(Docs(texts, self._store).term_counts)

    def vectors_of_terms(self, terms: Csr, sizes: I32 = _FULL_SIZES) -> Csr:
        """The vector of each row of (term, count).

        With `sizes`, each text's is made as from an index for vectors no larger than that, so
        that its cost does not grow with the wiki.
        """
        index, numbers = self._index_for(terms.ids)
        room = terms.size * index.vector_size
        if room > _ROOM_WITHOUT_COUNTING:
            offsets = index.weights.offsets
            room = min(room, int((offsets[numbers + 1] - offsets[numbers]).sum()))
        offsets = np.zeros(len(terms.offsets), np.int64)
        ids, values = np.empty(room, np.int32), np.empty(room, np.float32)
        settings = *index.layout, index.importances, index.vector_size, index.shrinkage
        texts = terms.offsets, numbers, terms.values, sizes
        scratch = self.take_scratch()
        arguments = *index.weights, *settings, *texts, *scratch, offsets, ids, values
        size = _vectors(*arguments)
        self.return_scratch(scratch)
        return Csr(offsets, ids[:size], values[:size])

    def concepts(self, text: str, k: int) -> list[Concept]:
        return self.top_concepts(self.vectors([text]), k)

    def top_concepts(self, vector: Csr, k: int) -> list[Concept]:
        """The `k` heaviest concepts of one row."""
        return list(map(Concept, *self.heaviest(vector.ids, vector.values, k)))

    def heaviest(self, concepts: I32, weights: F32, k: int) -> tuple[list[str], list[float]]:
        """The titles and weights of the `k` heaviest, in order."""
        best = top_k(weights, k)
        return self._titles.texts_of(self.index.concepts[concepts[best]]), weights[best].tolist()

    def titles(self) -> list[str]:
        return self._titles.texts_of(self.index.concepts)

    def matrix(self, texts: Iterable[str]) -> "csr_matrix":
        from scipy import sparse

        width = len(self.index.concepts)
        blocks = [sparse.csr_matrix(np.zeros((0, width), np.float32))]
        for batch in text_batches(texts):
            offsets, concepts, weights = self.vectors(batch)
            blocks.append(sparse.csr_matrix((weights, concepts, offsets), (len(batch), width)))
        return blocks[1] if len(blocks) == 2 else sparse.vstack(blocks, "csr")

    def scores(self, texts: Sequence[str], pairs: I32) -> F64:
        """The cosine of each pair of texts, which are given by their numbers."""
        return self.cosines(self.vectors(texts), pairs)

    def cosines(self, vectors: Csr, pairs: I32) -> F64:
        cosines = np.empty(len(pairs))
        scratch = self.take_scratch()
        _cosines(*vectors, pairs, scratch[0], cosines)
        self.return_scratch(scratch)
        return cosines

    def knows(self, texts: Sequence[str]) -> Bools:
        return self.vectors(texts).lengths > 0

    def explain(self, a: str, b: str) -> Explanation:
        return explanation(self, self.vectors([a, b]), self.unknown_words([a, b]))

    def unknown_words(self, texts: Sequence[str]) -> list[str]:
        """The words that no concept has, whole or in part, in lower case."""
        words = Docs(texts, self._store).words.strings
        terms = self._store.terms.vocabulary.term_table(words)
        known = terms >= 0
        index, numbers = self._index_for(terms[known])
        known[terms >= 0] = index.importances[numbers] >= 0
        return list(dict.fromkeys(words.texts_of(np.flatnonzero(~known.any(axis=1)))))

    def _index_for(self, terms: I32) -> tuple[EsaIndex, I32]:
        """An index that has these terms, and their numbers in it."""
        return self.index, terms

    def take_scratch(self) -> tuple[F32, I32, F32, I32]:
        """This thread's accumulator for all concepts, which kernels leave at 0, and spare arrays.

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

    def return_scratch(self, scratch: tuple[F32, I32, F32, I32]) -> None:
        self._per_thread.scratch = scratch


def explanation(space: Esa, vectors: Csr, unknown: list[str]) -> Explanation:
    """The cosine of two vectors, and the concepts that add most to it."""
    score = float(space.cosines(vectors, ONE_PAIR)[0])
    (a_ids, a_weights), (b_ids, b_weights) = vectors.row(0), vectors.row(1)
    shared, in_a, in_b = np.intersect1d(a_ids, b_ids, assume_unique=True, return_indices=True)
    products = a_weights[in_a] * b_weights[in_b]
    total = float(products.sum())
    heaviest = zip(*space.heaviest(shared, products, CONCEPTS_EXPLAINED), strict=True)
    concepts = [SharedConcept(title, weight, weight / total) for title, weight in heaviest]
    note = None if score else _why_zero(vectors.lengths > 0)
    return Explanation(score, concepts, [], unknown, note)


def _why_zero(known: Bools) -> str:
    return "The texts have no concept in common." if known.all() else no_known_word(known)


@kernel
@checked
def _vectors(
    index_offsets: I64,
    entries: U8,
    width: int,
    concept_bits: int,
    importances: F32,
    most: int,
    shrinkage: float,
    bounds: I64,
    terms: I32,
    counts: I32,
    sizes: I32,
    sums: Out[F32],
    touched: Out[I32],
    weights: Out[F32],
    scratch: Out[I32],
    offsets: Out[I64],
    ids: Out[I32],
    values: Out[F32],
) -> int:
    """The arguments are the index, the texts' terms, room to work in, and the vectors."""
    size = 0
    for text in range(len(bounds) - 1):
        own_size = sizes[text] if len(sizes) else len(sums)
        most_bytes = INDEX_FACTOR * own_size * width
        count = total = 0
        for at in range(bounds[text], bounds[text + 1]):
            start, end = row_span(index_offsets, len(entries), terms[at])
            total += min(end - start, most_bytes)
            prefetch(entries, start)
        # With few entries, list the concepts that they touch. With many, scan all the sums.
        noted = touched[: 0 if total * _FEW_TOUCHED > len(sums) * width else len(touched)]
        for at in range(bounds[text], bounds[text + 1]):
            factor = np.float32((1 + np.log(counts[at])) * importances[terms[at]])
            start, end = row_span(index_offsets, len(entries), terms[at])
            row = entries[start : min(end, start + most_bytes)]
            count = _add(row, width, concept_bits, factor, sums, noted, count)
        own_size = min(own_size, most)
        if len(noted):
            _drain(sums, touched[:count], weights)
        else:
            floor = max(safe_floor(sums, own_size, scratch), 0)
            count = _drain_above(sums, floor, touched, weights)
        kept, lightest = keep_largest(touched[:count], weights[:count], own_size, scratch)
        _write_unit_vector(touched, weights[:kept], shrinkage * lightest, ids[size:], values[size:])
        size += kept
        offsets[text + 1] = size
    return size


@inner
def _add(
    row: U8, width: int, bits: int, factor: np.float32, sums: F32, touched: I32, count: int
) -> int:
    for at in range(0, len(row) - width + 1, width):
        concept, root = read_concept(row, at, width, bits)
        added = root * root * factor
        if concept >= len(sums) or not added > 0:
            raise IndexError("an ESA index holds a concept or weight that it cannot have")
        if len(touched):
            touched[np.uint64(count)] = concept
            count += sums[concept] == 0
        sums[concept] += added
    return count


@inner
def _drain(sums: F32, touched: I32, weights: F32) -> None:
    """Move the touched concepts' sums into `weights`, and reset them to 0."""
    for at in range(len(touched)):
        concept = np.uint32(touched[at])
        weights[at], sums[concept] = sums[concept], 0


@inner
def _drain_above(sums: F32, floor: float, concepts: I32, weights: F32) -> int:
    """List the concepts whose sums exceed `floor`, and reset all sums. Returns how many."""
    count = 0
    for concept in range(len(sums)):
        if sums[concept] > floor:
            concepts[np.uint64(count)], weights[np.uint64(count)] = concept, sums[concept]
            count += 1
    for concept in range(len(sums)):
        sums[concept] = 0
    return count


@inner
def _write_unit_vector(concepts: I32, weights: F32, less: float, ids: I32, values: F32) -> None:
    squares = 0.0
    for at in range(len(weights)):
        squares += (weights[at] - less) ** 2
    scale = 1 / np.sqrt(squares)
    for at in range(len(weights)):
        ids[at], values[at] = concepts[at], (weights[at] - less) * scale


@kernel
def _cosines(
    offsets: I64, ids: I32, values: F32, pairs: I32, dense: Out[F32], cosines: Out[F64]
) -> None:
    for pair in range(len(pairs)):
        a, b = pairs[pair, 0], pairs[pair, 1]
        for at in range(offsets[a], offsets[a + 1]):
            dense[np.uint32(ids[at])] = values[at]
        total = 0.0
        for at in range(offsets[b], offsets[b + 1]):
            total += np.float64(dense[np.uint32(ids[at])]) * values[at]
        for at in range(offsets[a], offsets[a + 1]):
            dense[np.uint32(ids[at])] = 0
        # Round to float32, so that the score is symmetric and equal texts get exactly 1.
        cosines[pair] = 1.0 if total > 1 - 1e-6 else np.float32(total)
