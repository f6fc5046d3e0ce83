"""Entity types against DBpedia's, and the graph CRF against classifiers without edges.

    python -m benchmarks ner.entity_types KB [--lists]

If KB does not exist, Linked is built there with the test titles held out. `--lists` needs
scikit-learn. Its labels are the types of articles; the pages and the articles that list them
are both split between training and test.
"""

import argparse
import gzip
import itertools
from pathlib import Path

import numpy as np

import wikisense
from benchmarks.timing import data_folder
from wikisense.ml.graph_crf import fit_graph_crf, propagate
from wikisense.ner.entity_types.evaluation import evaluate_types
from wikisense.ner.entity_types.list_graph import EDGE_KINDS, Entries, as_matrix, common_features
from wikisense.ner.entity_types.list_stage import example_codes, typed_entries
from wikisense.ner.layout import sampled_shards
from wikisense.store.generation import Store
from wikisense.store.types import labels_of

LINKED = ("enwiki-2013-crawl", "enwiki-2006-enwik8")


def test_titles() -> dict[str, str]:
    path = data_folder() / "eval/entity-typing/dbpedia-types/titles.tsv.gz"
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        rows = [line.split("\t") for line in lines][1:]
    return {title: label.replace("NON", "NONE") for title, label, _ in rows}


def build(folder: Path, titles: dict[str, str]) -> None:
    """Twice, since a title that has no page would be looked for as a text."""
    sources = [data_folder() / "wiki" / name / "*.bz2" for name in LINKED]
    store = wikisense.build(sources, folder, partial=True, stages=["pages"]).store
    held = [title for title in titles if 0 <= store.find_title(title) < store.pages.article_count]
    wikisense.build(sources, folder, partial=True, holdout=held, stages=["types"])


def compare_types(store: Store, titles: dict[str, str]) -> None:
    for method in ("rules", "classifier"):
        report = evaluate_types(store, titles, method)
        for pages, scores in (("articles", report.articles), ("outside", report.outside)):
            each = "  ".join(f"{score.label} {score.f1:.3f}" for score in scores[1:])
            print(f"{method:11}{pages:9}{scores[0].count:7,}  accuracy {scores[0].f1:.3f}  {each}")
    print(f"Test articles that were not held out: {report.not_held_out}")


def compare_lists(store: Store) -> None:
    from sklearn.svm import LinearSVC

    codes, shape = example_codes(store), (len(EDGE_KINDS), len(labels_of(store)) + 1)
    entries = Entries.joined([typed_entries(s, store, codes) for s in sampled_shards(store)])
    is_test_page, is_test_article = np.random.default_rng(0).random((2, len(codes))) < 0.5
    train = entries.where(~is_test_page[entries.pages] & ~is_test_article[entries.articles])
    test = entries.where(is_test_page[entries.pages] & is_test_article[entries.articles])
    known = common_features(train.features)
    inputs, asked = as_matrix(train.features, known), as_matrix(test.features, known)
    wanted = codes[test.pages]
    print(f"\n{len(train.pages):,} entries to train on, {len(wanted):,} to test on")

    def report(name: str, found: np.ndarray) -> None:
        right = ((found == wanted) & (wanted > 0)).sum()
        f1 = 2 * right / ((found > 0).sum() + (wanted > 0).sum())
        print(f"{name:28} accuracy {(found == wanted).mean():.3f}  F1 of names {f1:.3f}")

    report("SVM", LinearSVC(C=0.1, random_state=0).fit(inputs, codes[train.pages]).predict(asked))
    for count in range(len(EDGE_KINDS) + 1):
        for kinds in itertools.combinations(range(len(EDGE_KINDS)), count):
            edges = [e.where(np.isin(e.kinds, kinds)) for e in (train.edges(), test.edges())]
            model = fit_graph_crf(inputs, edges[0], codes[train.pages], shape)
            beliefs = propagate(asked @ model.weights, edges[1], model.pairs)
            name = " + ".join(EDGE_KINDS[kind] for kind in kinds) or "MaxEnt"
            report(name, beliefs.nodes.argmax(axis=1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb", type=Path)
    parser.add_argument("--lists", action="store_true", help="compare the list models instead")
    arguments = parser.parse_args()
    if not arguments.kb.exists():
        build(arguments.kb, test_titles())
    store = wikisense.open(arguments.kb).store
    if arguments.lists:
        compare_lists(store)
    else:
        compare_types(store, test_titles())


if __name__ == "__main__":
    main()
