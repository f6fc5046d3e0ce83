"""The classifier that types an article by its title and content."""

import numpy as np

from wikisense._core.arrays import ABSENT, F32, F64, I32, Array, Bools
from wikisense.building.workspace import Workspace
from wikisense.ml.linear_crf import Dropout, fit_classifier, probabilities, scores_of
from wikisense.ner.entity_types.features import (
    Titles,
    describe_contents,
)
from wikisense.ner.entity_types.votes import settled
from wikisense.ner.layout import sampled_shards
from wikisense.ner.rules import Rules
from wikisense.store.pages import DISAMBIGUATION
from wikisense.store.types import CERTAIN, COMMON, PageTypes

MOST_EXAMPLES = 300_000
# What a vote adds to a classifier's score.
VOTE_WORTH, _NAME_WORTH = 1.0, 1.0
# Dropout hides features in training. With all of them present, the scores are too sure.
_TEMPERING = 0.5
_IMPERSONAL_PENALTY = 6.0


def best_types(scores: Array) -> PageTypes:
    """Each row's highest-scoring type, with its probability."""
    confidences = probabilities(scores).max(axis=1) * CERTAIN
    return PageTypes(scores.argmax(axis=1).astype(np.uint8), confidences.astype(np.uint8))


def article_scores(work: Workspace, rules: Rules, titles: Titles, voted: F32) -> tuple[F32, F32]:
    """Each article's scores, and its votes with those of its infobox added."""
    store, shards = work.store, sampled_shards(work.store)
    saved = list(work.map_saved("articles", describe_contents, shards, store, rules))
    voted = voted + np.concatenate([each.load().votes for each in saved])
    can_teach = store.counted & (store.pages.articles.flags & DISAMBIGUATION == 0)
    codes = _with_negative_examples(settled(voted), ~voted.any(axis=1), can_teach)
    is_example = (codes != ABSENT) & can_teach
    is_example &= draws(len(codes)) * is_example.sum() < MOST_EXAMPLES

    def features(number: int) -> I32:
        shard = shards[number]
        return np.hstack([titles.features[shard.start : shard.stop], *saved[number].load()[:3]])

    examples = [features(n)[is_example[s.start : s.stop]] for n, s in enumerate(shards)]
    # The rules read titles, categories and infoboxes. Hiding those teaches the rest.
    widths = [titles.features.shape[1], *(view.shape[1] for view in saved[0].load()[:3])]
    dropout = Dropout.of(*zip(widths, (0.4, 0.6, 0.4, 0.15), strict=True))
    labels = codes[is_example].astype(np.uint8)
    weights = fit_classifier(np.concatenate(examples), labels, voted.shape[1], dropout, 8)
    scores = [scores_of(weights, features(n)).astype(np.float32) for n in range(len(shards))]
    total = _TEMPERING * np.concatenate(scores) + VOTE_WORTH * voted
    # The rules find most common concepts, but far from all kinds of names.
    total[:, COMMON] -= _NAME_WORTH * titles.is_name[: len(total)] * ("MISC" in rules.labels)
    rule_out_people(total, titles, rules)
    return total, voted


def _with_negative_examples(codes: I32, is_unruled: Bools, can_teach: Bools) -> I32:
    """Where the rules find few common concepts, pages that no rule fits stand in for them."""
    missing = (codes[can_teach] > COMMON).sum() / 4 - (codes[can_teach] == COMMON).sum()
    is_chosen = is_unruled & (draws(len(codes)) * (is_unruled & can_teach).sum() < missing)
    return np.where(is_chosen, np.int32(COMMON), codes)


def rule_out_people(scores: Array, titles: Titles, rules: Rules) -> None:
    if (person := rules.code("PER")) != ABSENT:
        scores[titles.is_impersonal[: len(scores)], person] -= _IMPERSONAL_PENALTY


def draws(count: int) -> F64:
    return np.random.default_rng(0).random(count)
