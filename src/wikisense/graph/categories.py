"""A category with its neighbours, and the pages that lie under it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np

from wikisense import limits
from wikisense._core.arrays import ABSENT, I32, Array, Bools
from wikisense._core.csr import Csr
from wikisense._core.validation import how_many
from wikisense.errors import InputError
from wikisense.graph.backlinks import most_linked
from wikisense.results import Result
from wikisense.store.generation import Store

# Further down, Wikipedia's subcategories have mostly drifted to other subjects.
SUBTREE_DEPTH = 5


@dataclass(frozen=True)
class Category(Result):
    """A category of the wiki. Names have no "Category:" prefix.

    Attributes:
        name: Its own name.
        parents: The categories that it is in, without the hidden ones.
        children: Its subcategories, up to the `k` that was asked for.
        articles: The titles of its own articles, up to `k`, the most linked first.
        child_count: How many subcategories it has in all.
        article_count: How many articles it has in all.
        is_hidden: Whether the wiki hides it from readers.
    """

    name: str
    parents: list[str]
    children: list[str] = field(repr=False)
    articles: list[str] = field(repr=False)
    child_count: int
    article_count: int
    is_hidden: bool

    def __reduce__(self) -> tuple[Any, ...]:
        return _category_in, (self.__dict__["_store"], *self.to_dict().values())

    def ancestors(self, depth: int = 3) -> list[str]:
        """The categories above it, the nearest first, each once.

        Args:
            depth: How many levels to climb. At 1 these are its parents.

        Returns:
            Up to 10,000 names, without hidden categories.

        Raises:
            InputError: If `depth` is not a whole number of 0 or more.

        Example:
            >>> planets = wiki.category("Planets")
            >>> planets.ancestors(1) == planets.parents
            True
        """
        store: Store = self.__dict__["_store"]
        graph, depth = store.categories, how_many(depth, "depth")
        levels = _levels(graph.parents, graph.names.find(self.name), graph.hidden)
        found = (number for level in islice(levels, min(depth, graph.count)) for number in level)
        return [graph.names.strings.text(n) for n in islice(found, limits.CATEGORY_ANCESTORS)]


class Subtree:
    """A category and those below it, to `depth` levels. Make one to test many pages against.

    Raises:
        InputError: If the wiki has no such category.
    """

    def __init__(self, store: Store, name: str, depth: int = SUBTREE_DEPTH) -> None:
        self._graph = graph = store.categories
        if (root := find_category(store, name)) == ABSENT:
            raise InputError(f"This wiki has no category {name!r:.300}.")
        below = islice(_levels(graph.children, root, graph.hidden), depth)
        self.categories: I32 = np.concatenate([np.array([root], np.int32), *below])
        self._is_inside = np.zeros(graph.count, np.bool_)
        self._is_inside[self.categories] = True

    def contains(self, pages: Array) -> Bools:
        """For each page number, whether the page is in one of the categories."""
        of_articles = self._graph.of_articles
        articles = np.flatnonzero((pages >= 0) & (pages < of_articles.size))
        own = of_articles.take(pages[articles])
        found = np.zeros(len(pages), np.bool_)
        found[articles[own.entry_rows()[self._is_inside[own.ids]]]] = True
        return found

    def articles(self) -> I32:
        """The numbers of all the articles under it, in rising order."""
        return np.unique(self._graph.members.take(self.categories).ids)


def find_category(store: Store, name: str) -> int:
    """The number of a category, named with or without its prefix; or ABSENT."""
    names = store.categories.names
    for written in (name, name.partition(":")[2]):
        spaced = " ".join(written.replace("_", " ").split())
        for spelling in (spaced, spaced[:1].upper() + spaced[1:]):
            if spelling and (number := names.find(spelling)) != ABSENT:
                return number
    return ABSENT


def read_category(store: Store, number: int, k: int, offset: int = 0) -> Category:
    graph, names = store.categories, store.categories.names.strings
    children, members = graph.children.row(number)[0], graph.members.row(number)[0]
    return _category_in(
        store,
        names.text(number),
        [names.text(n) for n in next(_levels(graph.parents, number, graph.hidden), ())],
        names.texts_of(children[offset : offset + k]),
        most_linked(store, members, k, offset),
        len(children),
        len(members),
        bool(graph.hidden[number]),
    )


def _category_in(store: Store, *values: Any) -> Category:
    category = Category(*values)
    # `ancestors` needs the store, which as a field would enter the JSON form.
    category.__dict__["_store"] = store
    return category


def _levels(edges: Csr, start: int, hidden: Bools) -> Iterator[I32]:
    """Breadth-first search: the visible categories that each step reaches for the first time."""
    is_closed, level = hidden.copy(), np.array([start], np.int32)
    while True:
        is_closed[level] = True
        reached = np.unique(edges.take(level).ids)
        if not len(level := reached[~is_closed[reached]]):
            return
        yield level
