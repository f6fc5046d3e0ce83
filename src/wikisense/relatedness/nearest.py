"""The articles nearest in meaning to a text."""

import dataclasses

import numpy as np

from wikisense._core.arrays import F32, Array
from wikisense.relatedness.compared_texts import ComparedTexts
from wikisense.relatedness.embeddings.measure import Vectors
from wikisense.relatedness.esa.measure import Esa
from wikisense.relatedness.word_weights import WordWeigher
from wikisense.store.generation import Store
from wikisense.store.page import Page, read_page

# Vectors find what is alike; ESA adds the articles that use the text's own words.
_ESA_SHARE = 0.25


def nearest(weigher: WordWeigher, text: str, k: int) -> list[Page]:
    store, esa, inputs = weigher.store, weigher.esa, ComparedTexts(weigher, [text])
    scores = _by_esa(store, esa, inputs)
    if store.has("vectors"):
        scores = _ESA_SHARE * scores + (1 - _ESA_SHARE) * _by_vectors(store, esa, inputs)
    found = np.flatnonzero(scores > 0)
    if 0 < k < len(found):
        found = found[scores[found] >= np.partition(scores[found], -k)[-k]]
    best = found[np.argsort(-scores[found], stable=True)[:k]].tolist()
    return [
        dataclasses.replace(read_page(store, n), score=min(float(scores[n]), 1.0)) for n in best
    ]


def _by_esa(store: Store, esa: Esa, inputs: ComparedTexts) -> Array:
    """Each article's weight for the text and for the article that it names; 1 for the heaviest."""
    scores = np.zeros(store.pages.article_count, np.float32)
    scores[esa.index.concepts[inputs.concepts.ids]] = inputs.concepts.values
    for page, share in zip(inputs.senses.ids[:1], inputs.senses.values, strict=False):
        if page < store.pages.article_count and store.counted[page]:
            body = store.pages.texts(range(page, page + 1))
            _, concepts, weights = esa.vectors_of_terms(store.terms.vocabulary.count(body))
            scores[esa.index.concepts[concepts]] += share * weights
    return scores / (scores.max() or 1)


def _by_vectors(store: Store, esa: Esa, inputs: ComparedTexts) -> F32:
    vectors = Vectors(store, esa)
    return np.maximum(vectors.closeness(vectors.topics(inputs)[0]), 0)
