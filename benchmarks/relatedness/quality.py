"""Correlation of each measure with people's ratings.

    python -m benchmarks relatedness.quality KB... [--methods blend,esa] [--development]
        [--encoder MODEL]

Spearman's rho, averaged by seed for KORE; Pearson's r for Lee-50. Pairs that a measure does not
know score 0 and stay in. `words` is the mean over the English word sets that were run.
"""

import argparse
import functools
from collections.abc import Callable
from statistics import fmean

import numpy as np

import wikisense
from benchmarks.timing import data_folder
from wikisense.errors import UnsupportedError
from wikisense.relatedness.evaluation.scoring import evaluate_relatedness, read_ratings
from wikisense.relatedness.methods import METHODS

DEVELOPMENT = {
    "MTurk-287": "word-relatedness/mturk287",
    "RG-65": "word-relatedness/rg65",
    "SemEval-17": "word-relatedness/semeval17/en.tsv",
    "STS-dev": "text-relatedness/stsb-dev",
    "WiRe": "entity-relatedness/wire",
}
TEST = {
    "WS-353": "word-relatedness/ws353",
    "MC-30": "word-relatedness/mc30",
    "SimLex-999": "word-relatedness/simlex999",
    "Lee-50": "text-relatedness/lee50",
    "KORE": "entity-relatedness/kore",
}


def cosines(encoder: wikisense.Encoder, pairs: list[tuple[str, str]]) -> np.ndarray:
    rows = encoder.encode([text for pair in pairs for text in pair])
    return (rows[::2] * rows[1::2]).sum(axis=1)


def row_of(score: Callable, knows: Callable, sets: dict[str, str]) -> list[str]:
    data = data_folder() / "eval"
    cells, of_words = [], []
    for name, path in sets.items():
        report = evaluate_relatedness(read_ratings(data / path), score, knows)
        value = (report.pearson if name == "Lee-50" else report.spearman) or 0.0
        cells.append(f"{value:.3f} {report.covered:>4}")
        of_words += [value] * path.startswith("word")
    return [*cells, f"{fmean(of_words):.3f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kbs", nargs="+", metavar="KB")
    parser.add_argument("--methods", default=",".join(METHODS))
    parser.add_argument("--development", action="store_true", help="leave out the test sets")
    parser.add_argument("--encoder", metavar="MODEL", help="also run it alone, and in the blend")
    arguments = parser.parse_args()
    sets = DEVELOPMENT if arguments.development else DEVELOPMENT | TEST
    for kb in arguments.kbs:
        wiki = wikisense.open(kb)
        print(f"\n{kb}: correlation, and pairs covered")
        print(*(f"{name:11}" for name in ("method", *sets, "words")))
        rivals = {
            method: [
                functools.partial(f, method=method) for f in (wiki.relatedness_many, wiki.knows)
            ]
            for method in arguments.methods.split(",")
        }
        if arguments.encoder:
            encoder = wikisense.Encoder(arguments.encoder)
            joined = wiki.with_encoder(encoder)
            rivals["encoder"] = [functools.partial(cosines, encoder), joined.knows]
            rivals["joined"] = [joined.relatedness_many, joined.knows]
        for method, calls in rivals.items():
            try:
                cells = row_of(*calls, sets)
            except UnsupportedError as reason:
                cells = [str(reason)]
            print(*(f"{cell:11}" for cell in (method, *cells)), flush=True)


if __name__ == "__main__":
    main()
