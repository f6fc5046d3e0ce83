"""Chooses among the candidates: a softmax over their mentions, then a confidence for each."""

import math
import re
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F64
from wikisense.ml.groups import sigmoid
from wikisense.qa.candidates import Candidates, find_candidates
from wikisense.qa.context import Reading
from wikisense.qa.features import Features, describe
from wikisense.qa.page_classes import Classes
from wikisense.qa.premises import supported
from wikisense.qa.question import Expected
from wikisense.qa.weights import Weights, weighed

_MENTIONS = 120
_AND = r'["”]?(?: \([^()\n]*\))?(?:,|,? and|,? or) (?:the )?["“]?'
_ENUMERATION = re.compile(rf'{_AND}(?:[A-Z][^,"”\n]{{0,40}}{_AND}){{0,6}}')
# What the confidence goes by, of the best mention's features.
_SIGNS = (
    *("with_title", "with_previous", "beyond_title", "in_passage", "passage_score", "word_pairs"),
    *("all_matched", "none_missing", "most_missing", "names_missing", "names_not_in_passage"),
    *("verb_matched", "verb_missing", "focus_matched", "near", "on_subject"),
    *("in_class", "of_other_class", "asked_type", "other_type", "has_focus"),
    *("life_date", "spells_out", "defined_as_made_by"),
    *("on_topic_page", "has_role", "has_rank", "has_other_rank", "owns_role"),
    *("defined_as_class", "list_listed", "as_names", "has_other_object", "class_in_first_sentence"),
)


class Mentions(NamedTuple):
    found: Candidates
    general: Features
    typed: Features

    @classmethod
    def of(cls, reading: Reading, classes: Classes) -> "Mentions | None":
        found = find_candidates(reading) if len(reading.starts) else None
        return cls(found, *describe(reading, found, classes)) if found and found.texts else None

    def scores(self, expected: Expected, weights: Weights) -> F64:
        scores: F64 = weighed(self.general | self.typed, weights["all"])
        scores += weighed(self.typed, weights.get(expected, {}))
        return scores


@dataclass
class Choice:
    """One answer, however often and in whatever words it is mentioned."""

    text: str
    sentence: int  # of its best mention
    share: float  # of the softmax
    sentences: set[int]  # of all its mentions
    signs: dict[str, float] = field(default_factory=dict)
    is_supported: bool = True

    def confidence(self, weights: Weights, part: str = "confidence") -> float:
        return float(sigmoid(weighed(self.signs, weights[part])))


def choose(reading: Reading, mentions: Mentions, weights: Weights) -> list[Choice]:
    """The likeliest first."""
    found, scores = mentions.found, mentions.scores(reading.question.expected, weights)
    shares = np.exp(scores - scores.max())
    shares /= shares.sum()
    order = np.argsort(-scores, stable=True)[:_MENTIONS].tolist()
    groups: dict[str, list[int]] = {}
    for at in order:
        groups.setdefault(answer_key(found.texts[at]), []).append(at)
    totals = {key: float(shares[places].sum()) for key, places in groups.items()}
    choices, is_supported = [], supported(reading, found, mentions.general)
    for key, total in _merged(totals, reading.question.expected).items():
        best = next((at for at in groups[key] if is_supported[at]), groups[key][0])
        if "is_person" in mentions.typed and (
            mentions.typed["is_person"][best] and mentions.general["other_type"][best]
        ):
            continue  # A person is never a place or a work.
        signs = {
            name: float(mentions.general[name][best]) for name in _SIGNS if name in mentions.general
        }
        signs |= {
            "constant": 1.0,
            "log_share": math.log(total + 1e-9),
            "share": total,
            "beside_best": _is_beside(reading, mentions, best, order[0]),
            "score": float(scores[best]),
            "in_given_text": float(reading.sources[0].title is None),
            str(reading.question.expected): 1.0,
        }
        sentence = int(reading.sentence_of[found.firsts[best]])
        sentences = set(reading.sentence_of[found.firsts[groups[key]]].tolist())
        choices.append(
            Choice(found.texts[best], sentence, total, sentences, signs, is_supported[best])
        )
    return sorted(choices, key=lambda choice: -choice.share)


def _is_beside(reading: Reading, mentions: Mentions, one: int, other: int) -> float:
    """Whether only commas, "and" and names part two mentions, as in an enumeration."""
    first, second = sorted((one, other))
    between = reading.text[mentions.found.ends[first] : mentions.found.starts[second]]
    return float(bool(_ENUMERATION.fullmatch(between)))


def answer_key(text: str) -> str:
    """Equal for answers that differ only in case, punctuation or an article."""
    return " ".join(re.findall(r"\w+", text.lower())).removeprefix("the ")


def is_nested(key: str, other: str) -> bool:
    return f" {key} " in f" {other} " or f" {other} " in f" {key} "


def _merged(totals: dict[str, float], expected: Expected) -> dict[str, float]:
    """A name within another, or a year within a date, adds to the likelier of the two."""
    if expected in (Expected.COUNT, Expected.MEASURE):
        return totals
    merged: dict[str, float] = {}
    for key in sorted(totals, key=lambda key: -totals[key]):
        home = next((other for other in merged if is_nested(key, other)), key)
        merged[home] = merged.get(home, 0.0) + totals[key]
    return merged
