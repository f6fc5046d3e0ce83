"""`Wiki`'s calls for entity linking, word senses and the look-up of names."""

import os
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Self

from wikisense._core.display import Highlighted, PerText, Results
from wikisense._core.validation import (
    how_many,
    in_their_texts,
    many_lists,
    many_texts,
    one_flag,
    one_path,
    one_text,
)
from wikisense.errors import InputError
from wikisense.store.calls import StoreCalls
from wikisense.store.page import Page

if TYPE_CHECKING:
    from wikisense.linking.linker import Linker
    from wikisense.linking.results import Mention
    from wikisense.linking.senses.inventory import Sense


class LinkingCalls(StoreCalls):
    def lookup(self, name_or_qid: str, k: int = 5) -> list[Page]:
        """The pages that a name, a misspelt name or a Wikidata id may mean, likeliest first."""
        from wikisense.linking.lookup.ranking import lookup

        with self.store.reading():
            return Results(lookup(self.store, one_text(name_or_qid, "name"), how_many(k)))

    def link(
        self,
        text: str,
        method: str | None = None,
        threshold: float | None = None,
        *,
        names_only: bool = False,
    ) -> list["Mention"]:
        """The mentions in a text, each with its page, in the order of the text."""
        return self.link_many([one_text(text)], method, threshold, names_only=names_only)[0]

    def link_many(
        self,
        texts: Iterable[str],
        method: str | None = None,
        threshold: float | None = None,
        *,
        names_only: bool = False,
    ) -> list[list["Mention"]]:
        """The mentions of each text."""
        choices = method, threshold, one_flag(names_only, "names_only")
        with self.store.reading():
            return in_their_texts(texts, lambda each: self._linker.link_many(each, *choices))

    def disambiguate(
        self,
        text: str,
        spans: Iterable[tuple[int, int]],
        method: str | None = None,
        threshold: float | None = None,
    ) -> list["Mention"]:
        """One mention for each `(start, end)`. Its title is None where no page fits."""
        with self.store.reading():
            mentions = self._linker.disambiguate(one_text(text), spans, method, threshold)
        return Highlighted(mentions, text)

    def disambiguate_many(
        self,
        texts: Iterable[str],
        spans: Iterable[Iterable[tuple[int, int]]],
        method: str | None = None,
        threshold: float | None = None,
    ) -> list[list["Mention"]]:
        """`disambiguate` for each text, with its own list of spans."""
        each, lists = list(many_texts(texts)), list(many_lists(spans, "spans"))
        if len(each) != len(lists):
            raise InputError(f"There are {len(each):,} texts, but {len(lists):,} lists of spans.")
        with self.store.reading():
            given = zip(each, lists, strict=True)
            mentions = self._linker.disambiguate_many(given, method, threshold)
        return PerText(map(Highlighted, mentions, each))

    def enrich(
        self, title: str, precision: float = 0.98, method: str | None = None
    ) -> list["Mention"]:
        """The links that an article's editors left out, of which about this share are right."""
        with self.store.reading():
            mentions = self._linker.enrich(one_text(title, "title"), precision, method)
        return Highlighted(mentions, lambda: page.text if (page := self.page(title)) else "")

    def senses(self, word: str) -> list["Sense"]:
        """What the wiki's editors link a word to, with counts and examples, commonest first."""
        from wikisense.linking.senses.inventory import senses

        with self.store.reading():
            return Results(senses(self.store, one_text(word, "word")))

    def with_aliases(self, path: str | os.PathLike[str]) -> Self:
        """The same knowledge base, also linking the entities and aliases of a small file."""
        from wikisense.linking.aliases.table import read_aliases

        return type(self)(self.store, read_aliases(one_path(path, "aliases' path")), self.encoder)

    @cached_property
    def _linker(self) -> "Linker":
        from wikisense.linking.linker import Linker

        return Linker(self.store, self._aliases)
