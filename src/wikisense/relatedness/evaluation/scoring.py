"""How well a relatedness measure agrees with people's ratings."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wikisense.relatedness.batches import text_batches
from wikisense.relatedness.evaluation.correlation import (
    Correlation,
    Interval,
    correlate,
    correlate_groups,
)
from wikisense.relatedness.evaluation.datasets import RatedPairs, read_ratings

__all__ = ["RatedPairs", "RelatednessReport", "ScoredPair", "evaluate_relatedness", "read_ratings"]


@dataclass(frozen=True)
class ScoredPair:
    """One pair's result. It is `covered` when both texts are known."""

    a: str
    b: str
    rating: float
    score: float
    covered: bool


@dataclass(frozen=True)
class RelatednessReport:
    """Correlations over all pairs and over the covered ones, with 95% confidence intervals.

    What is undefined is `None`. Where the set is scored by first text, `groups` counts those
    texts and each correlation is a mean over them.
    """

    name: str
    pairs: int
    covered: int
    coverage: float
    groups: int | None
    spearman: float | None
    spearman_interval: Interval | None
    pearson: float | None
    pearson_interval: Interval | None
    covered_spearman: float | None
    covered_spearman_interval: Interval | None
    covered_pearson: float | None
    covered_pearson_interval: Interval | None
    rows: tuple[ScoredPair, ...]


def evaluate_relatedness(
    ratings: RatedPairs,
    score: Callable[[list[tuple[str, str]]], NDArray[Any]],
    known: Callable[[list[str]], NDArray[Any]],
) -> RelatednessReport:
    """Score every pair, and correlate the scores with the ratings.

    `score` gets all the pairs at once, and gives 0 where it knows nothing. `known` gets each
    distinct text once, and says whether the measure knows it.
    """
    scores = np.asarray(score(list(ratings.pairs)), dtype=np.float64)
    if scores.shape != (len(ratings),) or not np.isfinite(scores).all():
        raise ValueError("score must return one finite number for each pair")
    texts = list(dict.fromkeys(text for pair in ratings.pairs for text in pair))
    answers = (bool(answer) for batch in text_batches(texts) for answer in known(batch))
    is_known = dict(zip(texts, answers, strict=True))
    rows = [
        ScoredPair(a, b, rating, float(value), is_known[a] and is_known[b])
        for (a, b), rating, value in zip(ratings.pairs, ratings.ratings, scores, strict=True)
    ]
    covered = [row for row in rows if row.covered]
    spearman, pearson = _correlate(rows, ratings.group_by_first)
    covered_spearman, covered_pearson = (
        (spearman, pearson)
        if len(covered) == len(rows)
        else _correlate(covered, ratings.group_by_first)
    )
    return RelatednessReport(
        name=ratings.name,
        pairs=len(rows),
        covered=len(covered),
        coverage=len(covered) / len(rows) if rows else 0.0,
        groups=len({row.a for row in rows}) if ratings.group_by_first else None,
        spearman=spearman.value,
        spearman_interval=spearman.interval,
        pearson=pearson.value,
        pearson_interval=pearson.interval,
        covered_spearman=covered_spearman.value,
        covered_spearman_interval=covered_spearman.interval,
        covered_pearson=covered_pearson.value,
        covered_pearson_interval=covered_pearson.interval,
        rows=tuple(rows),
    )


def _correlate(rows: list[ScoredPair], group_by_first: bool) -> tuple[Correlation, Correlation]:
    ratings = np.array([row.rating for row in rows], dtype=np.float64)
    scores = np.array([row.score for row in rows], dtype=np.float64)
    if not group_by_first:
        return correlate(ratings, scores)
    groups = defaultdict(list)
    for index, row in enumerate(rows):
        groups[row.a].append(index)
    return correlate_groups([(ratings[group], scores[group]) for group in groups.values()])
