"""Ranks a factoid's candidates in two stages.

A network scores every mention, and the mentions of one answer add up. A second network then gives
each of the best few answers its chance of being right.
"""

import math
import re
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import Array
from wikisense.ml.groups import group_softmax
from wikisense.qa.context import QuestionContext
from wikisense.qa.factoids.candidates import find_candidates
from wikisense.qa.factoids.features.mentions import mention_features
from wikisense.qa.factoids.features.questions import question_features
from wikisense.qa.model import AnswerModel
from wikisense.qa.page_classes import PageClasses
from wikisense.qa.question import AnswerType
from wikisense.qa.results import answer_key, is_nested

_MENTIONS, HYPOTHESES = 80, 8
_AMOUNT = re.compile(r"\d[\d,.]{2,}(?: [mb]illion)?")
# A wording is likely if it has this much of the share of its answer's best one.
_LIKELY = 0.4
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
    answer_type: AnswerType
    question_features: dict[str, float]

    @classmethod
    def of(cls, context: QuestionContext, classes: PageClasses) -> "MentionTable | None":
        found = find_candidates(context) if len(context.starts) else None
        if not (found and found.texts):
            return None
        features = mention_features(context, found, classes)
        values = np.array(list(features.values()), np.float32)
        about = context.question.answer_type, question_features(context, classes)
        return cls(found.texts, found.sentences, list(features), values, *about)

    def hypotheses(self, model: AnswerModel, count: int = HYPOTHESES) -> list[Hypothesis]:
        """The best few answers by the first stage, with the features for the second."""
        scores = model.networks["mention"].scores(self.names, self.values, self.question_features)
        shares = group_softmax(scores, np.array([0, len(scores)]))
        answers = self._grouped(shares)[:count]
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
            fullest = self._fullest(mentions, shares)
            sentences = list(dict.fromkeys([int(self.sentences[fullest]), *sentences]))
            found.append(
                Hypothesis(self.texts[fullest], sentences, features | self.question_features)
            )
        return found

    def _fullest(self, mentions: list[int], shares: Array) -> int:
        """The longest likely wording of an answer: a whole name or date, not a surname or year."""
        key, least = answer_key(self.texts[mentions[0]]), _LIKELY * shares[mentions[0]]
        likely = [
            at for at in mentions if shares[at] >= least and key in answer_key(self.texts[at])
        ]
        return max(likely, key=lambda at: len(self.texts[at]))

    def _grouped(self, shares: Array) -> list[list[int]]:
        """The mentions of each answer, the likeliest first.

        A name within another, or a year within a date, joins the likelier of the two.
        """
        equal: dict[str, list[int]] = {}
        can_nest = self.answer_type not in (AnswerType.COUNT, AnswerType.MEASURE)
        for at in np.argsort(-shares, stable=True)[:_MENTIONS].tolist():
            # "8,848 m" and "8,848 metres" are one answer.
            amount = None if can_nest else _AMOUNT.match(self.texts[at])
            equal.setdefault(amount[0] if amount else answer_key(self.texts[at]), []).append(at)
        merged: dict[str, list[int]] = {}
        for key in sorted(equal, key=lambda key: -shares[equal[key]].sum()):
            home = next((other for other in merged if can_nest and is_nested(key, other)), key)
            merged.setdefault(home, []).extend(equal[key])
        return sorted(merged.values(), key=lambda mentions: -shares[mentions].sum())
