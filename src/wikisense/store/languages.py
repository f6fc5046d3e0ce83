"""Links from articles and categories to their counterparts in other languages."""

from functools import cached_property

from wikisense._core.csr import Csr
from wikisense._core.strings import Strings
from wikisense.store.parts import Part


class Languages:
    """An entry's id is the number of a string in `links`, which reads "code:Title"."""

    def __init__(self, part: Part) -> None:
        self._part = part

    @cached_property
    def links(self) -> Strings:
        return self._part.columns("links", Strings)

    @cached_property
    def of_articles(self) -> Csr:
        return self._part.columns("of_articles", Csr)

    @cached_property
    def of_categories(self) -> Csr:
        """A row for each category that has a page of its own."""
        return self._part.columns("of_categories", Csr)

    def of_article(self, article: int) -> dict[str, str]:
        """Titles by language code. Where a page names two, the first counts, as in MediaWiki."""
        titles: dict[str, str] = {}
        for link in self.of_articles.row(article)[0]:
            code, _, title = self.links.text(link).partition(":")
            titles.setdefault(code, title)
        return titles
