"""Sends each kind of question to the sources that can answer it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wikisense import limits
from wikisense.errors import InputError, LimitError, UnsupportedError
from wikisense.qa import definitions, enumerations, factoids, lists
from wikisense.qa.context import Reading
from wikisense.qa.english import english
from wikisense.qa.infoboxes import from_infobox
from wikisense.qa.neural import Neural
from wikisense.qa.neural_fusion import reconsider
from wikisense.qa.page_classes import Classes
from wikisense.qa.question import Kind, Question, analyse
from wikisense.qa.question_entities import Naming
from wikisense.qa.results import Answer
from wikisense.qa.retrieval import Entity, Library, Source, passages_of_text
from wikisense.qa.spelling import respelt
from wikisense.qa.weights import shipped_weights
from wikisense.store.generation import Store

# Below these the wiki is taken not to say. Chosen on the table of benchmarks/qa/fit.py.
_LEAST_CONFIDENCE, _LEAST_NEURAL_CONFIDENCE = 0.2, 0.1
_LEAST_RUNNER_UP = 0.05
_PAGES_OPENED = 2
# What an answer is worth if a word of the question had to be respelt.
_RESPELT = 0.8
# A list is answered from running text too, unless a collection gives items as sure as this.
_SURE_ITEM = 0.5
# How much of a yes-or-no or why question a sentence, with its title, must have.
_LEAST_MATCH = 0.6
# What a sentence that gives no reason is worth to "why".
_NO_REASON = 0.7


class Asker:
    def __init__(self, store: Store) -> None:
        if store.site.lang.partition("-")[0] not in ("en", "simple"):
            raise UnsupportedError(
                f"This wiki's language is {store.site.lang!r}, and `ask` knows only English: its "
                "question words, units and weights are English. `passages` works in any language."
            )
        self.library, self.weights = Library(store), shipped_weights()
        self.classes = Classes(self.library)
        self.naming = Naming(self.library, self.classes)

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
            answers = self._from_wiki(asked, k, models) or self._if_respelt(asked, k, models)
        else:
            answers = self._from_reading(self.read_text(asked, text), models)
        return answers[: min(k, asked.size or k) if asked.kind == Kind.LIST else k]

    def query_of(self, question: str) -> str:
        asked = analyse(question, self.library.store.alphabet)
        return " ".join(k.word for k in asked.keywords if not k.is_light) or question

    def ask_passages(
        self, question: str, passages: Sequence[Any], k: int, neural: bool | Neural = False
    ) -> list[Answer]:
        asked = analyse(question, self.library.store.alphabet)
        if not (k and asked.keywords and passages):
            return []
        sources = [Source(p.text, p.title or None, p.section, -1, p.score) for p in passages]
        reading = Reading(self.library, self.library.keywords(asked), sources)
        answers = self._from_reading(reading, Neural() if neural is True else neural or None)[:k]
        owners = dict(zip(reading.sentences, reading.owners.tolist(), strict=True))
        found = [passages[owners[answer.evidence]] for answer in answers]
        return [replace(a, title=p.title, id=p.id) for a, p in zip(answers, found, strict=True)]

    def read_wiki(self, question: Question, entities: list[Entity]) -> Reading | None:
        sources = self.library.passages(question, entities)
        return Reading(self.library, self.library.keywords(question), sources) if sources else None

    def read_text(self, question: Question, text: str) -> Reading | None:
        library = self.library
        sources, keywords = passages_of_text(text, library.keywords(question), library.store)
        return Reading(library, keywords, sources) if sources else None

    def _if_respelt(self, question: Question, k: int, models: Neural | None) -> list[Answer]:
        meant = analyse(respelt(self.library, question), self.library.store.alphabet)
        is_new = meant.text != question.text and meant.keywords
        answers = self._from_wiki(meant, k, models) if is_new else []
        return [_scaled(answer, _RESPELT) for answer in answers]

    def _from_wiki(self, question: Question, k: int, models: Neural | None) -> list[Answer]:
        is_name = question.is_bare and question.kind == Kind.FACTOID
        named = replace(question, subject=question.text.rstrip("?!. ")) if is_name else question
        if named.subject and (defined := definitions.from_pages(self.library, self.naming, named)):
            return defined
        entities = self.naming.entities(question)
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
        if question.kind == Kind.LIST:
            choices = enumerations.members(reading, choices)
        part = "list_confidence" if question.kind == Kind.LIST else "confidence"
        if models:
            choices = reconsider(reading, choices, models, self.weights)
            part = "neural_confidence"
        else:
            choices = [choice for choice in choices if choice.is_supported]
        answers = [
            self._answer(
                reading, choice.text, choice.sentence, choice.confidence(self.weights, part)
            )
            for choice in choices
        ]
        answers.sort(key=lambda answer: -answer.confidence)
        needed = _LEAST_NEURAL_CONFIDENCE if models else _LEAST_CONFIDENCE
        is_said = bool(answers) and answers[0].confidence >= needed
        answers = [
            answer for answer in answers if is_said and answer.confidence >= _LEAST_RUNNER_UP
        ]
        return self._with_enumerated(reading, answers) if question.kind == Kind.LIST else answers

    def _with_enumerated(self, reading: Reading, others: list[Answer]) -> list[Answer]:
        """What a sentence enumerates comes before what was gathered item by item."""
        found = [own for own in enumerations.enumerated(reading) if own.worth >= _SURE_ITEM]
        if found and found[0].is_whole:
            found, others = found[:1], []
        items = [
            self._answer(reading, text, own.sentence, own.worth)
            for own in found
            for text in own.items
        ]
        if items:
            keys = [factoids.answer_key(item.text) for item in items]
            others = [
                _scaled(other, _SURE_ITEM)
                for other in others
                if not any(factoids.is_nested(factoids.answer_key(other.text), key) for key in keys)
            ]
        return lists.combined(items + others)

    def _evidence(self, reading: Reading) -> list[Answer]:
        """The sentences that bear on a question. They are not judged to affirm or deny it."""
        matches = (reading.with_title + reading.with_previous) @ reading.keywords.weights / 2
        own = reading.in_sentence @ reading.keywords.weights
        worth = matches * (3 + own) / 4 * (1 - reading.as_names / 2)
        if "why" in reading.question.words:
            worth *= np.where(reading.anywhere(reading.among(english().causal)), 1, _NO_REASON)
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


def _scaled(answer: Answer, factor: float) -> Answer:
    return replace(answer, confidence=round(answer.confidence * factor, 4))
