"""Ranks a factoid's candidates in two stages.

A linear softmax ranker scores every mention, and the mentions of one answer add up. Boosted trees
then give each of the best few answers its chance of being right.
"""

import math
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F64, Array
from wikisense.ml.groups import group_softmax
from wikisense.qa.context import QuestionContext
from wikisense.qa.english import english
from wikisense.qa.factoids.candidates import find_candidates
from wikisense.qa.factoids.features import describe
from wikisense.qa.model import AnswerModel
from wikisense.qa.page_classes import PageClasses
from wikisense.qa.question import AnswerType
from wikisense.qa.results import answer_key, is_nested

_MENTIONS, _HYPOTHESES = 120, 8
# An answer also gets the best value that any of its mentions has of these.
_POOLED = (
    "with_title",
    "relation_in_sentence",
    "on_topic_page",
    "near",
    "has_role",
    "has_rank",
    "joined_to_relation",
)


class Hypothesis(NamedTuple):
    """One answer, however often and in whatever words it is mentioned."""

    text: str
    sentences: list[int]  # of its mentions, the best first
    features: dict[str, float]


class MentionTable(NamedTuple):
    """The candidate mentions of one question, with their features."""

    texts: list[str]
    sentences: Array
    names: list[str]
    values: Array  # a row for each name, and a column for each mention
    typed: list[str]  # the names that have a further weight for each type of answer
    answer_type: AnswerType
    question_features: dict[str, float]

    @classmethod
    def of(cls, context: QuestionContext, classes: PageClasses) -> "MentionTable | None":
        found = find_candidates(context) if len(context.starts) else None
        if not (found and found.texts):
            return None
        general, typed = describe(context, found, classes)
        features, sentences = general | typed, context.sentence_of[found.firsts]
        values = np.array(list(features.values()), np.float32)
        about = context.question.answer_type, _question_features(context, classes)
        return cls(found.texts, sentences, list(features), values, list(typed), *about)

    def scores(self, model: AnswerModel) -> F64:
        shared, own = model.weights["mention"], model.weights.get(f"{self.answer_type}_mention", {})
        weights = [shared.get(name, 0.0) + own.get(name, 0.0) for name in self.names]
        scores: F64 = np.array(weights) @ self.values
        return scores

    def hypotheses(self, model: AnswerModel) -> list[Hypothesis]:
        """The best few answers by the first stage, with the features for the second."""
        scores = self.scores(model)
        shares = group_softmax(scores, np.array([0, len(scores)]))
        answers = self._grouped(shares)[:_HYPOTHESES]
        totals = [float(shares[mentions].sum()) for mentions in answers]
        pooled = [self.names.index(name) for name in _POOLED]
        found = []
        for rank, (mentions, total) in enumerate(zip(answers, totals, strict=True)):
            best, sentences = mentions[0], list(dict.fromkeys(self.sentences[mentions].tolist()))
            rival = max(totals[:rank] + totals[rank + 1 :], default=0.0)
            maxima = self.values[np.ix_(pooled, mentions)].max(1).tolist()
            features = dict(zip(self.names, self.values[:, best].tolist(), strict=True))
            features |= {f"best_{name}": n for name, n in zip(_POOLED, maxima, strict=True)}
            features |= {
                "score": float(scores[best]),
                "share": total,
                "log_share": math.log(total + 1e-6),
                "lead_over_rival": total - rival,
                "sentence_share": float(shares[self.sentences == sentences[0]].sum()),
                "sentences": math.log(len(sentences)),
            }
            found.append(Hypothesis(self.texts[best], sentences, features | self.question_features))
        return found

    def _grouped(self, shares: Array) -> list[list[int]]:
        """The mentions of each answer, the likeliest first.

        A name within another, or a year within a date, joins the likelier of the two.
        """
        equal: dict[str, list[int]] = {}
        for at in np.argsort(-shares, stable=True)[:_MENTIONS].tolist():
            equal.setdefault(answer_key(self.texts[at]), []).append(at)
        can_nest = self.answer_type not in (AnswerType.COUNT, AnswerType.MEASURE)
        merged: dict[str, list[int]] = {}
        for key in sorted(equal, key=lambda key: -shares[equal[key]].sum()):
            home = next((other for other in merged if can_nest and is_nested(key, other)), key)
            merged.setdefault(home, []).extend(equal[key])
        return sorted(merged.values(), key=lambda mentions: -shares[mentions].sum())


def _question_features(context: QuestionContext, classes: PageClasses) -> dict[str, float]:
    """What is the same for all candidates, and so can only tell whether to answer."""
    question, knowledge = context.question, context.knowledge
    topic = next((passage.article for passage in context.passages if passage.is_topic), ABSENT)
    relations = [
        k for k, is_so in zip(question.keywords, question.is_relation, strict=True) if is_so
    ]
    features = {
        f"asks_{question.answer_type}": 1.0,
        "keywords": math.log(len(question.keywords)),
        "relation_words": len(relations),
        "names": len(question.names),
        "asks_role": bool(question.role),
        "asks_holder": question.asks_holder,
        "asks_rank": bool(question.rank),
        "has_verb": question.verbs.any(),
        "has_topic": topic != ABSENT,
        "in_given_text": context.passages[0].article == ABSENT,
        "best_coverage": (context.with_title @ context.keywords.weights).max(),
    }
    if topic != ABSENT and relations:
        page = classes.of(topic)
        is_on_page = context.with_title[context.is_about_topic][:, question.is_relation].any(0)
        is_on_page |= [knowledge.mentioning(np.array([topic]), k.word)[0] for k in relations]
        vectors = knowledge.word_vectors([page.fine_type, *(k.word for k in relations)])
        deadly = english().akin("die") | english().akin("kill")
        features |= {
            "topic_lacks_relation": 1 - is_on_page.mean(),
            "relation_like_topic": (vectors[1:] @ vectors[0]).max(),
            "death_of_living": page.is_alive and not deadly.isdisjoint(question.stems),
        }
    return {name: float(value) for name, value in features.items()}
