"""Scores the graph measures against people's ratings.

    python -m benchmarks relatedness.graph_measures KB [--tables walk,wikirelate,links]

The rated sets come from WIKISENSE_DATA. Figures are Spearman's over all pairs, unknown ones scoring
0, and Pearson's for Lee-50. Brackets hold the figure for the covered pairs, and their number.
"""

import argparse
import os
from dataclasses import replace
from functools import partial
from pathlib import Path

import wikisense
from wikisense.errors import WikisenseError
from wikisense.relatedness.evaluation.scoring import RatedPairs, evaluate_relatedness, read_ratings
from wikisense.relatedness.methods import CATEGORY_METHODS, Method

SETS = {
    "MC-30": "word-relatedness/mc30",
    "RG-65": "word-relatedness/rg65",
    "WS-353": "word-relatedness/ws353",
    "Lee-50": "text-relatedness/lee50",
    "WiRe": "entity-relatedness/wire",
    "KORE": "entity-relatedness/kore",
}


def walks() -> dict[str, Method]:
    """The paper's comparison. Its walks are approximate here, since exact ones take hours."""
    methods = {"esa": Method("esa"), "walk": Method("walk")}
    for teleport in ("esa", "names"):
        methods[f"walk, {teleport}"] = Method("walk", teleport=teleport)
    for teleport in ("esa", "names"):
        paper = Method("walk", "paper", teleport=teleport, exact=False)
        variants = {"all links": paper, "2,000 words": replace(paper, min_words=2000)}
        variants |= {k: replace(paper, edges=(k,)) for k in ("content", "infobox", "category")}
        variants |= {f"generality {k:+}": replace(paper, generality=k) for k in (2, -2)}
        methods |= {f"paper, {teleport}, {name}": method for name, method in variants.items()}
    return methods


def with_presets(*names: str) -> dict[str, Method]:
    return {
        f"{name}, {preset or 'default'}": Method(name, preset)
        for name in names
        for preset in (None, "paper")
    }


TABLES = {
    "walk": (walks(), ("MC-30", "WS-353", "Lee-50")),
    "wikirelate": (
        with_presets(*CATEGORY_METHODS, "gloss", "overlap"),
        ("MC-30", "RG-65", "WS-353"),
    ),
    "links": (with_presets("links"), ("MC-30", "WS-353", "WiRe", "KORE")),
}


def cell(wiki: wikisense.Wiki, method: Method, name: str, ratings: RatedPairs) -> str:
    score, known = partial(wiki.relatedness_many, method=method), partial(wiki.knows, method=method)
    report = evaluate_relatedness(ratings, score, known)
    figure = "pearson" if name == "Lee-50" else "spearman"
    values = getattr(report, figure), getattr(report, f"covered_{figure}")
    whole, covered = ("-" if value is None else f"{value:.3f}" for value in values)
    return whole if report.covered == report.pairs else f"{whole} ({covered}, {report.covered})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb")
    parser.add_argument("--tables", default=",".join(TABLES))
    options = parser.parse_args()
    wiki, folder = wikisense.open(options.kb), Path(os.environ["WIKISENSE_DATA"]) / "eval"
    for table in options.tables.split(","):
        methods, names = TABLES[table]
        sets = {name: read_ratings(folder / SETS[name]) for name in names}
        print(f"\n{table:30}", *(f"{name:22}" for name in names))
        for label, method in methods.items():
            try:
                cells = [f"{cell(wiki, method, *named):22}" for named in sets.items()]
            except WikisenseError as refusal:
                cells = [str(refusal)]
            print(f"{label:30}", *cells, flush=True)


if __name__ == "__main__":
    main()
