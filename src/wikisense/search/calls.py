"""`Wiki`'s calls for search, of the wiki and of users' documents."""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from wikisense._core.display import Results
from wikisense._core.validation import how_many, one_method, one_text
from wikisense.store.calls import StoreCalls

if TYPE_CHECKING:
    from wikisense.search.index import Index
    from wikisense.search.options import IndexOptions
    from wikisense.search.results import Hit, PassageHit
    from wikisense.search.wiki_search import WikiSearch
    from wikisense.wiki import Wiki


class SearchCalls(StoreCalls):
    def search(self, query: str, k: int = 10, method: str | None = None) -> list["Hit"]:
        """Find the wiki's own articles that best match a query.

        Args:
            query: Plain text. Slips and missing accents are mended.
            k: The most hits.
            method: "fused" (the default), "bm25", "sr-text", or a sum such as "bm25+sr-text".

        Returns:
            The hits, best first. A hit's id is the article's title.

        Raises:
            InputError: The method is unknown.
            UnsupportedError: The method needs an index, or the knowledge base has no text.

        Example:
            >>> wiki.search("black hole", k=1)[0].id
            'Black hole'
        """
        method = one_method(method)
        with self.store.reading():
            return Results(self._searcher.articles(one_text(query, "query"), how_many(k), method))

    def passages(self, query: str, k: int = 10) -> list["PassageHit"]:
        """Find the wiki's passages that best match a query or a question.

        Args:
            query: Plain text.
            k: The most passages.

        Returns:
            The passages, best first, each with its article's title, its section and a link.

        Raises:
            UnsupportedError: The knowledge base has no text.

        Example:
            >>> "Salzburg" in wiki.passages("Where was Mozart born?", k=1)[0].text
            True
        """
        with self.store.reading():
            return Results(self._searcher.passages(one_text(query, "query"), how_many(k)))

    def index(
        self,
        docs: Iterable[Mapping[str, Any]],
        path: str | os.PathLike[str],
        *,
        options: "IndexOptions | None" = None,
        replace: bool = False,
    ) -> "Index":
        """Make a lasting search index of your documents.

        If this wiki has an encoder, the passages get its vectors too.

        Args:
            docs: Dicts, or a table's rows, with an `id`, a `text`, and perhaps a `title`. Their
                other fields are kept as metadata.
            path: A new or empty folder. An index there is made anew if no document would be lost.
            options: What to store beside the words.
            replace: Delete an index at `path`, whatever it holds, once the new one is whole.

        Returns:
            The open index.

        Raises:
            InputError: A document is malformed, or an index at `path` has others.
            StoreError: The folder holds other files.

        Example:
            >>> index = wiki.index([{"id": "a", "text": "Tigers hunt.", "year": 2024}], "notes")
            >>> index.search("tiger")[0].metadata
            {'year': 2024}
        """
        from wikisense.search.index import Index

        return Index._create(cast("Wiki", self), docs, path, options, replace)

    def open_index(self, path: str | os.PathLike[str]) -> "Index":
        """Open an index that was made with this knowledge base, or an earlier build of it.

        Args:
            path: The index's folder.

        Returns:
            The open index.

        Raises:
            InputError: It was made with an unrelated knowledge base, or with another encoder.
            StoreError: There is no index there, or it is damaged or needs `wikisense upgrade`.

        Example:
            >>> wiki.index([{"id": "a", "text": "Tigers hunt."}], "notes").close()
            >>> len(wiki.open_index("notes"))
            1
        """
        from wikisense.search.index import Index

        return Index._opened(cast("Wiki", self), path)

    @cached_property
    def _searcher(self) -> "WikiSearch":
        from wikisense.search.wiki_search import WikiSearch

        return WikiSearch(self.store)
