"""Fits the linker's models. Each later model learns from articles that the earlier never saw."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import (
    ABSENT,
    F32,
    I64,
    U8,
    Array,
    Bools,
    offsets_of,
    rows_of,
    split_evenly,
)
from wikisense._core.csr import Csr
from wikisense.linking import ranker as scoring
from wikisense.linking.baselines import pairwise, taxonomy_svm
from wikisense.linking.enriching import LEAST_LINK_WORTHINESS
from wikisense.linking.features import collocations, context_entities, similarity
from wikisense.linking.features.table import (
    BEST_CANDIDATE_FEATURES,
    CANDIDATE_FEATURES,
    MENTION_FEATURES,
    NAME_FEATURES,
)
from wikisense.linking.mentions.arrays import FOUND, GIVEN
from wikisense.linking.models import NO_TREES, LinearModels, LinkerModels
from wikisense.linking.training.examples import (
    CALIBRATING,
    ENRICHING,
    NAMING,
    RANKING,
    UNLINKED,
    WHOLE,
    Examples,
    ExampleTask,
)
from wikisense.linking.training.name_examples import NameExamples
from wikisense.linking.training.pieces import ARTICLE_WORDS
from wikisense.ml.gbdt import Trees
from wikisense.ml.gbdt_training import FEWEST_EXAMPLES, Shape, fit_classifier, fit_ranker
from wikisense.ml.groups import group_best, logit
from wikisense.ml.logistic import fit_logistic
from wikisense.store.generation import Store

_WORDS = {RANKING: 1_000_000, CALIBRATING: 350_000, ENRICHING: 250_000, NAMING: 550_000}
_TASK_WORDS = 40_000
_RANKER = Shape(trees=120, depth=5, learning_rate=0.15)
_CONFIDENCE = Shape(trees=70, depth=4, learning_rate=0.1)
_DETECTOR = Shape(trees=60, depth=5, learning_rate=0.2)
_BOUNDARY = Shape(trees=50, depth=4, learning_rate=0.15)
_NAMES = Shape(trees=80, depth=4, learning_rate=0.12)
_SVM_PASSES = 2
# Evidence for a page never lowers the confidence of `link`. Free trees learn accidents of the
# wiki's prose, which do not hold in users' texts.
_EVIDENCE = {
    *("log_prior", "relative_prior", "name_share_of_inlinks", "inlinks", "inlinks_share"),
    *("links_as_spelt", "links_as_spelt_share", "links_same_case_share"),
    *("support", "title_nearness", "title_rarest_nearby", "best_share", "best_score"),
    *("labels_agree", "tagger_probability", "is_spelt_out"),
    *similarity.FIT,
    *context_entities.NAMES,
    *collocations.NAMES,
} - {"entity_weight", "sampled_links", "sampled_phrase_links"}
_DOUBTS = {"second_share", "namesake_odds"}
_CURVE_POINTS = 1000


class TrainingSet(NamedTuple):
    features: F32
    of_mentions: F32
    offsets: I64
    roles: U8
    labels: Bools
    extents: U8

    @classmethod
    def joined(cls, parts: list["TrainingSet"]) -> "TrainingSet":
        features, of_mentions, offsets, *others = zip(*parts, strict=True)
        lengths = np.concatenate(list(map(np.diff, offsets)))
        matrices = np.concatenate(features, 1), np.concatenate(of_mentions, 1)
        return cls(*matrices, offsets_of(lengths), *map(np.concatenate, others))

    def take(self, chosen: Bools) -> "TrainingSet":
        entries, offsets = chosen[rows_of(self.offsets)], offsets_of(np.diff(self.offsets)[chosen])
        matrices = self.features[:, entries], self.of_mentions[:, chosen]
        return TrainingSet(
            *matrices, offsets, self.roles[chosen], self.labels[entries], self.extents[chosen]
        )

    @property
    def inputs(self) -> tuple[F32, F32, I64]:
        return self.features, self.of_mentions, self.offsets


_NOTHING = TrainingSet(
    np.zeros((len(CANDIDATE_FEATURES.names), 0), np.float32),
    np.zeros((len(MENTION_FEATURES.names), 0), np.float32),
    np.zeros(1, np.int64),
    np.zeros(0, np.uint8),
    np.zeros(0, np.bool_),
    np.zeros(0, np.uint8),
)


def tasks_of(store: Store) -> list[ExampleTask]:
    """A sample of the articles that have links. A small wiki's are shared out in proportion."""
    articles = store.pages.articles
    usable = np.flatnonzero(
        store.counted & (articles.flags == 0) & (store.links.outgoing.lengths > 0)
    )
    usable = np.random.default_rng(0).permutation(usable)
    words = offsets_of(np.minimum(store.terms.article_lengths[usable], ARTICLE_WORDS))
    wanted = np.array([_WORDS[p] * (p != NAMING or store.has("tagger")) for p in _WORDS])
    shares = offsets_of(wanted) * min(words[-1] / wanted.sum(), 1)
    # Rounding can put the last share just past the last word.
    bounds = np.searchsorted(words, np.minimum(shares, words[-1]))
    return [
        ExampleTask(purpose, number, usable[start + shard.start : start + shard.stop].tolist())
        for purpose, start, stop in zip(_WORDS, bounds, bounds[1:], strict=False)
        for number, shard in enumerate(split_evenly(words[start : stop + 1], _TASK_WORDS))
    ]


