"""Weighs each term in each concept, and keeps the heaviest. docs/esa.md has the formulas."""

from typing import NamedTuple

import numpy as np

from wikisense.arrays import ABSENT, F32, F64, I32, Out
from wikisense.errors import UnsupportedError
from wikisense.kernel import inner, kernel
from wikisense.pipeline import grouping
from wikisense.pipeline.grouping import Run
from wikisense.pipeline.workspace import Workspace
from wikisense.ranking import keep_largest, scratch_size
from wikisense.relatedness.concepts import choose_concepts
from wikisense.rows import Rows
from wikisense.store.generation import Store
from wikisense.store.names import COUNT_SHIFT, IS_REDIRECT, IS_TITLE

# These were chosen on the development sets.
_TITLE_COUNT = 2  # how often a word of a title or redirect counts; one of an anchor counts once
_LENGTH_EXPONENT = 0.6  # dividing by a concept's whole length would let stubs win
_SIZE_FACTOR = 2.5  # a vector keeps this times the square root of the number of concepts
_SIZE_BOUNDS = (100, 3000)
_INDEX_FACTOR = 2  # a term keeps this times as many concepts as a vector does
_SHRINKAGE = 0.5
# A stop word is in more than this share of the concepts, where there are enough to tell.
_STOP_SHARE = 0.75
_STOP_CONCEPTS = 40


class _Counts(NamedTuple):
    """How often each term is in each article's text, and in its names."""

    in_text: Rows
    in_names: Rows
    concept_of: I32  # for each article
    concept_count: int

    def between(self, terms: range) -> "_Counts":
        return self._replace(
            in_text=self.in_text.between(terms.start, terms.stop),
            in_names=self.in_names.between(terms.start, terms.stop),
        )


class _Weights(NamedTuple):
    rows: Rows
    importances: F32


def run(work: Workspace) -> None:
    store = work.store
    concepts, postings = choose_concepts(store), store.terms.postings
    if not len(concepts) or not postings.size:
        raise UnsupportedError("none of its articles can serve as a concept")
    concept_of = np.full(store.pages.article_count, ABSENT, np.int32)
    concept_of[concepts] = np.arange(len(concepts))
    size = int(np.clip(_SIZE_FACTOR * np.sqrt(len(concepts)), *_SIZE_BOUNDS))
    with work.part() as part:
        part.facts.update(vector_size=size, shrinkage=_SHRINKAGE)
        part.append("concepts", concepts)
        ranges = grouping.entry_ranges(store.names.of_pages.offsets[: len(concept_of) + 1])
        runs = list(work.map_saved("names", _name_terms, ranges, store))
        grouping.write_merged(work, part, "name_terms", runs, range(postings.size))
        counts = _Counts(postings, part.written("name_terms", Rows), concept_of, len(concepts))

        shards = [counts.between(terms) for terms in grouping.entry_ranges(postings.offsets)]
        squares = sum(work.map("lengths", _squared_lengths, shards), np.zeros(len(concepts)))
        scales = np.maximum(squares, 1e-12) ** (-_LENGTH_EXPONENT / 2)
        for weights in work.map("weights", _pruned, shards, scales, _INDEX_FACTOR * size):
            part.append_runs("weights", weights.rows)
            part.append("importances", weights.importances)
    work.summary.update(concepts=len(concepts))


def _name_terms(articles: range, store: Store) -> Run:
    names = store.names.of_pages.between(articles.start, articles.stop)
    is_title = names.values & (IS_TITLE | IS_REDIRECT) > 0
    uses = ((names.values >> COUNT_SHIFT) + _TITLE_COUNT * is_title).astype(np.int32)
    used = np.flatnonzero(uses)
    terms = store.terms.vocabulary.count(store.names.table.strings.take(names.ids[used]))
    entries = used[terms.entry_rows()]
    return Run.of(terms.ids, names.entry_rows()[entries] + articles.start, uses[entries])


def _weighed(counts: _Counts) -> _Weights:
    room = len(counts.in_text.ids) + len(counts.in_names.ids)
    offsets = np.zeros(len(counts.in_text.offsets), np.int64)
    rows = Rows(offsets, np.empty(room, np.int32), np.empty(room, np.float32))
    weights = _Weights(rows, np.empty(rows.size, np.float32))
    _weigh(counts, weights)
    return weights._replace(rows=rows.between(0, rows.size))


def _squared_lengths(counts: _Counts) -> F64:
    rows = _weighed(counts).rows
    return np.bincount(rows.ids, rows.values**2, counts.concept_count).astype(np.float64)


def _pruned(counts: _Counts, scales: F64, most: int) -> _Weights:
    weights = _weighed(counts)
    _prune(weights.rows, scales, most)
    return weights._replace(rows=weights.rows.between(0, weights.rows.size))


@kernel
def _weigh(counts: _Counts, out: Out[_Weights]) -> None:
    offsets, concepts, weights = out.rows
    total = counts.concept_count
    for term in range(len(out.importances)):
        start = offsets[term]
        found = _merge_counts(counts, term, concepts[start:], weights[start:])
        idf = np.log((total + 1) / max(found, 1))
        is_stop_word = total >= _STOP_CONCEPTS and found > _STOP_SHARE * total
        offsets[term + 1] = start if is_stop_word else start + found
        out.importances[term] = 0 if is_stop_word else idf**2 if found else -1
        for at in range(start, start + found):
            weights[at] = np.sqrt(weights[at]) * idf


@inner
def _merge_counts(counts: _Counts, term: int, concepts: I32, sums: F32) -> int:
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


@kernel
def _prune(rows: Out[Rows], scales: F64, most: int) -> None:
    """Scale each weight by its concept, and keep the `most` heaviest of each row, in place."""
    scratch = np.empty(scratch_size(len(scales)), np.int32)
    start = 0
    for row in range(len(rows.offsets) - 1):
        end, written = rows.offsets[row + 1], rows.offsets[row]
        for at in range(end - start):
            concept = rows.ids[start + at]
            rows.ids[written + at] = concept
            rows.values[written + at] = rows.values[start + at] * scales[concept]
        own = slice(written, written + end - start)
        kept, _ = keep_largest(rows.ids[own], rows.values[own], most, scratch)
        start, rows.offsets[row + 1] = end, written + kept
