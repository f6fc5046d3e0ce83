"""The links in lists and tables as a graph (Watanabe, Asahara and Matsumoto 2007)."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, Array, Bools
from wikisense.ml.graph_crf import TypedEdges
from wikisense.ml.hashing import features_of, together
from wikisense.ner.entity_types.features import context_columns, name_columns
from wikisense.ner.layout import Marks, first_places, layout_of
from wikisense.ner.words import words_in
from wikisense.store.generation import Store
from wikisense.wikitext.scanned import MarkKind

if TYPE_CHECKING:
    from scipy.sparse import csr_array

EDGE_KINDS = ("sibling", "cousin", "relative")
_DEEPEST_ITEM = 6


class Entries(NamedTuple):
    """A row for each link in a list item or a cell, in the order of the text."""

    articles: I64
    pages: I32
    features: I32
    holders: I64  # its item or cell
    series: I64  # its list, or its column of its table, with its place in its holder
    parents: I64  # the item that its list hangs from, or ABSENT

    def where(self, chosen: Array) -> "Entries":
        return Entries._make(column[chosen] for column in self)

    @classmethod
    def joined(cls, parts: Sequence["Entries"]) -> "Entries":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def edges(self) -> TypedEdges:
        """Each entry is joined to its next sibling and cousin, and to the entry over its list."""
        leads = np.flatnonzero(np.diff(self.holders, prepend=ABSENT) != 0)
        elders = np.append(leads, ABSENT)[first_places(self.holders[leads], self.parents[leads])]
        pairs = [
            _consecutive(self.holders),
            _consecutive(self.series),
            (elders[elders != ABSENT], leads[elders != ABSENT]),
        ]
        firsts, seconds = (
            np.concatenate(ends).astype(np.int32) for ends in zip(*pairs, strict=True)
        )
        kinds = np.repeat(np.arange(3, dtype=np.uint8), [len(pair[0]) for pair in pairs])
        return TypedEdges(firsts, seconds, kinds).where(np.lexsort((firsts, seconds)))


def entries_of(articles: range, store: Store) -> Entries:
    layout = layout_of(store, articles)
    marks, holders = layout.marks, layout.holders()
    kinds = np.append(marks.kinds, ABSENT)[holders]
    chosen = np.flatnonzero(np.isin(kinds, (MarkKind.LIST_ITEM, MarkKind.CELL)))
    holders, is_item = holders[chosen], kinds[chosen] == MarkKind.LIST_ITEM
    places = np.arange(len(chosen)) - np.searchsorted(holders, holders)
    parents, lists = _nesting(marks)
    columns = together(marks.latest(marks.kinds == MarkKind.TABLE), marks.columns())
    series = together(np.where(is_item, lists[holders], columns[holders]), places)

    spans = layout.starts[chosen], layout.ends[chosen]
    anchors = words_in(layout.data, *spans, store.alphabet, affixes=True)
    around = context_columns(layout, chosen, store.alphabet)[0]
    # Marks are numbered within a shard, and shards are joined.
    base = articles.start << 32
    return Entries(
        layout.articles[chosen].astype(np.int64) + articles.start,
        layout.pages[chosen],
        features_of(name_columns(anchors) | around),
        holders + base,
        series + base,
        np.where(is_item & (parents[holders] != ABSENT), parents[holders] + base, ABSENT),
    )


def _nesting(marks: Marks) -> tuple[I64, I64]:
    """For each list item, the item over it or ABSENT, and a key for its list."""
    is_item = marks.kinds == MarkKind.LIST_ITEM
    follows: Bools = np.roll(is_item, 1) & (marks.starts - np.roll(marks.ends, 1) <= 2)
    blocks = marks.latest(~(is_item & follows) | (marks.articles != np.roll(marks.articles, 1)))
    parents = np.full(len(is_item), ABSENT, np.int64)
    for level in range(2, _DEEPEST_ITEM + 1):
        above = marks.latest(is_item & (marks.levels < level))
        is_nested = is_item & (np.minimum(marks.levels, _DEEPEST_ITEM) == level) & (above >= blocks)
        parents[is_nested] = above[is_nested]
    return parents, together(blocks, parents, marks.levels)


def _consecutive(keys: I64) -> tuple[I64, I64]:
    order = np.argsort(keys, stable=True)
    is_same = keys[order[1:]] == keys[order[:-1]]
    return order[:-1][is_same], order[1:][is_same]


def common_features(features: I32) -> I32:
    """Those that occur more than once, sorted."""
    distinct, counts = np.unique(features[features != 0], return_counts=True)
    return distinct[counts > 1]


def as_matrix(features: I32, known: I32) -> "csr_array":
    """A column for each known feature."""
    from scipy import sparse

    columns = first_places(known, features.ravel())
    is_known = columns != ABSENT
    rows = (np.flatnonzero(is_known) // features.shape[1]).astype(np.int32)
    cells = rows, columns[is_known].astype(np.int32)
    return sparse.coo_array((np.ones(len(rows)), cells), (len(features), len(known))).tocsr()
