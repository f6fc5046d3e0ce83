"""The steps of training: which questions each part is fitted on, and how well it then does."""

import json
from collections.abc import Collection, Sequence
from importlib import resources
from pathlib import Path
from statistics import fmean

from wikisense.qa.asking import Asker
from wikisense.qa.evaluation.sets import documents, question_set
from wikisense.qa.model import AnswerModel, Weights, shipped_model
from wikisense.qa.question import QuestionKind
from wikisense.qa.training import examples as make
from wikisense.qa.training import factoids, fitting
from wikisense.qa.training.examples import FOLDS, ListExample, fold_of, is_right
from wikisense.qa.training.wordings import learn_wordings
from wikisense.store.generation import Store

# The parts that can be fitted alone. "neural" builds on "factoids", and so fits that too.
PARTS = ("factoids", "lists", "others", "neural")
_LINKS = 500


def train(simple: Store, linked: Store, data: Path, parts: Collection[str]) -> None:
    """Fits these parts, keeps the others, and saves the model."""
    model, unseen = shipped_model(), factoids.Unseen()
    if has_factoids := "factoids" in parts or "neural" in parts:
        model = model._replace(wordings=learn_wordings(linked))
    askers = Asker(simple, model=model), Asker(linked, model=model)
    if has_factoids:
        model, unseen = factoids.fit(factoids.gather(*askers, data), model)
        save(model)
    if "lists" in parts:
        save(model := fit_lists(gather_lists(*askers, data), model))
    if "others" in parts:
        save(model := model.with_weights(**fit_other_confidences(*askers, data)))
    if "neural" in parts:
        save(factoids.fit_neural(askers[0], unseen, data, model))


def gather_lists(simple: Asker, linked: Asker, data: Path) -> list[ListExample]:
    keys = question_set("lists", data)
    return [
        *make.list_examples("simple", simple, keys),
        *make.list_examples("linked", linked, keys[::2]),
        *make.list_examples("trec", simple, question_set("trec-lists", data)),
    ]


def fit_lists(examples: Sequence[ListExample], model: AnswerModel) -> AnswerModel:
    """Items' confidences learn from rankers that did not see their questions."""
    proposed = []
    for fold in range(FOLDS):
        others = [example for example in examples if fold_of(example.key) != fold]
        own = model.with_weights(list=fitting.fit_list_ranker(others))
        proposed += [(e, e.candidates.best(own)[:20]) for e in examples if fold_of(e.key) == fold]
    items = [(own, is_right(e.key, item.text)) for e, best in proposed for item, own in best]
    model = model.with_weights(
        list=fitting.fit_list_ranker(examples), item_confidence=fitting.fit_confidence(items)
    )
    for source in sorted({example.source for example in examples}):
        lists = [
            (e.key, model.rated("item_confidence", best))
            for e, best in proposed
            if e.source == source
        ]
        f1 = fmean(fitting.list_f1(key, answers) for key, answers in lists)
        right = sum(is_right(key, item.text) for key, answers in lists for item in answers)
        expected = sum(item.confidence for _, answers in lists for item in answers)
        print(f"lists of {source}: F1 {f1:.3f}; {right} items right, {expected:.0f} expected")
    return model


def fit_other_confidences(simple: Asker, linked: Asker, data: Path) -> dict[str, Weights]:
    """Of answers from infoboxes, of definitions, and of sentences given as evidence."""
    short = [
        key for name in ("trec", "everyday", "unanswerable") for key in question_set(name, data)
    ]
    keys = [key for name in ("cmu", "xquad", "trec", "nq") for key in question_set(name, data)]
    contexts = make.contexts(simple, keys, documents(data), QuestionKind.EVIDENCE)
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
    networks = {name: network.to_json() for name, network in model.networks.items()}
    (folder / "networks.json").write_text(json.dumps(networks, separators=(",", ":")) + "\n")
