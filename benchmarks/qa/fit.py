"""Fits the weights of `ask`, and writes them to src/wikisense/qa/data/weights.json.

    python -m benchmarks qa.fit SIMPLE_KB LINKED_KB [--neural]

It reads only development data: curated TREC's train split, NQ-open, the TREC lists of 2003 and
2004, and the CMU questions of 2008.
In the figures that it prints, the ranker is cross-validated.
`--neural` also fits how the pretrained models are weighed, which takes some minutes more.
"""

import json
import sys
from collections.abc import Iterator
from importlib import resources
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

import wikisense
from benchmarks.qa.datasets import DEVELOPMENT, documents, questions
from wikisense.ml.groups import group_shares, group_softmax
from wikisense.ml.logistic import fit_logistic
from wikisense.qa import definitions
from wikisense.qa.asking import Asker
from wikisense.qa.context import Reading
from wikisense.qa.evaluation.datasets import KeyedQuestion, plain_words
from wikisense.qa.factoids import Choice, Mentions, choose
from wikisense.qa.neural import Neural
from wikisense.qa.neural_fusion import reconsider
from wikisense.qa.question import Kind, analyse
from wikisense.qa.weights import Weights

WEIGHTS = Path(str(resources.files("wikisense.qa") / "data/weights.json"))
FOLDS = 4
# Priors: a weight for one answer type is held nearer to 0 than one for all.
SHARED_PENALTY, TYPED_PENALTY = 0.3, 2.0
SMALLEST_WEIGHT = 0.1
# NQ-open is eight times the size of the rest, and its questions are search queries.
WORTH = {"nq": 0.5}


class Example(NamedTuple):
    source: str
    fold: int
    key: KeyedQuestion
    reading: Reading
    mentions: Mentions
    labels: np.ndarray


Ranked = list[tuple[Example, list[Choice]]]


def is_right(key: KeyedQuestion, text: str) -> bool:
    """Keys that are not patterns may be longer or shorter than a right answer."""
    if key.patterns:
        return key.matched(text) is not None
    words = set(plain_words(text))
    for wanted in (set(plain_words(answer)) for answer in key.answers):
        is_nested = wanted <= words or words <= wanted
        if is_nested and 4 * len(words & wanted) >= len(words) + len(wanted) + 1:
            return True
    return False


def is_within(key: KeyedQuestion, text: str) -> bool:
    return any(answer.lower() in text.lower() for answer in key.answers)


def examples(source: str, asker: Asker, keys: list[KeyedQuestion]) -> Iterator[Example]:
    texts = documents() if keys[0].document else {}
    for key in keys:
        question = analyse(key.question, asker.library.store.alphabet)
        if question.kind == Kind.EVIDENCE or definitions.is_plain_subject(question):
            continue
        if not question.keywords:
            continue
        if key.document:
            reading = asker.read_text(question, texts[key.document])
        else:
            reading = asker.read_wiki(question, asker.naming.entities(question))
        if source == "nq" and not (reading and is_within(key, reading.text)):
            continue  # It has nothing to teach the ranker.
        if reading and (mentions := Mentions.of(reading, asker.classes)):
            labels = np.array([is_right(key, text) for text in mentions.found.texts])
            yield Example(source, key.line % FOLDS, key, reading, mentions, labels)


class Ranker:
    """Maximises the share of the softmax that falls on a question's right mentions."""

    def __init__(self, items: list[Example]) -> None:
        self.items = [item for item in items if item.labels.any()]
        self.columns: dict[tuple[str, str], int] = {}
        self.blocks = [self._block(item) for item in self.items]

    def _block(self, item: Example) -> tuple[np.ndarray, list[int]]:
        general, typed, own = item.mentions.general, item.mentions.typed, item.reading.question
        named = {("all", name): values for name, values in (general | typed).items()}
        named |= {(str(own.expected), name): values for name, values in typed.items()}
        places = [self.columns.setdefault(name, len(self.columns)) for name in named]
        return np.array(list(named.values()), np.float32).T, places

    def fit(self, left_out: int | None = None) -> dict[str, dict[str, float]]:
        chosen = [n for n, item in enumerate(self.items) if item.fold != left_out]
        features = sparse.vstack([self._rows(n) for n in chosen], "csr")
        labels = np.concatenate([self.items[n].labels for n in chosen])
        sizes = [len(self.items[n].labels) for n in chosen]
        offsets = np.cumsum([0, *sizes])
        worth = np.array([WORTH.get(self.items[n].source, 1.0) for n in chosen])
        prior = np.array([SHARED_PENALTY if p == "all" else TYPED_PENALTY for p, _ in self.columns])

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            shares = group_softmax(features @ weights.astype(np.float32), offsets)
            right = np.add.reduceat(shares * labels, offsets[:-1], dtype=np.float64)
            slopes = (shares - group_shares(shares * labels, offsets)) * np.repeat(worth, sizes)
            value = -worth @ np.log(right + 1e-30) + prior @ weights**2 / 2
            return value, features.T @ slopes.astype(np.float32) + prior * weights

        start = np.zeros(len(self.columns))
        fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 80}).x
        weights: dict[str, dict[str, float]] = {"all": {}}
        for (part, name), weight in zip(self.columns, fitted.tolist(), strict=True):
            if abs(weight) >= SMALLEST_WEIGHT:
                weights.setdefault(part, {})[name] = round(weight, 2)
        return weights

    def _rows(self, number: int) -> sparse.csr_array:
        values, places = self.blocks[number]
        own = sparse.csr_array(values)
        shape = len(values), len(self.columns)
        return sparse.csr_array((own.data, np.array(places)[own.indices], own.indptr), shape)


