"""Whether an article already says what a sentence does."""

import numpy as np

from wikisense._core.arrays import F64, Array
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings
from wikisense.store.generation import Store
from wikisense.store.passages import cut_passages
from wikisense.store.scanned import scanned_articles
from wikisense.text.sentences import sentences
from wikisense.wiqa.prose import PAGE_BYTES
from wikisense.wiqa.topic import Topic
from wikisense.wiqa.words import (
    binary_rows,
    content_terms,
    dot_products,
    idf_weighted,
    normalised_rows,
)

_STATEMENTS_AT_ONCE = 1000


def statements(store: Store, article: int) -> list[str]:
    """All that an article says: its sentences, and the rows of its infoboxes and tables."""
    if article >= store.pages.article_count:
        return []
    scanned, lang = scanned_articles(store, range(article, article + 1)), store.site.lang
    passages = cut_passages(scanned, lang, PAGE_BYTES, asides=True).texts.texts()
    return [text[start:end] for text in passages for start, end in sentences(text, lang)]


def coverage(asked: Csr, said: Csr) -> F64:
    """From 0 to 1: how much of each sentence's weight is in one statement, and in any."""
    asked, said = normalised_rows(asked), binary_rows(said)
    in_one = np.zeros(asked.size)
    for start in range(0, said.size, _STATEMENTS_AT_ONCE):
        some = said.between(start, min(start + _STATEMENTS_AT_ONCE, said.size))
        in_one = np.maximum(in_one, dot_products(asked, some).max(axis=1))
    in_any = np.bincount(
        asked.entry_rows(), asked.values * np.isin(asked.ids, said.ids), asked.size
    )
    covered: F64 = 0.7 * in_one + 0.3 * in_any
    return covered


def novelty(topic: Topic, terms: Csr, said: list[str]) -> F64:
    """From 0 for a sentence that the statements, in its own language, repeat, to 1."""
    store, ignored = topic.store, topic.terms
    known = content_terms(store, Strings.from_texts(said))
    return falling_ramp(coverage(idf_weighted(store, terms, ignored), known), 0.25, 0.65)


def falling_ramp(values: Array, start: float, end: float) -> F64:
    """1 up to `start`, falling to 0 at `end`."""
    faded: F64 = np.clip((end - values) / (end - start), 0, 1)
    return faded
