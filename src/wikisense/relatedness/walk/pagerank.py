"""Personalized PageRank by pushing mass along edges (Andersen, Chung and Lang 2006)."""

import threading
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F64, I32, I64, Array, Bools, Out
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import checked, inner, kernel, prefetch

DAMPING = 0.85
# A node pushes while it holds more than this for each of its links. Seeds push at least once.
_LEAST_PER_LINK = 4e-6
_FEWEST_LINKS = 4  # a lower bound on a push's cost, which rules out most nodes without a look-up
# Exact mode ends after a round that moves less than this share of the mass.
_EXACT_TOLERANCE = 1e-6


class WalkGraph(NamedTuple):
    """Which edges a walk follows. They are filtered during the walk, so the graph is not copied."""

    links: Csr  # for each article, (page, bits of LinkKind)
    back_links: Csr  # the same the other way, or no rows
    kinds: int  # the bits of which a link needs one
    in_offsets: I64  # the bounds of each page's in-links
    generality: float  # 0 for no filter
    is_large: Bools  # the articles that may be entered; empty for all pages
    # With categories, these are nodes too, numbered after the pages. Else these are empty.
    is_topic: Bools
    categories: Csr
    members: Csr
    parents: Csr

    @classmethod
    def of_links(cls, links: Csr, in_offsets: I64) -> "WalkGraph":
        """Every link, forwards, and no category."""
        none = np.zeros(0, np.bool_)
        no_rows = Csr(np.zeros(1, np.int64), *np.zeros((2, 0), np.int32))
        no_links = no_rows._replace(values=np.zeros(0, np.uint8))
        return cls(links, no_links, 0xFF, in_offsets, 0.0, none, none, no_rows, no_rows, no_rows)


class Walker:
    def __init__(self, edges: WalkGraph) -> None:
        self.edges = edges
        self._size = len(edges.in_offsets) - 1 + len(edges.is_topic)
        self._per_thread = threading.local()

    def ranks(self, seeds: Array, weights: Array, *, exact: bool) -> tuple[I32, F64]:
        """The nodes that a walk from distinct seeds reaches, in no order, and their ranks.

        From a node without edges the walk starts anew, so the ranks add up to 1.
        """
        # It is put back only after the kernel succeeds, so that a failure leaves no mass behind.
        scratch = vars(self._per_thread).pop("scratch", None) or _Scratch.of_size(self._size)
        limits = (0.0, _EXACT_TOLERANCE) if exact else (_LEAST_PER_LINK, 0.0)
        shares = weights.astype(np.float64) / weights.sum(dtype=np.float64)
        if exact:
            # With every node as a seed, the rounds read the graph in order.
            seeds, shares = np.arange(self._size), np.bincount(seeds, shares, self._size)
        count = _push(self.edges, seeds.astype(np.int32), shares, *limits, scratch)
        self._per_thread.scratch = scratch
        ranks = scratch.ranks[:count]
        return scratch.touched[:count][ranks > 0], ranks[ranks > 0] / ranks.sum()

    def edge_shares(self, nodes: I32) -> F64:
        """Each node's share of all edges, filters aside: its rank in a long two-way walk."""
        edges, degrees = self.edges, np.empty(len(nodes))
        _count_edges(edges, nodes, degrees)
        rows = edges.links, edges.back_links, edges.categories, edges.members
        return degrees / max(sum(len(kind.ids) for kind in rows), 1)

    def neighbours(self, node: int) -> I32:
        room = np.empty(2 * self._size + 1, np.int32)
        return room[: _list_neighbours(self.edges, node, room)].copy()


class _Scratch(NamedTuple):
    places: I32  # each node's place in `touched`, from 1; kernels leave it at 0
    touched: I32
    ranks: F64  # by place in `touched`
    waiting: F64  # the residual mass that each has yet to push
    neighbours: I32  # a page that is linked both ways is there twice

    @classmethod
    def of_size(cls, nodes: int) -> "_Scratch":
        places, touched = np.zeros((2, nodes), np.int32)
        return cls(
            places, touched, np.empty(nodes), np.empty(nodes), np.empty(2 * nodes + 1, np.int32)
        )


