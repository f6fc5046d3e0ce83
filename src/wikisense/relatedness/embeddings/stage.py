"""Learns dense vectors for terms and pages. docs/maintainers/relatedness.md has the method."""

from collections.abc import Iterator

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I8, I32, U8
from wikisense._core.csr import Csr
from wikisense.building.workspace import Workspace
from wikisense.ml.vectors import unit_rows
from wikisense.relatedness.embeddings.page_vectors import write_pages
from wikisense.relatedness.embeddings.sample import SamplePlan, TextSample, plan_of, read_sample
from wikisense.relatedness.embeddings.stored import FULL_TOPICALITY, STORED_LENGTH, TermVectors
from wikisense.relatedness.embeddings.table import VectorTable
from wikisense.relatedness.embeddings.term_vectors import learn_terms
from wikisense.relatedness.esa.stored import EsaIndex
from wikisense.text.terms import counted

_ARTICLES_FOR_CENTRE = 2000
_TERMS_AT_ONCE = 20_000
# A vector that was learned from a few uses is rough anyway. From so many uses on, it gets 2, 4
# and 8 bits a dimension in place of 1.
_USES_FOR_MORE_BITS = (5, 20, 200)
# These were chosen on the development sets.
_SCALE_EXPONENT = -0.8  # of a dimension's spread
_CONCEPTS_FOR_TOPICALITY = 10
_LEAST_TOPICALITY = 0.1


def run(work: Workspace) -> None:
    store, plan = work.store, plan_of(work.store)
    sample = read_sample(work, plan)
    learned, spreads = learn_terms(work, sample.words, len(plan.terms))
    scales = np.maximum(spreads / np.median(spreads[spreads > 0]), 0.5) ** _SCALE_EXPONENT
    with work.part() as part:
        part.facts.update(articles=int(store.counted.sum()))
        for rows in _term_rows(plan, learned, scales):
            part.append_runs("terms", rows)
        table, none = part.written("terms", VectorTable), np.zeros(0, np.uint8)
        statistics = store.terms.postings.frequencies, part.facts["articles"]
        terms = TermVectors(table, np.zeros_like(scales), scales, none, *statistics)
        terms = terms._replace(centre=_centre(terms, plan, sample))
        part.append("centre", terms.centre)
        part.append("scales", scales)
        write_pages(work, part, terms, plan, sample)
        pages = part.written("pages", VectorTable)
        part.append("topicalities", _topicalities(EsaIndex.of(store.part("esa")), table, pages))
    work.summary.update(terms=len(_filled(table)), pages=len(_filled(pages)))


def _term_rows(plan: SamplePlan, learned: I8, scales: F32) -> Iterator[VectorTable]:
    """The learned vectors, which are in the plan's order, in that of the vocabulary."""
    for start in range(0, len(plan.rows), _TERMS_AT_ONCE):
        rows = plan.rows[start : start + _TERMS_AT_ONCE]
        known = np.flatnonzero(rows != ABSENT)
        bits = 1 << np.searchsorted(_USES_FOR_MORE_BITS, plan.uses[rows[known]], "right")
        table = VectorTable.of(learned[rows[known]] * (scales / np.float32(STORED_LENGTH)), bits)
        yield table.spread(known, len(rows))


def _centre(terms: TermVectors, plan: SamplePlan, sample: TextSample) -> F32:
    """The mean vector of an article. Articles are sampled by length, so stubs count for little."""
    places = np.linspace(sample.bounds[0], sample.bounds[-1] - 1, _ARTICLES_FOR_CENTRE)
    articles, hits = np.unique(
        np.searchsorted(sample.bounds, places, "right") - 1, return_counts=True
    )
    texts = Csr(sample.bounds, sample.words, sample.words).take(articles)
    counts = counted(texts.ids, texts.offsets)
    means = terms.means(counts._replace(ids=plan.terms[counts.ids]))
    centre: F32 = np.average(means, axis=0, weights=hits).astype(np.float32)
    return centre


def _topicalities(esa: EsaIndex, terms: VectorTable, pages: VectorTable) -> U8:
    found, known = np.zeros(len(terms.offsets) - 1, np.uint8), _filled(terms)
    for some in np.split(known, range(_TERMS_AT_ONCE, len(known), _TERMS_AT_ONCE)):
        offsets, concepts, _ = best = esa.rows(some, _CONCEPTS_FOR_TOPICALITY)
        sums = pages.sums(Csr(offsets, esa.concepts[concepts], np.ones(len(concepts))))
        cosines = (unit_rows(terms.take(some)) * sums).sum(axis=1) / np.maximum(best.lengths, 1)
        found[some] = np.rint(cosines.clip(_LEAST_TOPICALITY, 1) * FULL_TOPICALITY)
    return found


def _filled(table: VectorTable) -> I32:
    return np.flatnonzero(np.diff(table.offsets)).astype(np.int32)
