"""The steps of training: which questions each part is fitted on, and how well it then does."""

import json
from collections import Counter
from collections.abc import Sequence
from importlib import resources
from pathlib import Path

import numpy as np

from wikisense._core.arrays import Array
from wikisense.ml.groups import sigmoid
from wikisense.qa.asking import Asker
from wikisense.qa.evaluation.fact_questions import RANKER, fact_questions
from wikisense.qa.evaluation.sets import cmu_documents, question_set
from wikisense.qa.factoids.abstention import answer_logits, premise_chance
from wikisense.qa.factoids.ranking import Hypothesis
from wikisense.qa.model import AnswerModel, Weights, shipped_model
from wikisense.qa.question import QuestionKind
from wikisense.qa.training import examples as make
from wikisense.qa.training import fitting
from wikisense.qa.training.examples import FOLDS, FactoidExample, ListExample, fold_of, is_right
from wikisense.qa.training.wordings import learn_wordings
from wikisense.store.generation import Store

_FACT_QUESTIONS, _LINKS = 400, 500
# The pretrained models are slow, and their weights few. They read every nth question of a set.
_NEURAL_STEPS = {"trec": 4, "everyday": 12, "unanswerable": 15}
_THRESHOLDS = (-1, 0, 0.4, 0.5, 0.6, 0.7, 0.8)

# Each question's answers, and their logits from a model that was fitted without it.
Unseen = dict[str, tuple[list[Hypothesis], Array]]


def train(simple: Store, linked: Store, data: Path, *, neural: bool = False) -> None:
    model = shipped_model()._replace(wordings=learn_wordings(linked))
    askers = Asker(simple, model=model), Asker(linked, model=model)
    model, unseen = fit_factoids(gather_factoids(*askers, data), model)
    model = fit_lists(gather_lists(*askers, data), model)
    model = _with(model, **fit_other_confidences(*askers, data))
    if neural:
        model = _with(model, neural_confidence=fit_neural(askers[0], unseen, data))
    save(model)


def gather_factoids(simple: Asker, linked: Asker, data: Path) -> list[FactoidExample]:
    names = ("trec", "everyday", "unanswerable", "cmu")
    sets = {name: (simple, question_set(name, data)) for name in names}
    sets["nq"] = simple, question_set("nq", data)[::2]
    sets["facts"] = linked, fact_questions(linked.knowledge.store, RANKER, _FACT_QUESTIONS)
    documents, found = cmu_documents(data), list[FactoidExample]()
    for name, (asker, keys) in sets.items():
        contexts = make.contexts(asker, keys, documents, QuestionKind.FACTOID)
        found += make.factoid_examples(name, asker, contexts)
    return found


def fit_factoids(
    examples: Sequence[FactoidExample], model: AnswerModel
) -> tuple[AnswerModel, Unseen]:
    """The second stage learns from rankers that did not see its questions."""
    ranked: fitting.Ranked = []
    for fold in range(FOLDS):
        others = [example for example in examples if fold_of(example.key) != fold]
        own = _with_ranker(model, fitting.fit_mention_ranker(others))
        ranked += [(e, e.table.hypotheses(own)) for e in examples if fold_of(e.key) == fold]
    unseen = cross_validate(ranked, model)
    model = _with_ranker(model, fitting.fit_mention_ranker(examples))
    return _with_second_stage(ranked, model), unseen


def cross_validate(ranked: fitting.Ranked, model: AnswerModel) -> Unseen:
    """Prints, for each set and `LEAST_PREMISE`, how many are answered rightly, and at all."""
    unseen: Unseen = {}
    firsts: dict[str, list[tuple[float, float, bool]]] = {}
    for fold in range(FOLDS):
        others = [pair for pair in ranked if fold_of(pair[0].key) != fold]
        own = _with_second_stage(others, model)
        for (source, key, *_), found in ranked:
            if fold_of(key) == fold:
                logits = answer_logits(own, found)
                confidence = float(sigmoid(logits.max()))
                premise = premise_chance(own, found, logits) if confidence >= 0.1 else -1
                first = confidence, premise, is_right(key, found[logits.argmax()].text)
                firsts.setdefault(source, []).append(first)
                if source in _NEURAL_STEPS:
                    unseen[key.question] = found, logits
    for source, pairs in sorted(firsts.items()):
        confidences, sure, right = np.array(pairs).T
        cells = (f"{t}: {right[sure >= t].sum():.0f}/{(sure >= t).sum()}" for t in _THRESHOLDS)
        print(f"{source:13} expected {confidences.sum():.0f}", *cells, sep="  ")
    return unseen


