"""`Wiki`'s calls for entity linking, word senses and the look-up of names."""

import os
from collections.abc import Callable, Iterable, Sequence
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
from wikisense.linking.entities.results import DocumentEntity
from wikisense.store.calls import StoreCalls
from wikisense.store.page import Page

if TYPE_CHECKING:
    from wikisense.linking.linker import Linker
    from wikisense.linking.results import Mention
    from wikisense.linking.senses.inventory import Sense


class LinkingCalls(StoreCalls):
    def lookup(self, name_or_qid: str, k: int = 5) -> list[Page]:
        """Find the pages that a name, a misspelt name or a Wikidata id may mean.

        Args:
            name_or_qid: A name in any case, or an id such as "Q308".
            k: The most pages to return.

        Returns:
            The pages, likeliest first.

        Raises:
            InputError: The name is not a text, or `k` is not a positive number.

        Example:
            >>> wiki.lookup("kurt cobian")[0].title
            'Kurt Cobain'
        """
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
        all_concepts: bool = False,
        types: Sequence[str] | None = None,
        within: str | None = None,
    ) -> list["Mention"]:
        """Find the names and concepts in a text, and link each to its page.

        Args:
            text: Any text.
            method: `full` (the default), or a published one: `prior`, `cosine`, `taxonomy` or
                `coherence`.
            threshold: The least confidence, from 0 to 1. By default 0.4, or 0.05 for a published
                method.
            names_only: Leave out concepts, such as "planet".
            all_concepts: Link every concept, and not only the nouns that belong to the topic.
            types: Keep only these types, such as ["PER", "ORG"].
            within: Keep only pages in this category, or up to five levels below it.

        Returns:
            The linked mentions, in the order of the text. They do not overlap.

        Raises:
            InputError: The method, a type or the category is unknown, or the threshold is out of
                range.
            UnsupportedError: The knowledge base has no linker.

        Example:
            >>> [mention.title for mention in wiki.link("Kurt Cobain left Seattle.")]
            ['Kurt Cobain', 'Seattle']
        """
        flags = one_flag(names_only, "names_only"), one_flag(all_concepts, "all_concepts")
        with self.store.reading():
            (found,) = self._linker.link_many(
                [one_text(text)], method, threshold, *flags, types, within
            )
        return Highlighted(found, text)

    def link_many(
        self,
        texts: Iterable[str],
        method: str | None = None,
        threshold: float | None = None,
        *,
        names_only: bool = False,
        all_concepts: bool = False,
        types: Sequence[str] | None = None,
        within: str | None = None,
    ) -> list[list["Mention"]]:
        """Link many texts, much faster than one by one.

        Args:
            texts: Any texts.
            method: `full` (the default), or a published one: `prior`, `cosine`, `taxonomy` or
                `coherence`.
            threshold: The least confidence, from 0 to 1. By default 0.4, or 0.05 for a published
                method.
            names_only: Leave out concepts, such as "planet".
            all_concepts: Link every concept, and not only the nouns that belong to the topic.
            types: Keep only these types, such as ["PER", "ORG"].
            within: Keep only pages in this category, or up to five levels below it.

        Returns:
            For each text, what `link` gives.

        Raises:
            InputError: The method, a type or the category is unknown, or the threshold is out of
                range.
            UnsupportedError: The knowledge base has no linker.

        Example:
            >>> [len(found) for found in wiki.link_many(["We saw Venus.", ""])]
            [1, 0]
        """
        flags = one_flag(names_only, "names_only"), one_flag(all_concepts, "all_concepts")
        choices = method, threshold, *flags, types, within
        with self.store.reading():
            return in_their_texts(texts, lambda each: self._linker.link_many(each, *choices))

    def entities(
        self,
        text: str,
        threshold: float | None = None,
        *,
        types: Sequence[str] | None = None,
        within: str | None = None,
    ) -> list[DocumentEntity]:
        """List the people, organisations, places and other names of a text, linked or not.

        Args:
            text: Any text. Give a whole document, since its mentions inform each other.
            threshold: The least confidence of a link, from 0 to 1; by default 0.4. A name below
                it is listed without a title.
            types: Keep only these types, such as ["PER", "ORG"].
            within: Keep only pages in this category, or up to five levels below it.

        Returns:
            Each entity once, the most salient first, with its type and its mentions' spans. One
            that the wiki lacks has no title, and the same id in every text that names it.

        Raises:
            InputError: A type or the category is unknown, or the threshold is out of range.
            UnsupportedError: The knowledge base has no linker.

        Example:
            >>> text = "Kurt Cobain met Tessa Quillon in Seattle. Cobain sang."
            >>> [(entity.id, len(entity.spans)) for entity in wiki.entities(text, types=["PER"])]
            [('page:Kurt Cobain', 2), ('name:tessa quillon', 1)]
        """
        with self.store.reading():
            (merged,) = self._linker.entities_many([one_text(text)], threshold, types, within)
        return Highlighted([entity for entity, _ in merged], text)

    def entities_many(
        self,
        texts: Iterable[str],
        threshold: float | None = None,
        *,
        types: Sequence[str] | None = None,
        within: str | None = None,
    ) -> list[list[DocumentEntity]]:
        """List the entities of many texts, much faster than one by one.

        Args:
            texts: Any texts.
            threshold: The least confidence of a link, from 0 to 1; by default 0.4. A name below
                it is listed without a title.
            types: Keep only these types, such as ["PER", "ORG"].
            within: Keep only pages in this category, or up to five levels below it.

        Returns:
            For each text, what `entities` gives.

        Raises:
            InputError: A type or the category is unknown, or the threshold is out of range.
            UnsupportedError: The knowledge base has no linker.

        Example:
            >>> [len(found) for found in wiki.entities_many(["Mozart lived in Vienna.", ""])]
            [2, 0]
        """

        def find(each: Iterable[str]) -> list[list[DocumentEntity]]:
            found = self._linker.entities_many(each, threshold, types, within)
            return [[entity for entity, _ in merged] for merged in found]

        with self.store.reading():
            return in_their_texts(texts, find)

    def disambiguate(
        self,
        text: str,
        spans: Iterable[tuple[int, int]],
        method: str | None = None,
        threshold: float | None = None,
    ) -> list["Mention"]:
        """Choose the page for each span that you give, be it a name or a common word.

        Args:
            text: The text that the spans lie in.
            spans: Pairs of start and end, in code points.
            method: `full` (the default), or a published one: `prior`, `cosine`, `taxonomy` or
                `coherence`.
            threshold: Below this confidence a mention has no title. By default 0.05, or 0 for a
                published method.

        Returns:
            One mention for each span, in their order. Its title is None where no page fits.

        Raises:
            InputError: A span is empty or lies outside its text, or a setting is wrong.
            UnsupportedError: The knowledge base has no linker.

        Example:
            >>> wiki.disambiguate("The river flooded its bank.", [(22, 26)])[0].title
            'Bank (geography)'
        """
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
        """Disambiguate the spans of many texts, much faster than one by one.

        Args:
            texts: Any texts.
            spans: For each text, its pairs of start and end.
            method: `full` (the default), or a published one: `prior`, `cosine`, `taxonomy` or
                `coherence`.
            threshold: Below this confidence a mention has no title. By default 0.05, or 0 for a
                published method.

        Returns:
            For each text, what `disambiguate` gives.

        Raises:
            InputError: A span is empty or lies outside its text, or a setting is wrong.
            UnsupportedError: The knowledge base has no linker.

        Example:
            >>> wiki.disambiguate_many(["We saw Venus."], [[(7, 12)]])[0][0].title
            'Venus'
        """
        each, lists = list(many_texts(texts)), list(many_lists(spans, "spans"))
        if len(each) != len(lists):
            raise InputError(f"There are {len(each):,} texts, but {len(lists):,} lists of spans.")
        with self.store.reading():
            given = zip(each, lists, strict=True)
            mentions = self._linker.disambiguate_many(given, method, threshold)
        return PerText(map(Highlighted, mentions, each))

    def enrich(
        self,
        title: str,
        precision: float = 0.98,
        method: str | None = None,
        *,
        repeats: bool = False,
    ) -> list["Mention"]:
        """Propose the links that an article's editors left out.

        Args:
            title: The article's.
            precision: About this share of the proposals should be right.
            method: `full` (the default) or `3w`.
            repeats: Propose every mention of a page, also of one that the article links already.
                By default only the first mention is proposed, as editors would link it.

        Returns:
            The proposals, with offsets into the article's text.

        Raises:
            InputError: There is no such article, or a setting is wrong.
            UnsupportedError: The knowledge base has no linker, or no text.

        Example:
            >>> text = wiki.page("Jaguar").text
            >>> all(new.text == text[new.start : new.end] for new in wiki.enrich("Jaguar", 0.5))
            True
        """
        from wikisense.linking.enriching import Enricher

        with self.store.reading():
            enricher = Enricher(self.store, precision, method, repeats=one_flag(repeats, "repeats"))
            (mentions,) = enricher.for_articles([enricher.article(one_text(title, "title"))])
        return Highlighted(mentions, lambda: page.text if (page := self.page(title)) else "")

    def add_links(
        self,
        source: str,
        format: str = "wikitext",
        title: str | None = None,
        *,
        precision: float = 0.98,
        method: str | None = None,
        repeats: bool = False,
        address_of: Callable[[str], str | None] | None = None,
    ) -> str:
        """Add the links that a page's source lacks, and change nothing else.

        No link is put in code, a template, a heading, a reference or another link.

        Args:
            source: The page's wikitext or Markdown.
            format: `wikitext` or `markdown`.
            title: The page's own title, so that it is not linked to itself.
            precision: About this share of the new links should be right.
            method: `full` (the default) or `3w`.
            repeats: Link every mention of a page, and not only the first.
            address_of: For Markdown, a function from a title to what a link to it should lead to.
                By default that is the page's URL; where it has none, the link is a `[[wiki link]]`.

        Returns:
            The source with the new links.

        Raises:
            InputError: A setting is wrong.
            UnsupportedError: The knowledge base has no linker.

        Example:
            >>> wiki.add_links("He was born in '''Salzburg'''. {{cite|Salzburg}}", precision=0.5)
            "He was born in '''[[Salzburg]]'''. {{cite|Salzburg}}"
        """
        from wikisense.linking.adding_links import with_links
        from wikisense.linking.enriching import Enricher

        source, format = one_text(source, "source"), one_text(format, "format").strip().lower()
        title = None if title is None else one_text(title, "title")
        with self.store.reading():
            enricher = Enricher(self.store, precision, method, repeats=one_flag(repeats, "repeats"))
            return with_links(self.store, enricher, source, format, title, address_of)

    def senses(self, word: str) -> list["Sense"]:
        """List what the wiki's editors link a word to, with counts and examples.

        Args:
            word: A word or phrase. Its case counts.

        Returns:
            Its senses, commonest first.

        Raises:
            UnsupportedError: The wiki has no links.

        Example:
            >>> "Bank (geography)" in [sense.title for sense in wiki.senses("bank")]
            True
        """
        from wikisense.linking.senses.inventory import senses

        with self.store.reading():
            return Results(senses(self.store, one_text(word, "word")))

    def with_aliases(self, path: str | os.PathLike[str]) -> Self:
        """Also link your own names and entities.

        Args:
            path: A CSV, TSV or JSON Lines file of names, each with a page's `title` or `qid`,
                or with a new entity's `id`, `url`, `type` or `description`.

        Returns:
            The same knowledge base, with those names. This one is unchanged.

        Raises:
            InputError: The file cannot be read, or one of its rows is wrong.

        Example:
            >>> import pathlib
            >>> _ = pathlib.Path("ours.csv").write_text("name,title\\nHesper,Venus\\n")
            >>> wiki.with_aliases("ours.csv").link("We saw Hesper.")[0].title
            'Venus'
        """
        from wikisense.linking.aliases.resolving import checked
        from wikisense.linking.aliases.table import read_aliases

        aliases = read_aliases(one_path(path, "aliases' path"))
        with self.store.reading():
            return type(self)(self.store, checked(self.store, aliases), self.encoder)

    @cached_property
    def _linker(self) -> "Linker":
        from wikisense.linking.linker import Linker

        return Linker(self.store, self._aliases)
