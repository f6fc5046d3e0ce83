"""`Wiki`'s calls for search, of the wiki and of users' documents."""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from wikisense._core.display import Results
from wikisense._core.validation import (
    how_many,
    one_method,
    one_text,
)
from wikisense.store.calls import StoreCalls

if TYPE_CHECKING:
    from wikisense.search.index import Index
    from wikisense.search.options import IndexOptions
    from wikisense.search.results import Hit, PassageHit
    from wikisense.search.wiki_search import WikiSearch


class SearchCalls(StoreCalls):
    def search(self, query: str, k: int = 10, method: str | None = None) -> list["Hit"]:
        """The wiki's own articles that best match a query. A hit's id is the title."""
        method = one_method(method)
        with self.store.reading():
            return Results(self._searcher.articles(one_text(query, "query"), how_many(k), method))

    def passages(self, query: str, k: int = 10) -> list["PassageHit"]:
        """The wiki's passages that best match a query."""
        with self.store.reading():
            return Results(self._searcher.passages(one_text(query, "query"), how_many(k)))

    def index(
        self,
        docs: Iterable[Mapping[str, Any]],
        path: str | os.PathLike[str],
        *,
        options: "IndexOptions | None" = None,
    ) -> "Index":
        """Make a lasting search index of your documents: dicts or rows with `id` and `text`."""
        from wikisense.search.index import Index

        return Index.create(self.store, docs, path, options)

    def open_index(self, path: str | os.PathLike[str]) -> "Index":
        """Open an index that was made with this knowledge base, or an earlier build of it."""
        from wikisense.search.index import Index

        return Index.open(self.store, path)

    @cached_property
    def _searcher(self) -> "WikiSearch":
        from wikisense.search.wiki_search import WikiSearch

        return WikiSearch(self.store)
