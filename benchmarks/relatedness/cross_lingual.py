"""English against Spanish, by the concepts of aligned articles.

Usage: python -m benchmarks relatedness.cross_lingual ENGLISH_KB SPANISH_KB [ENCODER]
"""

import gzip
import itertools
import json
import sys

import numpy as np

import wikisense
from benchmarks.timing import data_folder
from wikisense.relatedness.evaluation.correlation import correlate
from wikisense.relatedness.evaluation.datasets import read_ratings


def paragraphs(lang: str) -> list[str]:
    with gzip.open(data_folder() / f"eval/retrieval/xquad-{lang}/corpus.jsonl.gz") as file:
        records = sorted(
            map(json.loads, file), key=lambda record: record.get("_id") or record["id"]
        )
    return [record["text"] for record in records]


def main() -> None:
    wiki = wikisense.open(sys.argv[1])
    if len(sys.argv) > 3:
        wiki = wiki.with_encoder(sys.argv[3])
    bridge = wiki.bridge(wikisense.open(sys.argv[2]))
    print(f"{len(bridge):,} aligned articles")
    english, spanish = paragraphs("en"), paragraphs("es")
    scores = bridge.relatedness_many(itertools.product(english, spanish)).reshape(len(english), -1)
    for name, axis in (("English to Spanish", 1), ("Spanish to English", 0)):
        found = np.mean(scores.argmax(axis) == np.arange(len(english)))
        print(f"XQuAD, {name}: the translation is first for {found:.3f} of {len(english)}")
    rated = read_ratings(data_folder() / "eval/word-relatedness/semeval17/en-es.tsv")
    spearman, pearson = correlate(np.array(rated.ratings), bridge.relatedness_many(rated.pairs))
    print(f"SemEval-2017 en-es: Spearman {spearman.value:.3f}, Pearson {pearson.value:.3f}")


if __name__ == "__main__":
    main()
