"""Resolves each link to its page, drops the red ones, and builds the graph both ways."""

from typing import NamedTuple

import numpy as np

from wikisense._core.csr import Csr
from wikisense._core.strings import ABSENT
from wikisense.building import external_sort
from wikisense.building.stages import deduplication
from wikisense.building.stages.deduplication import SettledShard
from wikisense.building.workspace import Workspace
from wikisense.dumps.scanning import Role
from wikisense.store.generation import Store
from wikisense.store.links import Spans, SpansWriter
from wikisense.wikitext.scanned import LinkKind


class _Resolved(NamedTuple):
    spans: Spans
    outgoing: Csr
    read: int
    outside: int


def run(work: Workspace) -> None:
    store = work.store
    read = outside = kept = 0
    with work.part() as part:
        spans = SpansWriter(part)
        for saved in work.map_saved(
            "resolving", _resolve, deduplication.settled_shards(work), store
        ):
            links = saved.load()
            spans.append(links.spans)
            part.append_runs("outgoing", links.outgoing)
            read, outside = read + links.read, outside + links.outside
            kept += len(links.spans.pages)
        external_sort.write_transposed(work, part, "incoming", "outgoing", store.pages.count)
    work.summary.update(read=read, kept=kept, outside=outside)


def _resolve(settled: SettledShard, store: Store) -> _Resolved:
    shard = settled.saved.load()
    links = settled.links_of(Role.ARTICLE, shard.links, shard.links.kinds < LinkKind.CATEGORY)
    links = links._replace(pages=store.pages.find_all(shard.targets)[links.pages])
    inside = (links.pages != ABSENT) & (links.pages < store.pages.article_count)
    kept = links.where(links.pages != ABSENT)
    first = settled.firsts[Role.ARTICLE]
    sources = kept.sources() + first
    edges = kept.where(store.counted[sources] & (kept.pages != sources))
    return _Resolved(kept, _graph(edges), len(inside), int((~inside).sum()))


def _graph(links: Spans) -> Csr:
    """One edge for each source and target, with a bit for each kind of link between them."""
    keys = np.sort(
        (links.sources().astype(np.int64) << 34) | (links.pages.astype(np.int64) << 3) | links.kinds
    )
    keys = keys[np.diff(keys, prepend=-1) > 0]
    bits = (1 << (keys & 7)).astype(np.uint8)
    return Csr.summed(keys >> 34, (keys >> 3) & 0x7FFFFFFF, bits, len(links.offsets) - 1)
