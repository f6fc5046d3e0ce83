"""Fits the models of factoids. Each stage learns from stages that did not see its questions."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import Array
from wikisense.ml.groups import sigmoid
from wikisense.qa import neural_fusion
from wikisense.qa.asking import LEAST_CONFIDENCE, Asker
from wikisense.qa.evaluation.fact_questions import RANKER, fact_questions
from wikisense.qa.evaluation.sets import documents, question_set
from wikisense.qa.factoids.abstention import STRUCK, premise_logit, rated
from wikisense.qa.factoids.ranking import Hypothesis
from wikisense.qa.model import AnswerModel
from wikisense.qa.neural import Neural
from wikisense.qa.question import QuestionKind
from wikisense.qa.training import examples as make
from wikisense.qa.training import fitting
from wikisense.qa.training.examples import FOLDS, FactoidExample, fold_of, is_right

# Every nth question of each set is read. The pretrained models are slow, and their weights few.
_STEPS = {"trec": 1, "trivia": 1, "everyday": 1, "unanswerable": 1, "cmu": 1, "xquad": 2, "nq": 2}
_NEURAL_STEPS = {"trec": 2, "trivia": 20, "unanswerable": 6}
_FACT_QUESTIONS, _WITHOUT_ANSWER_STEP = 500, 6
_THRESHOLDS = (-1, -0.5, 0, 0.3, 0.6, 1, 1.5)


class FirstAnswer(NamedTuple):
    source: str
    is_right: bool
    confidence: float
    premise: float


# For each question, its answers, their logits and its premise's, by models fitted without it.
Unseen = dict[str, tuple[list[Hypothesis], Array, float]]


def gather(simple: Asker, linked: Asker, data: Path) -> list[FactoidExample]:
    sets = {name: (simple, question_set(name, data)[::step]) for name, step in _STEPS.items()}
    sets["facts"] = linked, fact_questions(linked.knowledge.store, RANKER, _FACT_QUESTIONS)
    texts, found = documents(data), list[FactoidExample]()
    for start, name, separator in ((1, "paragraph", "\n\n"), (3, "sentence", ". ")):
        keys = question_set("xquad", data)[start::_WITHOUT_ANSWER_STEP]
        lacking, cut = make.without_answers(keys, texts, separator)
        sets[f"unanswerable-{name}"] = simple, lacking
        texts |= cut
    for name, (asker, keys) in sets.items():
        contexts = make.contexts(asker, keys, texts, QuestionKind.FACTOID)
        found += make.factoid_examples(name, asker, contexts)
        print(f"{name}: read {len(keys)} questions", flush=True)
    return found


def fit(examples: Sequence[FactoidExample], model: AnswerModel) -> tuple[AnswerModel, Unseen]:
    groups, ranked = fitting.ranker_groups(examples), fitting.Ranked()
    for fold in range(FOLDS):
        others = [group for at, group in groups.items() if fold_of(examples[at].key) != fold]
        own = model._replace(networks={"mention": fitting.fit_mention_ranker(others, members=2)})
        held = (example for example in examples if fold_of(example.key) == fold)
        ranked += [(e, e.table.hypotheses(own, neural_fusion.HYPOTHESES)) for e in held]
    unseen = _cross_validate(ranked, model)
    networks = {"mention": fitting.fit_mention_ranker(list(groups.values()))}
    return _with_second_stage(ranked, model._replace(networks=networks)), unseen


def fit_neural(simple: Asker, unseen: Unseen, data: Path, model: AnswerModel) -> AnswerModel:
    """So few weights hardly learn their questions, so these figures are not cross-validated."""
    read = []
    for source, step in _NEURAL_STEPS.items():
        keys = [key for key in question_set(source, data)[::step] if key.question in unseen]
        for key, context in make.contexts(simple, keys, {}, QuestionKind.FACTOID):
            found, logits, premise = unseen[key.question]
            proposals = neural_fusion.proposals(context, found, logits, Neural(), None)
            read.append((source, key, proposals, premise))
    answers = [
        (features, is_right(key, answer.text))
        for source, key, proposals, _ in read
        for answer, features in proposals
        if source != "unanswerable"
    ]
    model = model.with_weights(neural_confidence=fitting.fit_confidence(answers))
    firsts, signs = [], []
    for source, key, proposals, premise in read:
        best = model.rated("neural_confidence", proposals)[0]
        firsts.append(FirstAnswer(source, is_right(key, best.text), best.confidence, premise))
        signs.append(neural_fusion.premise_features(model, proposals, premise))
    pairs = list(zip(signs, firsts, strict=True))
    labelled = [(own, a.is_right) for own, a in pairs if a.is_right or a.source == "unanswerable"]
    model = model.with_weights(neural_premise=fitting.fit_confidence(labelled))
    _report([first._replace(premise=model.logit("neural_premise", own)) for own, first in pairs])
    return model


def _cross_validate(ranked: fitting.Ranked, model: AnswerModel) -> Unseen:
    unseen: Unseen = {}
    firsts = []
    for fold in range(FOLDS):
        own = _with_second_stage([pair for pair in ranked if fold_of(pair[0].key) != fold], model)
        for (source, key, *_), hypotheses in ranked:
            if fold_of(key) == fold:
                found, logits = rated(own, hypotheses)
                premise, confidence = premise_logit(own, found), float(sigmoid(logits[0]))
                firsts.append(
                    FirstAnswer(source, is_right(key, found[0].text), confidence, premise)
                )
                if source in _NEURAL_STEPS:
                    unseen[key.question] = found, logits, premise
    _report(firsts)
    return unseen


def _with_second_stage(ranked: fitting.Ranked, model: AnswerModel) -> AnswerModel:
    factoid, premise = fitting.fit_factoid_confidence(ranked), fitting.fit_premise(ranked)
    return model._replace(networks={**model.networks, "factoid": factoid, "premise": premise})


def _report(firsts: list[FirstAnswer]) -> None:
    """For each set and each least premise, how many are answered rightly, and at all."""
    for source in sorted({first.source for first in firsts}):
        right, confidences, premises = np.array([a[1:] for a in firsts if a.source == source]).T
        premises[confidences < LEAST_CONFIDENCE] = STRUCK
        cells = [f"{t}: {right[premises >= t].sum():.0f}/{sum(premises >= t)}" for t in _THRESHOLDS]
        whole = f"{right.sum():.0f}/{len(right)}, expected {confidences.sum():.0f}"
        print(f"{source:23}{whole:24}", *cells, sep="  ", flush=True)