def fit_neural(simple: Asker, unseen: Unseen, data: Path) -> Weights:
    keys = [key for name, step in _NEURAL_STEPS.items() for key in question_set(name, data)[::step]]
    contexts = make.contexts(simple, keys, {}, QuestionKind.FACTOID)
    labelled = make.neural_examples(simple, contexts, unseen)
    return fitting.fit_confidence([example for own in labelled for example in own])


def gather_lists(simple: Asker, linked: Asker, data: Path) -> list[ListExample]:
    keys = question_set("lists", data)
    return [
        *make.list_examples("simple", simple, keys),
        *make.list_examples("linked", linked, keys),
    ]


def fit_lists(examples: Sequence[ListExample], model: AnswerModel) -> AnswerModel:
    """Items' confidences learn from rankers that did not see their questions."""
    items: make.Labelled = []
    sums = Counter[str]()
    for fold in range(FOLDS):
        others = [example for example in examples if fold_of(example.key) != fold]
        own = _with(model, list=fitting.fit_list_ranker(others))
        for source, key, candidates in examples:
            if fold_of(key) == fold:
                proposals = candidates.best(own)
                items += [(features, is_right(key, a.text)) for a, features in proposals[:20]]
                sums[source] += fitting.list_f1(key, [p.answer for p in proposals])  # type: ignore[assignment]
    for source, count in Counter(example.source for example in examples).items():
        print(f"lists on {source}: F1 {sums[source] / count:.3f} over {count}")
    ranker = fitting.fit_list_ranker(examples)
    return _with(model, list=ranker, item_confidence=fitting.fit_confidence(items))


def fit_other_confidences(simple: Asker, linked: Asker, data: Path) -> dict[str, Weights]:
    """Of answers from infoboxes, of definitions, and of sentences given as evidence."""
    short = [
        key for name in ("trec", "everyday", "unanswerable") for key in question_set(name, data)
    ]
    keys = [key for name in ("cmu", "trec", "nq") for key in question_set(name, data)]
    contexts = make.contexts(simple, keys, cmu_documents(data), QuestionKind.EVIDENCE)
    of_pages, of_sentences = make.definition_examples(linked, [simple, linked], _LINKS)
    labelled = {
        "infobox_confidence": make.infobox_examples(linked, short),
        "evidence_confidence": make.evidence_examples(contexts),
        "definition_confidence": of_pages,
        "sentence_confidence": of_sentences,
    }
    for name, own in labelled.items():
        print(f"{name}: {sum(right for _, right in own)} right of {len(own)}")
    return {name: fitting.fit_confidence(own) for name, own in labelled.items()}


def save(model: AnswerModel) -> None:
    folder = Path(str(resources.files("wikisense.qa"))) / "data"
    for name, value in (("weights", model.weights), ("wordings", model.wordings)):
        (folder / f"{name}.json").write_text(json.dumps(value, indent=1, sort_keys=True) + "\n")
    trees = {
        "names": model.tree_features,
        "features": model.trees.features.tolist(),
        "thresholds": model.trees.thresholds.astype(float).round(4).tolist(),
        "leaves": model.trees.leaves.astype(float).round(4).tolist(),
    }
    (folder / "trees.json").write_text(json.dumps(trees, separators=(",", ":")) + "\n")


def _with_second_stage(ranked: fitting.Ranked, model: AnswerModel) -> AnswerModel:
    model = fitting.fit_factoid_confidence(ranked, model)
    return _with(model, premise=fitting.fit_premise(ranked, model))


def _with(model: AnswerModel, **weights: Weights) -> AnswerModel:
    return model._replace(weights={**model.weights, **weights})


def _with_ranker(model: AnswerModel, weights: dict[str, dict[str, float]]) -> AnswerModel:
    others = {name: own for name, own in model.weights.items() if not name.endswith("mention")}
    return model._replace(weights=others | weights)
