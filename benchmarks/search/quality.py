"""MAP of the search methods on four collections, with `fused` tuned leave-one-collection-out.

    python -m benchmarks search.quality SIMPLE_KB

A setting's worth is its mean MAP, among those that are nowhere more than 2% below BM25.
"""

import itertools
import os
import sys
import tempfile
from pathlib import Path

import numpy as np

import wikisense
from wikisense.search.evaluation import DEPTH, Judged, paired_p_value, per_query
from wikisense.search.fused import Fused, Weights
from wikisense.search.index import Index

SETS = ("cranfield", "med", "cacm", "scifact")
METHODS = ("bm25", "tfidf", "sr-text", "sr-word", "bm25+sr-text", "bm25+sr-word")
GRID = {
    "rarity": (0.0, 0.25),
    "vectors": (0.0, 0.3),
    "pairs": (0.0, 0.3),
    "feedback": (3.0, 6.0, 12.0),
    "temperature": (0.1, 0.2),
}


def precisions(index: Index, judged: Judged, method: str | Weights) -> np.ndarray:
    """The average precision of each query."""
    if isinstance(method, Weights):
        index._searcher.fused, method = Fused(index._searcher.meaning, method), "fused"
    ranked = zip(judged.topics, index.rank(judged.topics.values(), DEPTH, method), strict=True)
    run = {topic: dict(zip(*hits, strict=True)) for topic, hits in ranked}
    return per_query(run, judged.grades, {"map": "AP"})["map"]


def main() -> None:
    wiki, root = wikisense.open(sys.argv[1]), Path(os.environ["WIKISENSE_DATA"], "eval/retrieval")
    grid = [Weights(**dict(zip(GRID, v, strict=True))) for v in itertools.product(*GRID.values())]
    ablations = {f"  without {n}": Weights()._replace(**{n: 0.0}) for n in list(GRID)[:4]}
    values: dict = {}
    for name in SETS:
        with tempfile.TemporaryDirectory() as folder:
            index, _ = Index.of_files(wiki.store, [root / name / "corpus.jsonl.gz"], folder)
            judged = Judged.of_folder(root / name)
            for method in dict.fromkeys([*METHODS, *grid, Weights(), *ablations.values()]):
                values.setdefault(method, []).append(precisions(index, judged, method))
    maps = {method: np.array([own.mean() for own in sets]) for method, sets in values.items()}

    def chosen(sets: np.ndarray) -> Weights:
        def worth(weights: Weights) -> tuple[bool, float]:
            return bool((maps[weights] >= 0.98 * maps["bm25"])[sets].all()), maps[weights][
                sets
            ].mean()

        return max(grid, key=worth)

    folds = [chosen(np.arange(len(SETS)) != out) for out in range(len(SETS))]
    rows = {method: maps[method] for method in METHODS}
    rows["fused, each set left out"] = np.array([maps[w][at] for at, w in enumerate(folds)])
    rows["fused, defaults (fit on all)"] = maps[Weights()]
    rows |= {label: maps[weights] for label, weights in ablations.items()}
    print(f"{'':30}" + "".join(f"{name:>10}" for name in (*SETS, "mean", "vs bm25", "vs tfidf")))
    for label, row in rows.items():
        gains = "".join(f"{row.mean() / maps[base].mean() - 1:+10.1%}" for base in METHODS[:2])
        print(f"{label:30}" + "".join(f"{value:10.4f}" for value in (*row, row.mean())) + gains)
    for at, weights in enumerate(folds):
        p_value = paired_p_value(values[weights][at] - values["bm25"][at])
        print(f"without {SETS[at]}: {weights}; against BM25, p = {p_value:.4f}")
    print(f"on all four: {chosen(np.ones(len(SETS), bool))}")


if __name__ == "__main__":
    main()
