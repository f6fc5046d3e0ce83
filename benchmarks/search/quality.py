"""The search methods on four collections, with `fused` tuned leaving each collection out.

    python -m benchmarks search.quality SIMPLE_KB [--encoder MODEL] [--paper]

It gives MAP and nDCG@10, and how well one known document is found again by a few of its words.
`--paper` adds the slow methods of Müller and Gurevych.
"""

import argparse
import itertools
import random
import re
import tempfile
from collections import defaultdict

import numpy as np

import wikisense
from benchmarks.timing import data_folder
from wikisense.search.encoder_vectors import QuantisedVectors
from wikisense.search.evaluation import DEPTH, Judged, per_query
from wikisense.search.fused import FusedRanker, FusedWeights
from wikisense.search.index import Index, index_files
from wikisense.text.lang import function_words

SETS = ("cranfield", "med", "cacm", "scifact")
GRID = {"feedback": (6.0, 10.0), "temperature": (0.1, 0.15), "pool": (100, 200)}
ENCODER_GRID = {"encoder": (1.0, 2.0, 3.0), "temperature": (0.1, 0.15)}
ABLATIONS = {
    "the wiki": {"rarity": 0.0, "vectors": 0.0, "thesaurus": False},
    "feedback": {"feedback": 0.0},
    "neighbours": {"neighbours": 0.0},
}
PLAIN_SUM = "bm25 + encoder, each from 0 to 1"


def run_of(index: Index, queries: list[str], method: str | FusedWeights) -> list[dict]:
    if method == PLAIN_SUM:
        return plain_sum(index, queries)
    if isinstance(method, FusedWeights):
        index._searcher.fused, method = FusedRanker(index._searcher.space, method), "fused"
    return [dict(zip(*hits, strict=True)) for hits in index.rank(queries, DEPTH, method)]


def plain_sum(index: Index, queries: list[str]) -> list[dict]:
    """Over all documents. Each is the mean of its passages' vectors, which suits this sum best."""
    snapshot, runs = index._searcher.index, []
    tables = [s.part.columns("encoded", QuantisedVectors) for s in snapshot.segments]
    rows = np.vstack([table.rows * table.scales[:, None] for table in tables])
    sizes = np.concatenate([s.spans.ends - s.spans.starts + 1 for s in snapshot.segments])
    rows = np.add.reduceat(rows * sizes[:, None], snapshot.passage_bounds[:-1])
    rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    ids, vectors = snapshot.ids([*range(len(rows))]), index._searcher.encoder.queries(queries)
    for vector, hits in zip(vectors, index.rank(queries, len(ids), "bm25"), strict=True):
        lexical = dict(zip(*hits, strict=True))
        both = np.array([[lexical.get(id, 0) for id in ids], rows @ vector])
        sums = ((both.T - both.min(axis=1)) / np.maximum(np.ptp(both, axis=1), 1e-9)).sum(axis=1)
        runs.append({ids[at]: float(sums[at]) for at in np.argsort(-sums)[:DEPTH]})
    return runs


def known_items(index: Index, count: int = 150) -> dict[str, list[float]]:
    """MRR in the top ten, for two to four words drawn from a document, and for three in a row."""
    rng, snapshot, cases = random.Random(0), index._searcher.index, defaultdict(list)
    for document in snapshot.read(np.array(rng.sample(range(len(index)), count))).values():
        text = f"{document.title or ''} {document.text}".lower()
        words = [w for w in re.findall(r"\w+", text) if w not in function_words("en")]
        if len(words) > 4:
            start = rng.randrange(len(words) - 2)
            cases["in a row"].append((" ".join(words[start : start + 3]), document.id))
            for size in (2, 3, 4):
                cases[f"{size} words"].append((" ".join(rng.sample(words, size)), document.id))

    def mrr(own: list, method: str) -> float:
        found = zip(own, index.rank([query for query, _ in own], 10, method), strict=True)
        return np.mean([1 / (ids.index(id) + 1) if id in ids else 0 for (_, id), (ids, _) in found])

    return {kind: [mrr(own, "bm25"), mrr(own, "fused")] for kind, own in cases.items()}


def report(wiki: wikisense.Wiki, paper: bool = False) -> None:
    choices = ENCODER_GRID if wiki.encoder else GRID
    settings = (dict(zip(choices, v, strict=True)) for v in itertools.product(*choices.values()))
    grid = [FusedWeights(**setting) for setting in settings]
    named = {m: m for m in ("bm25", "rm3", *[PLAIN_SUM] * bool(wiki.encoder))}
    named |= {m: m for m in ("tfidf", "sr-text", "sr-word") if paper}
    named["fused as shipped"] = FusedWeights()
    if not wiki.encoder:
        named |= {f"  without {name}": FusedWeights(**off) for name, off in ABLATIONS.items()}
    values, known = defaultdict(list), defaultdict(list)
    for name in SETS:
        root = data_folder() / "eval/retrieval" / name
        with tempfile.TemporaryDirectory() as folder:
            index, judged = index_files(wiki, [root], folder)[0], Judged.of_folder(root)
            for kind, both in known_items(index).items():
                known[kind].append(both)
            for method in dict.fromkeys([*named.values(), *grid]):
                runs = run_of(index, [*judged.topics.values()], method)
                run = dict(zip(judged.topics, runs, strict=True))
                found = per_query(run, judged.grades, {"map": "AP", "ndcg": "nDCG@10"})
                values[method].append([own.mean() for own in found.values()])
    table = {method: np.array(rows) for method, rows in values.items()}
    folds = [
        max(grid, key=lambda w: np.delete(table[w][:, 0], at).mean()) for at in range(len(SETS))
    ]
    rows = {label: table[method] for label, method in named.items()}
    rows["fused, each set left out"] = np.array([table[w][at] for at, w in enumerate(folds)])
    print(
        f"{'MAP':34}" + "".join(f"{name:>10}" for name in (*SETS, "vs bm25", "vs rm3", "nDCG@10"))
    )
    for label, row in rows.items():
        gains = (row[:, 0].mean() / table[base][:, 0].mean() - 1 for base in ("bm25", "rm3"))
        cells = *(f"{v:10.3f}" for v in row[:, 0]), *(f"{gain:+10.1%}" for gain in gains)
        print(f"{label:34}{''.join(cells)}{row[:, 1].mean():10.3f}")
    for weights in grid:
        print({name: getattr(weights, name) for name in choices}, table[weights].mean(0).round(4))
    for kind, both in known.items():
        print("known document, {}: MRR bm25 {:.3f}, fused {:.3f}".format(kind, *np.mean(both, 0)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb")
    parser.add_argument("--encoder")
    parser.add_argument("--paper", action="store_true")
    arguments = parser.parse_args()
    wiki = wikisense.open(arguments.kb)
    report(wiki.with_encoder(arguments.encoder) if arguments.encoder else wiki, arguments.paper)


if __name__ == "__main__":
    main()
