"""The one object that users hold. It checks arguments and delegates."""

import os
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from wikisense.arguments import how_many, many_pairs, many_texts, one_text
from wikisense.arrays import ABSENT, F64, Bools
from wikisense.relatedness.results import Concept, Explanation
from wikisense.store.generation import Store
from wikisense.store.home import Home, default_home
from wikisense.store.info import Info, info_of
from wikisense.store.page import Page, read_page

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

    from wikisense.relatedness.measures import Measures


def open(path: str | os.PathLike[str] | None = None) -> "Wiki":
    """Open a knowledge base: by default `WIKISENSE_KB`, or the only one in the data folder."""
    return Wiki((default_home() if path is None else Home.at(path)).open())


class Wiki:
    """A knowledge base. It is safe to share between threads, and pickles as its path.

    It stays on the build that it opened, even while that folder is rebuilt.
    """

    def __init__(self, store: Store) -> None:
        self.store = store

    def __reduce__(self) -> tuple[Any, ...]:
        return Wiki, (self.store,)

    def __repr__(self) -> str:
        info = self.info()
        return f"<Wiki {info.name} with {info.articles:,} articles at {info.path}>"

    def info(self) -> Info:
        """What it holds, and how its build went."""
        return info_of(self.store)

    def verify(self) -> None:
        """Read every array, and raise an error if any is damaged."""
        self.store.verify()

    def page(self, title: str) -> Page | None:
        """The page with this title, following redirects; None if there is none."""
        with self.store.reading():
            number = self.store.find_title(one_text(title, "title"))
            return None if number == ABSENT else read_page(self.store, number)

    def concepts(self, text: str, k: int = 10) -> list[Concept]:
        """The articles that a text is most about, best first."""
        with self.store.reading():
            return self._measures.esa.concepts(one_text(text), how_many(k))

    def vectors(self, texts: Iterable[str]) -> "csr_matrix":
        """One ESA row of length 1 for each text. `concept_titles` names the columns."""
        with self.store.reading():
            return self._measures.esa.matrix(many_texts(texts))

    def concept_titles(self) -> list[str]:
        """The article of each column of `vectors`."""
        with self.store.reading():
            return self._measures.esa.titles()

    def relatedness(self, a: str, b: str, method: str | None = None) -> float:
        """How related two words, phrases or texts are, from 0 to 1; 0 where nothing is known."""
        return float(self.relatedness_many([(one_text(a), one_text(b))], method)[0])

    def relatedness_many(self, pairs: Iterable[tuple[str, str]], method: str | None = None) -> F64:
        """The relatedness of each pair."""
        with self.store.reading():
            return self._measures.scores(many_pairs(pairs), method)

    def explain(self, a: str, b: str, method: str | None = None) -> Explanation:
        """The relatedness of two texts, with the articles behind it."""
        with self.store.reading():
            return self._measures.named(method).explain(one_text(a), one_text(b))

    def knows(self, texts: Iterable[str], method: str | None = None) -> Bools:
        """For each text, whether the measure has anything to go by."""
        with self.store.reading():
            return self._measures.named(method).knows(list(many_texts(texts)))

    @cached_property
    def _measures(self) -> "Measures":
        from wikisense.relatedness.measures import Measures

        return Measures(self.store)
