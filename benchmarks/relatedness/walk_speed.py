"""Times a personalized walk against five of SciPy's power iterations, on a generated graph.

    python -m benchmarks relatedness.walk_speed [--nodes N] [--walks N]

Top-100 overlap and the exact mode's error are measured against SciPy run to convergence.
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from wikisense._core.arrays import Array
from wikisense._core.csr import Csr
from wikisense.relatedness.walk.pagerank import DAMPING, Walker, WalkGraph

LINKS_PER_NODE = 21
TOPIC_SIZE = 500
ROUNDS = 3


def generated_links(nodes: int, random: np.random.Generator) -> tuple[Csr, Array]:
    """Skewed degrees both ways. Half of the links stay in a topic, and ids are shuffled."""
    degrees = random.lognormal(0, 1, nodes)
    degrees = np.rint(degrees * LINKS_PER_NODE / degrees.mean()).astype(np.int64)
    sources = np.repeat(np.arange(nodes, dtype=np.int32), degrees)
    draws = random.random(len(sources), np.float32)
    in_topic = sources // TOPIC_SIZE * TOPIC_SIZE + (TOPIC_SIZE * draws**2).astype(np.int32)
    by_fame = random.permutation(nodes)[(nodes * draws**3).astype(np.int32).clip(max=nodes - 1)]
    targets = np.where(random.random(len(sources)) < 0.5, in_topic.clip(max=nodes - 1), by_fame)
    ids = random.permutation(nodes).astype(np.int32)
    links = Csr.summed(ids[sources], ids[targets], np.ones(len(sources), np.bool_), nodes)
    return links._replace(values=links.values.view(np.uint8)), ids


def transitions(links: Csr, dtype: type) -> sparse.csr_array:
    shares = np.repeat(1 / links.lengths.clip(1), links.lengths).astype(dtype)
    offsets = links.offsets.astype(np.int32)
    return sparse.csr_array((shares, links.ids, offsets), (links.size, links.size)).T.tocsr()


def power_iterations(matrix: sparse.csr_array, seeds: Array, weights: Array, steps: int) -> Array:
    teleport = np.zeros(matrix.shape[0], matrix.dtype)
    teleport[seeds] = weights / weights.sum()
    ranks = teleport
    for _ in range(steps):
        ranks = matrix @ ranks
        ranks *= DAMPING
        ranks[seeds] += (1 - ranks.sum()) * teleport[seeds]
    return ranks


def timed(function: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[float, Any]:
    start = time.process_time()
    result = function(*arguments, **options)
    return time.process_time() - start, result


def top(ranks: Array) -> Array:
    return np.argpartition(-ranks, min(100, len(ranks) - 1))[:100]


def compare(
    walker: Walker, single: sparse.csr_array, double: sparse.csr_array, seeds: Array, weights: Array
) -> tuple[tuple[float, ...], Array]:
    converged = power_iterations(double, seeds, weights, 100)
    ours = theirs = np.inf
    for _ in range(ROUNDS):
        seconds, five = timed(power_iterations, single, seeds, weights, 5)
        theirs = min(theirs, seconds)
        seconds, (nodes, ranks) = timed(walker.ranks, seeds, weights, exact=False)
        ours = min(ours, seconds)
    overlaps = [
        len(np.intersect1d(t, top(converged))) / 100 for t in (top(five), nodes[top(ranks)])
    ]
    return (theirs, ours, *overlaps), converged


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=1_000_000)
    parser.add_argument("--walks", type=int, default=3)
    options = parser.parse_args()
    random = np.random.default_rng(0)
    links, ids = generated_links(options.nodes, random)
    single, double = transitions(links, np.float32), transitions(links, np.float64)
    walker = Walker(WalkGraph.of_links(links, single.indptr.astype(np.int64)))
    walker.ranks(ids[:1], np.ones(1), exact=False)

    print(f"{links.size:,} nodes, {len(links.ids):,} edges")
    print("seeds  SciPy ms  push ms  speed-up  SciPy overlap  push overlap")
    for count in (1, 10, 625):
        rows = []
        for _ in range(options.walks):
            # A text's seeds come from a few topics, with falling weights.
            pool = random.integers(links.size - 20 * count) + np.arange(20 * count)
            seeds = random.choice(ids[pool[links.lengths[ids[pool]] > 0]], count, replace=False)
            weights = 1 / np.sqrt(np.arange(1, count + 1))
            row, converged = compare(walker, single, double, seeds, weights)
            rows.append(row)
        theirs, ours, their_overlap, our_overlap = np.mean(rows, axis=0)
        print(
            f"{count:5}  {theirs * 1e3:8.1f}  {ours * 1e3:7.2f}  {theirs / ours:7.1f}x"
            f"  {their_overlap:13.2f}  {our_overlap:12.2f}"
        )
    seconds, (nodes, ranks) = timed(walker.ranks, seeds, weights, exact=True)
    converged[nodes] -= ranks
    print(f"exact mode: {seconds:.1f} s, L1 distance from SciPy {np.abs(converged).sum():.1e}")


if __name__ == "__main__":
    main()
