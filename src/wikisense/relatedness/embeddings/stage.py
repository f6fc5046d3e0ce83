"""Learns dense vectors for terms and pages. docs/maintainers/relatedness.md has the method."""

import numpy as np

from wikisense._core.arrays import ABSENT, F32
from wikisense._core.csr import Csr
from wikisense.building.workspace import Workspace
from wikisense.relatedness.embeddings.arithmetic import mean_of_rows
from wikisense.relatedness.embeddings.page_vectors import write_pages
from wikisense.relatedness.embeddings.sample import SamplePlan, TextSample, plan_of, read_sample
from wikisense.relatedness.embeddings.stored import TermVectors
from wikisense.relatedness.embeddings.term_vectors import learn_terms
from wikisense.store.generation import Store
from wikisense.text.terms import counted

_ARTICLES_FOR_CENTRE = 2000
# These were chosen on the development sets.
_SCALE_EXPONENT = -0.8  # of a dimension's spread
_IDF_EXPONENT = 1.5


def run(work: Workspace) -> None:
    plan = plan_of(work.store)
    sample = read_sample(work, plan)
    table, spreads = learn_terms(work, sample.words, len(plan.terms))
    rows = plan.rows.copy()
    rows[plan.terms[~table.any(axis=1)]] = ABSENT
    scales = np.maximum(spreads / np.median(spreads), 0.5) ** _SCALE_EXPONENT
    terms = TermVectors(rows, table, _weights(work.store, plan), np.zeros_like(scales), scales)
    terms = terms._replace(centre=_centre(terms, sample))
    with work.part() as part:
        part.write("terms", terms)
        pages = write_pages(work, part, terms, sample)
    work.summary.update(terms=int((rows != ABSENT).sum()), pages=pages)


def _weights(store: Store, plan: SamplePlan) -> F32:
    articles_with = store.terms.postings.frequencies[plan.terms]
    idf = np.log((store.counted.sum() + 1) / articles_with)
    return np.asarray(idf**_IDF_EXPONENT, np.float32)


def _centre(terms: TermVectors, sample: TextSample) -> F32:
    """The mean vector of an article. Articles are sampled by length, so stubs count for little."""
    places = np.linspace(sample.bounds[0], sample.bounds[-1] - 1, _ARTICLES_FOR_CENTRE)
    articles, hits = np.unique(
        np.searchsorted(sample.bounds, places, "right") - 1, return_counts=True
    )
    texts = Csr(sample.bounds, sample.words, sample.words).take(articles)
    means = mean_of_rows(terms, counted(texts.ids, texts.offsets))
    centre: F32 = np.average(means, axis=0, weights=hits).astype(np.float32)
    return centre
