"""What an article already says, and how much of a sentence that covers."""

from itertools import islice

import numpy as np

from wikisense._core.arrays import F64, Array
from wikisense._core.csr import Csr
from wikisense.store.generation import Store
from wikisense.store.passages import cut_passages
from wikisense.store.scanned import scanned_articles
from wikisense.text.sentences import sentences
from wikisense.wiqa.prose import PAGE_BYTES
from wikisense.wiqa.words import binary_rows, dot_products, normalised_rows

# More than all but the longest lists have.
_MOST_STATEMENTS = 3000


def statements(store: Store, article: int) -> list[str]:
    """All that an article says: its sentences, and the rows of its infoboxes and tables."""
    if article >= store.pages.article_count:
        return []
    scanned, lang = scanned_articles(store, range(article, article + 1)), store.site.lang
    passages = cut_passages(scanned, lang, PAGE_BYTES, asides=True).texts.texts()
    said = (text[start:end] for text in passages for start, end in sentences(text, lang))
    return list(islice(said, _MOST_STATEMENTS))


def coverage(asked: Csr, said: Csr) -> F64:
    """From 0 to 1: how much of each sentence's weight is in one statement, and in any."""
    asked, said = normalised_rows(asked), binary_rows(said)
    in_one = dot_products(asked, said).max(axis=1, initial=0)
    in_any = np.bincount(
        asked.entry_rows(), asked.values * np.isin(asked.ids, said.ids), asked.size
    )
    covered: F64 = 0.7 * in_one + 0.3 * in_any
    return covered


def falling_ramp(values: Array, start: float, end: float) -> F64:
    """1 up to `start`, falling to 0 at `end`."""
    faded: F64 = np.clip((end - values) / (end - start), 0, 1)
    return faded
