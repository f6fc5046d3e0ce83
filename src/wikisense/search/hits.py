"""Reads the fields of an index's hits when they are first used."""

import copy
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from wikisense._core.csr import Csr
from wikisense._core.strings import Strings
from wikisense.search.results import IndexedDocument
from wikisense.search.snapshot import Snapshot
from wikisense.store.generation import Store
from wikisense.text.doc import DocWords
from wikisense.text.stems import stems

if TYPE_CHECKING:
    from wikisense.search.snippets import Snippets
    from wikisense.search.thesaurus import OtherName

# What a query looked for, in a form that needs no index: the fields of each `Stem`.
_Matched = list[tuple[bytes, float, bool]]


class HitReader:
    """Serves the hits of one query. After `detach` it holds their documents, not the snapshot."""

    __slots__ = (
        "__weakref__",
        "_aliases",
        "_snippets",
        "_source",
        "_stemmer",
        "_store",
        "_terms",
        "hits",
    )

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
        self._snippets: dict[tuple[str, ...], Snippets] = {}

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
        return self._snippets_for(number).of(document.title, document.text)

    def _snippets_for(self, number: int) -> "Snippets":
        """The words of the aliases by which a document was found count as the query's own."""
        from wikisense.search.snippets import Snippets, Stem

        aliases = tuple(alias.text for alias in self.aliases_in(number))
        if aliases not in self._snippets:
            wanted = list(map(Stem._make, self._matched()))
            if aliases:
                words = DocWords(Strings.from_texts(aliases), self._store).words.strings
                weight = max([1.0, *(stem.weight for stem in wanted)])
                wanted[:0] = (
                    Stem(text, weight, True) for text in stems(words, self._stemmer).raws()
                )
            self._snippets[aliases] = Snippets(wanted, self._stemmer, self._store)
        return self._snippets[aliases]


def _matched(index: Snapshot, searched: Csr, asked: Csr, query: int) -> _Matched:
    (terms, weights), own = searched.row(query), set(asked.row(query)[0].tolist())
    with index.reading():
        texts = stems(index.lexicon.words.take(terms), index.lexicon.stemmer).raws()
    return [*zip(texts, weights.tolist(), map(own.__contains__, terms.tolist()), strict=True)]