def samples_of(
    examples: Iterable[tuple[ExampleTask, Examples | None]],
    topics: Csr,
    weights: taxonomy_svm.SvmWeights,
) -> dict[int, TrainingSet]:
    """Trains the SVM's `weights` on the way."""
    parts: dict[int, list[TrainingSet]] = {purpose: [] for purpose in _WORDS}
    for task, some in examples:
        if some is not None:
            offsets = some.queries.offsets
            parts[task.purpose].append(
                TrainingSet(
                    some.features, some.of_mentions, offsets, some.roles, some.labels, some.extents
                )
            )
            if task.purpose == RANKING:
                _train_svm(weights, topics, some)
    return {purpose: TrainingSet.joined(parts.pop(purpose) or [_NOTHING]) for purpose in _WORDS}


def _train_svm(weights: taxonomy_svm.SvmWeights, topics: Csr, examples: Examples) -> None:
    """As in the paper, it learns from candidates that have an article."""
    queries = examples.queries
    answers = group_best(examples.labels, queries.offsets)
    has_answer = examples.labels[answers]
    has_article = queries.articles != ABSENT
    any_has_article = np.logical_or.reduceat(has_article, queries.offsets[:-1])
    usable = np.flatnonzero(np.where(has_answer, has_article[answers], any_has_article))
    asked = np.tile(np.random.default_rng(0).permutation(usable), _SVM_PASSES)
    taxonomy_svm.learn(
        weights, topics, queries, asked, np.where(has_answer, answers, ABSENT)[asked]
    )


