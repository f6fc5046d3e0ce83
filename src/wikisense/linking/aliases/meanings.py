"""What each alias stands for: its page or new entity, its type, and the words that describe it."""

import functools
import logging
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I32
from wikisense.linking.aliases.resolving import pages_of
from wikisense.linking.aliases.table import Alias
from wikisense.linking.entities.ids import has_legal_form
from wikisense.linking.mentions.words import tokenised
from wikisense.linking.reporting import Identity, identities
from wikisense.linking.stored import VECTOR_SCALE, LinkerTables
from wikisense.ner.rules import NO_LABEL, load_rules
from wikisense.store.fine_types import definition_in
from wikisense.store.generation import Store
from wikisense.store.types import types_of
from wikisense.text.doc import Docs
from wikisense.text.lang import en

# A unit vector: the tf-idf weight of each term.
TermVector = dict[int, float]

_log = logging.getLogger(__name__)


class Meaning(NamedTuple):
    identity: Identity
    entity_id: str | None
    is_new: bool  # a user's own entity, and no page
    type: str | None  # None where only a text can tell
    vector: TermVector  # of its description, or else its article


class Meanings:
    """Works out an alias's meaning when a text first has it, since lists may be long."""

    def __init__(self, store: Store, tables: LinkerTables, aliases: Sequence[Alias]) -> None:
        self._store, self._tables, self._aliases = store, tables, aliases
        self._pages = pages_of(store, aliases)
        self._known: dict[int, Meaning] = {}
        pairs = zip(aliases, self._pages, strict=True)
        if gone := [alias.name for alias, page in pairs if page == ABSENT and not alias.new]:
            _log.warning(
                "The pages of %d kept aliases, such as %r, are gone; they still link to their old "
                "titles. `wikisense aliases` lists them.",
                len(gone),
                gone[0],
            )

    def __getitem__(self, place: int) -> Meaning:
        if place not in self._known:
            self._known[place] = self._meaning(self._aliases[place], self._pages[place])
        return self._known[place]

    def vector(self, terms: I32) -> TermVector:
        distinct, counts = np.unique(terms[terms != ABSENT], return_counts=True)
        weights = counts * self._tables.terms.idfs[distinct]
        weights /= np.linalg.norm(weights) + 1e-12
        return dict(zip(distinct.tolist(), weights.tolist(), strict=True))

    def article_vector(self, page: int) -> TermVector:
        if not 0 <= page < self._tables.vectors.size:
            return {}
        terms, weights = self._tables.vectors.row(page)
        return dict(zip(terms.tolist(), (weights / VECTOR_SCALE).tolist(), strict=True))

    def _meaning(self, alias: Alias, page: int) -> Meaning:
        docs = Docs([alias.description or ""], self._store)
        terms = tokenised(docs.strings, docs.vocabulary, plain=False, tokens=docs.tokens).terms
        vector = self.vector(terms) or self.article_vector(page)
        if page == ABSENT:
            identity = alias.title or alias.name, None, alias.qid, alias.url
            kind = alias.type or _described_type(alias, self._store.site.lang)
            return Meaning(identity, alias.id, bool(alias.new), kind, vector)
        title, page_id, qid, url = identities(self._store, np.array([page], np.int32))[0]
        kind = alias.type or types_of(self._store, [page])[0]
        return Meaning((title, page_id, qid or alias.qid, url), alias.id, False, kind, vector)


def cosine(one: TermVector, other: TermVector) -> float:
    return sum(weight * other.get(term, 0) for term, weight in one.items())


def _described_type(alias: Alias, lang: str) -> str | None:
    """ORG for "Acme Ltd", and for an entity described as "a Danish shipping company"."""
    if has_legal_form(alias.name) or has_legal_form(alias.title or ""):
        return "ORG"
    heads = definition_in(f"It is {alias.description or ''}").heads
    return next(filter(None, map(_types_of_nouns(lang).get, heads)), None)


@functools.cache
def _types_of_nouns(lang: str) -> dict[str, str]:
    """From the rules that type the wiki's pages."""
    return {
        en.singular(noun): label
        for label, lists in load_rules(lang).labels.items()
        for noun in (*lists["categories"], *lists["kinds"])
        if label != NO_LABEL
    }
