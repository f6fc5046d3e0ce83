"""Types the pages that the types stage left in doubt, by the lists and tables that link to them."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F64, I32, I64
from wikisense.building.workspace import Workspace
from wikisense.errors import UnsupportedError
from wikisense.ml.graph_crf import GraphCrf, fit_graph_crf, propagate
from wikisense.ner.entity_types.list_graph import (
    EDGE_KINDS,
    Entries,
    as_matrix,
    common_features,
    entries_of,
)
from wikisense.ner.layout import sampled_shards
from wikisense.store.generation import Store
from wikisense.store.pages import DISAMBIGUATION
from wikisense.store.types import CERTAIN, PageTypes, first_types, labels_of

_SAMPLE_BYTES = 256 << 20
_FEWEST_ENTRIES, _MOST_ENTRIES = 100, 100_000
_SURE = 0.8 * CERTAIN
# What it adds to an entry's score that its page's type is known.
_KNOWN_WORTH = 10.0


class _EntryBeliefs(NamedTuple):
    """For each entry whose page is in doubt: that page, and the probability of each type."""

    pages: I32
    shares: F64


def run(work: Workspace) -> None:
    store = work.store
    if not store.has("types"):
        raise UnsupportedError(f"it needs types, and {store.manifest['skipped']['types']}")
    shards, width = sampled_shards(store, _SAMPLE_BYTES), len(labels_of(store)) + 1
    codes = example_codes(store)
    examples = bounded(
        Entries.joined(list(work.map("entries", typed_entries, shards, store, codes)))
    )
    if len(examples.pages) < _FEWEST_ENTRIES:
        raise UnsupportedError(
            f"its lists and tables link to typed articles only {len(examples.pages)} times, and "
            f"{_FEWEST_ENTRIES} are needed"
        )
    known = common_features(examples.features)
    matrix, shape = as_matrix(examples.features, known), (len(EDGE_KINDS), width)
    model = fit_graph_crf(matrix, examples.edges(), codes[examples.pages], shape)

    sums = np.zeros((store.pages.count, width), np.float32)
    for beliefs in work.map("lists", _read_lists, sampled_shards(store), store, known, model):
        np.add.at(sums, beliefs.pages, beliefs.shares)
    types = PageTypes(*map(np.array, first_types(store)))
    confidences = CERTAIN * sums.max(axis=1) / np.maximum(sums.sum(axis=1), 1)
    is_better = confidences > np.maximum(types.confidences, _SURE)
    is_better[: store.pages.article_count] &= store.pages.articles.flags & DISAMBIGUATION == 0
    changed = int((is_better & (types.codes != sums.argmax(axis=1))).sum())
    types.codes[is_better], types.confidences[is_better] = (
        sums.argmax(axis=1)[is_better],
        confidences[is_better],
    )
    with work.part() as part:
        part.write("pages", types)
    work.summary.update(examples=len(examples.pages), settled=int(is_better.sum()), changed=changed)


def example_codes(store: Store) -> I64:
    """The code of each page that can teach: an article that counts, whose type is sure."""
    types, count = first_types(store), store.pages.article_count
    is_example = (types.confidences[:count] > _SURE) & store.counted
    is_example &= store.pages.articles.flags & DISAMBIGUATION == 0
    codes = np.full(store.pages.count, ABSENT, np.int64)
    codes[:count][is_example] = types.codes[:count][is_example]
    return codes


def typed_entries(articles: range, store: Store, codes: I64) -> Entries:
    entries = entries_of(articles, store)
    return entries.where(codes[entries.pages] != ABSENT)


def bounded(entries: Entries) -> Entries:
    """Those of a sample of the articles, if there are too many."""
    draws = np.random.default_rng(0).random(entries.articles.max(initial=0) + 1)
    return entries.where(draws[entries.articles] * len(entries.pages) < _MOST_ENTRIES)


def _read_lists(articles: range, store: Store, known: I32, model: GraphCrf) -> _EntryBeliefs:
    """Run belief propagation. Each entry starts from its page's type, as far as that is sure."""
    entries, types = entries_of(articles, store), first_types(store)
    scores = as_matrix(entries.features, known) @ model.weights
    confidences = types.confidences[entries.pages]
    worth = np.where(
        confidences > _SURE, _KNOWN_WORTH, 2 * confidences.astype(np.float64) / CERTAIN
    )
    scores[np.arange(len(scores)), types.codes[entries.pages]] += worth
    beliefs = propagate(scores, entries.edges(), model.pairs).nodes
    return _EntryBeliefs(entries.pages[confidences <= _SURE], beliefs[confidences <= _SURE])
