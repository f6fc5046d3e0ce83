"""Stores ESA's index: each term's heaviest concepts."""

import numpy as np

from wikisense._core.arrays import F32, F64
from wikisense._core.csr import Csr
from wikisense.building import external_sort
from wikisense.building.external_sort import Run
from wikisense.building.workspace import Workspace
from wikisense.errors import UnsupportedError
from wikisense.relatedness.esa import weights as esa_weights
from wikisense.relatedness.esa.concept_selection import choose_concepts
from wikisense.relatedness.esa.stored import EntryLayout, PackedWeights
from wikisense.relatedness.esa.weights import EsaFormula, WikiCounts
from wikisense.store.generation import Store
from wikisense.store.names import COUNT_SHIFT, IS_REDIRECT, IS_TITLE

# How often a word of a title or redirect counts. One of an anchor counts once for each link.
_TITLE_COUNT = 2


def run(work: Workspace) -> None:
    store, formula = work.store, EsaFormula()
    concepts, postings = choose_concepts(store), store.terms.postings
    if not len(concepts) or not postings.size:
        raise UnsupportedError("none of its articles can serve as a concept")
    articles, size = store.pages.article_count, esa_weights.vector_size(len(concepts), formula)
    with work.part() as part:
        part.facts.update(vector_size=size, shrinkage=formula.shrinkage)
        part.append("concepts", concepts)
        ranges = external_sort.entry_ranges(store.names.of_pages.offsets[: articles + 1])
        runs = list(work.map_saved("names", _name_terms, ranges, store))
        external_sort.write_merged(work, part, "name_terms", runs, range(postings.size))
        counts = WikiCounts.of(postings, part.written("name_terms", Csr), concepts, articles)

        shards = external_sort.entry_ranges(postings.offsets)
        squares = work.map("lengths", esa_weights.squared_lengths, shards, counts, formula)
        scales = esa_weights.scales_of(squares, formula)
        for rows, importances in work.map("weights", _packed, shards, counts, formula, scales):
            part.append_runs("weights", rows)
            part.append("importances", importances)
    work.summary.update(concepts=len(concepts))


def _packed(
    terms: range, counts: WikiCounts, formula: EsaFormula, scales: F64
) -> tuple[PackedWeights, F32]:
    size = esa_weights.vector_size(counts.concept_count, formula)
    weights = esa_weights.pruned_weights(counts.take(terms), formula, scales, size)
    return EntryLayout.of(counts.concept_count).packed(*weights)


def _name_terms(articles: range, store: Store) -> Run:
    names = store.names.of_pages.between(articles.start, articles.stop)
    is_title = names.values & (IS_TITLE | IS_REDIRECT) > 0
    uses = ((names.values >> COUNT_SHIFT) + _TITLE_COUNT * is_title).astype(np.int32)
    used = np.flatnonzero(uses)
    terms = store.terms.vocabulary.count(store.names.table.strings.take(names.ids[used]))
    entries = used[terms.entry_rows()]
    return Run.of(terms.ids, names.entry_rows()[entries] + articles.start, uses[entries])
