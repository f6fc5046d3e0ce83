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
        """Find what an article is missing: sentences about its topic from other pages.

        Args:
            title: The article's title, or a redirect to it.
            k: The most sentences to return.
            other: Another open wiki, in any language, to take the sentences from.

        Returns:
            The sentences, best first. There are fewer than `k` if the wiki has no more to say,
            and none for a disambiguation page.

        Raises:
            InputError: The wiki has no such page, or nothing says what `other` calls it.

        Example:
            >>> found = wiki.snippets("Mozart", k=3)
            >>> "Mozart" in found[0].text
            True
        """
        from wikisense.wiqa.snippets import snippets

        source = None if other is None else store_of(other)
        with self.store.reading():
            return Results(snippets(self.store, one_text(title, "title"), how_many(k), source))
