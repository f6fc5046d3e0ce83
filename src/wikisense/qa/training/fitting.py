"""Fits each part of the model to labelled examples."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from wikisense._core.arrays import Array, offsets_of
from wikisense.ml.gbdt_training import Shape, fit_classifier
from wikisense.ml.logistic import fit_logistic
from wikisense.ml.metrics import precision_recall_f1
from wikisense.ml.softmax_ranker import fit_softmax_ranker
from wikisense.qa.evaluation.datasets import KeyedQuestion
from wikisense.qa.factoids.abstention import premise_inputs
from wikisense.qa.factoids.ranking import Hypothesis
from wikisense.qa.model import AnswerModel, feature_matrix
from wikisense.qa.results import Answer
from wikisense.qa.training.examples import FactoidExample, Labelled, ListExample, is_right

# Priors: a weight for one type of answer is held nearer to 0 than one for all.
_SHARED_PENALTY, _TYPED_PENALTY, _LIST_PENALTY = 0.3, 2.0, 0.7
# How much a question counts for the ranker. NQ-open is large, and made of search queries.
_WORTH = {"nq": 0.5, "facts": 0.5}
# Standardised features are scaled by this, so that the unit prior holds their weights firmly.
_PREMISE_SCALE = 0.2
_TREES = Shape(trees=220, depth=4, learning_rate=0.05)
# A slice of a wiki has only part of most categories, which would teach too little trust in them.
_LIST_PRIOR = {"fit": 2.0, "named_as_asked": 2.0}
# Marks the examples of a set that is harder or easier than users' questions, in training alone.
_SET_MARK = "in_set_"

Ranked = list[tuple[FactoidExample, list[Hypothesis]]]


def fit_mention_ranker(examples: Sequence[FactoidExample]) -> dict[str, dict[str, float]]:
    """The weights "mention" for all questions, and "date_mention" and so on for each type."""
    examples = [example for example in examples if example.labels.any()]
    columns: dict[tuple[str, str], int] = {}
    blocks, labels = [], []
    for _, _, table, right in examples:
        rows = [*range(len(table.names)), *map(table.names.index, table.typed)]
        names = [("mention", name) for name in table.names]
        names += [(f"{table.answer_type}_mention", name) for name in table.typed]
        places = np.array([columns.setdefault(name, len(columns)) for name in names])
        blocks.append((sparse.csr_array(table.values[rows].T), places))
        labels.append(right)
    features = sparse.vstack(
        [
            sparse.csr_array(
                (own.data, places[own.indices], own.indptr), (own.shape[0], len(columns))
            )
            for own, places in blocks
        ],
        "csr",
    )
    fitted = fit_softmax_ranker(
        features,
        np.concatenate(labels),
        offsets_of(np.array([len(own) for own in labels])),
        penalty=np.array(
            [_SHARED_PENALTY if part == "mention" else _TYPED_PENALTY for part, _ in columns]
        ),
        group_weights=np.array([_WORTH.get(example.source, 1.0) for example in examples]),
        steps=80,
    )
    weights: dict[str, dict[str, float]] = {}
    for (part, name), weight in zip(columns, fitted.tolist(), strict=True):
        if abs(weight) >= 0.05:
            weights.setdefault(part, {})[name] = round(weight, 2)
    return weights


def fit_factoid_confidence(ranked: Ranked, model: AnswerModel) -> AnswerModel:
    """A logistic model on the first stage's shares, and trees on all features to correct it."""
    rows = [own.features | _marks(example.source) for example, found in ranked for own in found]
    labels = np.array(
        [is_right(example.key, own.text) for example, found in ranked for own in found]
    )
    names = sorted({name for row in rows for name in row})
    matrix = feature_matrix(rows, names)
    # Standardised, so that the prior holds all weights alike, and firmly.
    scales = np.where(
        [name.startswith(_SET_MARK) for name in names], 1, 0.1 / (matrix.std(1) + 0.1)
    )
    scales[names.index("log_share")] = 1
    inputs = np.vstack([matrix * scales[:, None], np.full(len(rows), 3.0)])
    fitted = fit_logistic(inputs, labels, np.zeros(len(inputs)))
    weights = _named([*names, "bias"], fitted * np.append(scales, 3.0))
    kept = [at for at, name in enumerate(names) if not name.startswith(_SET_MARK)]
    trees = fit_classifier(matrix[kept], labels, fitted @ inputs, _TREES)
    return model._replace(
        weights={**model.weights, "factoid_confidence": weights},
        trees=trees,
        tree_features=[names[at] for at in kept],
    )


def fit_premise(ranked: Ranked, model: AnswerModel) -> dict[str, float]:
    """Tells right answers from the two best for each question that has none.

    Questions about one given text are left out, since all of those have an answer.
    """
    rows, labels = [], []
    for (source, key, *_), found in ranked:
        order = np.argsort(-model.factoid_logits([own.features for own in found]), stable=True)
        best = [found[at] for at in order.tolist()]
        if source == "unanswerable":
            chosen = best[:2]
        else:
            chosen = [own for own in best if source != "cmu" and is_right(key, own.text)][:1]
        rows += [premise_inputs(own.features) for own in chosen]
        labels += [source != "unanswerable"] * len(chosen)
    names = sorted({name for row in rows for name in row})
    matrix = feature_matrix(rows, names)
    means, scales = matrix.mean(1), _PREMISE_SCALE / (matrix.std(1) + 0.1)
    inputs = np.vstack([(matrix - means[:, None]) * scales[:, None], np.full(len(rows), 3.0)])
    fitted = fit_logistic(inputs, np.array(labels), np.zeros(len(inputs)))
    weights = fitted[:-1] * scales
    return _named([*names, "bias"], np.append(weights, 3 * fitted[-1] - weights @ means))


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


def _marks(source: str) -> dict[str, float]:
    return {_SET_MARK + source: 1.0} if source in ("nq", "cmu") else {}


def _named(names: list[str], weights: Array) -> dict[str, float]:
    pairs = zip(names, weights.tolist(), strict=True)
    return {name: round(w, 3) for name, w in pairs if not name.startswith(_SET_MARK)}
