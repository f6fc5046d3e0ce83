"""Sends each kind of question to the sources that can answer it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Protocol

from wikisense import limits
from wikisense._core.arrays import ABSENT
from wikisense.errors import InputError, LimitError, UnsupportedError
from wikisense.ml.groups import sigmoid
from wikisense.qa import definitions, neural_fusion
from wikisense.qa.context import QuestionContext
from wikisense.qa.evidence import evidence_in
from wikisense.qa.factoids.abstention import (
    LEAST_NEURAL_PREMISE,
    LEAST_PREMISE,
    premise_logit,
    rated,
)
from wikisense.qa.factoids.infoboxes import from_infobox
from wikisense.qa.factoids.ranking import HYPOTHESES, MentionTable
from wikisense.qa.keywords import WeightedKeywords
from wikisense.qa.knowledge import Knowledge
from wikisense.qa.lists.collections import Collector
from wikisense.qa.lists.groups import ItemTypes, TextGroups
from wikisense.qa.lists.ranking import ListCandidates
from wikisense.qa.model import AnswerModel, shipped_model
from wikisense.qa.neural import Neural
from wikisense.qa.page_classes import PageClasses
from wikisense.qa.question import Question, QuestionKind, analyse
from wikisense.qa.question_entities import QuestionEntity, QuestionLinker
from wikisense.qa.results import ANSWERS, LIST_ITEMS, Answer, Proposal
from wikisense.qa.retrieval import ContextPassage, passages_of_text, passages_of_wiki
from wikisense.qa.spelling import respelt
from wikisense.qa.wordings import Wordings
from wikisense.store.generation import Store
from wikisense.text.doc import Doc

if TYPE_CHECKING:
    from wikisense.store.encoding import WikiEncoder

# If the best answer is less likely than this, the wiki is taken not to say.
LEAST_CONFIDENCE, _LEAST_LIST_CONFIDENCE = 0.07, 0.2
# A further answer needs this confidence, and this share of the best one's.
_LEAST_RUNNER_UP, _RUNNER_UP_SHARE = 0.05, 0.2
# "What are the noble gases?" gets a list if its items are as likely as this, else a definition.
_LIST_OVER_DEFINITION = 0.5
_PAGES_OPENED = 2
# What an answer is worth if a word of the question had to be respelt.
_RESPELT = 0.8


class IndexedPassage(Protocol):
    """What `Asker` reads of a passage that an index found."""

    @property
    def id(self) -> str | int: ...
    @property
    def text(self) -> str: ...
    @property
    def title(self) -> str | None: ...
    @property
    def section(self) -> str: ...
    @property
    def score(self) -> float: ...


class Asker:
    """Answers questions from a wiki, from one text, or from an index's passages.

    Args:
        store: The knowledge base.
        encoder: The wiki's sentence encoder, which `neural` uses if there is one.
        model: The fitted model; the shipped one by default.
    """

    def __init__(
        self, store: Store, encoder: "WikiEncoder | None" = None, model: AnswerModel | None = None
    ) -> None:
        if store.site.lang.partition("-")[0] not in ("en", "simple"):
            raise UnsupportedError(
                f"This wiki's language is {store.site.lang!r}, and `ask` knows only English: its "
                "question words, units and weights are English. `passages` works in any language."
            )
        self.model, self.encoder = model or shipped_model(), encoder
        self.knowledge = Knowledge(store, Wordings(self.model.wordings))
        self.classes = PageClasses(self.knowledge)
        self.linker = QuestionLinker(self.knowledge, self.classes)

    def analyse(self, question: str) -> Question:
        if len(question) > limits.QUESTION_CHARACTERS:
            raise LimitError(
                f"The question has {len(question):,} characters; the limit is "
                f"{limits.QUESTION_CHARACTERS:,}. Give a document to answer from as the text."
            )
        return analyse(question, self.knowledge.store)

    def ask(
        self,
        question: str,
        k: int | None = None,
        text: str | None = None,
        neural: bool | Neural = False,
    ) -> list[Answer]:
        models, asked = _models(neural), self.analyse(question)
        is_whole, k = k is None, LIST_ITEMS if k is None else k
        if not (k and asked.keywords):
            return []
        if text is None:
            answers = self._from_wiki(asked, k, models) or self._if_respelt(asked, k, models)
        else:
            keywords = WeightedKeywords.of(asked, self.knowledge)
            passages, keywords = passages_of_text(text, keywords, self.knowledge.store)
            answers = self._from_passages(keywords, passages, models)
        if is_whole and answers and answers[0].kind != QuestionKind.LIST:
            return answers[:ANSWERS]
        return answers[: _count(asked, k)]

    def ask_passages(
        self, question: str, found: Sequence[IndexedPassage], k: int, neural: bool | Neural = False
    ) -> list[Answer]:
        """Answers from an index's passages, which come best first."""
        models, asked = _models(neural), self.analyse(question)
        if not (k and asked.keywords):
            return []
        passages = []
        for own in found:
            doc, score = Doc(own.text, self.knowledge.store), max(own.score, 1e-6)
            place = own.title or None, own.section, ABSENT
            passages.append(ContextPassage(doc.text, doc, *place, score, id=own.id))
        keywords = WeightedKeywords.of(asked, self.knowledge)
        return self._from_passages(keywords, passages, models)[: _count(asked, k)]

    def ask_running_text(self, question: str, k: int = 5) -> list[Answer]:
        """As if the wiki had no infoboxes, which shows how well its text alone is read."""
        asked = self.analyse(question)
        passages = passages_of_wiki(self.knowledge, asked, self.linker.entities(asked))
        return self._from_passages(WeightedKeywords.of(asked, self.knowledge), passages, None)[:k]

    def infobox_proposals(
        self, question: Question, entities: list[QuestionEntity]
    ) -> list[Proposal]:
        if question.kind == QuestionKind.FACTOID and not question.is_qualified:
            for entity in entities[:_PAGES_OPENED]:
                page = self.knowledge.structure(entity.article)
                if found := from_infobox(self.knowledge, question, entity, page):
                    return found
        return []

    def definition_proposals(self, question: Question) -> list[Proposal]:
        if question.is_bare and question.kind == QuestionKind.FACTOID:
            question = replace(question, subject=question.text.rstrip("?!. "))
        if not question.subject:
            return []
        return definitions.from_pages(self.knowledge, self.classes, self.linker, question)

    def mention_table(self, context: QuestionContext) -> MentionTable | None:
        return MentionTable.of(context, self.classes)

    def list_candidates(
        self,
        keywords: WeightedKeywords,
        passages: list[ContextPassage],
        entities: list[QuestionEntity] | None = None,
        k: int = 20,
    ) -> ListCandidates:
        """The passages' groups; and the wiki's own, unless `entities` is None."""
        knowledge, question = self.knowledge, keywords.question
        types = ItemTypes(knowledge, self.classes, keywords)
        text = TextGroups(knowledge, keywords, types)
        groups = list(text.of_passages(passages))
        if entities is not None and question.focus and not question.is_qualified:
            groups += text.of_leads()
            groups += Collector(knowledge, self.classes, question, k).groups(entities)
        return ListCandidates.of(knowledge, question, types, groups, passages)

    def _if_respelt(self, question: Question, k: int, models: Neural | None) -> list[Answer]:
        meant = analyse(respelt(self.knowledge, question), self.knowledge.store)
        is_new = meant.text != question.text and meant.keywords
        answers = self._from_wiki(meant, k, models) if is_new else []
        return [replace(a, confidence=round(a.confidence * _RESPELT, 4)) for a in answers]

    def _from_wiki(self, question: Question, k: int, models: Neural | None) -> list[Answer]:
        defined = self.model.rated("definition_confidence", self.definition_proposals(question))
        if defined and not question.may_ask_members:
            return defined
        entities = self.linker.entities(question)
        if fields := self.infobox_proposals(question, entities):
            return self.model.rated("infobox_confidence", fields)
        keywords = WeightedKeywords.of(question, self.knowledge)
        passages = passages_of_wiki(self.knowledge, question, entities)
        if question.kind != QuestionKind.LIST:
            return self._from_passages(keywords, passages, models)
        items = self._items(self.list_candidates(keywords, passages, entities, k))
        if defined and _mean_confidence(items) < _LIST_OVER_DEFINITION:
            return defined
        return items

    def _from_passages(
        self, keywords: WeightedKeywords, passages: list[ContextPassage], models: Neural | None
    ) -> list[Answer]:
        question = keywords.question
        if not any(passage.text.strip() for passage in passages):
            return []
        if question.kind == QuestionKind.LIST:
            return self._items(self.list_candidates(keywords, passages))
        context = QuestionContext(self.knowledge, keywords, passages)
        if definitions.is_plain_subject(question):
            return self.model.rated("sentence_confidence", definitions.from_sentences(context))
        if question.kind == QuestionKind.EVIDENCE:
            return self.model.rated("evidence_confidence", evidence_in(context))
        answers = self._factoids(context, models)
        if not answers or answers[0].confidence < LEAST_CONFIDENCE:
            return []
        least = max(_LEAST_RUNNER_UP, _RUNNER_UP_SHARE * answers[0].confidence)
        return [answer for answer in answers if answer.confidence >= least]

    def _factoids(self, context: QuestionContext, models: Neural | None) -> list[Answer]:
        table = self.mention_table(context)
        count = neural_fusion.HYPOTHESES if models else HYPOTHESES
        found, logits = rated(self.model, table.hypotheses(self.model, count) if table else [])
        premise = premise_logit(self.model, found)
        if models:
            proposals = neural_fusion.proposals(context, found, logits, models, self.encoder)
            if not proposals:
                return []
            signs = neural_fusion.premise_features(self.model, proposals, premise)
            is_borne_out = self.model.logit("neural_premise", signs) >= LEAST_NEURAL_PREMISE
            return self.model.rated("neural_confidence", proposals) if is_borne_out else []
        if premise < LEAST_PREMISE:
            return []
        return [
            context.answer(own.text, own.sentences[0], confidence)
            for own, confidence in zip(found, sigmoid(logits).tolist(), strict=True)
        ]

    def _items(self, candidates: ListCandidates) -> list[Answer]:
        items = self.model.rated("item_confidence", candidates.best(self.model))
        return items if _mean_confidence(items) >= _LEAST_LIST_CONFIDENCE else []


def _models(neural: bool | Neural) -> Neural | None:
    if not isinstance(neural, bool | Neural):
        raise InputError(f"neural must be True, False or a Neural, not {neural!r:.80}.")
    return Neural() if neural is True else neural or None


def _count(question: Question, k: int) -> int:
    """A list has no more items than the question asks for, as in "Name three rivers"."""
    return min(k, question.size or k) if question.kind == QuestionKind.LIST else k


def _mean_confidence(answers: list[Answer]) -> float:
    return sum(answer.confidence for answer in answers) / max(len(answers), 1)
