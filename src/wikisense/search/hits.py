"""Reads the fields of an index's hits when they are first used."""

import copy
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wikisense._core.arrays import Array
from wikisense._core.csr import Csr
from wikisense._core.strings import Numbering, Strings
from wikisense.search.results import IndexedDocument
from wikisense.search.snapshot import Snapshot
from wikisense.search.words import term_table
from wikisense.store.generation import Store
from wikisense.text.doc import DocWords
from wikisense.text.stems import stems

if TYPE_CHECKING:
    from wikisense.search.thesaurus import OtherName


class _Matched(NamedTuple):
    """What a query looked for, in a form that needs no index."""

    words: Strings
    weights: Array
    is_asked: Array  # false for a word that the search added


class HitReader:
    """Serves the hits of one query. After `detach` it holds their documents, not the snapshot."""

    __slots__ = ("__weakref__", "_aliases", "_source", "_stemmer", "_store", "_terms", "hits")

    def __init__(
        self,
        index: Snapshot,
        hits: list[int],
        terms: tuple[Csr, Csr, int],
        aliases: Sequence["OtherName"],
        store: Store,
    ) -> None:
        """`terms` has the terms searched for, those that were asked for, and the query's row."""
        self.hits, self._terms, self._aliases, self._store = hits, terms, aliases, store
        self._stemmer = index.manifest["stemmer"]
        self._source: Snapshot | tuple[_Matched, dict[int, IndexedDocument]] = index

    def detach(self, documents: dict[int, IndexedDocument]) -> None:
        self._source = self._matched(), {n: documents[n] for n in self.hits}

    def _matched(self) -> _Matched:
        source = self._source
        return _matched(source, *self._terms) if isinstance(source, Snapshot) else source[0]

    def _document(self, number: int) -> IndexedDocument:
        source = self._source
        return source.document(number) if isinstance(source, Snapshot) else source[1][number]

    def aliases_in(self, number: int) -> list["OtherName"]:
        return [alias for alias in self._aliases if number in alias.texts]

    def __call__(self, number: int, field: str) -> dict[str, Any]:
        if field in ("aliases", "concepts"):
            aliases = list(dict.fromkeys(alias.text for alias in self.aliases_in(number)))
            return {field: aliases if field == "aliases" else []}
        document = self._document(number)
        if field in ("title", "text", "metadata"):
            metadata = copy.deepcopy(document.metadata)
            return {"title": document.title, "text": document.text, "metadata": metadata}
        return self._snippet_and_terms(number, document)

    def _snippet_and_terms(self, number: int, document: IndexedDocument) -> dict[str, Any]:
        from wikisense.search.snippets import Excerpt, snippet_and_terms

        store, (words, weights, is_asked) = self._store, self._matched()
        if aliases := self.aliases_in(number):
            more = DocWords(
                Strings.from_texts(alias.text for alias in aliases), store
            ).words.strings
            words, is_asked = Strings.joined([more, words]), np.append([True] * more.size, is_asked)
            weights = np.append(np.full(more.size, weights.max(initial=1)), weights)
        wanted = Numbering()
        terms, firsts = np.unique(wanted.add(stems(words, self._stemmer)), return_index=True)

        def table(some: Strings) -> Array:
            found = wanted.table.find_all
            return term_table(
                some, store.terms.vocabulary, lambda w: found(stems(w, self._stemmer))
            )

        query, asked = (terms, weights[firsts]), terms[is_asked[firsts].astype(np.bool_)]
        return snippet_and_terms(
            Excerpt(document.text, document.title or ""), query, asked, store, table
        )


def _matched(index: Snapshot, searched: Csr, asked: Csr, query: int) -> _Matched:
    terms, weights = searched.row(query)
    with index.reading():
        words = index.lexicon.words.take(terms)
    return _Matched(words, weights.copy(), np.isin(terms, asked.row(query)[0]))
