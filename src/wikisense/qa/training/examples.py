"""Runs the development questions through `ask`'s steps, and labels what each step proposes."""

import random
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import Bools
from wikisense.qa import definitions
from wikisense.qa.asking import Asker
from wikisense.qa.context import QuestionContext
from wikisense.qa.evaluation.datasets import KeyedQuestion, plain_words
from wikisense.qa.evidence import evidence_in
from wikisense.qa.factoids.ranking import MentionTable
from wikisense.qa.keywords import WeightedKeywords
from wikisense.qa.lists.ranking import ListCandidates
from wikisense.qa.question import Question, QuestionKind
from wikisense.qa.results import Proposal
from wikisense.qa.retrieval import ContextPassage, passages_of_text, passages_of_wiki
from wikisense.store.types import types_of

FOLDS = 4
_WHOLE_FORMS = (
    "name",
    "name_and_region",
    "title",
    "quoted",
    "pronoun",
    "date",
    "years",
    "number",
    "asked_unit",
)

# The features of proposed answers, each with whether the answer is right.
Labelled = list[tuple[dict[str, float], bool]]


class FactoidExample(NamedTuple):
    source: str  # the name of its set
    key: KeyedQuestion
    table: MentionTable
    labels: Bools  # for each mention


class ListExample(NamedTuple):
    source: str
    key: KeyedQuestion
    candidates: ListCandidates


def fold_of(key: KeyedQuestion) -> int:
    # Blocks of lines, since the model-written sets have runs of like questions.
    return key.line // 5 % FOLDS


def is_right(key: KeyedQuestion, text: str) -> bool:
    """Keys that are not patterns may be a little longer or shorter than a right answer."""
    if key.patterns:
        return key.matched(text) is not None
    words = set(plain_words(text))
    for wanted in (set(plain_words(answer)) for answer in key.answers):
        is_nested = wanted <= words or words <= wanted
        if is_nested and 4 * len(words & wanted) >= len(words) + len(wanted) + 1:
            return True
    return False


def contexts(
    asker: Asker, keys: Iterable[KeyedQuestion], documents: Mapping[str, str], kind: QuestionKind
) -> Iterator[tuple[KeyedQuestion, QuestionContext]]:
    """The context of each question of one kind, from its own document if it has one."""
    for key in keys:
        question = asker.analyse(key.question)
        if question.kind != kind or not question.keywords or definitions.is_plain_subject(question):
            continue
        keywords = WeightedKeywords.of(question, asker.knowledge)
        if key.document:
            store = asker.knowledge.store
            passages, keywords = passages_of_text(documents[key.document], keywords, store)
        else:
            passages = _passages(asker, question)
        if passages:
            yield key, QuestionContext(asker.knowledge, keywords, passages)


def factoid_examples(
    source: str, asker: Asker, found: Iterable[tuple[KeyedQuestion, QuestionContext]]
) -> Iterator[FactoidExample]:
    for key, context in found:
        if source == "nq" and not any(a.lower() in context.text.lower() for a in key.answers):
            continue  # It has nothing to teach the ranker, and its key may just be out of date.
        if table := asker.mention_table(context):
            right = {text: is_right(key, text) for text in set(table.texts)}
            labels = np.array([right[text] for text in table.texts])
            yield FactoidExample(source, key, table, _tight(table, labels))


def _tight(table: MentionTable, labels: Bools) -> Bools:
    """A key also matches "Collins stayed", which must not be learned where "Collins" is."""
    is_whole = table.values[[table.names.index(name) for name in _WHOLE_FORMS]].any(0)
    right = {table.texts[at] for at in np.flatnonzero(labels).tolist()}
    padded = {text for text in right if any(own != text and own in text for own in right)}
    tight: Bools = labels & (is_whole | np.array([text not in padded for text in table.texts]))
    return tight


def list_examples(source: str, asker: Asker, keys: list[KeyedQuestion]) -> Iterator[ListExample]:
    for key in keys:
        question = asker.analyse(key.question)
        if question.kind == QuestionKind.LIST:
            keywords, entities = (
                WeightedKeywords.of(question, asker.knowledge),
                asker.linker.entities(question),
            )
            candidates = asker.list_candidates(keywords, _passages(asker, question), entities)
            yield ListExample(source, key, candidates)


