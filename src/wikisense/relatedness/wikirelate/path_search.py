"""Finds the category that best joins two articles, and scores it by one of five formulas."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, F64, I32, Out
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import checked, inner, kernel


class PathFormula(IntEnum):
    PATH = 0
    LCH = 1
    WUP = 2
    RESNIK = 3
    LIN = 4


class PathSearch(NamedTuple):
    of_articles: Csr
    parents: Csr
    depths: I32
    information: F32
    formula: int
    levels: int  # how many levels of categories above an article are searched
    deepest: int  # the D of Leacock and Chodorow
    is_paper: bool  # the paper compares the articles' categories, not the articles


class Climb(NamedTuple):
    """The categories above one article. Only those in `found` have steps other than 0."""

    found: I32
    steps: I32  # 1 for the article's own categories
    below: I32  # the category that each was reached from; ABSENT for the article's own

    @classmethod
    def of_size(cls, categories: int) -> "Climb":
        return cls(*np.zeros((3, categories), np.int32))

    def way_down(self, category: int) -> list[int]:
        """After a search, the categories below this one that lead to the article."""
        way = []
        while (category := int(self.below[category])) != ABSENT:
            way.append(category)
        return way


@kernel
def join(
    search: PathSearch,
    a: I32,
    b: I32,
    from_a: Out[Climb],
    from_b: Out[Climb],
    scores: Out[F64],
    subsumers: Out[I32],
) -> None:
    for pair in range(len(scores)):
        above_a, a_information = _climb(search, a[pair], from_a)
        above_b, b_information = _climb(search, b[pair], from_b)
        scores[pair], subsumers[pair], shortest = 0.0, ABSENT, 2 * search.levels
        for category in from_a.found[:above_a]:
            if not from_b.steps[category]:
                continue
            steps = from_a.steps[category] + from_b.steps[category]
            own = a_information + b_information
            if search.is_paper:
                own = _first_information(search, from_a, category)
                own += _first_information(search, from_b, category)
            score = _score(search, category, steps, own)
            if search.is_paper and search.formula == PathFormula.WUP and steps != shortest:
                is_better = steps < shortest
            else:
                is_better = score > scores[pair] or (score == scores[pair] and steps < shortest)
            if is_better:
                scores[pair], subsumers[pair], shortest = score, category, steps
        for at in range(above_a):
            from_a.steps[from_a.found[at]] = 0
        for at in range(above_b):
            from_b.steps[from_b.found[at]] = 0


@inner
def _score(search: PathSearch, subsumer: int, steps: int, own_information: float) -> float:
    edges = steps - 2 if search.is_paper else steps
    if search.formula == PathFormula.PATH:
        return 1 / (edges + 1)
    if search.formula == PathFormula.LCH:
        return 1 - float(np.log(edges + 1) / np.log(2 * search.deepest))
    if search.formula == PathFormula.WUP:
        depth = int(search.depths[subsumer])
        return 2 * depth / (2 * depth + edges)
    information = float(search.information[subsumer])
    if search.formula == PathFormula.RESNIK or not information:
        return information
    return min(1.0, 2 * information / own_information)


@inner
@checked
def _climb(search: PathSearch, article: int, climb: Climb) -> tuple[int, float]:
    """Returns how many categories it found, and the most information in the article's own."""
    count, done, most = 0, 0, 0.0
    offsets, ids, _ = search.of_articles
    above, below, steps = ids[offsets[article] : offsets[article + 1]], ABSENT, 1
    offsets, ids, _ = search.parents
    while steps <= search.levels:
        for category in above:
            if search.depths[category] and not climb.steps[category]:
                climb.found[count], climb.steps[category] = category, steps
                climb.below[category] = below
                most = max(most, search.information[category]) if steps == 1 else most
                count += 1
        if done == count:
            break
        below, done = climb.found[done], done + 1
        above, steps = ids[offsets[below] : offsets[below + 1]], climb.steps[below] + 1
    return count, most


@inner
def _first_information(search: PathSearch, climb: Climb, category: int) -> float:
    """That of the article's own category on the way to this one."""
    while climb.below[category] != ABSENT:
        category = climb.below[category]
    return np.float64(search.information[category])
