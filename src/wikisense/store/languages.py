"""Links from articles and categories to their counterparts in other languages."""

from functools import cached_property

from wikisense.rows import Rows
from wikisense.store.parts import Part
from wikisense.strings import Strings


class Languages:
    """An entry's id is the number of a string in `links`, which reads "code:Title"."""

    def __init__(self, part: Part) -> None:
        self._part = part

    @cached_property
    def links(self) -> Strings:
        return self._part.columns("links", Strings)

    @cached_property
    def of_articles(self) -> Rows:
        return self._part.columns("of_articles", Rows)

    @cached_property
    def of_categories(self) -> Rows:
        """A row for each category that has a page of its own."""
        return self._part.columns("of_categories", Rows)

    def of_article(self, article: int) -> dict[str, str]:
        """Titles by language code. Where a page names two, the first counts, as in MediaWiki."""
        titles: dict[str, str] = {}
        for link in self.of_articles.row(article)[0]:
            code, _, title = self.links.text(link).partition(":")
            titles.setdefault(code, title)
        return titles
