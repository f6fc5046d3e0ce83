"""The category graph. Categories with a page of their own are numbered first."""

from functools import cached_property

import numpy as np

from wikisense._core.arrays import I32, Bools
from wikisense._core.csr import Csr
from wikisense._core.strings import StringTable
from wikisense.store.parts import Part


class Categories:
    """An edge's value is its place among the page's categories, from 1; 0 if a template adds it.

    The graph is the wiki's own, cycles included. `members` leaves out held-out articles.
    """

    def __init__(self, part: Part) -> None:
        self._part = part
        self.count: int = part.facts["categories"]

    @cached_property
    def names(self) -> StringTable:
        """Without the namespace prefix."""
        return self._part.columns("names", StringTable)

    @property
    def hidden(self) -> Bools:
        return self._part.array("hidden")

    @property
    def qids(self) -> I32:
        return self._part.array("qids")

    @cached_property
    def of_articles(self) -> Csr:
        return self._part.columns("of_articles", Csr)

    @cached_property
    def members(self) -> Csr:
        return self._part.columns("members", Csr)

    @cached_property
    def parents(self) -> Csr:
        return self._part.columns("parents", Csr)

    @cached_property
    def children(self) -> Csr:
        return self._part.columns("children", Csr)

    def of_article(self, article: int, *, hidden: bool) -> list[str]:
        """The names of an article's hidden or visible categories, in the page's order."""
        categories, places = self.of_articles.row(article)
        ordered = categories[np.lexsort((places, places == 0))]
        return [self.names.strings.text(c) for c in ordered if self.hidden[c] == hidden]