def fit_models(
    samples: dict[int, TrainingSet], svm_weights: taxonomy_svm.SvmWeights
) -> LinkerModels:
    ranking, judging = samples[RANKING], samples[CALIBRATING]
    answerable = np.bincount(rows_of(ranking.offsets), ranking.labels) > 0
    ranking = ranking.take(answerable & (np.diff(ranking.offsets) > 1))
    start = scoring.starting_scores(ranking.features)
    ranker = fit_ranker(ranking.features, ranking.labels, ranking.offsets, start, _RANKER)

    links, found = judging.take(judging.roles == GIVEN), judging.take(judging.roles == FOUND)
    ranked = scoring.ranked(*links.inputs, ranker)
    judged = ranked.features, links.labels[ranked.best], ranked.starting_confidence, _CONFIDENCE
    confidence = fit_classifier(*judged)
    steady = fit_classifier(*judged, _slopes(BEST_CANDIDATE_FEATURES))
    ranked = scoring.ranked(*found.inputs, ranker)
    detector = fit_classifier(
        ranked.features, found.labels[ranked.best], ranked.starting_link_worthiness, _DETECTOR
    )

    is_told = (found.extents != UNLINKED) & (ranked.feature("is_name") > 0)
    are_whole = (found.extents == WHOLE)[is_told]
    boundary = fit_classifier(
        ranked.features[:, is_told], are_whole, scoring.STARTING_BOUNDARY, _BOUNDARY
    )

    weights = _fit_pairwise(ranking)
    ranked = pairwise.pairwise_ranked(*links.inputs, weights)
    features = pairwise.confidence_features(ranked)
    sureness = fit_logistic(features, links.labels[ranked.best], np.eye(len(features))[0])
    linear = LinearModels(weights, sureness)
    return LinkerModels(
        ranker, confidence, steady, boundary, detector, NO_TREES, linear, svm_weights, True
    )


def fit_names(examples: Iterable[NameExamples | None], models: LinkerModels) -> Trees:
    """Trees that correct the confidence in a name that `link` found."""
    features, labels, starts = [], [], []
    for inputs, are_right, are_labelled in filter(None, examples):
        found = inputs.ranked(models.ranker)
        features.append(inputs.of_best(found)[:, are_labelled])
        labels.append(are_right[found.best][are_labelled])
        starts.append(logit(scoring.judged(found, models.for_found).confidences)[are_labelled])
    if not labels:
        return NO_TREES
    return fit_classifier(
        np.concatenate(features, 1),
        np.concatenate(labels),
        np.concatenate(starts),
        _NAMES,
        _slopes([*BEST_CANDIDATE_FEATURES, *NAME_FEATURES.names]),
    )


def _slopes(names: list[str]) -> list[int]:
    return [(name.removesuffix("_gap") in _EVIDENCE) - (name in _DOUBTS) for name in names]


def _fit_pairwise(sample: TrainingSet) -> F32:
    """Logistic regression on the differences between the right candidate and each wrong one."""
    features = sample.features[pairwise.PAIRWISE_ROWS]
    right = np.repeat(np.flatnonzero(sample.labels), np.diff(sample.offsets))
    differences = (features[:, right] - features)[:, ~sample.labels]
    prior_alone = np.array(pairwise.PAIRWISE_FEATURES) == "log_prior"
    return fit_logistic(differences, np.ones(differences.shape[1], np.bool_), prior_alone * 1.0)


def precision_curves(sample: TrainingSet, models: LinkerModels) -> Iterator[tuple[str, F32]]:
    """For each method of `enrich`, the precision on hidden links at each confidence."""
    for method, judge in (
        ("full", scoring.full_predictions),
        ("3w", pairwise.pairwise_predictions),
    ):
        predictions = judge(*sample.inputs, models)
        proposed = predictions.link_worthiness >= LEAST_LINK_WORTHINESS[method]
        yield (
            method,
            _curve(
                predictions.found_confidences[proposed], sample.labels[predictions.best][proposed]
            ),
        )


def _curve(confidences: Array, are_right: Bools) -> F32:
    """With too few links to measure, a confidence is taken at its word."""
    if len(confidences) < FEWEST_EXAMPLES:
        return np.repeat(np.linspace(1, 0, _CURVE_POINTS + 1, dtype=np.float32), 2).reshape(-1, 2)
    order = np.argsort(-confidences, stable=True)
    # One error more than was seen, so that a few lucky links promise nothing.
    precisions = np.cumsum(are_right[order]) / np.arange(2, len(order) + 2)
    points = np.linspace(0, len(order) - 1, _CURVE_POINTS).astype(np.int64)
    return np.column_stack([confidences[order], precisions])[points].astype(np.float32)