@kernel
@checked
def _push(
    edges: WalkGraph,
    seeds: I32,
    shares: F64,
    least: float,
    tolerance: float,
    scratch: Out[_Scratch],
) -> int:
    places, touched, ranks, waiting, neighbours = scratch
    count = 0
    for at in range(len(seeds)):
        count = _give(seeds[at : at + 1], shares[at], scratch, count)
    pushed = 1.0
    while pushed > tolerance:
        pushed, at = 0.0, 0
        while at < count:
            mass = waiting[at]
            bar = least if at >= len(seeds) or ranks[at] else 0.0
            if mass > bar * _FEWEST_LINKS and mass > bar * _degree(edges, touched[at]):
                ranks[at] += mass
                waiting[at], pushed = 0, pushed + mass
                degree = _neighbours(edges, touched[at], neighbours)
                if degree:
                    count = _give(neighbours[:degree], DAMPING * mass / degree, scratch, count)
            at += 1
    for at in range(count):
        ranks[at] += waiting[at]
        places[touched[at]] = 0
    return count


@inner
@checked
def _give(nodes: I32, mass: float, scratch: _Scratch, count: int) -> int:
    places, touched, ranks, waiting, _ = scratch
    for node in nodes:
        prefetch(places, np.int64(node))  # type: ignore[arg-type]
    for node in nodes:
        prefetch(waiting, places[node] - 1)
    for node in nodes:
        if places[node]:
            waiting[places[node] - 1] += mass
        else:
            touched[count], ranks[count], waiting[count] = node, 0, mass
            count += 1
            places[node] = count
    return count


@inner
@checked
def _degree(edges: WalkGraph, node: int) -> int:
    """About how many edges a push from this node reads."""
    pages = len(edges.in_offsets) - 1
    if node >= pages:
        return _length(edges.members, node - pages)
    return (
        _length(edges.links, node)
        + _length(edges.back_links, node)
        + _length(edges.categories, node)
    )


@inner
@checked
def _neighbours(edges: WalkGraph, node: int, room: I32) -> int:
    """Write the nodes that this one leads to, and return how many they are."""
    pages = len(edges.in_offsets) - 1
    if node >= pages:
        above, row = edges.parents, node - pages
        start, end = _bounds(edges.members, row)
        count = end - start
        for at in range(count):
            room[at] = edges.members.ids[start + at]
    else:
        above, row = edges.categories, node
        count = _of_kinds(edges.links, node, edges.kinds, room)
        count += _of_kinds(edges.back_links, node, edges.kinds, room[count:])
        if edges.generality:
            count = _keep_by_generality(edges.in_offsets, edges.generality, node, room[:count])
    if len(edges.is_large):
        count = _keep_large(edges.is_large, room[:count])
    start, end = _bounds(above, row)
    for category in above.ids[start:end]:
        room[count] = pages + category
        count += edges.is_topic[category]
    return count


@inner
@checked
def _of_kinds(links: Csr, page: int, kinds: int, room: I32) -> int:
    start, end = _bounds(links, page)
    pages, bits, count = links.ids[start:end], links.values[start:end], 0
    for at in range(len(pages)):
        room[count] = pages[at]
        count += bits[at] & kinds > 0
    return count


@inner
@checked
def _keep_by_generality(in_offsets: I64, generality: float, source: int, targets: I32) -> int:
    """With k, a target needs k times the source's in-links; with -k, the other way round."""
    of_source, count = in_offsets[source + 1] - in_offsets[source], 0
    for target in targets:
        targets[count] = target
        of_target = in_offsets[target + 1] - in_offsets[target]
        if generality > 0:
            count += of_target >= generality * of_source
        else:
            count += of_source >= -generality * of_target
    return count


@inner
@checked
def _keep_large(is_large: Bools, pages: I32) -> int:
    count = 0
    for page in pages:
        pages[count] = page
        count += page < len(is_large) and is_large[page]
    return count


@inner
def _length(rows: Csr, row: int) -> int:
    start, end = _bounds(rows, row)
    return end - start


@inner
def _bounds(rows: Csr, row: int) -> tuple[int, int]:
    """A page outside a slice has no row."""
    if row >= len(rows.offsets) - 1:
        return 0, 0
    return rows.offsets[row], rows.offsets[row + 1]


@kernel
def _count_edges(edges: WalkGraph, nodes: I32, degrees: Out[F64]) -> None:
    for at in range(len(nodes)):
        degrees[at] = _degree(edges, nodes[at])


@kernel
def _list_neighbours(edges: WalkGraph, node: int, room: Out[I32]) -> int:
    return _neighbours(edges, node, room)
