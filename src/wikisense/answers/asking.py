"""Sends each kind of question to the sources that can answer it."""

from dataclasses import replace

import numpy as np

from wikisense import limits
from wikisense.answers import definitions, factoids, lists
from wikisense.answers.classes import Classes
from wikisense.answers.infoboxes import from_infobox
from wikisense.answers.neural import Neural
from wikisense.answers.neural_choices import reconsider
from wikisense.answers.question import Kind, Question, analyse
from wikisense.answers.reading import Reading
from wikisense.answers.results import Answer
from wikisense.answers.sources import Entity, Library, passages_of_text
from wikisense.answers.weights import shipped_weights
from wikisense.errors import InputError, LimitError, UnsupportedError
from wikisense.store.generation import Store

# Below these the wiki is taken not to say. Chosen on the table of benchmarks/questions_fit.py.
_LEAST_CONFIDENCE, _LEAST_NEURAL_CONFIDENCE = 0.2, 0.1
_LEAST_RUNNER_UP, _LEAST_ITEM = 0.05, 0.1
_PAGES_OPENED = 2
# A list is answered from running text too, unless a collection gives items as sure as this.
_SURE_ITEM = 0.5
# How much of a yes-or-no or why question a sentence, with its title, must have.
_LEAST_MATCH = 0.6


class Asker:
    def __init__(self, store: Store) -> None:
        if store.site.lang.partition("-")[0] not in ("en", "simple"):
            raise UnsupportedError(
                f"This wiki's language is {store.site.lang!r}, and `ask` knows only English: its "
                "question words, units and weights are English. `passages` works in any language."
            )
        self.library, self.weights = Library(store), shipped_weights()
        self.classes = Classes(self.library)

    def ask(
        self, question: str, k: int = 5, text: str | None = None, neural: bool | Neural = False
    ) -> list[Answer]:
        if not isinstance(neural, bool | Neural):
            raise InputError(f"neural must be True, False or a Neural, not {neural!r:.80}.")
        if len(question) > limits.QUESTION_CHARACTERS:
            raise LimitError(
                f"The question has {len(question):,} characters; the limit is "
                f"{limits.QUESTION_CHARACTERS:,}. Give a document to answer from as the text."
            )
        asked = analyse(question, self.library.store.alphabet)
        if not (k and asked.keywords):
            return []
        models = Neural() if neural is True else neural or None
        if text is None:
            return self._from_wiki(asked, k, models)[:k]
        return self._from_reading(self.read_text(asked, text), models)[:k]

    def read_wiki(self, question: Question, entities: list[Entity]) -> Reading | None:
        sources = self.library.passages(question, entities)
        return Reading(self.library, self.library.keywords(question), sources) if sources else None

    def read_text(self, question: Question, text: str) -> Reading | None:
        library = self.library
        sources, keywords = passages_of_text(text, library.keywords(question), library.store)
        return Reading(library, keywords, sources) if sources else None

    def _from_wiki(self, question: Question, k: int, models: Neural | None) -> list[Answer]:
        is_name = question.is_bare and question.kind == Kind.FACTOID
        named = replace(question, subject=question.text.rstrip("?!. ")) if is_name else question
        if named.subject and (defined := definitions.from_pages(self.library, self.classes, named)):
            return defined
        entities = self.library.entities(question)
        stated = self._from_structure(question, entities, k)
        if any(a.confidence >= _SURE_ITEM and a.source != "text" for a in stated):
            return stated
        read = self._from_reading(self.read_wiki(question, entities), models)
        return lists.combined(stated + read) if stated else read

    def _from_structure(self, question: Question, entities: list[Entity], k: int) -> list[Answer]:
        if question.kind == Kind.EVIDENCE or question.is_qualified:
            return []
        collector = lists.Collector(self.library, self.classes, question, k)
        items: list[Answer] = []
        for entity in entities[:_PAGES_OPENED]:
            page = self.library.structure(entity.article)
            fields = from_infobox(self.library, question, entity, page)
            if question.kind == Kind.LIST and question.focus:
                items += [*fields, *collector.of_page(entity, page)]
            elif fields:
                return fields
        if question.kind == Kind.LIST and question.focus:
            items += collector.of_wiki(entities)
        best = max((item.confidence for item in items), default=0)
        return lists.combined([item for item in items if item.confidence > best / 2])

    def _from_reading(self, reading: Reading | None, models: Neural | None) -> list[Answer]:
        if reading is None:
            return []
        question = reading.question
        if definitions.is_plain_subject(question):
            return definitions.from_sentences(reading)
        if question.kind == Kind.EVIDENCE:
            return self._evidence(reading)
        mentions = factoids.Mentions.of(reading, self.classes)
        choices = factoids.choose(reading, mentions, self.weights) if mentions else []
        part = "list_confidence" if question.kind == Kind.LIST else "confidence"
        if models:
            choices = reconsider(reading, choices, models, self.weights)
            part = "neural_confidence"
        else:
            choices = [choice for choice in choices if factoids.is_supported(reading, choice)]
        answers = [
            self._answer(
                reading, choice.text, choice.sentence, choice.confidence(self.weights, part)
            )
            for choice in choices
        ]
        answers.sort(key=lambda answer: -answer.confidence)
        needed = _LEAST_NEURAL_CONFIDENCE if models else _LEAST_CONFIDENCE
        if not answers or answers[0].confidence < needed:
            return []
        least = _LEAST_ITEM if question.kind == Kind.LIST else _LEAST_RUNNER_UP
        return [answer for answer in answers if answer.confidence >= least]

    def _evidence(self, reading: Reading) -> list[Answer]:
        """The sentences that bear on a question. They are not judged to affirm or deny it."""
        matches = (reading.with_title + reading.with_previous) @ reading.keywords.weights / 2
        own = reading.in_sentence @ reading.keywords.weights
        worth = matches * (3 + own) / 4
        return [
            self._answer(reading, reading.sentences[at], at, worth[at] * _LEAST_MATCH)
            for at in np.argsort(-worth, stable=True).tolist()
            if matches[at] >= _LEAST_MATCH and own[at] > 0 and reading.is_on_topic[at]
        ]

    def _answer(self, reading: Reading, text: str, sentence: int, confidence: float) -> Answer:
        article, evidence = int(reading.articles[sentence]), reading.sentences[sentence]
        return self.library.answer(
            text, article, evidence, confidence, reading.question.kind, "text"
        )
