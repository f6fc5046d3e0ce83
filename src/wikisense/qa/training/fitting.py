"""Fits each part of the model to labelled examples."""

from collections.abc import Iterable, Sequence

import numpy as np

from wikisense._core.arrays import Array, offsets_of
from wikisense.ml.logistic import fit_logistic
from wikisense.ml.metrics import precision_recall_f1
from wikisense.ml.network import Network
from wikisense.ml.network_training import Group, Settings, fit_network
from wikisense.ml.softmax_ranker import fit_softmax_ranker
from wikisense.qa.evaluation.datasets import KeyedQuestion
from wikisense.qa.factoids.ranking import Hypothesis
from wikisense.qa.model import feature_matrix
from wikisense.qa.results import Answer
from wikisense.qa.training.examples import FactoidExample, Labelled, ListExample, is_right

_LIST_PENALTY = 0.7
# A slice of a wiki has only part of most categories, which would teach too little trust in them.
_LIST_PRIOR = {"fit": 2.0, "named_as_asked": 2.0, "lacks_modifier": -2.0}
# How much a question of each set counts, where that is not 1.
_WORTH = {"nq": 0.5, "xquad": 0.5, "cmu": 0.7}
_PREMISE_WORTH = _WORTH | {"unanswerable-paragraph": 0.5, "unanswerable-sentence": 0.6}
_PREMISE_WORTH |= {"trec": 3.0, "facts": 2.0, "unanswerable": 3.0}
_RANKER = Settings(is_ranker=True, hidden=32, members=6, epochs=12, dropout=0.25)
_CONFIDENCE = Settings(is_ranker=False, hidden=8, members=2, epochs=7, dropout=0.1, decay=1.0)
_PREMISE = Settings(is_ranker=False, hidden=16, members=3, epochs=20, dropout=0.3, decay=1.0)
# The ranker sees each question's hardest mentions, some at random, and its best right ones.
_HARDEST, _AT_RANDOM, _RIGHT = 45, 10, 3
_ANSWERS_RATED = 6
# These sets are harder or easier than users' questions. A feature marks them in training alone.
_MARKED = ("nq", "trivia", "everyday")

Ranked = list[tuple[FactoidExample, list[Hypothesis]]]


def ranker_groups(examples: Sequence[FactoidExample]) -> dict[int, Group]:
    """By its place, each example that has a right mention. A quick ranker finds the hard ones."""
    chance = np.random.default_rng(0)
    useful = {at: example for at, example in enumerate(examples) if example.labels.any()}

    def sample(example: FactoidExample, count: int) -> Array:
        is_drawn: Array = chance.random(len(example.labels)) < count / len(example.labels)
        return is_drawn

    samples = [_mentions(own, own.labels | sample(own, _HARDEST)) for own in useful.values()]
    quick, groups = fit_network(samples, Settings(True, hidden=8, members=1, epochs=2)), {}
    for at, example in useful.items():
        table, is_kept = example.table, sample(example, _AT_RANDOM)
        order = np.argsort(-quick.scores(table.names, table.values, table.question_features))
        is_kept[order[:_HARDEST]] = is_kept[order[example.labels[order]][:_RIGHT]] = True
        groups[at] = _mentions(example, is_kept)
    return groups


def fit_mention_ranker(groups: Sequence[Group], members: int = _RANKER.members) -> Network:
    return fit_network(groups, _RANKER._replace(members=members))


def fit_factoid_confidence(ranked: Ranked) -> Network:
    """Without the questions that were made to mislead, which the premise is judged for."""
    groups = []
    for (source, key, *_), found in ranked:
        if source not in ("unanswerable", "unanswerable-sentence"):
            mark = {f"in_set_{source}": 1.0} if source in _MARKED else {}
            best = found[:_ANSWERS_RATED]
            labels = [is_right(key, own.text) for own in best]
            groups.append(_answers([own.features | mark for own in best], labels, 1.0))
    return fit_network(groups, _CONFIDENCE)


def fit_premise(ranked: Ranked) -> Network:
    """Tells the best answer, where it is right, from the best for a question that has none."""
    groups = []
    for (source, key, *_), (best, *_) in ranked:
        has_answer = not source.startswith("unanswerable")
        if not has_answer or is_right(key, best.text):
            groups.append(_answers([best.features], [has_answer], _PREMISE_WORTH.get(source, 1.0)))
    return fit_network(groups, _PREMISE)


def _mentions(example: FactoidExample, is_kept: Array) -> Group:
    source, _, table, labels = example
    shared = np.array(list(table.question_features.values()), np.float32)
    values = np.vstack([table.values[:, is_kept], np.repeat(shared[:, None], is_kept.sum(), 1)])
    names = [*table.names, *table.question_features]
    return Group(names, values, labels[is_kept], _WORTH.get(source, 1.0))


def _answers(rows: list[dict[str, float]], labels: list[bool], weight: float) -> Group:
    return Group(list(rows[0]), feature_matrix(rows, list(rows[0])), np.array(labels), weight)


def fit_list_ranker(examples: Sequence[ListExample]) -> dict[str, float]:
    """The groups within 0.05 of a question's best F1 are right, if that is at least 0.6."""
    rows, labels = [], []
    for _, key, candidates in examples:
        scores = np.array([list_f1(key, group.items) for group in candidates.groups])
        if scores.max(initial=0) >= 0.6:
            rows += [group.features for group in candidates.groups]
            labels.append(scores >= scores.max() - 0.05)
    names = sorted({name for row in rows for name in row} | _LIST_PRIOR.keys())
    fitted = fit_softmax_ranker(
        feature_matrix(rows, names).T,
        np.concatenate(labels),
        offsets_of(np.array([len(own) for own in labels])),
        start=np.array([_LIST_PRIOR.get(name, 0.0) for name in names]),
        penalty=_LIST_PENALTY,
    )
    return _named(names, fitted)


def fit_confidence(examples: Labelled) -> dict[str, float]:
    """A logistic model of being right."""
    rows = [features | {"bias": 1.0} for features, _ in examples]
    names = sorted({name for row in rows for name in row})
    labels = np.array([label for _, label in examples])
    return _named(names, fit_logistic(feature_matrix(rows, names), labels, np.zeros(len(names))))


def list_f1(key: KeyedQuestion, items: Iterable[Answer]) -> float:
    matches = [key.matched(item.text) for item in items][:20]
    wanted = len(key.patterns or key.answers)
    return precision_recall_f1(wanted, len(matches), len(set(matches) - {None}))[2]


def _named(names: list[str], weights: Array) -> dict[str, float]:
    return {name: round(w, 3) for name, w in zip(names, weights.tolist(), strict=True)}
