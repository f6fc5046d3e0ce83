"""WikiRelate! (Strube and Ponzetto 2006): relatedness by the way through the categories."""

import numpy as np

from wikisense._core.arrays import F64, I32, Bools
from wikisense.relatedness.explaining import Support
from wikisense.relatedness.graph.pairs import category_title
from wikisense.relatedness.graph.settings import required_taxonomy, whole_number
from wikisense.relatedness.methods import Method
from wikisense.relatedness.wikirelate.page_choice import TitleMeasure
from wikisense.relatedness.wikirelate.path_search import Climb, PathFormula, PathSearch, join
from wikisense.store.generation import Store
from wikisense.store.scratch import lent

_LEVELS = 4
_MOST_LEVELS = 100


class CategoryMeasure(TitleMeasure):
    needs = "that has a category"
    lacks = "has no category"

    def __init__(self, store: Store, method: Method) -> None:
        super().__init__(store, method)
        levels = whole_number("depth", method.depth, _LEVELS, 1, _MOST_LEVELS)
        taxonomy = required_taxonomy(method, store)
        self._search = PathSearch(
            store.categories.of_articles,
            taxonomy.parents,
            taxonomy.depths,
            taxonomy.information if self._is_paper else taxonomy.information_by_articles,
            int(PathFormula[method.name.upper()]),
            levels,
            max(store.part("taxonomy").facts["depth"], levels) + (not self._is_paper),
            self._is_paper,
        )
        self.when_unrelated = f"share no informative category within a depth of {levels}"

    def usable(self, pages: I32) -> Bools:
        articles = np.flatnonzero(pages < self._store.pages.article_count)
        own = self._search.of_articles.take(pages[articles])
        has_category = np.zeros(len(pages), np.bool_)
        has_category[articles[own.entry_rows()[self._search.depths[own.ids] > 0]]] = True
        return has_category

    def page_scores(self, a: I32, b: I32) -> F64:
        with lent(self._store, _climbs) as climbs:
            return np.where(a == b, 1.0, self._join(a, b, *climbs)[0])

    def _support(self, a: int, b: int, score: float) -> Support:
        if a == b:
            return Support(self._as_concepts(a, b, score), [[self._titles.text(a)]])
        with lent(self._store, _climbs) as (from_a, from_b):
            first, second = np.array([[a], [b]], np.int32)
            top = int(self._join(first, second, from_a, from_b)[1][0])
            way = [*reversed(from_a.way_down(top)), top, *from_b.way_down(top)]
        path = [self._titles.text(a), *map(self._category_title, way), self._titles.text(b)]
        return Support(self._as_concepts(a, b, score), [path])

    def _join(self, a: I32, b: I32, from_a: Climb, from_b: Climb) -> tuple[F64, I32]:
        scores, subsumers = np.empty(len(a)), np.empty(len(a), np.int32)
        join(self._search, a, b, from_a, from_b, scores, subsumers)
        return scores, subsumers

    def _category_title(self, category: int) -> str:
        return category_title(self._store, category)


def _climbs(store: Store) -> tuple[Climb, Climb]:
    return Climb.of_size(store.categories.count), Climb.of_size(store.categories.count)