def supported(ranked: Ranked) -> Ranked:
    return [(item, [c for c in own if c.is_supported]) for item, own in ranked]


def fit_confidence(ranked: Ranked) -> dict[str, float]:
    rated = [(c, is_right(item.key, c.text)) for item, own in ranked for c in own]
    names = sorted({name for choice, _ in rated for name in choice.signs})
    signs = np.array([[choice.signs.get(name, 0.0) for choice, _ in rated] for name in names])
    fitted = fit_logistic(signs, np.array([right for _, right in rated]), np.zeros(len(names)))
    return {name: round(float(weight), 2) for name, weight in zip(names, fitted, strict=True)}


def report(ranked: Ranked, sizes: dict, weights: Weights, by: str = "") -> None:
    """Accuracy, and the share answered, at several thresholds of confidence."""
    for source, size in sizes.items():
        own = [(item, choices) for item, choices in ranked if item.source == source and choices]
        part = by or ("list_confidence" if source == "lists" else "confidence")
        firsts = [max(choices, key=lambda c: c.confidence(weights, part)) for _, choices in own]
        right = np.array([is_right(i.key, c.text) for (i, _), c in zip(own, firsts, strict=True)])
        sure = np.array([choice.confidence(weights, part) for choice in firsts])
        cells = (
            f"  {least}: {right[sure >= least].sum() / size:.3f}/{(sure >= least).sum() / size:.2f}"
            for least in (0, 0.05, 0.1, 0.15, 0.2, 0.5)
        )
        print(f"{source:8} expected {sure.sum() / size:.3f}", *cells)


def gather(simple: Asker, linked: Asker) -> tuple[list[Example], dict[str, int]]:
    """Linked is a slice, so it also shows what a question without an answer looks like."""
    sets = {name: (simple, questions(name)) for name in DEVELOPMENT}
    sets["linked"] = linked, questions("trec")
    items = [item for name, own in sets.items() for item in examples(name, *own)]
    return items, {name: len(keys) for name, (_, keys) in sets.items()}


def fit(items: list[Example], sizes: dict[str, int], neural: bool = False) -> dict:
    ranker = Ranker(items)
    folds = [ranker.fit(fold) for fold in range(FOLDS)]
    ranked = [(i, choose(i.reading, i.mentions, folds[i.fold])[:10]) for i in items]
    weights = json.loads(WEIGHTS.read_text())
    weights = ranker.fit() | {k: v for k, v in weights.items() if "neural" in k}
    for part, is_list in (("confidence", False), ("list_confidence", True)):
        # NQ-open's keys are of 2018 and strict, so many right answers would count as wrong.
        own = [pair for pair in supported(ranked) if (pair[0].source == "lists") == is_list]
        own = [pair for pair in own if pair[0].source != "nq"]
        weights[part] = fit_confidence(own)
    report(supported(ranked), sizes, weights)
    if neural:
        own = [(item, choices) for item, choices in ranked if item.source == "trec"]
        own = [(i, reconsider(i.reading, choices, Neural(), weights)) for i, choices in own]
        weights["neural_confidence"] = fit_confidence(own)
        report(own, {"trec": sizes["trec"]}, weights, "neural_confidence")
    return weights


def save(weights: dict) -> None:
    WEIGHTS.write_text(json.dumps(weights, indent=1, sort_keys=True) + "\n")


if __name__ == "__main__":
    askers = (Asker(wikisense.open(path).store) for path in sys.argv[1:3])
    save(fit(*gather(*askers), "--neural" in sys.argv))
