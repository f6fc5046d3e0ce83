"""Finds the pages that a question names."""

import re
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT
from wikisense._core.strings import Strings
from wikisense.linking.name_variants import acronyms, short_forms
from wikisense.qa.english import english
from wikisense.qa.keywords import WeightedKeywords
from wikisense.qa.knowledge import Knowledge
from wikisense.qa.page_classes import PageClasses
from wikisense.qa.question import Question
from wikisense.store.senses import senses_of
from wikisense.text.lang.en import ARTICLES
from wikisense.text.phrases import HashedTexts, find_phrases
from wikisense.text.tokens import tokenise

if TYPE_CHECKING:
    from wikisense.linking.linker import Linker

_HITS = 40
# What a page counts for if the name is not its title's end. Few people go by a first name.
_BEGINNING = 0.3
# The share of a sense that was found by search.
_UNSURE = 0.5


class QuestionEntity(NamedTuple):
    """A page that a question names."""

    article: int
    stems: frozenset[str]  # of the words that name it
    share: float  # how likely it is that those words mean this page
    is_topic: bool = False  # the question is about it


class QuestionLinker:
    def __init__(self, knowledge: Knowledge, classes: PageClasses) -> None:
        self._knowledge, self._classes, self._store = knowledge, classes, knowledge.store

    def entities(self, question: Question) -> list[QuestionEntity]:
        """The longest names first. The one that the question is about is marked."""
        found = self._linked(question) + self._spotted(question)
        word = self._topic_word(question)
        topic = next(
            (name for name in question.names if word in self._knowledge.words_of(name)), word
        )
        if topic and not self._is_named_by(topic, found) and not english().is_nationality(topic):
            found[:0] = self._likeliest_sense(topic, question)
        ranked: dict[int, QuestionEntity] = {}
        for entity in sorted(found, key=lambda entity: -len(entity.stems)):
            if entity.stems and 0 <= entity.article < self._store.pages.article_count:
                ranked.setdefault(entity.article, entity)
        wanted = self._knowledge.stems_of(word)
        whole = self._knowledge.stems_of(topic) - english().stop_words
        # One word of a longer name is not the topic, as "Star" is not of "the North Star".
        fitting = (e for e in ranked.values() if len(e.stems) > 1 or e.stems >= whole)
        about = next((entity for entity in fitting if wanted & entity.stems), None)
        return [entity._replace(is_topic=entity is about) for entity in ranked.values()]

    def namesakes(self, name: str) -> list[tuple[int, float]]:
        """The pages that "Mozart", "JFK" or "the architect Gehry" may be short for, with shares.

        A wiki without redirects has no other way to tell. The most prominent page comes first.
        """
        knowledge, weights = self._knowledge, dict[int, float]()
        asked, given = set(knowledge.content_of(name)), knowledge.words_of(name)
        last = given[-1:]
        for page in knowledge.best_articles(name, _HITS).tolist():
            title = knowledge.title(page).partition(" (")[0]
            words, own = knowledge.words_of(title), set(knowledge.content_of(title))
            is_acronym = len(asked) == 1 and len(words) > 2 and last in acronyms(title.split())
            is_surname = last == words[-1:] and last in (words, *short_forms(words, "PER"))
            # "Galileo Galilei" and "Henry VIII of England" go by their beginnings.
            is_beginning = words[: len(given)] == given and (len(given) > 1 or len(words) == 2)
            if (is_acronym or is_surname or is_beginning) and not knowledge.lists_senses(page):
                about = self._classes.of(page)
                is_described = asked <= about.nouns | own and (about.label == "PER" or asked >= own)
                if is_acronym or is_described:
                    weights[page] = knowledge.prominence(page) ** 2 * (
                        1 if is_surname else _BEGINNING
                    )
        total = sum(weights.values())
        return [
            (page, weights[page] / total) for page in sorted(weights, key=lambda p: -weights[p])
        ]

    def _likeliest_sense(self, name: str, question: Question) -> list[QuestionEntity]:
        """Of the pages that a name may mean, the one that best suits the rest of the question."""
        knowledge, stems = self._knowledge, self._knowledge.stems_of(name)
        shares = dict(self.namesakes(name)[:1])
        for page in knowledge.best_articles(question.query, _HITS // 4).tolist():
            title = re.split(r" \(|, ", knowledge.title(page))[0]
            is_named = knowledge.content_of(title) == knowledge.content_of(name)
            if is_named and not knowledge.lists_senses(page):
                shares.setdefault(page, _UNSURE)
        if not shares:
            return []
        pages, keywords = np.array(list(shares)), WeightedKeywords.of(question, knowledge)
        weights = keywords.weights * [keyword.stem not in stems for keyword in question.keywords]
        counts = self._store.terms.postings.counts_in(keywords.terms, pages)
        fits = weights @ (counts / (counts + 1)) / max(weights.sum(), 1e-9)
        best = int(pages[(fits + np.log([knowledge.prominence(n) for n in shares]) / 10).argmax()])
        return [QuestionEntity(best, stems, shares[best])]

    def _topic_word(self, question: Question) -> str:
        """The rarest of its names; or without capitals, of its nouns."""
        weights = WeightedKeywords.of(question, self._knowledge).weights
        is_name = question.is_name
        is_noun = [not k.is_light and k.stem != question.focus for k in question.keywords]
        weights = weights * (is_name if is_name.any() else is_noun & ~question.verbs)
        return question.keywords[weights.argmax()].word if weights.any() else ""

    def _is_named_by(self, name: str, found: list[QuestionEntity]) -> bool:
        """Whether it is part of a longer name, or itself an article's title or redirect."""
        stems = self._knowledge.stems_of(name)
        if any(stems < entity.stems for entity in found):
            return True
        page = self._store.find_title(name)
        is_article = page != ABSENT and not self._knowledge.lists_senses(page)
        return is_article or (self._store.has("linker") and any(stems == e.stems for e in found))

    def _linked(self, question: Question) -> list[QuestionEntity]:
        if not self._store.has("linker"):
            return []
        (mentions,) = self._linker.link_many([question.text], None, None, True)
        return [
            QuestionEntity(
                self._store.pages.find(m.title), self._knowledge.stems_of(m.text), m.confidence
            )
            for m in mentions
            if m.title
        ]

    def _spotted(self, question: Question) -> list[QuestionEntity]:
        store, text = self._store, Strings.from_texts([question.text])
        tokens = tokenise(text, store.alphabet)
        matches = find_phrases(store.phrases.slots, HashedTexts.of(tokens))
        lasts = matches.firsts + matches.lengths - 1
        names = Strings.from_spans(text.data, tokens.starts[matches.firsts], tokens.ends[lasts])
        senses, found = senses_of(store, names), []
        for at in np.flatnonzero(senses.lengths).tolist():
            first, last = matches.firsts[at], lasts[at]
            named, (pages, shares) = frozenset(question.stems[first : last + 1]), senses.row(at)
            # "the piano" is not the film, nor "shot" the one in ice hockey.
            is_common = names.text(at).islower() and question.text != question.text.lower()
            is_title = question.words[first] in ARTICLES and names.text(at).islower()
            is_title |= is_common and self._knowledge.title(int(pages[0])).endswith(")")
            if named & question.content - {question.focus} and not is_title:
                found.append(QuestionEntity(int(pages[0]), named, float(shares[0])))
        # The words within a name name nothing: "Washington" in "George Washington".
        contents = [entity.stems & question.content for entity in found]
        return [
            e for e, own in zip(found, contents, strict=True) if not any(own < n for n in contents)
        ]

    @cached_property
    def _linker(self) -> "Linker":
        from wikisense.linking.linker import Linker

        return Linker(self._store, ())
