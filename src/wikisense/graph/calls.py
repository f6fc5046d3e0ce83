"""`Wiki`'s calls for infobox facts, backlinks and categories. They do not load Numba."""

from wikisense._core.arrays import ABSENT
from wikisense._core.display import Results
from wikisense._core.validation import how_many, one_text
from wikisense.errors import InputError
from wikisense.graph.backlinks import backlinks_of
from wikisense.graph.categories import Category, find_category, read_category
from wikisense.graph.facts import Fact, facts_of
from wikisense.store.calls import StoreCalls


class GraphCalls(StoreCalls):
    def facts(self, title: str) -> list[Fact]:
        """The facts in a page's infoboxes, each with the page that it links to.

        A field that holds a list gives a fact for each item. Fields that only shape the box, such
        as pictures and their sizes, are left out.

        Args:
            title: The page's title, or a redirect to it.

        Returns:
            Facts with `field`, `value` and `title`, in the page's order; none without an infobox.

        Raises:
            InputError: If there is no such page.
            UnsupportedError: If the knowledge base was built for linking alone.

        Example:
            >>> [fact.value for fact in wiki.facts("Peru") if fact.field == "capital"]
            ['Lima']
        """
        with self.store.reading():
            page = self._page_number(title)
            is_article = page < self.store.pages.article_count
            return Results(facts_of(self.store, page) if is_article else [])

    def backlinks(self, title: str, k: int = 1000, offset: int = 0) -> list[str]:
        """The titles of the articles that link to a page, directly or through a redirect.

        Args:
            title: The page's title, or a redirect to it.
            k: The most titles to return.
            offset: How many to skip, to read a long list in parts.

        Returns:
            Each title once. Articles that have many backlinks of their own come first.

        Raises:
            InputError: If there is no such page.

        Example:
            >>> "Jupiter" in wiki.backlinks("Planet")
            True
        """
        k, offset = how_many(k), how_many(offset, "offset")
        with self.store.reading():
            return backlinks_of(self.store, self._page_number(title), k, offset)

    def category(self, name: str, k: int = 1000, offset: int = 0) -> Category | None:
        """A category with its parents, subcategories and articles.

        Args:
            name: The category's name, with or without "Category:".
            k: The most subcategories, and the most articles, to return.
            offset: How many of each to skip, to read a large category in parts.

        Returns:
            The category, or None if the wiki has none of that name.

        Raises:
            InputError: If `k` or `offset` is not a whole number of 0 or more.

        Example:
            >>> "Jupiter" in wiki.category("Planets").articles
            True
        """
        k, offset = how_many(k), how_many(offset, "offset")
        with self.store.reading():
            number = find_category(self.store, one_text(name, "category's name"))
            return None if number == ABSENT else read_category(self.store, number, k, offset)

    def _page_number(self, title: str) -> int:
        page = self.store.find_title(one_text(title, "title"))
        if page == ABSENT:
            raise InputError(f"There is no page {title!r:.300}. `lookup` finds similar names.")
        return page
