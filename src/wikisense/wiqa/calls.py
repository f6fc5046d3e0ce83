"""`Wiki`'s call for what an article is missing."""

from typing import TYPE_CHECKING

from wikisense._core.display import Results
from wikisense._core.validation import how_many, one_method, one_text
from wikisense.store.calls import StoreCalls, store_of

if TYPE_CHECKING:
    from wikisense.wiki import Wiki
    from wikisense.wiqa.snippets import Snippet


class WiqaCalls(StoreCalls):
    def snippets(
        self,
        title: str,
        k: int = 10,
        *,
        other: "Wiki | None" = None,
        method: str | None = None,
        threshold: float | None = None,
    ) -> list["Snippet"]:
        """Find what an article is missing: sentences about its topic from other pages.

        With an encoder, the best sentences are also compared with the article by their meaning.

        Args:
            title: The article's title, or a redirect to it.
            k: The most sentences to return.
            other: Another open wiki, in any language, to take the sentences from.
            method: "learned", the default; or "wiqa", the published baseline.
            threshold: The least score, from 0 to 1. By default 0.2, or 0.005 for "wiqa".

        Returns:
            The sentences, best first. There are fewer than `k` if no more reach the threshold,
            and none for a disambiguation page.

        Raises:
            InputError: The wiki has no such page, nothing says what `other` calls it, the method
                is unknown, or the threshold is out of range.

        Example:
            >>> found = wiki.snippets("Mozart", k=3)
            >>> "Mozart" in found[0].text
            True
        """
        from wikisense.linking.settings import checked_share
        from wikisense.wiqa.snippets import snippets

        source = None if other is None else store_of(other)
        threshold = None if threshold is None else checked_share(threshold, "threshold")
        name = (one_method(method) or "learned").lower()
        asked = one_text(title, "title"), how_many(k), source, name, threshold
        with self.store.reading():
            return Results(snippets(self.store, *asked, self.encoder))
