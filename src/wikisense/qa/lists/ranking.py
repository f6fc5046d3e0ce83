"""Chooses the one group that answers a list question, and gives its items' features."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, Array
from wikisense.ml.groups import group_softmax
from wikisense.qa.english import english
from wikisense.qa.knowledge import Knowledge
from wikisense.qa.lists.groups import ItemGroup, ItemTypes
from wikisense.qa.model import AnswerModel, weighted_sum
from wikisense.qa.question import Question
from wikisense.qa.results import Answer, Proposal, answer_key, is_nested, is_short
from wikisense.qa.retrieval import ContextPassage

# Features of a group's items are measured on its first few.
_ITEMS_READ = 30
# Beyond this, a longer group is no likelier to be the whole list.
_USUAL_SIZE = 12
# Cosines vary little, and the ranker's prior would hold their weights too near 0.
_COSINE_SCALE = 2.0
# A group is whole if this share of the counts in the text agree with its size. Else a fuller one
# is preferred, unless it scores this much less.
_AGREED, _WHOLE_MARGIN = 0.5, 3.0
# The features of a group that also bear on each item's confidence.
_RATED = (
    "fit",
    "with_previous",
    "lacks_relation",
    "same_type",
    "page_mentions_all",
    "is_pair",
    "after_example",
    "on_topic_page",
    "title_asked",
    "stated_size",
    "lacks_name",
    "lacks_focus",
    "keywords",
    "asks_of_the",
    "log_size",
)


class ListCandidates(NamedTuple):
    """The groups of one question, with all their features, and the features of each item."""

    groups: list[ItemGroup]
    keys: list[list[str]]  # equal for items of different groups that are the same thing
    items: dict[str, dict[str, float]]  # by those keys

    @classmethod
    def of(
        cls,
        knowledge: Knowledge,
        question: Question,
        types: ItemTypes,
        found: Iterable[ItemGroup],
        passages: list[ContextPassage],
    ) -> "ListCandidates":
        groups = [group._replace(items=_distinct(group.items, types)) for group in found]
        # One item makes a list only where the wiki itself files or defines it so.
        groups = [g for g in groups if len(g.items) > (not {"fit", "defined"} & g.features.keys())]
        texts = list({item.text: None for group in groups for item in group.items[:_ITEMS_READ]})
        types.look_up(texts)
        pages = [types.page(text) for text in texts]
        key_of = {text: f"#{n}" for text, n in zip(texts, pages, strict=True) if n != ABSENT}
        keys = [[key_of.get(i.text) or answer_key(i.text) for i in g.items] for g in groups]
        places: dict[str, set[str]] = {}
        for group, own in zip(groups, keys, strict=True):
            for key, item in zip(own, group.items, strict=True):
                places.setdefault(key, set()).add(item.title or item.evidence)
        items = {}
        for text, row in zip(texts, _item_features(knowledge, question, types, texts), strict=True):
            key = key_of.get(text) or answer_key(text)
            items[key] = row | {"pages_listing": math.log(len(places[key]))}
        sizes, sets = _stated_sizes(question, passages), [set(own) for own in keys]
        continued = [
            own for own, g in zip(sets, groups, strict=True) if g.features.get("continued")
        ]
        for at, (group, own) in enumerate(zip(groups, keys, strict=True)):
            rows = [items[key] for key in own[:_ITEMS_READ]]
            features = group.features | {n: fmean(row[n] for row in rows) for n in rows[0]}
            fine_types = Counter(types.fine_type(item.text) for item in group.items[:_ITEMS_READ])
            del fine_types[""]
            is_related = not features.get("lacks_relation")
            features |= {
                # These two are the same for all groups, and bear on the confidence alone.
                "keywords": math.log(max(len(question.content), 1)),
                "asks_of_the": "the" in question.words[:3],
                "same_type": max(fine_types.values(), default=0) / len(rows),
                "related_members": features["is_member"] * is_related,
                "unnamed_class": (1 - features["is_member"]) * features.get("lacks_focus", 0),
                "log_size": math.log(min(len(own), _USUAL_SIZE)),
                "is_pair": len(own) <= 2,
                "stated_size": sizes.get(len(own), 0.0),
                "near_stated_size": sum(
                    n * min(len(own), s) / max(len(own), s) for s, n in sizes.items()
                ),
                "other_size": bool(sizes) and len(own) not in sizes,
                "within_another": any(sets[at] < other for other in sets),
                # One sentence of "To the north is ... To the east are ..." is not the whole.
                "within_continued": any(sets[at] < other for other in continued),
                "repeated": math.log(sets.count(sets[at])),
            }
            groups[at] = group._replace(features={n: float(v) for n, v in features.items()})
        return cls(groups, keys, items)

    def best(self, model: AnswerModel) -> list[Proposal]:
        """The items of the group whose expected F1 is highest, given all groups' probabilities."""
        if not self.groups:
            return []
        scores = np.array([weighted_sum(g.features, model.weights["list"]) for g in self.groups])
        shares = group_softmax(scores, np.array([0, len(scores)]))
        likely = np.argsort(-shares, stable=True)[:20].tolist()
        sets = {at: set(self.keys[at]) for at in likely}

        def expected_f1(at: int) -> float:
            own = sets[at]
            return float(
                sum(shares[n] * 2 * len(own & s) / (len(own) + len(s)) for n, s in sets.items())
            )

        likeliest = max(likely, key=expected_f1)
        chosen = self._fullest(likeliest, scores)
        group = self.groups[chosen]
        shared = {
            "score": float(scores[likeliest]),
            "expected_f1": expected_f1(likeliest),
            **{f"group_{name}": value for name, value in group.features.items() if name in _RATED},
        }
        proposals = []
        for key, item in zip(self.keys[chosen], group.items, strict=True):
            own = self.items.get(key) or {
                name: group.features[name] for name in self.items[self.keys[chosen][0]]
            }
            support = float(sum(shares[n] for n, keys in sets.items() if key in keys))
            proposals.append(Proposal(item, own | shared | {"support": support}))
        return proposals

    def _fullest(self, chosen: int, scores: Array) -> int:
        """A part gives way to the whole: a category, which holds only members that have a page, to
        a list of them all; and one sentence to the run of sentences that it is one of."""
        features = self.groups[chosen].features
        if features["stated_size"] > _AGREED or ("fit" in features and "category" not in features):
            return chosen
        least = -math.inf if "category" in features else scores[chosen] - _WHOLE_MARGIN
        wholes = ("named_as_asked",) if "category" in features else ("named_as_asked", "continued")
        fuller = [
            at
            for at, (_, own) in enumerate(self.groups)
            if any(map(own.get, wholes)) and scores[at] > least
            if set(self.keys[chosen]) < set(self.keys[at])
        ]
        return max(fuller, key=scores.__getitem__, default=chosen)


