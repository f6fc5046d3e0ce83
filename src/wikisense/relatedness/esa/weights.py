"""ESA's weights, from the counts of terms in articles."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, F64, I32, Array, Out
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense._core.postings import Postings
from wikisense._core.topk import heaviest_entries

# A stop word is in more than this share of the concepts, where there are enough to tell.
_STOP_SHARE = 0.75
_STOP_CONCEPTS = 40
_SIZE_BOUNDS = (100, 3000)
# A term keeps this many times the concepts that a vector does.
INDEX_FACTOR = 2


class EsaFormula(NamedTuple):
    """The defaults were chosen on the development sets."""

    log_counts: bool = False  # 1 + log of a count, in place of its square root
    length_exponent: float = 0.6  # dividing by a concept's whole length lets stubs win
    idf_exponent: float = 2.0  # of the weight of a text's own terms
    fewest_concepts: int = 1  # a rarer term is unknown
    shrinkage: float = 0.5  # see EsaIndex
    size_factor: float = 2.5  # see `vector_size`


class TermCounts(NamedTuple):
    """How often some terms are in each article's text, and in its names."""

    in_text: Csr
    in_names: Csr
    concept_of: I32  # for each article
    concept_count: int


class WikiCounts(NamedTuple):
    """`TermCounts` for all terms, of which some are unpacked at a time."""

    in_text: Postings
    in_names: Csr
    concept_of: I32
    concept_count: int

    @classmethod
    def of(cls, in_text: Postings, in_names: Csr, concepts: I32, articles: int) -> "WikiCounts":
        concept_of = np.full(articles, ABSENT, np.int32)
        concept_of[concepts] = np.arange(len(concepts))
        return cls(in_text, in_names, concept_of, len(concepts))

    def take(self, terms: Array | range) -> TermCounts:
        terms = np.arange(terms.start, terms.stop) if isinstance(terms, range) else terms
        rows = self.in_text.take(terms), self.in_names.take(terms)
        return TermCounts(*rows, self.concept_of, self.concept_count)


class ConceptWeights(NamedTuple):
    rows: Csr  # for each term, (concept, weight)
    importances: F32  # what a term of a text counts for; 0 for a stop word, -1 if in no concept


def vector_size(concepts: int, formula: EsaFormula) -> int:
    """How many concepts a text's vector keeps. The best number grows with the wiki."""
    return int(np.clip(formula.size_factor * np.sqrt(concepts), *_SIZE_BOUNDS))


def squared_lengths(terms: range, counts: WikiCounts, formula: EsaFormula) -> F64:
    """What these terms add to each concept's squared length."""
    rows = _weighed(counts.take(terms), formula).rows
    return np.bincount(rows.ids, rows.values**2, counts.concept_count).astype(np.float64)


def scales_of(squares: Iterable[F64], formula: EsaFormula) -> F64:
    """What each concept's weights are multiplied by, given `squared_lengths` of all the terms."""
    scales: F64 = np.maximum(sum(squares), 1e-12) ** (-formula.length_exponent / 2)
    return scales


def pruned_weights(
    counts: TermCounts, formula: EsaFormula, scales: F64, size: int
) -> ConceptWeights:
    """The heaviest concepts of each term: enough for vectors of `size` concepts."""
    rows, importances = _weighed(counts, formula)
    scaled = rows._replace(values=rows.values * scales[rows.ids])
    return ConceptWeights(heaviest_entries(scaled, INDEX_FACTOR * size), importances)


def _weighed(counts: TermCounts, formula: EsaFormula) -> ConceptWeights:
    room = len(counts.in_text.ids) + len(counts.in_names.ids)
    offsets = np.zeros(len(counts.in_text.offsets), np.int64)
    rows = Csr(offsets, np.empty(room, np.int32), np.empty(room, np.float32))
    weights = ConceptWeights(rows, np.empty(rows.size, np.float32))
    _weigh(counts, formula, weights)
    return weights._replace(rows=rows.between(0, rows.size))


@kernel
def _weigh(counts: TermCounts, formula: EsaFormula, out: Out[ConceptWeights]) -> None:
    offsets, concepts, weights = out.rows
    total = counts.concept_count
    for term in range(len(out.importances)):
        start = offsets[term]
        found = _merge_counts(counts, term, concepts[start:], weights[start:])
        idf = np.log((total + 1) / max(found, 1))
        out.importances[term] = idf**formula.idf_exponent
        if found < formula.fewest_concepts:
            found, out.importances[term] = 0, -1
        elif total >= _STOP_CONCEPTS and found > _STOP_SHARE * total:
            found, out.importances[term] = 0, 0
        for at in range(start, start + found):
            count = weights[at]
            weights[at] = (1 + np.log(count) if formula.log_counts else np.sqrt(count)) * idf
        offsets[term + 1] = start + found


@inner
@checked
def _merge_counts(counts: TermCounts, term: int, concepts: I32, sums: F32) -> int:
    """Add up a term's two rows, which are in the order of articles. Returns the length."""
    text, names = counts.in_text, counts.in_names
    in_text, in_names = text.offsets[term], names.offsets[term]
    found, past_all = 0, len(counts.concept_of)
    while in_text < text.offsets[term + 1] or in_names < names.offsets[term + 1]:
        by_text = text.ids[in_text] if in_text < text.offsets[term + 1] else past_all
        by_name = names.ids[in_names] if in_names < names.offsets[term + 1] else past_all
        concepts[found], sums[found] = counts.concept_of[min(by_text, by_name)], 0
        if by_text <= by_name:
            sums[found] += text.values[in_text]
            in_text += 1
        if by_name <= by_text:
            sums[found] += names.values[in_names]
            in_names += 1
        found += concepts[found] != ABSENT
    return found
