"""`Wiki`'s calls for entity types and name tagging."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from wikisense._core.validation import (
    in_their_texts,
    one_text,
)
from wikisense.store.calls import StoreCalls

if TYPE_CHECKING:
    from wikisense.ner.tagger.tagger import Entity, Tagger


class NerCalls(StoreCalls):
    def entity_type(self, title: str) -> str | None:
        """PER, ORG, LOC or MISC; None for a common concept, or where there is no such page."""
        from wikisense.ner.entity_types.page_type import entity_type

        with self.store.reading():
            return entity_type(self.store, one_text(title, "title"))

    def tag(self, text: str) -> list["Entity"]:
        """The names, dates, times, sums of money and percentages in a text, with their labels."""
        return self.tag_many([one_text(text)])[0]

    def tag_many(self, texts: Iterable[str]) -> list[list["Entity"]]:
        """The entities of each text."""
        with self.store.reading():
            return in_their_texts(texts, self._tagger.tag_many)

    @cached_property
    def _tagger(self) -> "Tagger":
        from wikisense.ner.tagger.tagger import Tagger

        return Tagger(self.store)