def _item_features(
    knowledge: Knowledge, question: Question, types: ItemTypes, texts: list[str]
) -> Iterator[dict[str, float]]:
    pages = np.array([types.page(text) for text in texts], np.int64)
    words = [keyword.word for keyword in question.keywords if not keyword.is_light]
    mentions = knowledge.mentioning(pages, knowledge.word_terms(words or [""]))
    asked = knowledge.word_vectors([keyword.word for keyword in question.keywords])
    lasts = knowledge.word_vectors([text.lower().rpartition(" ")[2] for text in texts])
    fine_types = knowledge.word_vectors([types.fine_type(text) for text in texts])
    focus, whole = asked[question.is_focus].sum(0), asked.mean(0)
    label = "PER" if types.asks_people else english().labels.get(question.focus)
    for at, (text, page) in enumerate(zip(texts, pages.tolist(), strict=True)):
        own_label = types.classes.of(page).label
        yield {
            "is_member": float(types.is_member(text)),
            "other_type": float(bool(label) and (text.islower() or own_label not in (label, None))),
            "has_page": float(page != ABSENT),
            "page_mentions_all": float(mentions[:, at].all()),
            "page_mentions": float(mentions[:, at].mean()),
            "is_name": float(not text.islower()),
            "asked_person": float(types.asks_people and not text.islower()),
            "like_question": _COSINE_SCALE * float(lasts[at] @ whole),
            "type_like_focus": _COSINE_SCALE * float(fine_types[at] @ focus),
        }


def _distinct(items: list[Answer], types: ItemTypes) -> list[Answer]:
    """Without repeats, surnames of names that came before, and the question's own words."""
    kept: dict[str, Answer] = {}
    types.look_up([item.text for item in items])
    for item in items:
        key = answer_key(item.text)
        if key in kept or not (is_short(item.text) and any(map(str.isalpha, key))):
            continue
        is_surname = types.asks_people and any(is_nested(key, other) for other in kept)
        if not (is_surname or types.is_asked(item.text)):
            kept[key] = item
    return list(kept.values())


def _stated_sizes(question: Question, passages: list[ContextPassage]) -> dict[int, float]:
    """How many there are, by the question or by phrases such as "the five Great Lakes"."""
    if question.size and "the" in question.words[:3]:
        return {question.size: 1.0}
    numbers = english().spelt_numbers
    nouns = [re.escape(k.word) for k in question.keywords if k.stem == question.focus]
    # "Four rocky planets" and "two of the planets" do not say how many planets there are.
    between = "|".join(re.escape(stem) for stem in sorted(question.content | english().neutral))
    pattern = re.compile(
        rf"\b({'|'.join(numbers)}|\d\d?) (?:(?:{between})\w* ){{0,2}}{''.join(nouns)}\b", re.I
    )
    counts = Counter(
        numbers.get(word.lower()) or (int(word) if word.isdecimal() else 0)
        for passage in passages[:10]
        for word in (pattern.findall(passage.text) if nouns else ())
    )
    return {size: count / counts.total() for size, count in counts.items()}
