"""Makes a taxonomy of a wiki's category graph."""

import re
import tomllib
from importlib import resources
from typing import Any

import numpy as np

from wikisense._core.arrays import F32, F64, I32, Array, Bools, Out, split_evenly
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import checked, kernel
from wikisense._core.strings import Strings
from wikisense.relatedness.graph.sparse import where
from wikisense.store.taxonomy import Taxonomy

# A count of descendants is exact up to a bound, and estimated from that many beyond it. The
# bound is this divided by the number of nodes, which keeps the work about level.
_COUNTING_WORK = 50_000_000
_LEAST_BOUND = 64
_ROOTS_TRIED = 4


def is_maintenance(names: Strings, lang: str) -> Bools:
    """Every wiki gets the English patterns too, since imported templates bring such categories."""
    path = resources.files(__package__) / "data/maintenance_categories.toml"
    patterns = tomllib.loads(path.read_text("utf-8"))
    keys = dict.fromkeys(["any", "en", lang.partition("-")[0]])
    chosen = [pattern for key in keys for pattern in patterns.get(key, [])]
    # Trying the anchored patterns at every place of a name would take most of the time.
    starts = re.compile("|".join(p for p in chosen if p.startswith("^"))).match
    holds = re.compile("|".join(p for p in chosen if not p.startswith("^"))).search
    batches = (names.between(r.start, r.stop) for r in split_evenly(names.offsets, 1 << 22))
    found = (bool(starts(name) or holds(name)) for batch in batches for name in batch.texts())
    return np.fromiter(found, np.bool_, names.size)


def taxonomy_of(parents: Csr, of_articles: Csr, kept: Bools, counted: Bools) -> Taxonomy:
    """Only the `kept` categories and the `counted` articles take part."""
    children = parents.entry_rows()
    parents = where(parents, kept[children] & kept[parents.ids] & (children != parents.ids))
    parents, depths = _without_cycles(parents, kept)
    categories = np.flatnonzero(kept)
    has_category = np.zeros(of_articles.size, np.bool_)
    has_category[of_articles.entry_rows()[kept[of_articles.ids]]] = True
    articles = np.flatnonzero(has_category & counted) + len(kept)
    return Taxonomy(
        parents,
        depths,
        _information(parents, of_articles, kept, categories),
        _information(parents, of_articles, kept, np.append(categories, articles)),
    )


def _without_cycles(parents: Csr, kept: Bools) -> tuple[Csr, I32]:
    """Within a cycle, only edges that lead towards the root stay. Also gives the depths."""
    from scipy.sparse import csgraph, csr_array

    size, children = parents.size, parents.entry_rows()
    down = csr_array((np.ones(len(children)), (parents.ids, children)), shape=(size, size))
    count, components = csgraph.connected_components(down, connection="strong")
    leaves_cycle = components[children] != components[parents.ids]
    has_parent = np.bincount(components[children[leaves_cycle]], minlength=count) > 0

    # Where a whole cycle has no parent, the member with the most children is its root.
    by_children = np.argsort(-np.diff(down.indptr), stable=True)
    tops = by_children[(kept & ~has_parent[components])[by_children]]
    roots = tops[np.sort(np.unique(components[tops], return_index=True)[1])]
    depths = _depths(down, roots)
    ranks = np.empty(size, np.int32)
    ranks[by_children[np.argsort(depths[by_children], stable=True)]] = np.arange(size)
    return where(parents, leaves_cycle | (ranks[parents.ids] < ranks[children])), depths


def _depths(down: Any, roots: Array) -> I32:
    """Steps from the main root, so that a stray parentless category lifts nothing to the top."""
    from scipy.sparse import csgraph

    steps, _, nearest = csgraph.dijkstra(
        down, indices=roots, min_only=True, return_predecessors=True
    )
    # A stray root may be the nearest to more categories than the main one, which reaches most.
    rivals = np.argsort(-np.bincount(nearest[nearest >= 0]), stable=True)[
        : min(len(roots), _ROOTS_TRIED)
    ]
    main = max(rivals, key=lambda root: len(csgraph.breadth_first_order(down, root, True, False)))
    from_main = csgraph.dijkstra(down, indices=main)
    steps = np.where(np.isfinite(from_main), from_main, steps)
    return np.where(np.isfinite(steps), steps + 1, 0).astype(np.int32)


def _information(parents: Csr, of_articles: Csr, kept: Bools, nodes: Array) -> F32:
    """1 - log(descendants + 1) / log(nodes). Articles are numbered after the categories."""
    order = np.random.default_rng(0).permutation(nodes).astype(np.int32)
    sizes = np.ones(len(kept))
    bound = max(_LEAST_BOUND, _COUNTING_WORK // len(nodes))
    _count_below(parents, of_articles, kept, order, bound, sizes)
    information: F32 = (kept * (1 - np.log(sizes) / np.log(max(len(nodes), 2)))).astype(np.float32)
    return information.clip(0)


@kernel
@checked
def _count_below(
    parents: Csr, of_articles: Csr, kept: Bools, order: I32, bound: int, sizes: Out[F64]
) -> None:
    """Each node, in random order, adds one to itself and all above it (Cohen 1997).

    A category's size is estimated from how early its count reaches the bound. All above it have
    reached the bound by then too, so no later node need climb past it.
    """
    # For each category, side by side for the cache's sake: its count, and the last node to add.
    state = np.zeros((len(kept), 2), np.int32)
    for category in range(len(kept)):
        state[category, 0] = 0 if kept[category] else bound
    stack = np.empty(len(kept), np.int32)
    for place in range(len(order)):
        node, height = order[place] - len(kept), 0
        if node < 0:
            above = order[place : place + 1]
        else:
            above = of_articles.ids[of_articles.offsets[node] : of_articles.offsets[node + 1]]
        while True:
            for category in above:
                if state[category, 0] < bound and state[category, 1] != place + 1:
                    state[category, 0] += 1
                    state[category, 1] = place + 1
                    if state[category, 0] == bound:
                        sizes[category] = bound * len(order) / (place + 1)
                    stack[height] = category
                    height += 1
            if not height:
                break
            height -= 1
            above = parents.ids[parents.offsets[stack[height]] : parents.offsets[stack[height] + 1]]
    for category in range(len(kept)):
        if state[category, 0] < bound:
            sizes[category] = state[category, 0]
