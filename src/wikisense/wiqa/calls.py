"""`Wiki`'s call for what an article is missing."""

from typing import TYPE_CHECKING

from wikisense._core.display import Results
from wikisense._core.validation import (
    how_many,
    one_text,
)
from wikisense.store.calls import StoreCalls, store_of

if TYPE_CHECKING:
    from wikisense.wiki import Wiki
    from wikisense.wiqa.snippets import Snippet


class WiqaCalls(StoreCalls):
    def snippets(self, title: str, k: int = 10, *, other: "Wiki | None" = None) -> list["Snippet"]:
        """What an article is missing: sentences from other pages, or from another wiki's."""
        from wikisense.wiqa.snippets import snippets

        source = None if other is None else store_of(other)
        with self.store.reading():
            return Results(snippets(self.store, one_text(title, "title"), how_many(k), source))
