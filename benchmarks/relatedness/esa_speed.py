"""Text to concepts, against SciPy on the same index; and one-shot commands, against bare Numba.

Usage: python -m benchmarks relatedness.esa_speed KB
"""

import functools
import gzip
import json
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np
import Stemmer
from scipy import sparse

import wikisense
from benchmarks.timing import WIKISENSE, best_of, cost_of, data_folder, seconds_of
from wikisense.relatedness.esa.stored import EsaIndex

BARE = """
import numba
@numba.njit(cache=True)
def kernel(number):
    return number + 1
kernel(1)
"""
TOP = 10


class WithScipy:
    """The same weights and the same result, with the vocabulary in a dict."""

    def __init__(self, wiki: wikisense.Wiki) -> None:
        self.index = index = EsaIndex.of(wiki.store.part("esa"))
        offsets, ids, values = index.rows(np.arange(len(index.importances)))
        shape = len(offsets) - 1, len(index.concepts)
        self.matrix = sparse.csr_array((values, ids, offsets.astype(np.int32)), shape)
        self.terms = {t: n for n, t in enumerate(wiki.store.terms.vocabulary.terms.strings.texts())}
        self.titles = wiki.concept_titles()
        self.stem = Stemmer.Stemmer("en").stemWords

    def product(self, terms: np.ndarray, factors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        row = sparse.csr_array((factors, terms, np.int32([0, len(terms)])), (1, len(self.terms)))
        sums = row @ self.matrix
        return sums.indices, sums.data

    def rows(self, terms: np.ndarray, factors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        sums = factors @ self.matrix[terms]
        return (ids := np.flatnonzero(sums > 0)), sums[ids]

    def concepts(
        self, form: Callable[..., tuple[np.ndarray, np.ndarray]], text: str
    ) -> list[tuple]:
        stems = self.stem(re.findall(r"[^\W_]+", text.lower()))
        counts = Counter(self.terms[stem] for stem in stems if stem in self.terms)
        terms = np.fromiter(counts, np.int32)
        factors = (1 + np.log(np.fromiter(counts.values(), np.float32))) * self.index.importances[
            terms
        ]
        ids, sums = form(terms, factors)
        if len(sums) > (size := self.index.vector_size):
            kept = np.argpartition(sums, -size)[-size:]
            ids, sums = ids[kept], sums[kept] - self.index.shrinkage * sums[kept].min()
        best = np.argpartition(sums, -TOP)[-TOP:] if len(sums) > TOP else np.arange(len(sums))
        best = best[np.argsort(-sums[best])]
        weights = sums[best] / np.linalg.norm(sums)
        return [(self.titles[n], weight) for n, weight in zip(ids[best], weights, strict=True)]


def texts_of(words: int) -> list[str]:
    """Scientific abstracts and news, on which nothing was tuned."""
    files = ["retrieval/scifact/corpus.jsonl.gz", "entity-linking/news-fair/docs.jsonl.gz"]
    packed = [(data_folder() / "eval" / file).read_bytes() for file in files]
    lines = [line for data in packed for line in gzip.decompress(data).splitlines()[:150]]
    stream = " ".join(json.loads(line)["text"] for line in lines).split()
    return [" ".join(stream[at : at + words]) for at in range(0, len(stream), len(stream) // 200)]


def time_concepts(wiki: wikisense.Wiki) -> None:
    rival = WithScipy(wiki)
    calls = {
        "wikisense": functools.partial(wiki.concepts, method="esa"),
        "in context": wiki.concepts,
        "sparse product": functools.partial(rival.concepts, rival.product),
        "rows by factors": functools.partial(rival.concepts, rival.rows),
    }
    for words in (3, 30, 300):
        texts = texts_of(words)
        answers = [(calls["wikisense"](text), calls["rows by factors"](text)) for text in texts]
        same = np.mean([abs(a[0].weight - b[0][1]) < 1e-3 for a, b in answers if a and b])
        assert same > 0.97, same
        rounds = {
            name: functools.partial(
                seconds_of, lambda call=call, texts=texts: list(map(call, texts))
            )
            for name, call in calls.items()
        }
        ours, in_context, *others = (s / len(texts) * 1e6 for s in best_of(3, rounds).values())
        theirs = min(others)
        print(f"{words:4} words: esa {ours:.0f} µs, default {in_context:.0f}, SciPy {theirs:.0f}")


def time_commands(kb: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "bare.py").write_text(BARE)
        commands = {"bare Numba": [sys.executable, Path(scratch, "bare.py")]}
        commands["--help"] = [*WIKISENSE, "--help"]
        for line in (
            ["info"],
            ["page", "France"],
            ["lookup", "Mozzart"],
            ["concepts", "Bank of America"],
            ["relate", "--method", "esa", "car", "road"],
            ["relate", "car", "road"],
        ):
            commands[" ".join(line)] = [*WIKISENSE, *line, "--kb", kb]
        best = best_of(7, {name: functools.partial(cost_of, c) for name, c in commands.items()})
    for name, cost in best.items():
        print(f"{name:32}{cost} {cost.seconds / best['bare Numba'].seconds:5.2f}x")


if __name__ == "__main__":
    time_concepts(wikisense.open(sys.argv[1]))
    time_commands(sys.argv[1])
