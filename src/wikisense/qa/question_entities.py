"""Finds the pages that a question names."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from wikisense._core.arrays import ABSENT
from wikisense._core.strings import Strings
from wikisense.qa.page_classes import Classes
from wikisense.qa.question import Question
from wikisense.qa.retrieval import Entity, Library
from wikisense.store.senses import senses_of
from wikisense.text.phrases import HashedTexts, find_phrases
from wikisense.text.terms import normalised
from wikisense.text.tokens import tokenise

if TYPE_CHECKING:
    from wikisense.linking.linker import Linker

_HITS = 20
# Set, not fitted: the share of the fullest page whose title ends in a name.
NAMESAKE = 0.7


class Naming:
    def __init__(self, library: Library, classes: Classes) -> None:
        self._library, self._classes, self._store = library, classes, library.store

    def entities(self, question: Question) -> list[Entity]:
        """The longest names first. The one that the question is about is marked."""
        found = self._linked(question) + self._spotted(question)
        topic = self._topic(question)
        if topic and not self._is_named_by(topic, found):
            stems = self._library.stems_of(topic)
            found = [Entity(page, stems, NAMESAKE) for page in self.namesakes(topic)[:1]] + found
        ranked: dict[int, Entity] = {}
        for entity in sorted(found, key=lambda entity: -len(entity.stems)):
            if entity.stems and 0 <= entity.article < self._store.pages.article_count:
                ranked.setdefault(entity.article, entity)
        wanted = self._library.stems_of(topic)
        about = next((e for e in ranked.values() if wanted & e.stems), None)
        return [entity._replace(is_topic=entity is about) for entity in ranked.values()]

    def namesakes(self, name: str) -> list[int]:
        """Pages that a wiki without redirects has for "Mozart", or "the architect Frank Gehry"."""
        library, store = self._library, self._store
        asked, pages = set(library.content_of(name)), []
        words, hits = set(library.words_of(name)), library.best_articles(name, _HITS)
        for page in hits.tolist():
            title = library.title(page).partition(" (")[0]
            if words.isdisjoint(library.words_of(title)[-1:]):
                continue
            if (own := library.content_of(title)) and not library.lists_senses(page):
                about = self._classes.of(page)
                if asked <= about.nouns.union(own) and (about.label == "PER" or asked >= {*own}):
                    pages.append(page)
        return sorted(pages, key=lambda page: -store.terms.article_lengths[page])

    def _topic(self, question: Question) -> str:
        """The rarest of its names; or without capitals, of its nouns."""
        weights = self._library.keywords(question).weights
        is_name = np.array([keyword.is_name for keyword in question.keywords])
        is_noun = [not k.is_light and k.stem != question.focus for k in question.keywords]
        weights = weights * (is_name if is_name.any() else is_noun & ~question.verbs)
        return question.keywords[weights.argmax()].word if weights.any() else ""

    def _is_named_by(self, word: str, found: list[Entity]) -> bool:
        """Whether it is part of a longer name, or itself an article's title or redirect."""
        stems = self._library.stems_of(word)
        if any(stems < entity.stems for entity in found):
            return True
        page = self._store.find_title(word)
        is_article = page != ABSENT and not self._library.lists_senses(page)
        return is_article or (self._store.has("linker") and any(stems == e.stems for e in found))

    def _linked(self, question: Question) -> list[Entity]:
        if not self._store.has("linker"):
            return []
        (mentions,) = self._linker.link_many([question.text], None, None, True)
        return [
            Entity(self._store.pages.find(m.title), self._library.stems_of(m.text), m.confidence)
            for m in mentions
            if m.title
        ]

    def _spotted(self, question: Question) -> list[Entity]:
        store, text = self._store, normalised([question.text])
        tokens = tokenise(text, store.alphabet)
        matches = find_phrases(store.phrases.slots, HashedTexts.of(tokens))
        lasts = matches.firsts + matches.lengths - 1
        names = Strings.from_spans(text.data, tokens.starts[matches.firsts], tokens.ends[lasts])
        senses, found = senses_of(store, names), []
        for at in np.flatnonzero(senses.lengths).tolist():
            named = frozenset(question.stems[matches.firsts[at] : lasts[at] + 1])
            pages, shares = senses.row(at)
            if named & question.content - {question.focus}:
                found.append(Entity(int(pages[0]), named, float(shares[0])))
        return found

    @cached_property
    def _linker(self) -> "Linker":
        from wikisense.linking.linker import Linker

        return Linker(self._store, ())
