"""`Wiki`'s calls for entity types and name tagging."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from wikisense._core.display import Highlighted
from wikisense._core.validation import in_their_texts, one_text
from wikisense.store.calls import StoreCalls

if TYPE_CHECKING:
    from wikisense.ner.tagger.tagger import Entity, Tagger


class NerCalls(StoreCalls):
    def entity_type(self, title: str) -> str | None:
        """Tell whether a page is about a person, an organisation, a place or another named thing.

        Args:
            title: The page's title, or that of a redirect to it.

        Returns:
            PER, ORG, LOC or MISC, or a label of the build's own rules. None for a common concept,
            and where there is no such page.

        Raises:
            InputError: If the title is not a string.
            UnsupportedError: If the knowledge base was built without types.

        Example:
            >>> wiki.entity_type("Paris")
            'LOC'
        """
        from wikisense.ner.entity_types.page_type import entity_type

        with self.store.reading():
            return entity_type(self.store, one_text(title, "title"))

    def tag(self, text: str) -> list["Entity"]:
        """Find the names, dates, times, sums of money and percentages in a text.

        Names need not be in the wiki. The mentions of a name inform each other, so a whole
        document is tagged better than its sentences one by one.

        Args:
            text: Plain text.

        Returns:
            The entities in the order of the text. They do not overlap.

        Raises:
            InputError: If the text is not a string, or is too long.
            UnsupportedError: If the knowledge base has no tagger.

        Example:
            >>> [(e.text, e.label) for e in wiki.tag("She was born in Paris on 3 May 1990.")]
            [('Paris', 'LOC'), ('3 May 1990', 'DATE')]
        """
        with self.store.reading():
            return Highlighted(self._tagger.tag(one_text(text)), text)

    def tag_many(self, texts: Iterable[str]) -> list[list["Entity"]]:
        """Tag many texts, as `tag` does but faster.

        Args:
            texts: Plain texts.

        Returns:
            A list of entities for each text.

        Raises:
            InputError: If a text is not a string, or is too long.
            UnsupportedError: If the knowledge base has no tagger.

        Example:
            >>> [[e.label for e in own] for own in wiki.tag_many(["It rose 5%.", "It cost $20."])]
            [['PERCENT'], ['MONEY']]
        """
        with self.store.reading():
            return in_their_texts(texts, self._tagger.tag_many)

    @cached_property
    def _tagger(self) -> "Tagger":
        from wikisense.ner.tagger.tagger import Tagger

        return Tagger(self.store)
