"""English questions on Spanish paragraphs (XQuAD), and the tuning of search across languages.

    python -m benchmarks search.cross_lingual LINKED_KB SPANISH_KB [--tune]

`--tune` never reads XQuAD. It leaves aligned articles out of the bridge, and looks for each one's
Spanish opening by a dozen words from the English one.
"""

import sys
import tempfile

import numpy as np

import wikisense
from benchmarks.timing import data_folder
from wikisense._core.arrays import ABSENT
from wikisense.search.cross_lingual import CrossLingualSearch, CrossLingualWeights
from wikisense.search.evaluation import Judged, evaluate_retrieval
from wikisense.search.index import index_files

LEFT_OUT = 500
CHOICES = {
    "spelling": (0.0, 1.0),
    "usage": (0.0, 1.0),
    "sharpness": (0.5, 1.0, 2.0),
    "names": (0.0, 0.5, 1.0),
    "concepts": (0.0, 0.5, 1.0),
    "most_terms": (2, 4, 8),
}


def tune(english: wikisense.Wiki, spanish: wikisense.Wiki, folder: str) -> None:
    bridge, docs, topics = english.bridge(spanish), [], {}
    counterparts = bridge._counterparts
    for article in np.random.default_rng(0).permutation(np.flatnonzero(counterparts != ABSENT)):
        own, other = (
            wiki.page(wiki.store.pages.titles.strings.text(number)).text.split()
            for wiki, number in ((english, article), (spanish, counterparts[article]))
        )
        if min(len(own), len(other)) >= 120 and len(docs) < LEFT_OUT:
            # The first words are mostly the title, which would make it too easy.
            topics[str(article)] = " ".join(own[8:20])
            docs.append({"id": str(article), "text": " ".join(other[:120])})
            counterparts[article] = ABSENT
    index = spanish.index(docs, folder)
    judged = Judged("left out", topics, {key: {key: 1} for key in topics})
    across = index._searcher.across(bridge)
    varied = {"defaults": CrossLingualWeights()} | {
        f"{name}={value}": CrossLingualWeights()._replace(**{name: value})
        for name, values in CHOICES.items()
        for value in values
        if value != getattr(CrossLingualWeights(), name)
    }
    for label, weights in varied.items():
        other = CrossLingualSearch(index._searcher.index, bridge, weights)
        other.space, other._name_for = across.space, across._name_for
        index._searcher.across = lambda _, other=other: other
        report = next(evaluate_retrieval(index, judged, ["fused"], bridge=bridge))
        print(f"{label:16}{report.map:.4f}", flush=True)


def main() -> None:
    english, spanish = map(wikisense.open, sys.argv[1:3])
    with tempfile.TemporaryDirectory() as folder:
        if "--tune" in sys.argv:
            tune(english, spanish, folder)
            return
        sets = data_folder() / "eval/retrieval"
        index, _ = index_files(spanish, [sets / "xquad-es"], folder)
        judged, methods = (
            Judged.of_folder(sets / "xquad-en"),
            ["bm25", "sr-text", "sr-word", "fused"],
        )
        print(f"{'bm25, no bridge':16}{next(evaluate_retrieval(index, judged, ['bm25'])).map:.4f}")
        for report in evaluate_retrieval(index, judged, methods, bridge=english.bridge(spanish)):
            print(f"{report.method:16}{report.map:.4f}")


if __name__ == "__main__":
    main()