def without_answers(
    keys: Iterable[KeyedQuestion], documents: Mapping[str, str], separator: str
) -> tuple[list[KeyedQuestion], dict[str, str]]:
    """Each question with its document, less the paragraphs or sentences that hold the answer."""
    asked, texts = [], {}
    for key in keys:
        parts = documents[key.document or ""].split(separator)
        name = f"{key.document} without {key.line}"
        texts[name] = separator.join(part for part in parts if key.answers[0] not in part)
        asked.append(replace(key, answers=[], document=name))
    return asked, texts


def infobox_examples(asker: Asker, keys: list[KeyedQuestion]) -> Labelled:
    found: Labelled = []
    for key in keys:
        question = asker.analyse(key.question)
        # An infobox answers only a question that is a name and a field.
        if 0 < len(question.keywords) <= 5:
            proposals = asker.infobox_proposals(question, asker.linker.entities(question))
            found += [(own, is_right(key, answer.text)) for answer, own in proposals[:1]]
    return found


def evidence_examples(found: Iterable[tuple[KeyedQuestion, QuestionContext]]) -> Labelled:
    """A sentence is right if it has most of the words of the key's answer."""
    return [
        (features, _bears_out(key, answer.text))
        for key, context in found
        for answer, features in evidence_in(context)[:8]
    ]


def definition_examples(
    linked: Asker, askers: list[Asker], count: int
) -> tuple[Labelled, Labelled]:
    """For pages, and for defining sentences. A link's text is asked, and its target is right.

    A sentence is right if it has a fine type of that target, so it defines the same sense.
    """
    store, chance = linked.knowledge.store, random.Random(0)
    of_pages: Labelled = []
    of_sentences: Labelled = []
    for name, target in _links(linked, count, chance):
        title, is_person = linked.knowledge.title(target), types_of(store, [target]) == ["PER"]
        # People are often asked for by their surname, and seldom linked by it.
        name = name.split()[-1] if is_person and chance.random() < 0.5 else name
        asked = f"Who was {name}?" if is_person else f"What is {name}?"
        for asker in askers:
            question = asker.analyse(asked)
            if not question.keywords or (page := asker.knowledge.store.pages.find(title)) < 0:
                continue
            senses = {p.answer.title: p.features for p in asker.definition_proposals(question)}
            meant = asker.knowledge.title(page)
            of_pages += [(features, own == meant) for own, features in senses.items()]
            if asker is not linked and chance.random() < 0.3:
                heads = asker.classes.of(page).heads
                of_sentences += [
                    (features, not heads.isdisjoint(asker.knowledge.stems_of(answer.text)))
                    for answer, features in _defining_sentences(asker, question)[:3]
                ]
    return of_pages, of_sentences


def _links(asker: Asker, count: int, chance: random.Random) -> Iterator[tuple[str, int]]:
    """The text and target of random links that lead to articles."""
    store = asker.knowledge.store
    spans = store.links.spans
    inside = np.flatnonzero(spans.pages < store.pages.article_count)
    links = inside[[chance.randrange(len(inside)) for _ in range(count)]]
    articles = np.searchsorted(spans.offsets, links, "right") - 1
    for link, article in zip(links.tolist(), articles.tolist(), strict=True):
        own, at = spans.between(article, article + 1), link - spans.offsets[article]
        name = store.pages.text_bytes(article, own.starts[at], own.ends[at]).tobytes().decode()
        if name.strip() and not any(map(str.isdecimal, name)):
            yield name, int(spans.pages[link])


def _defining_sentences(asker: Asker, question: Question) -> list[Proposal]:
    if not (passages := _passages(asker, question)):
        return []
    keywords = WeightedKeywords.of(question, asker.knowledge)
    return definitions.from_sentences(QuestionContext(asker.knowledge, keywords, passages))


def _passages(asker: Asker, question: Question) -> list[ContextPassage]:
    return passages_of_wiki(asker.knowledge, question, asker.linker.entities(question))


def _bears_out(key: KeyedQuestion, sentence: str) -> bool:
    if key.patterns:
        return key.matched(sentence) is not None
    words, asked = set(plain_words(sentence)), set(plain_words(key.question))
    wanted = [set(plain_words(answer)) - asked for answer in key.answers]
    return any(2 * len(own & words) > len(own) for own in wanted)
